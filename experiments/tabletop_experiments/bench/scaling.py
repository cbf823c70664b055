"""How a game scales: with threads, with the size of its batch, and at start-up."""

import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from statistics import median

import tabletop_envs as te
from tabletop_envs.testing.sampling import positions
from tabletop_experiments.bench.loops import BATCH, Work, batch_loop, rate

THREADED_BATCH = 16_384
LARGE_BATCH = 65_536
_FIRST_MOVE = """
import json, sys, tabletop_envs as te
env = te.make(sys.argv[1], **json.loads(sys.argv[2]))
env.reset(seed=0)
env.step(env.last()[0]["action_mask"].argmax())
"""


@dataclass(frozen=True)
class Scaling:
    game: str
    #: Speed with two threads over speed with one, by the clock on the wall.
    two_threads: float
    #: CPU time for a decision in a large batch, over that in one of 1,024.
    large_batch: float
    #: A large batch's peak memory for each game, and what its two states and its outputs need.
    bytes_per_game: float
    bytes_needed: int
    #: Seconds for a new process to make its first move, with nothing compiled and after that.
    first_use: float
    warm_start: float


def measure_scaling(setup: te.Setup, seconds: float, rounds: int) -> Scaling:
    def ratio(first: Work, second: Work, clock: Callable[[], float]) -> float:
        return median(
            rate(first, seconds, clock) / rate(second, seconds, clock) for _ in range(rounds)
        )

    def mixed(games: int, threads: int = 1) -> Work:
        return _mixed(te.Batch(setup, games, threads=threads))

    two_threads = ratio(mixed(THREADED_BATCH, 2), mixed(THREADED_BATCH), time.perf_counter)
    large_batch = ratio(mixed(BATCH), mixed(LARGE_BATCH), time.process_time)
    needed = 2 * setup.state_size + 4 * setup.observation_size + setup.num_actions
    with tempfile.TemporaryDirectory() as cache:
        first_use, *warm = (_first_move(setup, cache) for _ in range(1 + rounds))
    return Scaling(
        setup.name, two_threads, large_batch, _peak(setup), needed, first_use, median(warm)
    )


def _mixed(batch: te.Batch) -> Work:
    """Its games start at every stage of play, as they are in the long run."""
    work, rng = batch_loop(batch), Random(0)
    pool = [
        s for seed in range(4) for s in positions(te.State.deal(batch.setup, seed), rng, 64)[2:-1]
    ]
    source = te.Batch(batch.setup, len(pool))
    source.reset(seed=0)
    for index, state in enumerate(pool):
        source.set_state(index, state)
    batch.copy_from(source, rng.choices(range(len(pool)), k=batch.num_envs))
    batch.sample_worlds(0, seed=0)  # so that each copy has dice of its own
    return work


def _peak(setup: te.Setup) -> float:
    tracemalloc.start()
    try:
        work = batch_loop(te.Batch(setup, LARGE_BATCH))
        for _ in range(3):
            work()
        return tracemalloc.get_traced_memory()[1] / LARGE_BATCH
    finally:
        tracemalloc.stop()


def _first_move(setup: te.Setup, cache: str) -> float:
    command = [sys.executable, "-c", _FIRST_MOVE, setup.name, json.dumps(setup.options)]
    started = time.perf_counter()
    subprocess.run(
        command, env=os.environ | {"TABLETOP_CACHE_DIR": cache}, check=True, capture_output=True
    )
    return time.perf_counter() - started
