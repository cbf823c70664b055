"""Who is dealt what. A deal's number fixes its seed and its hands."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs import Setup, State
from tabletop_envs.core import Dealt, spelled
from tabletop_envs.runtime import Integers, Schedule, find_game, paired
from tabletop_experiments.tournament.plan import GAMES, MOVE_LIMIT, SEED, Plan

#: In all. The analysis holds every deal in memory.
MOST_GAMES = 2_000_000
#: Deals whose hands come from one generator.
_BLOCK = 64
#: An agent with a network takes much longer over a game if it has only a few at once.
_SMALLEST_CHUNK = 32


@dataclass(frozen=True, kw_only=True)
class EffectPlan(Plan):
    """One agent plays every seat. Each deal has random hands, and every seat gets each in turn.

    `games` is about how many games each candidate is dealt in. Make one with `effect_plan`.
    """

    of: str
    #: The names that get a row. They take turns at being sure to be dealt.
    candidates: list[str]

    @property
    def dealt(self) -> Dealt:
        return find_game(self.game).dealt[self.of]

    @cached_property
    def pool(self) -> list[str]:
        return _pool(self.setup(), self.of)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.candidates)}

    @property
    def counts_later_deals(self) -> bool:
        """They are compared between seats, and none brings a thing that is sure to be dealt."""
        return bool(self.dealt.later) and self.seats > 1 and self.candidates == self.pool

    @property
    def rotations(self) -> int:
        """The hands of a deal, and its games. A solo game has no other seat, but another hand."""
        return max(self.seats, 2)

    @property
    def deals(self) -> int:
        count, others = len(self.candidates), self.rotations * self.dealt.each - 1
        in_each_round = 1 + (count - 1) * others / (len(self.pool) - 1)
        return count * math.ceil(round(self.games / self.seats / in_each_round, 9))

    @property
    def total(self) -> int:
        return self.deals * self.rotations

    @property
    def chunk(self) -> int:
        return max(super().chunk, _SMALLEST_CHUNK)

    def schedule(self, games: range) -> Schedule:
        return paired(self.seed, [[0] * self.seats], self.rotations, games)

    def hands(self, deals: range) -> Integers:
        """[deals, hands, each]: places in the pool. In rotation r, seat s has hand s - r."""
        blocks = range(deals.start // _BLOCK, -(-deals.stop // _BLOCK))
        hands = np.concatenate([*map(self._block_of_hands, blocks)])
        return hands[deals.start % _BLOCK :][: len(deals)]

    def weights(self, hands: Integers) -> NDArray[np.float64]:
        """For each deal, what undoes the preference for deals that have candidates.

        So an effect means the same, whichever others are measured with it.
        """
        copies = Counter(self.pool)
        chances = np.array([(name in self.candidates) / copies[name] for name in self.pool])
        return np.asarray(1 / chances[hands].sum(axis=(1, 2)))

    @cached_property
    def _copies(self) -> NDArray[np.bool_]:
        """[candidates, pool]"""
        return np.asarray(np.array(self.candidates)[:, None] == self.pool)

    def _block_of_hands(self, block: int) -> Integers:
        """The lowest lots are dealt. NumPy promises that these raw numbers never change."""
        rows, count = np.arange(_BLOCK), self.rotations * self.dealt.each
        raw = np.random.PCG64([self.seed, block]).random_raw((3, _BLOCK, len(self.pool)))
        lots, for_copy, for_order = raw // 2 + 1
        sure = self._copies[(block * _BLOCK + rows) % len(self.candidates)]
        lots[rows, (sure * for_copy).argmax(axis=1)] = 0
        drawn = np.take_along_axis(lots.argsort(), for_order[:, :count].argsort(), axis=1)
        return drawn.reshape(_BLOCK, self.rotations, -1)


def effect_plan(
    game: str,
    of: str,
    agent: str = "champion",
    only: Sequence[str] = (),
    games: int = GAMES.default,
    seed: int = SEED.default,
    move_limit: float = MOVE_LIMIT.default,
    options: Mapping[str, Any] | None = None,
) -> EffectPlan:
    setup = Setup(game, options or {})
    if not setup.game.dealt:
        raise ValueError(f"{game} deals nothing that can be chosen: its Game has no `dealt`")
    of = spelled(f"kind of thing that {game} deals", of, [*setup.game.dealt])
    pool = _pool(setup, of)
    names = sorted({*pool})
    chosen = [only] if isinstance(only, str) else only
    candidates = {spelled(f"name among this game's {of}", name, names) for name in chosen}
    base = Plan.checked(game, [agent], games, seed, move_limit, options)
    plan = EffectPlan(**vars(base), of=of, candidates=sorted(candidates) or names)
    if len(pool) < (needed := plan.rotations * plan.dealt.each):
        raise ValueError(f"a deal needs {needed} {of}, and this game has {len(pool)}")
    if plan.total > MOST_GAMES:
        raise ValueError(
            f"{games:,} games for each of {len(plan.candidates)} {of} make {plan.total:,} in all,"
            f" and the limit is {MOST_GAMES:,}"
        )
    return plan


def _pool(setup: Setup, of: str) -> list[str]:
    return sorted(setup.game.dealt[of].pool(State.deal(setup, 0).record, setup.config))
