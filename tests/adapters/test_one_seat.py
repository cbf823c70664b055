import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.runtime.one_seat import OneSeatBatch

GAME = "tectonica_v0"


def made(count, **options):
    return OneSeatBatch(te.Setup(GAME, options), count, ["random", "heuristic"])


def test_with_a_seed_for_each_game_each_plays_as_a_batch_of_one():
    together, alone = made(3), made(1)
    together.reset([5, 9, 7])
    alone.reset(7)
    endings = 0
    while endings < 3:
        assert np.array_equal(together.observation[2], alone.observation[0])
        together.step(together.action_mask.argmax(axis=1))
        endings += alone.step(alone.action_mask.argmax(axis=1)).terminated[0]


def test_each_game_can_have_its_own_position_or_none():
    games, plain = made(3), made(3)
    states = [te.new_game(GAME, seed) for seed in (1, 2)]
    while states[1].player == 0:
        states[1].apply(states[1].legal_actions()[0])
    games.reset(0, [states[0], None, states[1]])
    plain.reset(0)
    expected = [states[0].observe(0), plain.observation[1], states[1].observe(1)]
    assert np.array_equal(games.observation, expected)
    assert games.seats.tolist() == [0, plain.seats[1], 1]


def test_a_reset_of_some_games_leaves_the_others_alone():
    games = made(3)
    with pytest.raises(RuntimeError, match="call reset"):
        games.reset(0, where=np.array([False, True, False]))
    games.reset(0)
    first = games.observation
    games.step(games.action_mask.argmax(axis=1))
    later = games.observation
    games.reset(0, where=np.array([False, True, False]))
    assert np.array_equal(games.observation, [later[0], first[1], later[2]])


@pytest.mark.parametrize(
    ("given", "message"),
    [({"seed": [1]}, "for each of 2 games"), ({"seed": [1, -1]}, "seed must be")],
)
def test_a_refused_reset_changes_nothing(given, message):
    games = made(2)
    games.reset(0)
    before = games.batch.get_state(0).record
    with pytest.raises(ValueError, match=message):
        games.reset(**given)
    assert games.batch.get_state(0).record == before


def test_a_forfeit_is_told_from_a_loss():
    games = made(2, on_illegal="forfeit")
    games.reset(0)
    with pytest.warns(UserWarning, match="forfeited"):
        assert games.step([-1, games.action_mask[1].argmax()]).forfeited.tolist() == [True, False]
    while not (result := games.step(games.action_mask.argmax(axis=1))).terminated[0]:
        assert not result.forfeited.any()
    assert not result.forfeited.any()
