import shlex
import subprocess
import sys
import tomllib
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import Policy, make_agent, shipped
from tabletop_agents.encoder import Encoding
from tabletop_agents.settings import Settings
from tabletop_envs.core import Choice, Switch
from tabletop_experiments.training.plan import TrainingPlan
from tests.every_game import GAMES, SAMPLES

STUDY = tomllib.loads(
    (Path(__file__).parents[2] / "experiments/studies/ppo-weights.toml").read_text("utf-8")
)
RUNS = [run for run in STUDY["runs"] if run.split("-")[0] in GAMES]
MARS = "terraforming_mars_v0"
EXPANSIONS = {"prelude": True, "venus": True, "turmoil": True, "colonies": True}


def shipped_policy(run):
    game, _, weights = run.partition("-")
    return Policy.load(shipped.shipped_files(te.Setup(game, {}))[weights])


def test_the_files_are_those_of_the_study_and_small():
    files = [*Path(shipped.__file__).parent.glob("games/*/weights/*-[1-9]p*.npz")]
    assert {file.stem for file in files} == {*STUDY["runs"]}
    assert sum(file.stat().st_size for file in files) < 7_000_000


@pytest.mark.parametrize("name", RUNS)
def test_the_study_and_the_recorded_command_are_the_same_run(name):
    about, run = shipped_policy(name).about, STUDY["runs"][name]
    plan = TrainingPlan.checked(
        run["game"],
        run["steps"],
        STUDY["seed"],
        STUDY["settings"] | run.get("settings", {}),
        options=run.get("options"),
        start_from=run.get("from"),
    )
    command = plan.command() if "from" in run else plan.command().replace("-o split=all", "")
    assert shlex.split(about["command"]) == shlex.split(command)
    assert about["steps"] == plan.steps
    assert te.Setup(run["game"], about["options"]).options == plan.setup().options
    assert asdict(Settings.read(about["settings"])) == asdict(plan.settings)


def test_they_sample_unless_told_not_to():
    states = [te.new_game("unearth_v0", seed) for seed in range(8)]
    for spec, varies in (("ppo", True), ("ppo:deterministic=true", False)):
        agent = make_agent(spec, states[0].setup)
        choices = [{agent.choose(state, seed) for seed in range(20)} for state in states]
        assert (max(map(len, choices)) > 1) == varies


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_it_plays_every_player_count_and_every_choice_and_switch(name):
    game = te.Setup(name, {}).game
    tables = [{"num_players": seats} for seats in game.players]
    for key, option in game.options.items():
        tables += [{key: not option.default}] if isinstance(option, Switch) else []
        tables += [{key: each} for each in option.choices[1:]] if isinstance(option, Choice) else []
    tables += [EXPANSIONS | {"num_players": seats} for seats in game.players if name == MARS]
    for options in tables:
        batch = te.make_batch(name, 2, **options)
        agent, step = make_agent("ppo", batch.setup), batch.reset(0)
        for _ in range(30):
            actions = agent.act_batch(batch.turns(step))
            assert step.action_mask[[0, 1], actions].all()
            step = batch.step(actions)


@pytest.mark.parametrize(
    ("options", "run"),
    [
        ({"middle": 20}, "tectonica_v0-2p"),
        ({"num_players": 3}, "unearth_v0-4p"),
        ({"split": "test", "hardest": True}, "terra_v0-2p"),
        ({"layout": "strip"}, "terakh_v0-2p"),
        ({"num_players": 6}, "terakh_v0-4p"),
        ({"draft": True}, f"{MARS}-2p"),
        ({"num_players": 5}, f"{MARS}-4p"),
        ({"colonies": True}, f"{MARS}-2p-expansions"),
        ({"num_players": 1, "board": "hellas"}, f"{MARS}-1p"),
        ({"num_players": 1, "solo_goal": "tr63"}, f"{MARS}-1p-tr63"),
        ({"num_players": 1, "venus": True}, f"{MARS}-1p-expansions"),
    ],
)
def test_the_weights_of_the_most_similar_game_play(options, run):
    agent = make_agent("ppo", te.Setup(run.split("-")[0], options))
    np.testing.assert_equal(agent.network.projection, shipped_policy(run).network.projection)


def test_an_adapted_policy_reads_each_feature_with_its_own_weights(tmp_path):
    """More seats lengthen the politicians, which moves the colonies and the summary along."""
    policy = shipped_policy(f"{MARS}-2p-expansions")
    setups = [te.Setup(MARS, EXPANSIONS | {"num_players": seats}) for seats in (2, 3)]
    policy.adapted(setups[1]).save(tmp_path / "weights.npz")
    adapted = Policy.load(tmp_path)
    adapted.check(setups[1])
    summary, politician, trader = Encoding(setups[0]).encoder.summary_size, 17, 7
    end = Encoding(setups[0]).context_size - summary
    colonies = end - 2 * trader - 96
    for old, new in (policy.network.trunk, adapted.network.trunk), (policy.critic, adapted.critic):
        padded = np.insert(old.layers[0][0], [colonies] * politician + [end] * trader, 0, axis=0)
        np.testing.assert_equal(new.layers[0][0], padded)
    assert "command" not in adapted.about


def test_a_kind_of_action_that_was_never_met_starts_as_the_mean_of_its_like():
    policy = shipped_policy(f"{MARS}-2p")
    adapted = policy.adapted(te.Setup(MARS, {"board": "elysium"})).network
    claims = [kind for kind in adapted.kinds if kind.startswith("claim ")]
    old, new = policy.network.embedding_for(claims), adapted.embedding_for(claims)
    np.testing.assert_equal(new[:5], old[:5])
    np.testing.assert_allclose(new[5:], np.tile(old[:5].mean(axis=0), (len(claims) - 5, 1)))


def test_only_a_scorer_of_the_same_game_adapts_and_only_when_asked():
    other = te.Setup("tectonica_v0", {"middle": 9})
    with pytest.raises(ValueError, match="it has middle=12, not 9"):
        shipped_policy("tectonica_v0-2p").check(other)
    with pytest.raises(ValueError, match="it has middle=12, not 9"):
        Policy.load(SAMPLES / "0.1.0/weights/tectonica_v0-2p/mlp.npz").adapted(other)
    with pytest.raises(ValueError, match="it is for terra_v0"):
        shipped_policy("terra_v0-2p").adapted(other)
    with pytest.raises(ValueError, match=r"3p.*file of ppo.*2p"):
        make_agent("ppo:weights=3p", other)


def test_values_of_a_state_are_refused_with_what_to_give():
    state = te.new_game("terakh_v0", 0, num_players=4)
    with pytest.raises(ValueError, match=r"Turns.of\(state\)"):
        make_agent("ppo", state.setup).values(state)


@pytest.mark.slow
def test_they_play_without_torch():
    program = (
        "import sys, tabletop_agents, tabletop_envs\n"
        "state = tabletop_envs.new_game('tectonica_v0', 0)\n"
        "state.apply(tabletop_agents.make_agent('ppo', state.setup).choose(state))\n"
        "print(state.record.steps, 'torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["1", "False"], done.stderr
