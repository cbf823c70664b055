import gc
import pickle
import shutil
import subprocess
import sys
from copy import copy, deepcopy
from random import Random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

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


@pytest.mark.slow
def test_python_exits_cleanly():
    code = "from tabletop_envs.adapters.openspiel import register_games; register_games()"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("name", "parameters", "option"),
    [
        ("terra_v0", {"knowledge": "0.9"}, 0.9),
        ("terra_v0", {"knowledge": "1"}, 1),
        ("terra_v0", {"knowledge": "1,0.5"}, [1, 0.5]),
        ("terra_v0", {"knowledge": "'1%2C0.5'"}, [1, 0.5]),
        ("terra_v0", {"split": "test"}, "test"),
        ("terakh_v0", {"layout": "[[0, 0], [1, 0]]"}, [[0, 0], [1, 0]]),
        ("terakh_v0", {"house": '{"Elder": [0, -2]}'}, {"Elder": [0, -2]}),
        ("terraforming_mars_v0", {"world_government": "false", "venus": True}, False),
        ("terraforming_mars_v0", {"corporations": "Helion,none"}, ["Helion", None]),
    ],
)
def test_parameters_survive_the_string_form(name, parameters, option):
    game = load(name, **parameters)
    for twin in (pyspiel.load_game(str(game)), load(name, **game.get_parameters())):
        assert (str(twin), twin.setup.options) == (str(game), game.setup.options)
    key = next(iter(parameters))
    assert game.setup.options == te.Setup(name, parameters | {key: option}).options


def test_a_deck_is_found_again_whatever_its_name(tmp_path, monkeypatch):
    shutil.copy("examples/terra-deck.csv", tmp_path / "a=b, 100%2C (1)")
    monkeypatch.chdir(tmp_path)
    game = load("terra_v0", deck="a=b, 100%2C (1)")
    monkeypatch.chdir("..")
    assert deepcopy(game).setup.options == game.setup.options


def seen(state):
    views = [state.information_state_string(seat) for seat in range(state.num_players())]
    return str(state.get_game()), state.history(), state.legal_actions(), views


@pytest.mark.slow
@pytest.mark.parametrize(
    "twin_of",
    [
        copy,
        deepcopy,
        lambda state: pickle.loads(pickle.dumps(state)),
        lambda state: pyspiel.deserialize_game_and_state(
            pyspiel.serialize_game_and_state(state.get_game(), state)
        )[1],
    ],
)
@pytest.mark.parametrize("moves", [2, 7])
def test_a_copy_of_a_state_plays_on_alike_and_alone(twin_of, moves):
    state = deepcopy(load("unearth_v0", players=3)).new_initial_state()
    for _ in range(moves):
        state.apply_action(state.legal_actions()[-1])
    before, twin = seen(state), twin_of(state)
    gc.collect()
    for each in (twin, state):
        assert seen(each) == before
        for _ in range(5):
            each.apply_action(each.legal_actions()[0])
    assert seen(twin) == seen(state) != before


@pytest.mark.slow
def test_a_process_that_never_registered_the_games_unpickles_them():
    state = dealt(load("tectonica_v0", middle=9), 5)
    code = (
        "import pickle, sys; game, state = pickle.load(sys.stdin.buffer);"
        " print(game.new_initial_state().get_game(), state.child(state.legal_actions()[0]))"
    )
    sent = pickle.dumps((state.get_game(), state))
    done = subprocess.run([sys.executable, "-c", code], input=sent, capture_output=True, check=True)
    assert done.stdout.decode() == f"{state.get_game()} {state.child(state.legal_actions()[0])}\n"


def test_the_observers_are_those_that_the_game_type_declares():
    game = load("tectonica_v0")
    public = pyspiel.IIGObservationType(
        perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE
    )
    assert make_observation(game, public) is None is game.make_observer(public, {})
    assert make_observation(game, INFO_STATE_OBS_TYPE).tensor is None
    assert pyspiel._Observation(game, game.make_observer({})).has_tensor()
    with pytest.raises(ValueError, match="no parameters"):
        make_observation(game, params={"size": 1})
    text = generate_playthrough.playthrough("tabletop_tectonica_v0(max_steps=6)", None, seed=0)
    assert "ObservationTensor(0)" in text
    assert "InformationStateTensor(0)" not in text
    first = rl_environment.Environment(game).reset()
    assert len(first.observations["info_state"][0]) == game.setup.observation_size


def test_the_game_type_fits_the_seats():
    name, utility = "terraforming_mars_v0", pyspiel.GameType.Utility
    default, solo = load(name), load(name, players=1)
    [listed] = [kind for kind in pyspiel.registered_games() if kind.short_name.endswith(name)]
    assert listed.utility == default.get_type().utility == utility.ZERO_SUM
    assert (solo.get_type().utility, solo.utility_sum()) == (utility.GENERAL_SUM, None)
    assert default.get_parameters()["board"] == "tharsis"
    assert default.max_move_number() == default.max_game_length() + 4
