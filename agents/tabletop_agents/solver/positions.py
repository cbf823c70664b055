"""Every position that a turn can pass through, numbered, as its mover sees it."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs import Setup
from tabletop_envs.games.tectonica import GAME
from tabletop_envs.games.tectonica.rules import NORMAL_FAULT_SETBACK
from tabletop_envs.games.tectonica.state import BOUNDARY, DICE, LONGEST_FREEZE

Indices = NDArray[np.intp]


class Chip(IntEnum):
    NOBODY = 0
    MOVER = 1
    OTHER = 2


class Stage(IntEnum):
    """How many first turns are still to be finished."""

    LATER = 0
    REPLY = 1
    OPENING = 2


def require_tectonica(setup: Setup) -> None:
    if setup.name != GAME.name:
        raise ValueError(f"only {GAME.name} is solved exactly, not {setup.name}")


class Positions:
    """Arrays with an item for each position. Two more numbers stand for a game won and lost.

    In a turn the other player is never reversed, and has already spent one turn of any freeze.
    """

    def __init__(self, middle: int, *, is_first: bool = False, is_safe: bool = False) -> None:
        """In a first turn some throws are void. In a safe turn the mover's plate cannot fall."""
        self.middle, self.is_first = middle, is_first
        self._shape = middle, middle, len(Chip), LONGEST_FREEZE + 1, LONGEST_FREEZE, 2
        grid = np.indices(self._shape).reshape(len(self._shape), -1)
        self.plate, self.other, self.chip, self.frozen, self.other_frozen, self.is_reversed = grid
        self.count = grid.shape[1]
        self.won, self.lost = self.count, self.count + 1
        plate, other, chip, *rest = grid
        is_stuck = (self.frozen > 0) | (middle - np.minimum(plate, other) <= BOUNDARY)
        direction = np.where(is_stuck, 0, 1 - 2 * self.is_reversed)
        reach = range(DICE + 1)
        #: Where each number of spaces leads, by a ridge and by an advance.
        self.pushed = [self.number(plate, other - spaces, chip, *rest) for spaces in reach]
        moved = [(plate + direction * n).clip(0 if is_safe else -DICE) for n in reach]
        self.advanced = [self.number(to, other, chip, *rest) for to in moved]
        #: Where a normal fault is rolled again.
        self.is_spared = is_safe & (plate < NORMAL_FAULT_SETBACK)
        self.with_chip = self.number(plate, other, Chip.MOVER, *rest)
        #: The other player's next turn: after no quake, a freeze of 1 or 2, and a normal fault.
        self.handed_over = [self._hand_over(plate, turns, 0) for turns in range(LONGEST_FREEZE + 1)]
        self.handed_over.append(self._hand_over(plate - NORMAL_FAULT_SETBACK, 0, 1))

    def number(self, plate: Any, other: Any, *rest: Any) -> Indices:
        inside = np.ravel_multi_index((plate, other, *rest), self._shape, mode="clip")
        has_won = (plate >= self.middle) | (other < 0)
        return np.where(has_won, self.won, np.where(plate < 0, self.lost, inside))

    def opening(self, start: int) -> int:
        return int(self.number(start, start, Chip.NOBODY, 0, 0, 0))

    def _hand_over(self, plate: Indices, freeze: int, reverse: int) -> Indices:
        chip = np.array([Chip.NOBODY, Chip.OTHER, Chip.MOVER])[self.chip]
        frozen = np.maximum(self.other_frozen, freeze), np.maximum(self.frozen - 1, 0)
        return self.number(self.other, plate, chip, *frozen, reverse)


def positions_by_stage(middle: int, is_safe: bool) -> list[Positions]:
    """They are numbered alike. `is_safe` is the board's `has_safe_opening`."""
    first = Positions(middle, is_first=True, is_safe=is_safe)
    return [Positions(middle), first, first]
