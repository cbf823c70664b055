import shlex
import subprocess
import sys
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest

import tabletop_envs as te
from tabletop_agents import make_agent, shipped
from tabletop_agents.settings import Settings
from tabletop_experiments.training.plan import TrainingPlan
from tests.every_game import GAMES

STUDY = tomllib.loads(
    (Path(__file__).parents[2] / "experiments/studies/ppo-weights.toml").read_text("utf-8")
)
TABLES = [(name, 2) for name in te.games()] + [("unearth_v0", 4), ("terraforming_mars_v0", 4)]
every_file = pytest.mark.parametrize(("name", "seats"), [t for t in TABLES if t[0] in GAMES])


def test_the_files_are_the_promised_ones_and_small():
    files = set(Path(shipped.__file__).parent.rglob("*p.npz"))
    assert files == {shipped.shipped_files(te.Setup(name, {}))[seats] for name, seats in TABLES}
    assert sum(file.stat().st_size for file in files) < 20_000_000


@every_file
def test_the_study_and_the_recorded_command_are_the_same_run(name, seats):
    about = make_agent("ppo", te.Setup(name, {"num_players": seats})).about
    run = STUDY["runs"][f"{name}-{seats}p"]
    settings = Settings.read(STUDY["settings"] | run.get("settings", {}))
    plan = TrainingPlan.checked(
        run["game"], run["steps"], STUDY["seed"], settings, options=run.get("options")
    )
    assert shlex.split(about["command"]) == shlex.split(plan.command().replace("-o split=all", ""))
    assert (about["steps"], te.Setup(name, about["options"]).options) == (plan.steps, plan.options)
    assert asdict(Settings.read(about["settings"])) == asdict(settings)


def test_they_sample_unless_told_not_to():
    states = [te.new_game("unearth_v0", seed) for seed in range(8)]
    for spec, varies in (("ppo", True), ("ppo:deterministic=true", False)):
        agent = make_agent(spec, states[0].setup)
        choices = [{agent.choose(state, seed) for seed in range(20)} for state in states]
        assert (max(map(len, choices)) > 1) == varies


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("unearth_v0", {"num_players": 3}, "num_players=3, only for 2 and 4"),
        ("terraforming_mars_v0", {"venus": True}, "it has venus=False, not True"),
        ("tectonica_v0", {"middle": 9}, "it has middle=12, not 9"),
    ],
)
def test_other_options_are_refused_with_the_reason(name, options, reason):
    with pytest.raises(ValueError, match=reason):
        make_agent("ppo", te.Setup(name, options))


def test_they_play_without_torch():
    program = (
        "import sys, tabletop_agents, tabletop_envs\n"
        "state = tabletop_envs.new_game('tectonica_v0', 0)\n"
        "state.apply(tabletop_agents.make_agent('ppo', state.setup).choose(state))\n"
        "print(state.record.steps, 'torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["1", "False"], done.stderr
