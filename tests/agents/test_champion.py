import json
from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import bundle_of, make_agent
from tabletop_envs.testing.sampling import random_options, random_play
from tabletop_experiments.match import play_match
from tests.every_game import GAMES, every_game, every_table


@every_table
def test_it_beats_random_at_every_table(name, seats):
    options = {"num_players": seats} | ({"max_rounds": 12} if name == "terakh_v0" else {})
    result = play_match(name, ["champion"] + ["random"] * (seats - 1), 6 * seats, 1, **options)
    assert result.agents[0].win_rate > (1.3 / seats if seats > 1 else 0.5)


@every_game
@pytest.mark.parametrize("spec", ["champion", "champion:6"])
def test_its_choice_never_depends_on_a_true_secret(name, spec):
    rng = Random(0)
    for _ in range(3):
        start = te.new_game(name, 1, **random_options(name, rng))
        agent = make_agent(spec, start.setup)
        game = [state.copy() for state in random_play(start, rng) if not state.is_over]
        for state in rng.choices(game, k=6):
            assert agent.choose(state, 7) == agent.choose(state.sample_world(state.player, 3), 7)


def leaves_of_search(state, monkeypatch):
    agent, seen = make_agent("champion:60,cutoff=1e-9", state.setup), []
    evaluate = agent._evaluate
    monkeypatch.setattr(
        agent, "_evaluate", lambda x, style: seen.append(x.state(0).copy()) or evaluate(x, style)
    )
    agent.choose(state, 0)
    return [leaf.record for leaf in seen[1:]]


def test_in_terra_it_searches_worlds_that_fit_a_rivals_marker_up_to_the_cards_end(monkeypatch):
    state = te.new_game("terra_v0", 1)
    state.apply(belief := state.record.players[0].belief.area)
    leaves = leaves_of_search(state, monkeypatch)
    assert len(leaves) == 60
    assert np.mean([leaf.players[0].belief.area == belief for leaf in leaves]) > 0.7
    assert not any(leaf.cards_scored for leaf in leaves)
    state.apply(state.legal_actions()[0])
    state.apply(state.setup.action_names.index("pass"))
    assert not leaves_of_search(state, monkeypatch)


def test_a_number_after_its_name_is_the_simulations():
    settings = make_agent("champion:40,width=3", te.Setup("unearth_v0", {})).settings
    assert (settings["simulations"], settings["width"]) == (40, 3)


def test_a_game_without_one_is_told_how_to_make_one(kuhn):
    with pytest.raises(ValueError, match=r"no champion.*--algorithm value"):
        make_agent("champion", te.Setup(kuhn, {}))


def test_its_weights_are_small_and_met_nobody():
    files = [file for name in GAMES for file in bundle_of(name).weights.glob("*.npz")]
    assert sum(file.stat().st_size for file in files) < 20e6
    for file in files:
        if file.stem.startswith("champion"):
            met = json.loads(str(np.load(file)["about"])).get("trained_against", [])
            assert all(agent.startswith("runs/champions/") for agent in met)
