import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

import tabletop_envs as te
from tabletop_envs.adapters.gym import OneSeatEnv, OneSeatVectorEnv

ID = "tabletop_envs:tabletop/Tectonica-v0"


def first_legal(observation, mask):
    return mask.nonzero()[0][0]


def episode(env, **reset):
    _, info = env.reset(**reset)
    terminated = truncated = False
    while not (terminated or truncated):
        _, reward, terminated, truncated, info = env.step(first_legal(None, info["action_mask"]))
    return reward, info


@pytest.mark.parametrize("opponents", ["heuristic", first_legal, ["random", first_legal]])
def test_seats_alternate_and_the_loser_sees_its_loss(opponents):
    env = gymnasium.make(ID, opponents=opponents)
    endings = [episode(env, seed=0)] + [episode(env) for _ in range(19)]
    assert sorted(info["seat"] for _, info in endings) == [0] * 10 + [1] * 10
    assert all(reward == 2 * info["win_share"] - 1 for reward, info in endings)
    assert any(reward == -1 for reward, _ in endings)


def test_the_seat_can_be_fixed_or_come_from_a_position():
    env = gymnasium.make(ID, seat=1)
    assert [episode(env)[1]["seat"] for _ in range(3)] == [1, 1, 1]
    state = te.new_game("tectonica_v0", seed=4)
    observation, info = env.reset(options={"state": state})
    assert info["seat"] == 0
    assert np.array_equal(observation, state.observe(0))


def test_an_illegal_action_forfeits_unless_asked_to_raise():
    env = gymnasium.make(ID)
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeited"):
        assert env.step(475)[1:3] == (-1, True)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(0)
    env = gymnasium.make(ID, on_illegal="raise")
    env.reset(seed=0)
    with pytest.raises(ValueError, match="not legal"):
        env.step(475)


def test_an_opponents_illegal_action_is_an_error_and_no_free_win():
    env = gymnasium.make(ID, opponents=lambda observation, mask: 475, seat=1)
    with pytest.raises(ValueError, match=r"action 475 \(advance\) is not legal for seat 0"):
        env.reset(seed=0)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(0)


def test_an_unknown_opponent_is_refused():
    with pytest.raises(ValueError, match="Did you mean 'random'"):
        gymnasium.make(ID, opponents="randon")


def test_a_game_that_ends_before_the_learner_decides_is_skipped(kuhn):
    with pytest.raises(RuntimeError, match="before the learner's first decision"):
        OneSeatEnv(kuhn, seat=1, max_steps=1).reset(seed=0)
    env = OneSeatEnv(kuhn, max_steps=1)
    assert [episode(env) for _ in range(3)][-1][1]["seat"] == 0


def test_make_vec_is_batched_and_resets_at_the_next_step():
    envs = gymnasium.make_vec(ID, num_envs=4)
    assert isinstance(envs, OneSeatVectorEnv)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    single, _ = gymnasium.make(ID), envs.reset(seed=0)
    single.reset(seed=0)
    has_ended, endings = False, 0
    while endings < 3:
        actions = np.array([first_legal(None, mask) for mask in envs.action_masks()])
        observations, rewards, terminated, _, infos = envs.step(actions)
        expected = (single.reset()[0], 0, False) if has_ended else single.step(actions[0])[:3]
        assert np.array_equal(observations[0], expected[0])
        assert (rewards[0], terminated[0], infos["seat"][0]) == (*expected[1:], single.seat)
        has_ended = terminated[0]
        endings += has_ended


def test_same_step_mode_hands_over_the_final_observation(kuhn):
    envs = OneSeatVectorEnv(kuhn, 8, autoreset_mode=AutoresetMode.SAME_STEP, reward="score")
    first, _ = envs.reset(seed=0)
    observations, rewards, terminated, _, infos = envs.step(np.ones(8, int))
    assert terminated.all()
    assert np.array_equal(np.stack(infos["final_obs"])[:, :4], first[:, :4])
    assert np.array_equal(infos["final_info"]["score"], rewards)
    assert not np.array_equal(observations[:, :4], first[:, :4])


def test_gymnasiums_vector_wrappers_work():
    envs = RecordEpisodeStatistics(NormalizeObservation(gymnasium.make_vec(ID, num_envs=4)))
    _, infos = envs.reset(seed=0)
    for _ in range(100):
        infos = envs.step(envs.action_space.sample(tuple(infos["action_mask"])))[-1]
    assert set(envs.return_queue) == {-1, 1}
