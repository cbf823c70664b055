import subprocess
import sys
from random import Random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts

import tabletop_envs as te
from tabletop_envs.adapters.openspiel import register_games
from tests.every_game import every_game


def load(name, **parameters):
    register_games()
    return pyspiel.load_game(f"tabletop_{name}", parameters)


def dealt(game, seed):
    state = game.new_initial_state()
    for byte in seed.to_bytes(4):
        assert state.is_chance_node()
        state.apply_action(byte)
    return state


@every_game
def test_openspiels_own_checks_pass(name):
    pyspiel.random_sim_test(load(name, max_steps=12), num_sims=1, serialize=True, verbose=False)


@every_game
def test_it_is_our_game_of_that_seed(name):
    theirs, ours, rng = dealt(load(name), 777), te.new_game(name, 777), Random(0)
    while not ours.is_over:
        assert theirs.current_player() == ours.player
        assert theirs.legal_actions() == ours.legal_actions()
        action = rng.choice(ours.legal_actions())
        assert theirs.action_to_string(action) == ours.action_name(action)
        theirs.apply_action(action)
        ours.apply(action)
    assert theirs.is_terminal()
    assert theirs.returns() == ours.returns()
    assert np.array_equal(theirs.observation_tensor(1), ours.observe(1))
    assert theirs.observation_string(1) == ours.describe(1)


def test_options_are_parameters():
    setup = load("tectonica_v0", middle=9).setup
    assert setup.options == te.Setup("tectonica_v0", {"middle": 9}).options
    assert load("unearth_v0", players=3).num_players() == 3
    assert load("terraforming_mars_v0", players=1, venus=True).setup.options["venus"]
    deck = "examples/terra-deck.csv"
    assert load("terra_v0", deck=deck).setup.options["deck"].endswith(deck)
    with pytest.raises(ValueError, match="num_players must be a whole number from"):
        load("unearth_v0", players=9)


def test_a_resampled_state_keeps_what_the_seat_knows_and_nothing_else(kuhn):
    states = [dealt(load(kuhn, players=3), seed) for seed in range(30)]
    alike = [state for state in states if state.game_state.summary(0)["card"] == 0]
    assert len({state.information_state_string(0) for state in alike}) == 1
    assert len({state.information_state_string(1) for state in alike}) == 3
    worlds = [state.resample_from_infostate(0, Random(1).random) for state in alike]
    assert len({(world.information_state_string(1), *world.history()) for world in worlds}) == 1
    assert worlds[0].information_state_string(0) == alike[0].information_state_string(0)


def test_an_information_state_recalls_what_is_no_longer_on_show(add_game, kuhn):
    name = add_game(te.Setup(kuhn, {}).game, name="mute_v0", describe=lambda *_: "")
    passed, bet = (dealt(load(name), 0).child(action) for action in (0, 1))
    assert passed.observation_string(1) == bet.observation_string(1)
    assert passed.information_state_string(1) != bet.information_state_string(1)


def test_ismcts_calls_a_bet_with_the_best_card(kuhn):
    game, rng, answers = load(kuhn), np.random.RandomState(0), {}
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 1.0, 20, random_state=rng)
    for seed in range(12):
        state = dealt(game, seed).child(1)
        answers[state.game_state.summary(1)["card"]] = bot.step(state)
    assert answers[2] == 1


def test_python_exits_cleanly():
    code = "from tabletop_envs.adapters.openspiel import register_games; register_games()"
    subprocess.run([sys.executable, "-c", code], check=True)
