"""The package, installed from a wheel and from a git URL.

Every command runs with a read-only site-packages, in a folder with an `agents/` of its own.
"""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import tabletop_envs as te
from tests.release.installs import ROOT, Install, copy_of_the_checkout, run

PACKAGES = "tabletop_envs", "agents/tabletop_agents", "experiments/tabletop_experiments"

SPAWN = """
import multiprocessing

import tabletop_envs as te
from tabletop_agents import make_agent


def play_out(state, agent):
    while not state.is_over:
        state.apply(agent.choose(state, seed=0))
    return state.to_dict()


if __name__ == "__main__":
    state = te.new_game("tectonica_v0", seed=0)
    agent = make_agent("ppo", state.setup)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(play_out, (state, agent)) == play_out(state, agent)
    print("the same game")
"""

PAGE = """
from pathlib import Path

from tabletop_experiments.play.lobby import Lobby
from tabletop_experiments.play.server import app_for

lobby = Lobby(Path("games"))
lobby.start("tectonica_v0", {}, ["random"], 0)
client = app_for(lobby, 80, "x").test_client()
routes = ("/start/", "/pages/play.js", "/games/0/view")
print(*(client.get(f"{route}?token=x").status_code for route in routes))
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return copy_of_the_checkout(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def new_install(tmp_path_factory):
    caches = tmp_path_factory.mktemp("caches")
    return lambda: Install.new(tmp_path_factory.mktemp("install"), caches)


@pytest.fixture(scope="module")
def base(new_install, wheel):
    install = new_install()
    install.pip_install(wheel)
    return install


@pytest.fixture(scope="module")
def with_train(new_install, wheel):
    install = new_install()
    install.pip_install(f"{wheel}[train]")
    return install


def check_shipped_weights_win(install):
    match = install("tabletop", "match", "tectonica_v0", "ppo", "random", "--games=200", "--json")
    assert json.loads(match.stdout)["agents"][0]["low"] > 0.5


def check_it_trains(install, folder):
    install("tabletop", "train", "tectonica_v0", "--steps=8192", "--eval-games=10", "--out", folder)
    match = install("tabletop", "match", "tectonica_v0", folder, "ppo", "--games=10", "--json")
    assert sum(agent["win_rate"] for agent in json.loads(match.stdout)["agents"]) == 1


def test_the_wheel_holds_every_file_of_the_packages_and_no_other(source, wheel):
    names = run("git", "ls-files", *PACKAGES, cwd=source).stdout.splitlines()
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {name[name.index("tabletop_") :] for name in names}


def test_the_install_is_the_one_in_use_and_is_read_only(base):
    module = Path(base("python", "-c", "import tabletop_envs as te; print(te.__file__)").stdout)
    assert module.is_relative_to(base.venv)
    attempt = base("python", "-c", f"open({str(module.parent / 'new')!r}, 'w')", status=1)
    assert "PermissionError" in attempt.stderr


def test_the_base_install_has_every_game(base):
    listed = json.loads(base("tabletop", "list", "--json").stdout)
    assert [game["name"] for game in listed["games"]] == te.games()


def test_the_readme_runs_in_the_base_install(base):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", base.home / "examples")
    base("python", "-c", re.search(r"(?s)```python\n(.*?)```", readme)[1])
    lines = re.findall(r"^tabletop (?!play).*", readme, re.M)  # play runs until Ctrl-C
    listed, match, analysis = (base(*shlex.split(line, comments=True)).stdout for line in lines)
    assert "champion" in listed
    assert "95% interval" in match
    assert "win chance" in analysis


def test_the_base_install_plays_the_shipped_weights(base):
    check_shipped_weights_win(base)


def test_the_base_install_searches_solves_and_draws(base):
    base("tabletop", "match", "tectonica_v0", "ismcts:8", "heuristic", "--games=1", "--replays=r")
    base("tabletop", "replay", "r/game-0000.json", "--html=r.html", "--gif=r.gif", "--frames=2")
    assert (base.home / "r.gif").read_bytes().startswith(b"GIF89a")
    assert "Tectonica" in (base.home / "r.html").read_text(encoding="utf-8")
    solve = "-m", "tabletop_experiments", "solve", "tectonica_v0", "-o", "middle=9"
    assert base("python", *solve).stdout == run(sys.executable, *solve).stdout


def test_games_and_agents_go_to_a_spawned_process(base):
    (base.home / "spawned.py").write_text(SPAWN)
    assert base("python", "spawned.py", timeout=600).stdout == "the same game\n"


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("train", "train tectonica_v0"),
        ("train", "league tectonica_v0"),
        ("train", "bench --part training"),
        ("minari", "export tectonica_v0 random random --dataset mine-v0"),
    ],
)
def test_what_needs_an_extra_names_it(base, extra, command):
    assert f"[{extra}]" in base("tabletop", *command.split(), status=2, timeout=600).stderr


def test_the_base_install_runs_a_tournament_without_torch(base):
    base("python", "-c", "import torch", status=1)
    arguments = "tectonica_v0", "ppo", "random", "--games=20", "--workers=2", "--out=t"
    base("tabletop", "tournament", *arguments)
    assert "ppo" in (base.home / "t/report.html").read_text(encoding="utf-8")


def test_the_base_install_runs_a_study(base):
    keys = 'command = "tournament"\ngame = "tectonica_v0"\nagents = ["random"]\ngames = 2'
    (base.home / "small.toml").write_text(f"format_version = 1\n{keys}")
    assert json.loads(base("tabletop", "study", "small.toml", "--json").stdout)["games"] == 2


def test_the_base_install_serves_the_page_to_play_in(base):
    assert base("python", "-c", PAGE).stdout == "200 200 200\n"


def test_it_trains_from_the_wheel(with_train):
    check_it_trains(with_train, "from-wheel")


def test_it_trains_and_plays_from_a_git_url(with_train, source):
    with_train.pip_install("--force-reinstall", "--no-deps", f"git+{source.as_uri()}")
    (origin,) = with_train.venv.glob("lib/*/site-packages/tabletop_envs-*/direct_url.json")
    assert json.loads(origin.read_text())["vcs_info"]["vcs"] == "git"
    check_it_trains(with_train, "from-git")
    check_shipped_weights_win(with_train)
