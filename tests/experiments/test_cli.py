import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker
from tabletop_agents.settings import Settings
from tabletop_experiments.cli import main
from tabletop_experiments.commands.common import parse_options
from tests.experiments.runs import USERS
from tests.games.terra.positions import EXAMPLE_DECK


@pytest.fixture
def tabletop(capsys):
    def run(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_list(tabletop, capsys):
    assert [game["name"] for game in tabletop("list")["games"]] == te.games()
    assert main(["list", "tectonica_v0"]) == 0
    assert "a whole number from 9 to 30" in capsys.readouterr().out


def test_match(tabletop):
    result = tabletop(
        "match tectonica_v0 heuristic:push=2.5 random --games 2e2 --seed 1 -o middle=10"
    )
    first, second = result["agents"]
    assert (result["games"], first["name"], second["name"]) == (200, "heuristic:push=2.5", "random")
    assert 0.85 < first["low"] < first["win_rate"] < first["high"]
    assert first["mean_score"] > second["mean_score"]


def test_solve(tabletop):
    assert round(tabletop("solve tectonica_v0 -o middle=9")["first_player_wins"], 6) == 0.885079


@pytest.mark.slow
def test_compile_leaves_nothing_for_first_use(tmp_path):
    def stderr_of(line):
        command = [sys.executable, "-m", "tabletop_experiments", *line.split()]
        variables = os.environ | {"TABLETOP_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, check=True)
        return done.stderr.lower()

    assert b"compiling" in stderr_of("compile tectonica_v0")
    assert stderr_of("match tectonica_v0 ismcts:2 greedy --games 2") == b""
    line = "tournament tectonica_v0 ppo heuristic random --games 2 --workers 1"
    assert b"compiling" not in stderr_of(line)


@pytest.mark.slow
def test_a_users_agent_in_a_folder_with_its_own_agents_package(tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents" / "mine.py").write_text(
        "from tabletop_agents import Agent\n"
        "class Mine(Agent):\n"
        "    def act(self, turn):\n"
        "        print('thinking')\n"
        "        return turn.legal_actions[-1]\n"
    )
    line = [Path(sys.executable).with_name("tabletop"), "match", "tectonica_v0", "agents.mine:Mine"]
    output = subprocess.check_output([*line, "random", "--games", "2", "--json"], cwd=tmp_path)
    assert json.loads(output)["agents"][0]["name"] == "agents.mine:Mine"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("", "required"),
        ("fly", "invalid choice"),
        ("list tectonica", "Did you mean 'tectonica_v0'"),
        ("compile chess", "not a known game"),
        ("match tectonica_v0 random", "the number of agents must be 2"),
        ("match tectonica_v0 random random random -o num_players=2", "one agent for each of 2"),
        ("match tectonica_v0 random random --games 0", "games must be"),
        ("match tectonica_v0 random random --games many", "not a whole number"),
        ("match tectonica_v0 random random --seed -1", "seed must be"),
        ("match tectonica_v0 random random -o middle", "key=value"),
        ("match tectonica_v0 random random -o middle=8", "from 9 to 30"),
        ("match tectonica_v0 random random -o middle=9 -o middle=10", "given twice"),
        ("match tectonica_v0 random random -o seed=1", "not a known option"),
        ("match tectonica_v0 random README.md", "cannot load weights"),
        ("train tectonica_v0 -o midle=9", "Did you mean 'middle'"),
        ("train tectonica_v0 --set gama=1", "Did you mean 'gamma'"),
        ("train tectonica_v0 --steps 0", "steps must be"),
        ("train tectonica_v0 --out docs", "docs"),
        ("league tectonica_v0 --games 1e10", "games must be a whole number from 1"),
        ("bench --seconds 0", "seconds must be"),
    ],
)
def test_a_mistake_gets_one_clear_line(line, complaint, capsys, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert complaint in err


@pytest.mark.parametrize(
    "line",
    [
        "match tectonica_v0 random {}:Careless:how=raises",
        "match tectonica_v0 random {}:Careless:how=misuses_numpy",
        "match tectonica_v0 random {}:Careless:how=misuses_us",
        "match tectonica_v0 random {}:Careless:how=opens",
        "match tectonica_v0 random {}:Careless:how=unknown",
    ],
)
def test_a_bug_in_an_agent_keeps_its_traceback(line):
    with pytest.raises((ValueError, OSError)) as caught:
        main(line.format(USERS).split())
    assert "entrants.py" in [entry.path.name for entry in caught.traceback]


@pytest.mark.parametrize("bug", [int, np.zeros(2).__add__, np.stack, json.loads])
def test_a_bug_of_ours_keeps_its_traceback(monkeypatch, bug):
    given = {int: "x", np.stack: [], json.loads: "{"}.get(bug, np.zeros(3))
    monkeypatch.setattr(te, "games", partial(bug, given))
    with pytest.raises(ValueError, match=r"literal|broadcast|stack|Expecting"):
        main(["list"])


def test_a_refusal_by_an_agent_or_an_outside_game_gets_one_line(add_game, capsys):
    def configure(options):
        raise ValueError("a bad mix")

    game = add_game(kuhn_poker.GAME, configure=configure)
    assert main(["match", game, "random", "random"]) == 2
    assert main(["match", "tectonica_v0", "random", f"{USERS}:Careless:how=refuses"]) == 2
    assert capsys.readouterr().err == "tabletop: a bad mix\ntabletop: not this game\n"


@pytest.mark.parametrize("name", ["a,b.csv", "2024", "1.50", "true"])
def test_a_path_stays_as_it_was_typed(tabletop, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    deck = Path(name)
    deck.write_bytes(EXAMPLE_DECK.read_bytes())
    line = f"match terra_v0 random random --games 1 --replays games -o deck={name}"
    assert tabletop(line)["games"] == 1
    replay = tabletop(f"replay games/game-0000.json -o deck={name}")
    assert replay["options"]["deck"] == str(deck.absolute())


@pytest.mark.parametrize(
    ("text", "value"),
    [(".5", 0.5), ("1", 1), ("None", None), (".9,none", [0.9, None]), ("[None, .5]", [None, 0.5])],
)
def test_other_options_are_read_as_values(text, value):
    assert parse_options({"knowledge": text, "deck": "none"}, "terra_v0") == {
        "knowledge": value,
        "deck": None,
    }


def test_a_number_too_large_for_a_float_is_only_out_of_range():
    with pytest.raises(ValueError, match="gamma must be a number from 0 to 1"):
        Settings.read({"gamma": 10**400})


@pytest.mark.parametrize("steps", ["1e1", "0_010"])
def test_a_whole_number_can_be_written_as_a_count_is(tabletop, steps):
    line = f"match tectonica_v0 random random --games 3 -o max_steps={steps}"
    assert tabletop(line)["truncated"] == 3


def test_a_reader_that_has_had_enough_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    command = [Path(sys.executable).with_name("tabletop"), "list"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
