"""What is on the table."""

from enum import IntEnum
from typing import Annotated

from tabletop_envs.core import Array, Header, Range, Record

DICE = 6
FACES = 6
LONGEST_BOARD = 30
#: Plates that are both this near to the middle, or nearer, form a convergent boundary.
BOUNDARY = 4
MOST_REROLLS = 3
LONGEST_FREEZE = 2

#: How many dice show each face. Face 1 is at index 0.
Dice = Annotated[Array[Annotated[int, Range(0, DICE)]], FACES]


class Phase(IntEnum):
    ROLL = 0
    USE = 1
    EARTHQUAKE = 2


class Board(Record):
    middle: Annotated[int, Range(0, LONGEST_BOARD)]
    start: Annotated[int, Range(0, LONGEST_BOARD)]
    #: False only in revision 1.
    has_safe_opening: bool


class Player(Record):
    #: Counted from the player's own last line.
    plate: Annotated[int, Range(-DICE, LONGEST_BOARD + DICE)]
    #: Turns still to be spent frozen.
    frozen: Annotated[int, Range(0, LONGEST_FREEZE)]
    is_reversed: bool
    has_chip: bool
    has_had_a_turn: bool


class TectonicaState(Header):
    phase: Phase
    rerolls: Annotated[int, Range(0, MOST_REROLLS)]
    #: The dice that have not been used yet.
    dice: Dice
    players: Annotated[Array[Player], 2]
