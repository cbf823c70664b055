import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import seat_advantages


def one_game(players, values, rewards, terminated=(), truncated=(), **settings):
    steps = np.arange(len(rewards))
    found = seat_advantages(
        np.array(players)[:, None],
        np.array(values, float)[:, None],
        np.array(rewards, float)[:, None],
        np.isin(steps, terminated)[:, None],
        np.isin(steps, truncated)[:, None],
        **settings,
    )
    return [part[:, 0].tolist() for part in found]


def test_a_seat_that_moves_twice_keeps_its_sign_and_the_loser_sees_its_loss():
    rewards = [[0, 0], [0, 0], [0, 0], [1, -1]]
    _, returns, is_known = one_game([1, 0, 0, 0, 1], [0.5] * 5, rewards, [3], gae_lambda=1)
    assert returns == [-1, 1, 1, 1]
    assert all(is_known)


def test_lambda_and_gamma_count_a_seats_own_decisions():
    rewards = [[1, 0], [2, 0], [0, 0], [4, 8]]
    advantages, _, _ = one_game(
        [0, 1, 1, 0, 0], [1, 2, 3, 4, 9], rewards, [3], gamma=0.5, gae_lambda=0.5
    )
    last_of_1, last_of_0 = 8 - 3, 4 - 4
    first_of_0, first_of_1 = 3 + 0.5 * 4 - 1 + 0.25 * last_of_0, 0.5 * 3 - 2 + 0.25 * last_of_1
    assert advantages == [first_of_0, first_of_1, last_of_1, last_of_0]


def test_a_decision_with_no_sequel_is_not_known():
    rewards = [[0, 0]] * 5
    advantages, _, is_known = one_game([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 7], rewards, [], [2])
    assert is_known == [True, False, False, False, True]
    assert advantages == [1, 0, 0, 0, 2]


def test_returns_are_each_seats_result_in_a_real_batch():
    batch = te.make_batch("unearth_v0", 4, num_players=3)
    steps = [batch.reset(0)]
    for _ in range(600):
        steps.append(batch.step(batch.random_actions()))
    players = np.array([step.player for step in steps])
    rewards, ended, stopped = (
        np.array([getattr(step, name) for step in steps[1:]])
        for name in ("rewards", "terminated", "truncated")
    )
    values = np.random.default_rng(0).random(players.shape)
    returns = seat_advantages(players, values, rewards, ended, stopped, gae_lambda=1).returns
    for game in range(4):
        end = ended[:, game].argmax()
        assert end > 100
        expected = rewards[end, game][players[: end + 1, game]]
        assert returns[: end + 1, game] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("players", "values", "cause"),
    [([0, 1], [0, 0], r"steps \+ 1"), ([0, 2, 0], [0, 0, 0], "seats from 0 to 1")],
)
def test_arrays_that_do_not_fit_are_refused(players, values, cause):
    with pytest.raises(ValueError, match=cause):
        one_game(players, values, [[0, 0]] * 2)
