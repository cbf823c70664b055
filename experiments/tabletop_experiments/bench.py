"""Our speed beside a peer's, in decisions per CPU-second on one core."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from statistics import median
from typing import Any

import numpy as np
from tqdm import tqdm

import tabletop_envs as te
from tabletop_envs.core import playout
from tabletop_envs.core.masks import words_for

BATCH = 1024
_PLAYOUTS = 20
PEER = "PettingZoo connect_four"

#: Does a little work, and gives the number of decisions that it made.
Work = Callable[[], int]


@dataclass(frozen=True)
class Speed:
    """Medians over the rounds. `low` and `high` are the lowest and highest ratio in a round."""

    game: str
    layer: str
    observation_size: int
    per_second: float
    peer: str
    peer_per_second: float
    ratio: float
    low: float
    high: float


def aec_loop(env: Any) -> Work:
    """Whole games with random legal moves, resets included. `step(None)` is not counted."""
    random = Random(0).random
    env.reset(seed=0)

    def play() -> int:
        decisions = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(legal[int(random() * len(legal))])
                decisions += 1
        return decisions

    return play


def batch_loop(batch: te.Batch) -> Work:
    """With fresh observations and masks each step, and the resets."""
    batch.reset(seed=0)

    def step() -> int:
        batch.step(batch.random_actions())
        return batch.num_envs

    return step


def playout_loop(setup: te.Setup) -> Work:
    """Whole random games inside compiled code, with no observations."""
    memory, mask = np.empty(setup.state_size, np.uint8), np.empty(setup.num_actions, bool)
    words, seeds = np.empty(words_for(setup.num_actions), np.int64), count()
    play = playout.PROGRAM.load(setup.mode)[playout.play_games].bind(
        setup.rules, memory, mask, words
    )
    return lambda: play(next(seeds), _PLAYOUTS)


def rate(work: Work, seconds: float) -> float:
    decisions, started = 0, time.process_time()
    while (spent := time.process_time() - started) < seconds or not decisions:
        decisions += work() + work() + work()
    return decisions / spent


def bench(setups: Sequence[te.Setup], *, seconds: float = 0.5, rounds: int = 5) -> list[Speed]:
    """The peer is timed just before each of our measurements, and has no wrappers either."""
    peer = aec_loop(_connect_four())
    speeds = []
    for setup in tqdm(setups, unit="game", leave=False, disable=None):
        layers = {
            "AEC loop": aec_loop(te.TabletopEnv(setup)),
            f"batch of {BATCH}": batch_loop(te.Batch(setup, BATCH)),
        }
        for layer, work in layers.items():
            rate(work, seconds)  # a batch must get past its openings
            pairs = [(rate(peer, seconds), rate(work, seconds)) for _ in range(rounds)]
            theirs, ours = (median(rates) for rates in zip(*pairs, strict=True))
            ratios = [own / other for other, own in pairs]
            spread = median(ratios), min(ratios), max(ratios)
            speeds.append(
                Speed(setup.name, layer, setup.observation_size, ours, PEER, theirs, *spread)
            )
    return speeds


def _connect_four() -> Any:
    try:
        from pettingzoo.classic.connect_four.connect_four import raw_env
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"the benchmark's peer needs {error.name}: install tabletop-envs with its extra, as in"
            " pip install '.[bench]'"
        ) from error
    return raw_env()
