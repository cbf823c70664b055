"""What is on the table. A shuffled pile is kept without an order, and drawn from at random."""

from enum import IntEnum
from typing import Annotated

from tabletop_envs.core import Array, Byte, Header, Range, Record, Seat
from tabletop_envs.games.unearth.components import (
    ALL_WONDERS,
    CARD_COPIES,
    CITY_OF_ASH,
    D8,
    DICE,
    FACES,
    MOST_PLAYERS,
    STONES_PER_COLOUR,
    TOKEN_COPIES,
    Card,
    EndOfAge,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import HEXES, INNER_HEXES, SIDES, Hex
from tabletop_envs.games.unearth.rings import RingNumber

#: The places on the table where a Ruin can lie.
SITES = 5
#: In place of a site, for a die, and in place of a Ruin, for a site.
HOME = NO_RUIN = -1
#: In place of a card that a sampled world does not know.
UNSEEN = -1
#: Several times as many as a game of four has.
MOST_CARD_MOVES = 512

Ruins = Annotated[int, Range(0, (2 << CITY_OF_ASH) - 1)]
Wonders = Annotated[int, Range(0, ALL_WONDERS)]
Value = Annotated[int, Range(0, D8)]
StoneCount = Annotated[int, Range(0, STONES_PER_COLOUR)]
TokenCount = Annotated[int, Range(0, max(TOKEN_COPIES))]
# How many there are of each kind.
Stones = Annotated[Array[StoneCount], len(Stone)]
Cards = Annotated[Array[Annotated[int, Range(0, max(CARD_COPIES))]], len(Card)]
Tokens = Annotated[Array[TokenCount], len(TOKEN_COPIES)]


class Phase(IntEnum):
    """What is being decided."""

    # The active player decides these.
    PLAY_CARD = 0
    TARGET_DIE = 1
    NAME_VALUE = 2
    LIFT_DIE = 3
    EXCAVATE = 4
    EXPEDITION_DIE = 5
    EXCAVATE_AGAIN = 6
    # The owner of the rolled die decides the rest.
    THROW_AGAIN = 7
    EXPEDITION_SITE = 8
    MODIFY = 9
    TAKE_STONE = 10
    PLACE_STONE = 11
    CHOOSE_RING = 12
    BUILD_WONDER = 13
    TAKE_RUIN = 14


class Content(IntEnum):
    """What is on a hex. A stone is `Content.RED` plus its colour."""

    EMPTY = 0
    RED = 1
    YELLOW = 2
    BLUE = 3
    BLACK = 4
    WONDER = 5


class Numbers(Record):
    """Those that a designer can change."""

    claim_values: Annotated[Array[Byte], CITY_OF_ASH + 1]
    stones: Annotated[Array[Byte], CITY_OF_ASH + 1]
    city_points: Annotated[Array[Annotated[int, Range(-128, 127)]], 2]
    wonder_points: Annotated[Array[Byte], len(Wonder)]
    token_points: Annotated[Array[Byte], len(TOKEN_COPIES)]
    set_points: Byte
    builder_points: Byte
    copies: Cards
    #: Those that are not banned.
    wonders: Wonders


class Tables(Record):
    numbers: Numbers


class Die(Record):
    site: Annotated[int, Range(HOME, SITES - 1)]
    #: 0 at home, and until its roll is settled.
    value: Value
    awaits_reroll: bool


class ReturnedDie(Record):
    """A die as it lay on a Ruin that was claimed or boxed."""

    ruin: Annotated[int, Range(0, CITY_OF_ASH)]
    #: 0 if it was on none.
    value: Value


class Contest(Record):
    """The dice on one Ruin, added up. `claims.set_value` keeps it in step with them."""

    #: For each seat, the sum of its dice's strengths.
    strengths: Annotated[Array[int], MOST_PLAYERS]
    total: Annotated[int, Range(0, MOST_PLAYERS * sum(FACES))]


class Site(Record):
    ruin: Annotated[int, Range(NO_RUIN, CITY_OF_ASH)]
    stones: Stones
    contest: Contest


class Tableau(Record):
    """All else follows from `hexes` and `placed`, and is kept up to date for speed."""

    stones: Stones
    wonders_built: Annotated[int, Range(0, INNER_HEXES)]
    #: Once a stone's Wonders are built: the fullest ring around an empty hex, and the size of
    #: the fullest in each single colour.
    fullest_ring: RingNumber
    fullest_of_colour: Annotated[Array[Annotated[int, Range(0, SIDES)]], len(Stone)]
    #: The hex of each stone, in the order in which they came.
    placed: Annotated[Array[Hex], STONES_PER_COLOUR * len(Stone)]
    hexes: Annotated[Array[Content], HEXES]
    #: The stones around each hex.
    rings: Annotated[Array[RingNumber], HEXES]
    #: The empty hexes next to a stone are the first `edge_length` of `edge`.
    edge_length: Hex
    edge: Annotated[Array[Hex], HEXES]


class Player(Record):
    claimed: Ruins
    #: The secret Ruins, by where they came from. Each set holds one at most.
    dealt: Ruins
    from_cenotaph: Ruins
    from_memorial: Ruins
    wonders: Wonders
    dice: Annotated[Array[Die], DICE]
    hand: Cards
    #: The most that the deck can hold, from what was shuffled and what this player has drawn.
    deck_limit: Cards
    tokens: Tokens
    tableau: Tableau
    #: From the latest claims. No rule reads them: they show a roll that ended a contest.
    returned: Annotated[Array[ReturnedDie], DICE]


class Roll(Record):
    """A roll of one of the deciding player's dice, and the stone that it brings."""

    die: Annotated[int, Range(0, DICE - 1)]
    throw: Value
    is_excavation: bool
    has_used_edifice: bool
    #: Stones from the bag, of which one is kept.
    drawn: Stones
    stone: Stone
    stone_hex: Hex
    wonder_hex: Hex


class CardMove(Record):
    """A Delver card that is drawn or played."""

    seat: Annotated[int, Range(0, MOST_PLAYERS - 1)]
    card: Annotated[int, Range(UNSEEN, len(Card) - 1)]
    is_played: bool


class UnearthState(Header):
    phase: Phase
    #: Whose turn it is.
    active: Seat
    #: The last card played, and those of this turn whose effects are still to be used.
    card: Card
    in_force: Annotated[Array[Byte], len(Card)]
    roll: Roll
    sites: Annotated[Array[Site], SITES]
    ruins_deck: Ruins
    removed: Ruins
    boxed: Ruins
    #: Whether the Cenotaph took its Ruin after the Memorial's builder had looked at them.
    cenotaph_after_memorial: bool
    end_of_age: EndOfAge
    age_has_ended: bool
    display: Wonders
    bag: Stones
    deck: Cards
    discards: Cards
    tokens: Tokens
    #: As in the tables, which most rules are not given.
    numbers: Numbers
    players: Annotated[Array[Player], MOST_PLAYERS]
    #: Oldest first, and only with more than two players. No rule reads them but `resample`.
    num_card_moves: Annotated[int, Range(0, MOST_CARD_MOVES)]
    card_moves: Annotated[Array[CardMove], MOST_CARD_MOVES]
