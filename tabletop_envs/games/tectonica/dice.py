"""Sets of dice: what they are worth, and which of them can be kept."""

from collections.abc import Sequence
from itertools import product
from math import comb
from typing import Annotated

from tabletop_envs.core import Array, Range, Record, array_of, compiled
from tabletop_envs.games.tectonica.state import DICE, FACES, Dice

SHORTEST_RIDGE = 3
#: The lowest face and the length of each run that makes a ridge.
RUNS = tuple(
    (lowest, length)
    for length in range(SHORTEST_RIDGE, FACES + 1)
    for lowest in range(1, FACES - length + 2)
)
#: Sets of up to five dice, which can be kept, have the numbers below this. Full rolls follow.
FIRST_ROLL = comb(DICE - 1 + FACES, FACES)

_Number = Annotated[int, Range(0, comb(DICE + FACES, FACES))]
_RANKS = array_of(
    Annotated[Array[_Number], DICE + 1],
    [[comb(total + face, face + 1) for total in range(DICE + 1)] for face in range(FACES)],
)


@compiled
def number_of(dice: Array[int]) -> int:
    """A set's place in the combinatorial number system, where smaller sets come first."""
    number = total = 0
    for face in range(FACES):
        total += dice[face]
        number += _RANKS[face][total]
    return number


@compiled
def has_run(dice: Array[int], lowest: int, length: int) -> bool:
    showing = 0
    for face in range(FACES):
        showing |= (dice[face] > 0) << face
    run = ((1 << length) - 1) << (lowest - 1)
    return showing & run == run


@compiled
def spaces_of(dice: Array[int]) -> int:
    """One space for each 6, and for each 1, 2 or 3 whose face is there at least twice."""
    spaces = dice[FACES - 1]
    for count in dice[:3]:
        spaces += count if count >= 2 else 0
    return spaces


def faces_of(dice: Sequence[int] | Array[int]) -> list[int]:
    return [face for face, count in enumerate(dice, 1) for _ in range(count)]


class Roll(Record):
    """What can be done with six dice."""

    #: The furthest that its ridges can push.
    longest_push: Annotated[int, Range(0, DICE)]
    choices: Annotated[int, Range(0, 2**DICE)]
    #: The numbers of the sets that can be kept for a re-roll.
    keeps: Annotated[Array[_Number], 2**DICE - 1]
    can_keep: Annotated[Array[bool], FIRST_ROLL]


def _sets_of_dice(faces: int, most: int) -> list[tuple[int, ...]]:
    if not faces:
        return [()]
    return [(n, *rest) for n in range(most + 1) for rest in _sets_of_dice(faces - 1, most - n)]


def _longest_push(dice: Sequence[int]) -> int:
    pushes = [0]
    for lowest, length in RUNS:
        left = [count - (lowest <= face < lowest + length) for face, count in enumerate(dice, 1)]
        if min(left) >= 0:
            pushes.append(length + _longest_push(left))
    return max(pushes)


def _roll(dice: tuple[int, ...]) -> Roll:
    keeps = [_NUMBERS[kept] for kept in product(*(range(n + 1) for n in dice)) if kept != dice]
    roll = Roll(longest_push=_longest_push(dice), choices=len(keeps))
    roll.keeps[: len(keeps)] = keeps
    for kept in keeps:
        roll.can_keep[kept] = True
    return roll


_SETS = sorted(_sets_of_dice(FACES, DICE), key=number_of)  # type: ignore[arg-type]
_NUMBERS = {dice: number for number, dice in enumerate(_SETS)}
#: Every set of up to six dice, by its number.
SETS: Array[Array[int]] = array_of(Dice, _SETS)
_ROLLS: Array[Roll] = array_of(Roll, [_roll(dice) for dice in _SETS[FIRST_ROLL:]])


@compiled
def roll_of(dice: Array[int]) -> Roll:
    return _ROLLS[number_of(dice) - FIRST_ROLL]
