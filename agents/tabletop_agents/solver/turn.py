"""One turn, worked backwards, for all positions at once.

Tables have a row for each set of dice, in the game's own numbering, and a column for each
position. Values are the mover's chance to win.
"""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.solver.positions import Chip, Positions
from tabletop_envs.games.tectonica import actions
from tabletop_envs.games.tectonica.dice import (
    FIRST_ROLL,
    RUNS,
    SETS,
    has_run,
    roll_of,
    spaces_of,
)
from tabletop_envs.games.tectonica.rules import NORMAL_FAULT
from tabletop_envs.games.tectonica.state import FACES, LONGEST_FREEZE, MOST_REROLLS

Values = NDArray[np.float64]
#: Whether each roll stands, as [rolls, positions].
Rolls = NDArray[np.bool_]
#: Makes one value of the values of a decision's options. It is told the set of dice.
Decide = Callable[[int, list[Values]], Values]

NUMBER = {tuple(dice): number for number, dice in enumerate(SETS)}
QUAKES = [*actions.EARTHQUAKE, actions.NO_EARTHQUAKE]
ROLLS = range(FIRST_ROLL, len(SETS))
KEEPS = {roll: list(roll_of(SETS[roll]).keeps[: roll_of(SETS[roll]).choices]) for roll in ROLLS}


def _changed(number: int, faces: range, by: int) -> int:
    return NUMBER[tuple(n + by * (face in faces) for face, n in enumerate(SETS[number], 1))]


def _uses(number: int) -> list[tuple[int, int, int]]:
    """Each ridge and volcano: its action, the dice that it leaves, and how far it pushes."""
    runs = [(action, *run, run[1]) for action, run in zip(actions.RIDGE, RUNS, strict=True)]
    runs += [
        (a, face, 1, 0) for a, face in zip(actions.VOLCANO, actions.VOLCANO_FACES, strict=True)
    ]
    return [
        (action, _changed(number, range(lowest, lowest + length), -1), push)
        for action, lowest, length, push in runs
        if has_run(SETS[number], lowest, length)
    ]


def _quake_odds() -> Values:
    """For each of `QUAKES`, the chance of each of `Positions.handed_over`."""
    odds = np.zeros((len(QUAKES), LONGEST_FREEZE + 2))
    for row, named in enumerate(actions.EARTHQUAKE_NUMBERS):
        for total in map(sum, product(range(1, FACES + 1), repeat=2)):
            freeze = max(LONGEST_FREEZE - abs(total - named), 0)
            odds[row, -1 if total == NORMAL_FAULT else freeze] += 1 / FACES**2
    odds[-1, 0] = 1
    return odds


_USES = [_uses(number) for number in range(len(SETS))]
#: The actions that are open with each set of dice, in the order that `Decide` gets them.
USE_ACTIONS = [[actions.ADVANCE] + [action for action, _, _ in uses] for uses in _USES]
_SPACES = [spaces_of(dice) for dice in SETS]
_QUAKE_ODDS = _quake_odds()
_ONE_MORE = [[_changed(n, range(f + 1, f + 2), 1) for f in range(FACES)] for n in range(FIRST_ROLL)]
_ONE_LESS = [
    [_changed(n, range(f + 1, f + 2), -1) for f in range(FACES) if SETS[n][f]]
    for n in range(len(SETS))
]


def best(dice: int, options: list[Values]) -> Values:
    value = options[0]
    for option in options[1:]:
        value = np.maximum(value, option)
    return value


def quake_values(positions: Positions, afterwards: Values) -> Values:
    """The value of each of `QUAKES`. `afterwards` is the mover's, by the other's next turn."""
    outcomes = np.append(afterwards, (0.0, 1.0))[positions.handed_over]
    has_chip: NDArray[np.bool_] = positions.chip == Chip.MOVER
    values, spared = _QUAKE_ODDS @ outcomes, positions.is_spared
    values[:, spared] = _QUAKE_ODDS[:, :-1] @ outcomes[:-1, spared] / (1 - _QUAKE_ODDS[:, -1:])
    return np.asarray(np.where(has_chip, outcomes[0], values))


def use_values(positions: Positions, after_advance: Values, decide: Decide = best) -> Values:
    """Of holding each set of dice, once the rolling is over."""
    advanced = np.append(after_advance, (1.0, 0.0))[positions.advanced]
    table = np.empty((len(SETS), positions.count + 2))
    table[:, positions.won], table[:, positions.lost] = 1, 0
    for dice in range(len(SETS)):
        table[dice, : positions.count] = decide(dice, use_options(positions, table, advanced, dice))
    return table[:, : positions.count]


def use_options(positions: Positions, table: Values, advanced: Values, dice: int) -> list[Values]:
    """Of each of `USE_ACTIONS[dice]`. `table` has fewer dice's values, with the two endings."""
    options = [advanced[_SPACES[dice]]]
    for _, left, push in _USES[dice]:
        if push:
            options.append(table[left].take(positions.pushed[push]))
        else:
            miss = table[left, : positions.count]
            options.append(miss + (miss.take(positions.with_chip) - miss) / FACES)
    return options


def allowed_rolls(positions: Positions) -> Rolls:
    """In a first turn: the rolls that are not void."""
    pushes = [positions.pushed[roll_of(SETS[roll]).longest_push] for roll in ROLLS]
    advances = [positions.advanced[_SPACES[roll]] for roll in ROLLS]
    return np.asarray((np.array(pushes) != positions.won) & (np.array(advances) != positions.won))


def throw_values(rolled: Values, allowed: Rolls | None = None) -> Values:
    """Of throwing the other dice, for each set that is kept, from the value of each roll."""
    if allowed is not None:
        chance = throw_values(allowed.astype(float))
        return throw_values(rolled * allowed) / np.where(chance > 0, chance, 1)
    table = np.empty((FIRST_ROLL, rolled.shape[1]))
    rows = [*table, *rolled]
    for kept in reversed(range(FIRST_ROLL)):
        first, second, *others = _ONE_MORE[kept]
        total = np.add(rows[first], rows[second], out=rows[kept])
        for other in others:
            total += rows[other]
        total *= 1 / FACES
    return table


def best_roll_values(stopping: Values, thrown: Values) -> Values:
    """Of each roll, if the mover may stop or keep any part of it."""
    table = np.concatenate([thrown, stopping])
    rows = [*table]
    for row, parts in zip(rows, _ONE_LESS, strict=True):
        for part in parts:
            np.maximum(row, rows[part], out=row)
    return table[FIRST_ROLL:]


def best_throws(stopping: Values, allowed: Rolls | None) -> list[Values]:
    """Item n is `throw_values` with best play, when n re-rolls will be left after the throw."""
    throws = [throw_values(stopping, allowed)]
    for _ in range(MOST_REROLLS):
        throws.append(throw_values(best_roll_values(stopping, throws[-1]), allowed))
    return throws


def best_turn(positions: Positions, afterwards: Values) -> Values:
    """The value of each position at the start of a turn that is played perfectly."""
    stopping = use_values(positions, quake_values(positions, afterwards).max(axis=0))[FIRST_ROLL:]
    throws = best_throws(stopping, allowed_rolls(positions) if positions.is_first else None)
    return np.asarray(np.where(positions.chip == Chip.MOVER, throws[-1][0], throws[-2][0]))
