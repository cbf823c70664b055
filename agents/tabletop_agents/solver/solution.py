"""The value of every position when both sides play perfectly."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tabletop_agents.solver.positions import Positions, Stage, positions_by_stage, require_tectonica
from tabletop_agents.solver.turn import Values, best_turn
from tabletop_envs import Setup
from tabletop_envs.games.tectonica.state import BOUNDARY

TOLERANCE = 1e-10
_MOST_SWEEPS = 10_000
_REMEMBERED = 20


@dataclass(frozen=True)
class Solution:
    """Seat 0's chance to win with best play, for the start in play and for every other."""

    #: Seat 0's chance to win, for the setup's `start`, and for each `start` of its board.
    first_player_wins: float
    by_start: list[float]
    fairest_start: int


def solve(setup: Setup) -> Solution:
    """Solve Tectonica with these options, by value iteration."""
    require_tectonica(setup)
    board = setup.config.tables
    stages, values = solved_board(board.middle, board.has_safe_opening)
    positions = stages[Stage.OPENING]
    starts = range(positions.middle - BOUNDARY)
    by_start = [float(values[Stage.OPENING][positions.opening(start)]) for start in starts]
    fairest = min(starts, key=lambda start: abs(by_start[start] - 0.5))
    return Solution(by_start[setup.options["start"]], by_start, fairest)


@lru_cache(maxsize=4)
def solved_board(middle: int, is_safe: bool) -> tuple[list[Positions], list[Values]]:
    """For each `Stage`, the positions and the mover's chance to win at the start of a turn."""
    later, reply, opening = stages = positions_by_stage(middle, is_safe)
    values = [fixed_point(lambda value: best_turn(later, 1 - value), np.full(later.count, 0.5))]
    for positions in (reply, opening):
        values.append(best_turn(positions, 1 - values[-1]))
    return stages, values


def fixed_point(sweep: Callable[[Values], Values], values: Values) -> Values:
    """Value iteration with Anderson's acceleration, until a sweep changes next to nothing."""
    results: list[Values] = []
    changes: list[Values] = []
    for _ in range(_MOST_SWEEPS):
        result = sweep(values)
        change = result - values
        if np.abs(change).max() < TOLERANCE:
            return result
        if changes and np.linalg.norm(change) > 2 * np.linalg.norm(changes[-1]):
            results, changes = [], []  # the guess overshot
        results, changes = [*results[-_REMEMBERED:], result], [*changes[-_REMEMBERED:], change]
        mix = np.linalg.lstsq(np.diff(changes, axis=0).T, change, rcond=None)[0]
        values = (result - mix @ np.diff(results, axis=0)).clip(0, 1)
    raise FloatingPointError(f"the values did not settle in {_MOST_SWEEPS} sweeps")
