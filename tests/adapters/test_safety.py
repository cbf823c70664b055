"""Threads, edits, damaged pickles and Ctrl-C must never leave compiled code with a broken game."""

import contextlib
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core.records import bytes_of
from tabletop_envs.runtime import workers
from tabletop_envs.runtime.one_seat import OneSeatBatch

GAME = "unearth_v0"


def on_two_threads(work, times):
    """A move that the other thread has made stale is refused, and that is all that may happen."""

    def repeat():
        for _ in range(times):
            with contextlib.suppress(ValueError):
                work()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as pool:
            for future in [pool.submit(repeat) for _ in range(2)]:
                future.result()
    finally:
        sys.setswitchinterval(interval)


def assert_follows_from_its_history(state, slot=0):
    again = te.State.deal(state.setup, 0, slot)
    for _, action, _ in state._log:
        again.apply(action)
    assert again.record == state.record


def test_two_threads_on_one_batch_take_turns():
    batch = te.make_batch(GAME, 512, keep_history=True, auto_reset=False)
    batch.reset(seed=0)
    on_two_threads(lambda: batch.step(batch.random_actions()), 40)
    for slot in range(0, 512, 32):
        assert_follows_from_its_history(batch.get_state(slot), slot)


def test_two_threads_on_one_learners_games_take_turns():
    games = OneSeatBatch(te.Setup(GAME, {}), 64, "random")
    games.reset(0)
    on_two_threads(lambda: games.step(games.batch.random_actions()), 30)
    for index in range(0, 64, 8):
        games.batch.get_state(index).check()


def test_two_threads_on_one_state_make_only_legal_moves():
    for seed in range(10):
        state = te.new_game(GAME, seed)
        on_two_threads(lambda state=state: state.apply(state.action_mask().argmax()), 100)
        state.check()


def edited():
    state = te.new_game("tectonica_v0", seed=0)
    state.record.winners = 1
    return state


@pytest.mark.parametrize(
    "carry", [lambda s: s, te.State.copy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_no_environment_starts_from_an_impossible_record(carry):
    batch = te.make_batch("tectonica_v0", 2)
    batch.reset(seed=0)
    for start in (
        lambda options: batch.set_state(0, options["state"]),
        te.make("tectonica_v0").reset,
        gymnasium.make("tabletop/Tectonica-v0").reset,
        gymnasium.make_vec("tabletop/Tectonica-v0", 2).reset,
    ):
        with pytest.raises(ValueError, match="has no winners"):
            start(options={"state": carry(edited())})


def test_only_an_edited_record_is_checked_and_only_once(monkeypatch):
    batch, checked = te.make_batch("tectonica_v0", 2), []
    monkeypatch.setattr("tabletop_envs.runtime.state.check_record", lambda *_: checked.append(1))
    batch.reset(seed=0)
    state = batch.get_state(0).sample_world(0, 1)
    state.apply("keep none")
    state.record.rng = 5
    batch.set_state(1, state)
    assert not checked
    state.record.steps += 1
    state.apply("keep none")
    batch.set_state(0, state)
    batch.set_state(1, state)
    assert len(checked) == 1


def test_a_damaged_pickle_of_a_batch_is_refused():
    batch = te.make_batch(GAME, 3)
    batch.reset(seed=0)
    data = bytearray(pickle.dumps(batch))
    data[data.index(bytes_of(batch.get_state(1).record)) + 40] ^= 1
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(data)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_loop_comes_back_often_and_covers_each_item_once(threads):
    done = np.zeros(20_000, int)

    def loop(first, stop):
        assert stop - first <= 2048
        done[first : min(first + 700, stop)] += 1
        return max(stop - first - 700, 0)

    workers.Workers(threads, len(done)).run(loop, ())
    assert (done == 1).all()


def test_ctrl_c_stops_the_other_threads_too():
    def loop(first, stop):
        if first == 0:
            raise KeyboardInterrupt
        return stop - first  # it would never end

    with pytest.raises(KeyboardInterrupt):
        workers.Workers(2, 10).run(loop, ())
