"""Each candidate's mean outcome, from hands that were dealt at random."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from tabletop_envs.runtime import Integers
from tabletop_experiments.resampling import FEWEST_BLOCKS, Floats

#: Of a hand: the win and the score, then the luck in both that came after it was dealt, and the
#: chance and the lead that its seat had before. The last four are the control variates.
OUTCOMES = 6
_MOST_BLOCKS = 1000
#: With fewer deals, fitting the control variates adds more noise than it takes out.
_FEWEST_FOR_CONTROLS = 60


class Means(NamedTuple):
    """For each candidate. `low` and `high` bound a 95% interval."""

    value: Floats
    low: Floats
    high: Floats
    is_significant: NDArray[np.bool_]


class Totals:
    """Sums over blocks of deals. Blocks are independent, and their number bounds the memory."""

    def __init__(self, deals: int, rotations: int, candidates: int) -> None:
        self._deals, self._rotations, self._blocks = deals, rotations, min(deals, _MOST_BLOCKS)
        self._sizes = np.zeros((self._blocks, candidates))
        self._sums = np.zeros((self._blocks, candidates, OUTCOMES))
        #: For each half of the blocks: the products of all hands' outcomes with each other.
        self._products, self._hands = np.zeros((2, OUTCOMES, OUTCOMES)), 0
        #: In which each candidate was dealt.
        self.games = np.zeros(candidates, np.int64)

    def add(
        self, games: Integers, held: Integers, outcomes: Floats, weights: Floats, times: int
    ) -> None:
        """Hands, each with its game's number and its mean outcome in that many games of a deal.

        `held` is [hands, each], with the candidates' numbers and -1 for anything else.
        """
        blocks, count = games // self._rotations * self._blocks // self._deals, len(self.games)
        hand, _ = places = np.nonzero(held >= 0)
        cells, sizes = (blocks[hand], held[places]), times * weights[hand]
        np.add.at(self._sizes, cells, sizes)
        np.add.at(self._sums, cells, sizes[:, None] * outcomes[hand])
        for half, products in enumerate(self._products):
            own = outcomes[self._half_of(blocks) == half]
            products += own.T @ own
        self._hands += len(outcomes)
        np.add.at(self.games, np.unique(games[hand] * count + held[places]) % count, times)

    def means(self, seats: int) -> tuple[Means, Means]:
        """Of the win and of the lead."""
        residuals = self._sums @ self._residuals()[self._half_of(np.arange(self._blocks))]
        deals, squared_lead = self.games / seats, self._products[:, 1, 1].sum() / self._hands
        return (
            _means(residuals[..., 0], self._sizes, deals, 0.25),
            _means(residuals[..., 1], self._sizes, deals, squared_lead),
        )

    def variance_removed(self) -> float:
        """Of a hand's share of the win, by the control variates."""
        wins, before = self._residuals()[..., 0], self._products[:, 0, 0].sum()
        after = np.einsum("hi,hij,hj->", wins, self._products, wins)
        return float(1 - after / before) if before else 0.0

    def _half_of(self, blocks: Integers) -> Integers:
        return (blocks >= self._blocks // 2).astype(np.int64)

    def _residuals(self) -> Floats:
        """[halves, outcomes, 2]: the factors that give the win and the lead, less their controls.

        Each half's are fitted to the other half, which adds no bias.
        """
        fits = [np.linalg.lstsq(other[2:, 2:], other[2:, :2])[0] for other in self._products[::-1]]
        is_used = self._blocks >= _FEWEST_FOR_CONTROLS
        return np.array([np.vstack([np.eye(2), -fit * is_used]) for fit in fits])


def _means(sums: Floats, sizes: Floats, deals: Floats, spread: float) -> Means:
    """From [blocks, candidates].

    One imagined deal has the variance `spread`, since a few real ones can agree by chance.
    """
    blocks, size = (sizes > 0).sum(axis=0), sizes.sum(axis=0)
    mean, freedom = sums.sum(axis=0) / size, np.maximum(blocks - 1, 1)
    squares = ((sums - sizes * mean) ** 2).sum(axis=0) + spread * (size / deals) ** 2
    error = np.sqrt(squares * blocks / freedom) / size
    reach, t = stdtrit(freedom, 0.975) * error, abs(mean) / np.maximum(error, 1e-12)
    p_values = np.where(blocks < FEWEST_BLOCKS, 1, 2 * stdtr(freedom, -t))
    return Means(mean, mean - reach, mean + reach, holm(p_values))


def holm(p_values: Floats, level: float = 0.05) -> NDArray[np.bool_]:
    """Which are significant, with at most that chance of any false call among them all."""
    order = np.argsort(p_values)
    passes = p_values[order] * np.arange(len(order), 0, -1) <= level
    return np.logical_and.accumulate(passes)[np.argsort(order)]
