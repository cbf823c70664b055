"""What a search pays for each world that it samples, through the batch and through `State`."""

from dataclasses import dataclass
from itertools import count
from statistics import median

import numpy as np

import tabletop_envs as te
from tabletop_experiments.bench.loops import rate

_ROOTS, _WORLDS = 16, 256


@dataclass(frozen=True)
class WorldSpeed:
    """Medians over the rounds. `low` and `high` are the lowest and highest ratio in a round."""

    game: str
    per_second: float
    state_per_second: float
    ratio: float
    low: float
    high: float


def measure_worlds(setup: te.Setup, seconds: float, rounds: int) -> WorldSpeed:
    """Both ways fill a batch with worlds for the movers of games at every stage."""
    roots, worlds = te.Batch(setup, _ROOTS), te.Batch(setup, _WORLDS, auto_reset=False)
    indices, seeds = np.arange(_WORLDS) % _ROOTS, count()
    roots.reset(0)
    seats = roots.stagger().player[indices]

    def in_batch() -> int:
        worlds.copy_from(roots, indices)
        worlds.sample_worlds(seats, next(seeds))
        return _WORLDS

    def through_state() -> int:
        for index, (root, seat) in enumerate(zip(indices.tolist(), seats.tolist(), strict=True)):
            worlds.set_state(index, roots.get_state(root).sample_world(seat, next(seeds)))
        return _WORLDS

    in_batch()
    rates = [(rate(in_batch, seconds), rate(through_state, seconds)) for _ in range(rounds)]
    ratios = [quick / slow for quick, slow in rates]
    quick, slow = map(median, zip(*rates, strict=True))
    return WorldSpeed(setup.name, quick, slow, median(ratios), min(ratios), max(ratios))
