"""95% intervals by the Bayesian bootstrap (Rubin, 1981): blocks of games get random weights."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, stdtrit

Floats = NDArray[np.float64]

DRAWS = 1000
#: With fewer independent blocks than this, nothing is called significant.
FEWEST_BLOCKS = 10


class Estimate(NamedTuple):
    """`low` and `high` bound a 95% interval."""

    value: float
    low: float
    high: float

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference, if the two errors are independent."""
        gap, reach = (
            self.value - other.value,
            math.hypot(self.high - self.low, other.high - other.low) / 2,
        )
        return Estimate(gap, gap - reach, gap + reach)

    def fields(self, name: str) -> dict[str, float]:
        return {name: self.value, "low": self.low, "high": self.high}


class Resampler:
    """A statistic is an array whose row 0 is from the data as they are, and the rest from draws."""

    def __init__(self, blocks: int, draws: int = DRAWS) -> None:
        self.blocks, self._rng = blocks, np.random.default_rng(0)
        self._weights = np.vstack([np.ones(blocks), self._rng.exponential(size=(draws, blocks))])

    def total(self, amounts: Floats) -> Floats:
        """From [blocks, ...] to [1 + draws, ...]."""
        return np.tensordot(self._weights, amounts, 1)

    def prior(self, count: float, shape: tuple[int, ...]) -> Floats:
        """Imagined results that are weighted at random too, so a clean sweep has an interval."""
        return np.concatenate(
            [np.full((1, *shape[1:]), count), self._rng.gamma(count, size=shape)[1:]]
        )

    def mean(self, amounts: Floats, counts: Floats) -> Floats:
        return _ratio(self.total(amounts), self.total(counts))

    def rate(self, wins: Floats, counts: Floats) -> Floats:
        """For single games this gives Jeffreys' interval."""
        won, played = self.total(wins), self.total(counts)
        more, fewer = self.prior(0.5, won.shape), self.prior(0.5, won.shape)
        more[0] = fewer[0] = 0
        return _ratio(won + more, played + more + fewer, otherwise=0.5)

    def estimate(self, statistic: Floats) -> Estimate:
        """Percentiles, widened as Student's t widens them when there are few blocks."""
        freedom = max(self.blocks - 1, 1)
        tail = ndtr(stdtrit(freedom, 0.025) * math.sqrt((freedom + 2) / freedom))
        low, high = np.quantile(statistic[1:], [tail, 1 - tail]).tolist()
        value = float(statistic[0])
        return Estimate(value, min(low, value), max(high, value))

    def differs(self, estimate: Estimate, even: float = 0.0) -> bool:
        is_apart = not estimate.low - 1e-9 <= even <= estimate.high + 1e-9
        return is_apart and self.blocks >= FEWEST_BLOCKS

    def exceeds(self, statistic: Floats, even: float, tests: int) -> NDArray[np.bool_]:
        """Where it is above `even`, with at most a 5% chance of any false call in `tests`."""
        needed = -stdtrit(max(self.blocks - 1, 1), 0.025 / tests) * statistic[1:].std(axis=0)
        return np.asarray((statistic[0] - even > needed) & (self.blocks >= FEWEST_BLOCKS))


def across_seeds(runs: Sequence[Estimate]) -> Estimate:
    """The mean of independent runs, with Student's interval. One run keeps its own interval.

    A few runs can agree by luck, so their spread is taken to be at least their own error.
    """
    if len(runs) == 1:
        return runs[0]
    values, lows, highs = np.transpose(runs)
    spread = max(values.std(ddof=1), np.mean(highs - lows) / (2 * ndtri(0.975)))
    mean, reach = values.mean(), stdtrit(len(runs) - 1, 0.975) * spread / math.sqrt(len(runs))
    return Estimate(float(mean), float(mean - reach), float(mean + reach))


def _ratio(amounts: Floats, counts: Floats, otherwise: float = 0.0) -> Floats:
    ratios = np.full(amounts.shape, otherwise)
    np.divide(amounts, counts, out=ratios, where=counts > 0)
    return ratios
