import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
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


KEYS = {"seat", "action_mask", "score", "win_share", "forfeit"}
every_mode = pytest.mark.parametrize("mode", list(AutoresetMode))
both_kinds = pytest.mark.parametrize(
    "make", [lambda: gymnasium.make(ID), lambda: gymnasium.make_vec(ID, 3)], ids=["one", "vector"]
)


def test_info_has_the_same_keys_and_types_at_every_step():
    env = gymnasium.make(ID)
    infos, ends = [env.reset(seed=0)[1]], [False]
    while not any(ends):
        _, _, *ends, info = env.step(env.action_masks().argmax())
        infos.append(info)
    assert set(infos[0]) == KEYS
    assert len({tuple((key, type(value)) for key, value in i.items()) for i in infos}) == 1
    assert not any(i["score"] or i["win_share"] or i["forfeit"] for i in infos[:-1])
    assert (info["score"], info["forfeit"]) == (env.game_state.scores()[env.seat], False)


@every_mode
def test_a_vector_plays_and_reports_as_gymnasiums_own(mode):
    ours = gymnasium.make_vec(ID, 3, autoreset_mode=mode)
    theirs = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode})
    assert ours.autoreset_mode is mode
    first, other = ours.reset(seed=[4, 2, 2**100]), theirs.reset(seed=[4, 2, 2**100])
    assert np.array_equal(first[0], other[0])
    endings = 0
    while endings < 9:
        actions = ours.action_masks().argmax(axis=1)
        (*arrays, infos), (*expected, told) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, arrays, expected))
        assert set(infos) == set(first[1]) >= KEYS
        ended = arrays[2] | arrays[3]
        assert np.array_equal(infos["_score"], ended)
        assert np.array_equal(infos["seat"], told["seat"])
        for key in ("score", "win_share", "forfeit"):
            assert np.array_equal(infos[key], told.get("final_info", told)[key])
        for game in ended.nonzero()[0] if mode is AutoresetMode.DISABLED else ():
            with pytest.raises(RuntimeError, match="reset_mask"):
                ours.step(actions)
            shown = [e.reset(options={"reset_mask": np.arange(3) == game}) for e in (ours, theirs)]
            assert np.array_equal(shown[0][0], shown[1][0])
        endings += ended.sum()


@pytest.mark.filterwarnings("ignore:The game is forfeited")
def test_a_long_run_of_forfeits_is_an_error_unless_the_user_chose_them():
    def forfeit(env, games):
        for seed in range(games):
            env.reset(seed=seed)
            assert env.step(-1)[4]["forfeit"] is True

    env = gymnasium.make(ID)
    check_env(env, skip_render_check=True)
    episode(env)
    forfeit(env, 99)
    with pytest.raises(ValueError, match=r"100 games in a row .* action masks"):
        forfeit(env, 1)
    episode(env)
    forfeit(env, 99)
    forfeit(gymnasium.make(ID, on_illegal="forfeit"), 101)


@pytest.mark.filterwarnings("ignore:The game is forfeited")
@pytest.mark.parametrize(("games", "steps"), [(4, 25), (200, 3)])
def test_a_vector_counts_the_forfeits_of_all_its_games(games, steps):
    envs = gymnasium.make_vec(ID, games, autoreset_mode="SameStep")
    envs.reset(seed=0)
    for _ in range(steps - 1):
        infos = envs.step(np.full(games, -1))[4]
        assert infos["forfeit"].all()
        assert infos["final_info"]["forfeit"].all()
    with pytest.raises(ValueError, match="action masks"):
        envs.step(np.full(games, -1))


@pytest.mark.filterwarnings("error")
def test_a_learner_without_masks_can_play_whole_games():
    env, ends = gymnasium.make(ID, on_illegal="random"), [False]
    env.reset(seed=0)
    while not any(ends):
        _, _, *ends, info = env.step(475)
    assert not info["forfeit"]
    assert len(env.game_state.history(0)) > 4


def deals(env, **first):
    """Enough of three deals to tell them from any others."""
    seen = []
    for arguments in (first, {}, {}):
        env.reset(**arguments)
        seen.append(env._games.batch.get_state(0).record.rng)
    return seen


@both_kinds
def test_np_random_fixes_unseeded_deals(make):
    fresh, used = make(), make()
    used.reset(seed=1)
    fresh.np_random, used.np_random = np.random.default_rng(0), np.random.default_rng(0)
    state = fresh.np_random.bit_generator.state
    expected = deals(fresh)
    assert len(set(expected)) == 3
    assert deals(used) == expected
    fresh.np_random.bit_generator.state = state
    assert deals(fresh) == expected
    assert fresh.np_random_seed == -1


@both_kinds
def test_np_random_seed_repeats_an_unseeded_run(make):
    env = make()
    expected = deals(env)
    assert deals(make(), seed=env.np_random_seed) == expected != deals(make())


def test_a_seed_deals_the_episodes_of_slot_0():
    env, other = gymnasium.make(ID, seat=0), te.make("tectonica_v0")
    for seed in (7, None, None):
        env.reset(seed=seed)
        other.reset(seed)
        assert env.game_state.record == other.game_state.record
    assert env.np_random_seed == 7
