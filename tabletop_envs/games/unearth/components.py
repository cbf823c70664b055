"""What comes in the box. A set of Ruins or of Named Wonders has bit `1 << member` for each.

These are the printed numbers. For those that a designer can change, rules read `Numbers`.
"""

from enum import IntEnum
from typing import Annotated

from tabletop_envs.core import Array, Range, array_of

_Small = Annotated[int, Range(-100, 100)]

MOST_PLAYERS = 4

#: The faces of each of a player's dice, and its place among the three sizes.
FACES: Array[int] = array_of(_Small, [4, 6, 6, 6, 8])
SIZE_OF: Array[int] = array_of(_Small, [0, 1, 1, 1, 2])
DICE = len(FACES)
SIZES = 3
D6, D8 = 6, 8


class Stone(IntEnum):
    RED = 0
    YELLOW = 1
    BLUE = 2
    BLACK = 3


STONES_PER_COLOUR = 15

RUIN_COLOURS = "green", "purple", "peach", "grey", "teal"
COLOURS = len(RUIN_COLOURS)
#: The claim values in each colour. Ruins are numbered colour by colour, and the Cities follow.
RANKS = 9, 11, 13, 15, 17
PER_COLOUR = len(RANKS)
RUINS = COLOURS * PER_COLOUR
CITY_OF_GOLD, CITY_OF_ASH = RUINS, RUINS + 1
ALL_RUINS = (1 << RUINS) - 1
CLAIM_VALUE: Array[int] = array_of(_Small, [*RANKS * COLOURS, 21, 17])
STONES_ON: Array[int] = array_of(_Small, [*(2, 2, 2, 3, 3) * COLOURS, 5, 3])
CITY_POINTS = 7, -4
SET_POINTS = 5
BUILDER_WONDERS, BUILDER_POINTS = 3, 5
RUIN_NAMES = (
    *(f"{colour} {rank}" for colour in RUIN_COLOURS for rank in RANKS),
    "City of Gold",
    "City of Ash",
)

#: The kinds of Wonder token, Lesser ones first: their points, and how many there are.
TOKEN_POINTS: Array[int] = array_of(_Small, [2, 3, 4, 6, 7, 8])
TOKEN_COPIES: Array[int] = array_of(_Small, [2, 6, 2, 1, 4, 1])
LESSER, GREATER = range(3), range(3, 6)


class Card(IntEnum):
    ANCIENT_MAP = 0
    READING_THE_STONES = 1
    A_NEW_DISCOVERY = 2
    EXPEDITION = 3
    ANCESTRAL_CLAIM = 4
    LOST_IN_THE_RUINS = 5
    FORGOTTEN_SONG = 6
    FORLORN = 7
    BAND_OF_DELVERS = 8
    RESTORATION = 9


CARD_COPIES: Array[int] = array_of(_Small, [5, 5, 5, 5, 4, 4, 3, 3, 2, 2])


class Wonder(IntEnum):
    COLLEGE_OF_THE_OVERSEERS = 0
    HARMONIOUS_COLUMNS = 1
    SHATTERED_EDIFICE = 2
    ETERNAL_FLAME = 3
    # The Temples are in the order of their stones.
    TEMPLE_OF_FLAMES = 4
    TEMPLE_OF_PROSPERITY = 5
    TEMPLE_OF_CLARITY = 6
    TEMPLE_OF_FATE = 7
    TOMB_OF_THE_LAST_AGE = 8
    FOUNTAIN_OF_REFLECTION = 9
    PALACE_OF_RELICS = 10
    BLACKENED_CENOTAPH = 11
    CRUMBLING_MEMORIAL = 12
    UNDERGROUND_LIBRARY = 13
    SANCTUARY_OF_THE_BUILDERS = 14


ALL_WONDERS = (1 << len(Wonder)) - 1
#: The Temples, the Tomb and the Fountain have their points for each stone, colour or set of four.
WONDER_POINTS = 2, 2, 2, 1, 1, 1, 1, 1, 1, 2, 6, 0, 0, 2, 2
COUNTING_WONDERS = range(Wonder.TEMPLE_OF_FLAMES, Wonder.PALACE_OF_RELICS)


class EndOfAge(IntEnum):
    DAY_OF_REST = 0
    THE_GATHERING = 1
    FESTIVAL_OF_RECLAMATION = 2
    CITY_OF_GOLD = 3
    CITY_OF_ASH = 4
