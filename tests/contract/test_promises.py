"""The promises in docs/interface.md, on every game at every player count."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_envs as te
from tabletop_envs.core import Changes
from tabletop_envs.core.compiler import Mode, running
from tabletop_envs.core.options import Custom, FilePath
from tabletop_envs.runtime.registry import find_game
from tabletop_envs.testing.contract import CHECKS, edited_positions_play_on
from tabletop_envs.testing.playthrough import playthrough
from tabletop_envs.testing.sampling import random_options
from tabletop_envs.testing.soak import soak
from tests.every_game import SAMPLES, every_game, every_table

seeds = st.integers(0, 2**32)
MARKED_CHECKS = [
    pytest.param(check, marks=pytest.mark.slow if check is edited_positions_play_on else ())
    for check in CHECKS
]


@pytest.mark.parametrize("check", MARKED_CHECKS)
@every_table
@given(seed=seeds)
def test_promise(check, name, seats, seed):
    check(name, random_options(name, Random(seed), seats), seed)


@every_table
@given(seed=seeds, habits=st.lists(st.integers(-3, 40), min_size=1, max_size=6))
def test_games_of_stubborn_players_stay_sound(name, seats, seed, habits):
    """Players who repeat a few choices reach extremes that random ones never do."""
    with running(Mode.CHECKED):
        state = te.new_game(name, seed, **random_options(name, Random(seed), seats), max_steps=1500)
    space = state.setup.observation_space()
    while not state.is_over:
        legal = state.legal_actions()
        state.apply(legal[habits[state.record.steps % len(habits)] % len(legal)])
        observation = state.observe(state.record.steps % seats)
        assert ((space.low <= observation) & (observation <= space.high)).all()
    state.check()
    assert not state.is_truncated or state.returns() == [0] * seats


@every_table
def test_every_action_has_a_name_of_its_own(name, seats):
    setup = te.Setup(name, random_options(name, Random(0), seats))
    assert len(set(setup.action_names)) == setup.num_actions
    assert all(action.strip() for action in setup.action_names)
    assert sum(map(len, setup.action_ranges.values())) == setup.num_actions


@every_game
def test_wrong_options_are_refused_with_the_valid_choices(name):
    with pytest.raises(ValueError, match="Did you mean 'num_players'"):
        te.make(name, num_player=2)
    for key, option in find_game(name).all_options.items():
        by_kind = {Custom: [], FilePath: [-1, 2.5, ""], Changes: [-1, 2.5, "x"]}
        also = by_kind.get(type(option), [None, -1, 2.5, "x"])
        wrong = [object(), {"a": 1}, *also]
        for value in wrong:
            with pytest.raises(ValueError, match=key) as caught:
                te.make(name, **{key: value})
            assert option.valid in str(caught.value)


@every_game
def test_the_default_is_two_players(name):
    assert te.new_game(name).num_players == 2


@pytest.mark.slow
@every_game
def test_a_short_soak(name):
    tally = soak(name, 100, per_setup=10)
    assert (tally["games"], tally["truncated"]) == (100, 0)


@every_game
def test_golden_playthrough(name):
    """The first line lists every option, so it grows with the game and is left out."""
    golden = (SAMPLES / f"{name}.playthrough.txt").read_text(encoding="utf-8")
    assert playthrough(name)[0].splitlines()[1:] == golden.splitlines()[1:]


@every_game
def test_a_stored_state_still_opens_and_plays_on(name):
    data = json.loads(min(SAMPLES.glob(f"{name}.state-v*.json")).read_text(encoding="utf-8"))
    state, (_, expected) = te.load_state(data), playthrough(name)
    assert state.to_dict() == expected.to_dict() | {"revision": state.setup.revision}
    for twin in (state, expected):
        twin.apply(twin.legal_actions()[0])
    assert state.record == expected.record
