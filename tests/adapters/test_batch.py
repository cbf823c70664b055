import copy
import multiprocessing
import pickle
import sys

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core.compiler import Mode, running
from tests.every_game import every_game

GAME = "tectonica_v0"


def trace(batch, steps=80):
    seen = []
    for _ in range(steps):
        step = batch.step(batch.random_actions(), where=np.arange(batch.num_envs) != len(seen) % 5)
        seen.append([array.tolist() for array in step])
    return seen


def started(**arguments):
    batch = te.make_batch(GAME, 6, **arguments)
    batch.reset(seed=1)
    return batch


def test_threads_reused_arrays_and_a_pickle_change_nothing():
    expected = trace(started())
    assert trace(started(threads=4, reuse_arrays=True)) == expected
    assert trace(pickle.loads(pickle.dumps(started(threads=2, reuse_arrays=True)))) == expected


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("game", [GAME, "kuhn_poker_v0"])
@pytest.mark.parametrize("arguments", [{}, {"threads": 4, "reuse_arrays": True}])
def test_streamed_observations_are_the_same(game, mode, arguments, kuhn, monkeypatch):
    """Their rows begin at every place in a line of the cache, and some are shorter than a line."""
    with running(mode):
        usual, streamed = te.make_batch(game, 17), te.make_batch(game, 17, **arguments)
    usual.reset(seed=1)
    streamed.reset(seed=1)
    expected = trace(usual, 6)
    monkeypatch.setattr("tabletop_envs.runtime.batch._STREAMED", 0)
    assert trace(streamed, 6) == expected


@every_game
def test_what_is_written_into_a_large_step_reaches_no_later_one(name):
    batch = te.make_batch(name, 1024)
    step = batch.reset(seed=0)
    for _ in range(5):
        step.observation[:], step.action_mask[:] = 7, True
        step = batch.step(batch.random_actions())
        assert np.array_equal(step.observation, batch.observe(step.player))
        assert np.array_equal(step.action_mask[-1], batch.get_state(1023).action_mask())


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_batch_with_threads_works_after_a_fork():
    batch, context = started(threads=2), multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(trace(batch, 5)), daemon=True)
    child.start()
    assert ours.poll(120)
    assert ours.recv() == trace(batch, 5)
    child.join()


def test_changing_a_returned_mask_makes_nothing_legal():
    batch = te.make_batch(GAME, 2, reuse_arrays=True)
    batch.reset(seed=0).action_mask[:] = True
    with pytest.raises(ValueError, match=r"in game 0, action 475 \(advance\) is not legal"):
        batch.step([475, 475])


def test_a_forfeit_ends_only_its_own_game():
    batch = started(on_illegal="forfeit", keep_history=True)
    actions = batch.random_actions()
    actions[[2, 4]] = 10**9, 475
    with pytest.warns(UserWarning, match="in game 2"):
        step = batch.step(actions)
    assert step.finished.tolist() == [2, 4]
    assert step.rewards[step.finished].tolist() == [[-1, 1]] * 2
    assert batch.final_state(4).history(0) == []


def test_small_batches_can_stand_in_for_a_large_one():
    part = te.make_batch(GAME, 2)
    part.reset(seed=1, first_slot=4)
    assert part.get_state(1).record == started().get_state(5).record


def test_a_reset_without_a_seed_goes_on_to_new_games():
    batch, twin = started(), started()
    first = batch.get_state(0).record
    batch.reset()
    twin.reset()
    assert first != batch.get_state(0).record == twin.get_state(0).record


@pytest.mark.parametrize("reuse_arrays", [False, True])
def test_a_state_that_is_set_plays_on_there(reuse_arrays):
    batch, state = started(reuse_arrays=reuse_arrays), te.new_game(GAME, seed=9)
    batch.set_state(3, state)
    assert np.array_equal(batch.look().action_mask[3], state.action_mask())
    actions = batch.random_actions()
    state.apply(actions[3])
    assert np.array_equal(batch.step(actions).observation[3], state.observe(state.player))


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda b: b.step([0]), "actions must be 6 whole numbers"),
        (lambda b: b.step(np.zeros(6)), "not float64"),
        (lambda b: b.step(b.random_actions(), where=[0, 1]), "where must be 6 booleans"),
        (lambda b: b.observe([0, 1, 0, 1, 0, 2]), "seat must be from 0 to 1"),
        (lambda b: b.observe(-1), "seat must be from 0 to 1"),
        (lambda b: b.get_state(6), "index must be from 0 to 5"),
        (lambda b: b.turns(b.look(), [6]), "games must be a list of indices below 6"),
        (lambda b: b.turns(b.look(), 2), "games must be a list"),
        (lambda b: b.turns(te.make_batch("terra_v0", 6).reset(0)), "not this batch's latest"),
        (lambda b: b.turns((b.look(), trace(b, 9))[0]), "not this batch's latest"),
        (lambda b: b.final_state(0), "no game has ended"),
        (lambda b: b.set_state(0, te.new_game(GAME, middle=20)), "middle=20"),
        (lambda b: te.make_batch(GAME, 0), "num_envs must be"),
        (lambda b: te.make_batch(GAME, 10**9), "num_envs must be"),
        (lambda b: te.make_batch(GAME, 1, threads=0), "threads must be"),
    ],
)
def test_mistakes_are_named(mistake, complaint):
    with pytest.raises(ValueError, match=complaint):
        mistake(started())


def test_a_copy_shares_no_game():
    batch = started()
    assert trace(copy.copy(batch)) == trace(batch) == trace(started())


def test_a_batch_that_arrives_in_read_only_memory_never_writes_there():
    buffers = []
    data = pickle.dumps(started(reuse_arrays=True), 5, buffer_callback=buffers.append)
    frozen = [bytes(buffer) for buffer in buffers]
    assert trace(pickle.loads(data, buffers=frozen)) == trace(started())
    assert frozen == [bytes(buffer) for buffer in buffers]


def test_an_agent_may_be_offered_fewer_actions_or_no_games():
    batch = started()
    step = batch.look()
    step.action_mask[2, step.action_mask[2].argmax()] = False
    assert np.array_equal(batch.turns(step, [2]).action_mask, step.action_mask[[2]])
    assert len(batch.turns(step, [])) == 0


def test_scores_are_each_games_own():
    batch = started()
    trace(batch, 20)
    assert batch.scores().tolist() == [batch.get_state(index).scores() for index in range(6)]
