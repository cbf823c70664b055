"""A position."""

from enum import IntEnum
from typing import Annotated

from tabletop_envs.core import Array, Header, Range, Record, Seat, compiled, popcount, seat_after
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS
from tabletop_envs.games.terraforming_mars.geography import HexNumber, HexSet
from tabletop_envs.games.terraforming_mars.scripts import Number, Step
from tabletop_envs.games.terraforming_mars.tables import AWARDS, EVENTS, MILESTONES, CardNumber
from tabletop_envs.games.terraforming_mars.terms import (
    MAX_SEATS,
    NEUTRAL,
    NO_EVENT,
    NOBODY,
    Deck,
    Kind,
    Map,
    Module,
    Outpost,
    Party,
    Perk,
    Phase,
    Resource,
    SoloGoal,
    Tag,
    Tile,
)

#: Far beyond any real game, and reached by no game within its limit of decisions.
Quantity = Annotated[int, Range(0, 2**31 - 1)]
Change = Annotated[int, Range(-(2**31), 2**31 - 1)]
Tally = Annotated[int, Range(0, NUM_CARDS)]
Owner = Annotated[int, Range(NOBODY, NEUTRAL)]
EventNumber = Annotated[int, Range(NO_EVENT, len(EVENTS) - 1)]

LOWEST_MC_PRODUCTION = -5
MOST_TASKS = 96
PLAYER_DELEGATES = 7
NEUTRAL_DELEGATES = 14
Delegates = Annotated[int, Range(0, NEUTRAL_DELEGATES)]


class Zone(IntEnum):
    """Where a card is. From `HAND` on, each seat has a place of its own, at `zone + seat`."""

    OUT = 0
    DECK = 1
    DISCARDS = 2
    #: A pack, for the moment in which it changes hands.
    IN_TRANSIT = 3
    HAND = 4
    #: Cards that a seat is choosing among.
    OFFER = HAND + MAX_SEATS
    #: The picks of a draft, and cards that have been turned up.
    ASIDE = OFFER + MAX_SEATS
    TABLE = ASIDE + MAX_SEATS


NUM_PLACES = Zone.TABLE + MAX_SEATS
Place = Annotated[int, Range(0, NUM_PLACES - 1)]
PlaceSet = Annotated[int, Range(0, 2**NUM_PLACES - 1)]
#: Who sees only what is public.
ONLOOKER = MAX_SEATS


class Variant(Record):
    """The options."""

    map: Map
    modules: Annotated[Array[bool], len(Module)]
    draft: bool
    beginner: bool
    world_government: bool
    solo_goal: SoloGoal
    corporations: Annotated[Array[CardNumber], MAX_SEATS]


class Tables(Record):
    variant: Variant
    #: Of the constant tables, so that a saved game is refused if the cards have changed.
    content_hash: int


class Task(Record):
    """A step that waits its turn: whose it is, the card that it comes from, and its amount."""

    step: Step
    seat: Annotated[int, Range(0, NEUTRAL)]
    card: CardNumber
    amount: Change


class Tableau(Record):
    """Sums over a player's played cards."""

    tags: Annotated[Array[Tally], len(Tag)]
    kinds: Annotated[Array[Tally], len(Kind)]
    perks: Annotated[Array[Tally], len(Perk)]
    discounts: Annotated[Array[Tally], len(Tag)]
    with_requirements: Tally
    costly: Tally
    fixed_points: Number


class Player(Record):
    corporation: CardNumber
    rating: Quantity
    rating_raised: bool
    stock: Annotated[Array[Quantity], len(Resource)]
    production: Annotated[
        Array[Annotated[int, Range(LOWEST_MC_PRODUCTION, 2**31 - 1)]], len(Resource)
    ]
    tableau: Tableau
    is_beginner: bool
    owes_first_action: bool
    has_passed: bool
    #: What the last card promised the next one.
    next_discount: Tally
    next_leeway: Tally
    #: How many of the projects on offer it has decided on, in the order of their numbers.
    considered: Tally


class Cards(Record):
    """All arrays but `order` and `sizes` go by card number."""

    place: Annotated[Array[Place], NUM_CARDS]
    #: Each deck from the bottom up, from the number of its first card on.
    order: Annotated[Array[CardNumber], NUM_CARDS]
    #: How many cards of each deck are in each place.
    sizes: Annotated[Array[Annotated[Array[Tally], NUM_PLACES]], len(Deck)]
    tokens: Annotated[Array[Quantity], NUM_CARDS]
    used: Annotated[Array[bool], NUM_CARDS]
    #: On offer, and about to be bought.
    wanted: Annotated[Array[bool], NUM_CARDS]
    #: Where the card's tile went.
    hex: Annotated[Array[HexNumber], NUM_CARDS]
    #: For each seat and the onlooker, the places where each card could be.
    suspected: Annotated[Array[Annotated[Array[PlaceSet], NUM_CARDS]], ONLOOKER + 1]


class Board(Record):
    #: By kind of tile. `Tile.NONE` has the free hexes.
    tiles: Annotated[Array[HexSet], len(Tile)]
    owned: Annotated[Array[HexSet], NEUTRAL + 1]
    claimed: Annotated[Array[HexSet], MAX_SEATS]
    outposts: Annotated[Array[Owner], len(Outpost)]


class Senate(Record):
    """Turmoil. Delegates are counted by owner, the neutral side last."""

    ruling: Party
    dominant: Party
    chairman: Owner
    leaders: Annotated[Array[Owner], len(Party)]
    delegates: Annotated[Array[Annotated[Array[Delegates], NEUTRAL + 1]], len(Party)]
    reserve: Annotated[Array[Delegates], NEUTRAL + 1]
    in_lobby: Annotated[Array[bool], MAX_SEATS]
    party_action_used: Annotated[Array[bool], MAX_SEATS]
    current: EventNumber
    coming: EventNumber
    distant: EventNumber
    #: From the bottom up.
    events: Annotated[Array[EventNumber], len(EVENTS)]
    events_left: Annotated[int, Range(0, len(EVENTS))]


class MarsState(Header):
    variant: Variant
    phase: Phase
    generation: Quantity
    first_player: Seat
    actions_taken: Annotated[int, Range(0, 1)]
    temperature: Annotated[int, Range(-30, 8)]
    oxygen: Annotated[int, Range(0, 14)]
    venus: Annotated[int, Range(0, 30)]
    solo_won: bool
    milestones: Annotated[Array[Owner], len(MILESTONES)]
    funded: Annotated[Array[bool], len(AWARDS)]
    players: Annotated[Array[Player], MAX_SEATS]
    board: Board
    senate: Senate
    just_played: CardNumber
    #: Where the card that was just played has put a tile.
    last_hex: HexNumber
    #: The pending decision, and under it the stack of all that is still to be done.
    task: Task
    depth: Annotated[int, Range(0, MOST_TASKS)]
    stack: Annotated[Array[Task], MOST_TASKS]
    cards: Cards


@compiled
def is_solo(s: MarsState) -> bool:
    return s.num_players == 1


@compiled
def uses(s: MarsState, module: int) -> bool:
    return s.variant.modules[module]


@compiled
def in_turn_order(s: MarsState, position: int) -> int:
    return seat_after(s, s.first_player, position)


@compiled
def perk(s: MarsState, seat: int, which: int) -> int:
    return s.players[seat].tableau.perks[which]


@compiled
def owns(s: MarsState, seat: int, card: int) -> bool:
    return s.cards.place[card] == Zone.TABLE + seat


@compiled
def owner_of(s: MarsState, card: int) -> int:
    """Who has played this card."""
    place = s.cards.place[card]
    return place - Zone.TABLE if place >= Zone.TABLE else NOBODY


@compiled
def hand_size(s: MarsState, seat: int) -> int:
    return s.cards.sizes[Deck.PROJECTS][Zone.HAND + seat]


@compiled
def oceans(s: MarsState) -> int:
    return popcount(s.board.tiles[Tile.OCEAN])
