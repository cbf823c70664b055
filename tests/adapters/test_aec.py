import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import tabletop_envs as te


@pytest.fixture
def env():
    env = te.make("tectonica_v0", middle=9)
    env.reset(seed=0)
    return env


def finish(env):
    """Plays the last legal action each time, and gives all that `last` showed."""
    seen = []
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        seen.append((agent, observation["observation"].tolist(), reward, terminated, truncated))
        env.step(None if terminated or truncated else observation["action_mask"].nonzero()[0][-1])
    return seen


def test_use_before_reset_and_after_the_end_is_explained(env):
    fresh = te.make("tectonica_v0")
    for use in (
        fresh.last,
        fresh.state,
        fresh.render,
        lambda: fresh.step(0),
        lambda: fresh.observe("player_0"),
    ):
        with pytest.raises(RuntimeError, match="call reset"):
            use()
    finish(env)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(None)
    with pytest.raises(RuntimeError, match="call reset"):
        env.last()


def test_copies_of_an_environment_play_on_alike(env):
    env.step("stop rolling")
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), copy.copy(env)]
    assert [finish(twin) for twin in twins] == [finish(env)] * 3


def test_returned_arrays_and_states_are_never_overwritten(env):
    observation, state = env.last()[0], env.game_state
    kept = copy.deepcopy(observation)
    finish(env)
    ending = state.to_dict()
    env.reset()
    assert all(np.array_equal(observation[key], kept[key]) for key in kept)
    assert state.to_dict() == ending
    assert env.game_state.setup.options["middle"] == 9


def test_a_position_is_copied_and_must_fit(env):
    state = te.new_game("tectonica_v0", seed=5, middle=9)
    state.apply("stop rolling")
    env.reset(options={"state": state, "junk": 1})
    assert env.game_state.to_dict() == state.to_dict()
    finish(env)
    assert not state.is_over
    for wrong, complaint in [
        (te.new_game("tectonica_v0"), "it has middle=12, not 9"),
        (state.to_dict(), "expected a State"),
        (te.State(state.setup), "never dealt"),
        (env.game_state, "already over"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            env.reset(options={"state": wrong})
    with pytest.raises(ValueError, match="options must be a dict"):
        env.reset(options=state)


def test_an_edit_of_the_live_state_shows_at_once(env):
    record = env.game_state.record
    record.dice = [0, 0, 0, 0, 0, 6]
    assert env.last()[0]["action_mask"].sum() == 7
    record.player = 1
    with pytest.raises(RuntimeError, match="behind the environment's back"):
        env.step("stop rolling")


def test_a_stalled_game_is_truncated_and_pays_nothing():
    env = te.make("tectonica_v0", max_steps=3)
    env.reset(seed=0)
    assert [seen[2:] for seen in finish(env)] == [(0, False, False)] * 3 + [(0, False, True)] * 2


def test_text_is_the_selected_agents_view(kuhn, capsys):
    env = te.make(kuhn, render_mode="ansi")
    env.reset(seed=0)
    env.step("pass")
    assert env.render() == env.game_state.describe(1)
    with pytest.raises(ValueError, match="render_mode must be one of"):
        te.make(kuhn, render_mode="ascii")


def test_a_move_on_the_live_state_is_noticed_though_the_same_seat_moves_next(env):
    state = env.game_state
    env.step(state.legal_actions()[0])
    state.apply(state.legal_actions()[0])
    assert env.agent_selection == f"player_{state.player}"
    with pytest.raises(RuntimeError, match="behind the environment's back"):
        env.step(env.game_state.legal_actions()[0])


@pytest.mark.slow
def test_a_games_module_needs_no_import_of_its_own():
    program = "import tabletop_envs; print(tabletop_envs.tectonica_v0.env().metadata['name'])"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "tectonica_v0\n"
    assert not hasattr(te, "chess_v0")
