"""What is on the table."""

from enum import IntEnum
from typing import Annotated

from tabletop_envs.core import MAX_SEATS, Array, Header, Range, Record, Seat

PANEL_TILES = 16
MOST_TILES = PANEL_TILES * MAX_SEATS
#: The ways to join six panels, which `layout="random"` draws from.
MOST_BOARDS = 94
MOST_ROUNDS = 500
MOST_CARDS = 96
MOST_COPIES = 12
MOST_MODS = 3
MOST_TARGETS = 3
INKAS = 6
HIT_POINTS = 4
MANA = 5
DIE = 8
#: No real game comes near these. They keep a position made by hand within its fields.
MOST_MANA, MOST_MODIFIER = 255, 127

#: Tile n of panel p is `p * PANEL_TILES + n`.
TileNumber = Annotated[int, Range(0, MOST_TILES - 1)]
Copies = Annotated[int, Range(0, MOST_COPIES)]
Mods = Annotated[int, Range(0, MOST_MODS)]
Modifier = Annotated[int, Range(-MOST_MODIFIER, MOST_MODIFIER)]


class Clan(IntEnum):
    """A clan goes by the name of its Orb."""

    GUARDIAN = 0
    HYDRA = 1
    KEEPER = 2
    RANGER = 3
    SHADE = 4
    SORCERESS = 5


class Unit(IntEnum):
    """An Inka is `GUARD` or `READY`, by the side that is up."""

    NONE = 0
    GUARD = 1
    READY = 2
    IDOL = 3
    ELDER = 4


class Rune(IntEnum):
    AQUA = 0
    VITALE = 1
    INFERNAL = 2
    NONE = 3


RUNES = range(Rune.NONE)


class Card(IntEnum):
    BERSERK = 0
    WEAKNESS = 1
    PENETRATE = 2
    FATE = 3
    SWITCH_ROLLS = 4
    REFLECT = 5
    PEACE = 6
    NEGLECT_SPELL = 7
    SURGE = 8
    STRIDE = 9
    SHOVE = 10
    QUAKE = 11
    RALLY = 12
    MEND = 13
    RECYCLE = 14
    WILD_RUNE = 15
    TERAKH_CRISIS = 16


COMBAT_CARDS = range(Card.SURGE)
TURN_CARDS = range(Card.SURGE, Card.TERAKH_CRISIS)
#: Terakh Crisis never enters a hand.
HAND_CARDS = range(Card.TERAKH_CRISIS)


class Phase(IntEnum):
    """What `player` is asked for."""

    TURN = 0
    TILE = 1
    SIDE = 2
    DIRECTION = 3
    ORB = 4
    ANSWER = 5
    MOD = 6


class Effect(IntEnum):
    """What an action, a card or a step of the set-up does."""

    NONE = 0
    PLACE_INKA = 1
    PLACE_ORB = 2
    PLACE_ELDER = 3
    MOVE = 4
    MOVE_PAST_UNITS = 5
    ATTACK = 6
    ATTACK_TWICE = 7
    SWAP_WITH_INKA = 8
    SWAP = 9
    REVIVE = 10
    ROTATE = 11
    SHOVE = 12
    STRIDE = 13
    ACQUIRE = 14
    BORROW = 15
    DRAW = 16
    HEAL = 17


class Reach(IntEnum):
    """The tiles that an effect can be aimed at. The first three are also numbers of steps."""

    ANYWHERE = 0
    ADJACENT = 1
    UP_TO_2 = 2
    UP_TO_3 = 3
    AT_2 = 4
    AT_3 = 5
    PANEL = 6
    PORTALS = 7


class Whereabouts(IntEnum):
    OFF_BOARD = 0
    HELD = 1
    LOOSE = 2


class Downfall(IntEnum):
    """What put a player out."""

    NONE = 0
    ATTACK = 1
    REFLECT = 2
    CRISIS = 3


class Tile(Record):
    unit: Unit
    #: 0 on a vacant tile.
    owner: Seat


class Orb(Record):
    """An Orb, and what belongs to the Idol that holds it."""

    whereabouts: Whereabouts
    tile: TileNumber
    a_mods: Mods
    d_mods: Mods
    #: Whose actions the Idol has. Only the Shade's can be another Orb's.
    acts_as: Clan
    #: Whether it has used Shield, or drawn a card, in this turn.
    is_spent: bool


class Player(Record):
    clan: Clan
    hit_points: Annotated[int, Range(0, HIT_POINTS)]
    #: Inkas off the board: defeated, or still to be placed.
    reserve: Annotated[int, Range(0, INKAS)]
    has_wild_rune: bool
    downfall: Downfall
    #: Copies of each card.
    hand: Annotated[Array[Copies], len(HAND_CARDS)]
    #: Those of them that everyone saw enter the hand.
    seen: Annotated[Array[Copies], len(HAND_CARDS)]


class Bequest(Record):
    """What a player who is out knows of the hand that its cards went to, beyond the seen ones."""

    heir: Seat
    cards: Annotated[Array[Copies], len(HAND_CARDS)]


class Deck(Record):
    size: Annotated[int, Range(0, MOST_CARDS)]
    #: How many cards at the top have never been drawn. The rest are public.
    hidden: Annotated[int, Range(0, MOST_CARDS)]
    #: From the top down.
    cards: Annotated[Array[Card], MOST_CARDS]


class Deed(Record):
    """An action that has been paid for, and is not yet carried out."""

    effect: Effect
    reach: Reach
    #: Where its unit stands, or is about to.
    origin: TileNumber
    #: How many targets are still to be named, and how many wait for their combat.
    unnamed: Annotated[int, Range(0, MOST_TARGETS)]
    waiting: Annotated[int, Range(0, MOST_TARGETS)]
    targets: Annotated[Array[TileNumber], MOST_TARGETS]


class Strength(Record):
    die: Annotated[int, Range(0, DIE)]
    #: From the combat table.
    modifier: Modifier
    #: From cards and Shield.
    extra: Modifier


class Standing(Record):
    """All in a combat that an answer can change."""

    attack: Strength
    defence: Strength
    is_reflected: bool
    is_peaceful: bool


class Combat(Record):
    defender: TileNumber
    passes: Annotated[int, Range(0, 1)]
    follows_a_card: bool
    now: Standing
    #: Before that card, for Neglect Spell to go back to.
    before: Standing


class Fighter(Record):
    """A unit as it stood in a combat."""

    unit: Unit
    owner: Seat
    #: 0 unless it is an Idol.
    orb: Clan
    tile: TileNumber


class PastCombat(Record):
    #: 0 if there has been no such combat.
    round: Annotated[int, Range(0, MOST_ROUNDS)]
    attacker: Fighter
    defender: Fighter
    standing: Standing


class TerakhState(Header):
    phase: Phase
    #: Which of the tables' boards this game is played on.
    board: Annotated[int, Range(0, MOST_BOARDS - 1)]
    #: 0 in the set-up.
    round: Annotated[int, Range(0, MOST_ROUNDS)]
    #: The highest roller, and whether play goes from there to higher seats.
    first: Seat
    is_clockwise: bool
    #: Whose turn it is.
    active: Seat
    mana: Annotated[int, Range(0, MOST_MANA)]
    deed: Deed
    combat: Combat
    orbs: Annotated[Array[Orb], len(Clan)]
    #: By panel and rune, the tile that it is on.
    runes: Annotated[Array[Annotated[Array[TileNumber], len(RUNES)]], MAX_SEATS]
    tiles: Annotated[Array[Tile], MOST_TILES]
    players: Annotated[Array[Player], MAX_SEATS]
    deck: Deck
    #: Newest last. No rule reads them: they show the dice to those who were not asked to answer.
    past_combats: Annotated[Array[PastCombat], MOST_TARGETS]
    #: By seat. No rule reads them but `resample`.
    bequests: Annotated[Array[Bequest], MAX_SEATS]
