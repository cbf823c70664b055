"""A position."""

from enum import IntEnum
from typing import Annotated

from tabletop_envs.core import (
    EVERYONE,
    Array,
    Header,
    Range,
    Record,
    Seat,
    compiled,
    popcount,
    seat_after,
)
from tabletop_envs.games.terraforming_mars.actions import ACTIONS
from tabletop_envs.games.terraforming_mars.card_sets import (
    DECKS,
    CardNumber,
    CardSet,
    Listing,
    members,
    size_of,
)
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS
from tabletop_envs.games.terraforming_mars.feature_records import (
    CardFeatures,
    Effects,
)
from tabletop_envs.games.terraforming_mars.geography import HexNumber, HexSet
from tabletop_envs.games.terraforming_mars.modules.colonies.state import Colonies
from tabletop_envs.games.terraforming_mars.scripts import Number, Small, Step
from tabletop_envs.games.terraforming_mars.tables import (
    AWARDS,
    EVENTS,
    MILESTONES,
    NUM_SLOTS,
    SCRIPTS,
    Requirement,
)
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

#: Far beyond any real game. Whatever has no limit in the rules stops growing here.
PLENTY = 100_000_000
Quantity = Annotated[int, Range(0, PLENTY)]
Change = Annotated[int, Range(-(2**31), 2**31 - 1)]
Tally = Annotated[int, Range(0, NUM_CARDS)]
Owner = Annotated[int, Range(NOBODY, NEUTRAL)]
EventNumber = Annotated[int, Range(NO_EVENT, len(EVENTS) - 1)]

LOWEST_MC_PRODUCTION = -5
MOST_TASKS = 64
#: About 20 generations of a draft among four.
MOST_MOVES = 2048
MOST_NEW_REQUIREMENTS = 50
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
Whereabouts = Annotated[Array[CardSet], NUM_PLACES]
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
    #: Whether there are any `Differences` to look at.
    is_changed: bool
    banned: CardSet


class Differences(Record):
    """Between a designer's cards and the printed ones. `rules.card_numbers` reads them."""

    costs: Annotated[Array[Small], NUM_CARDS]
    #: By slot.
    numbers: Annotated[Array[Small], NUM_SLOTS]
    #: These cards have, in place of their own, the requirements that are listed for them.
    has_new_requirements: CardSet
    num_requirements: Annotated[int, Range(0, MOST_NEW_REQUIREMENTS)]
    required_by: Annotated[Array[CardNumber], MOST_NEW_REQUIREMENTS]
    requirements: Annotated[Array[Requirement], MOST_NEW_REQUIREMENTS]


class Tables(Record):
    variant: Variant
    #: The number that users know each action by, and the action that each such number means.
    numbers: Annotated[Array[Number], len(ACTIONS.names)]
    actions: Annotated[Array[Number], len(ACTIONS.names)]
    #: The cards of the first modules, and of the later ones that are on.
    listed: CardSet
    listed_projects: Tally
    #: For observations, each card's place: among those of this game, and among the listed ones
    #: that hold resources or have an action.
    card_index: Annotated[Array[Tally], NUM_CARDS]
    holder_index: Annotated[Array[Tally], NUM_CARDS]
    action_index: Annotated[Array[Tally], NUM_CARDS]
    differences: Differences
    card_features: Annotated[Array[CardFeatures], NUM_CARDS]
    script_features: Annotated[Array[Effects], len(SCRIPTS)]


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
    production: Annotated[Array[Annotated[int, Range(LOWEST_MC_PRODUCTION, PLENTY)]], len(Resource)]
    tableau: Tableau
    is_beginner: bool
    owes_first_action: bool
    has_passed: bool
    #: What the last card promised the next one.
    next_discount: Tally
    next_leeway: Tally
    #: How many of the projects on offer it has decided on, in the order of their numbers.
    considered: Tally


class CardMove(Record):
    """A project changes places. From the discards, all go at once, to make a new deck."""

    #: `NO_CARD` for those, and for a card that a sampled world does not know.
    card: CardNumber
    source: Place
    target: Place
    #: The set of seats that saw which card it was.
    witnesses: Annotated[int, Range(0, EVERYONE)]


class Cards(Record):
    #: The cards at each place, and the place of each card.
    at: Whereabouts
    place: Annotated[Array[Place], NUM_CARDS]
    #: Those whose action has been used in this generation.
    used: CardSet
    #: Those on offer that are about to be bought.
    wanted: CardSet
    #: The resources on each card.
    tokens: Annotated[Array[Quantity], NUM_CARDS]
    #: Where each card's tile went.
    hex: Annotated[Array[HexNumber], NUM_CARDS]
    #: Each deck from the bottom up, in the slots that its cards' numbers name.
    order: Annotated[Array[CardNumber], NUM_CARDS]
    #: As in the tables. Most games never read them, so they lie beyond what a batch fetches ahead.
    differences: Differences
    #: For each seat and the onlooker, the cards that could be at each place.
    suspected: Annotated[Array[Whereabouts], ONLOOKER + 1]
    #: The latest moves, oldest first. They tell where several cards could be together.
    num_moves: Annotated[int, Range(0, MOST_MOVES)]
    moves: Annotated[Array[CardMove], MOST_MOVES]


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
    """What most decisions read comes first, where a batch fetches it ahead."""

    variant: Variant
    phase: Phase
    generation: Quantity
    first_player: Seat
    actions_taken: Annotated[int, Range(0, 1)]
    temperature: Annotated[int, Range(-30, 8)]
    oxygen: Annotated[int, Range(0, 14)]
    venus: Annotated[int, Range(0, 30)]
    solo_won: bool
    #: Whether a task took more than there was. Only a position made by hand leads to that.
    is_overdrawn: bool
    milestones: Annotated[Array[Owner], len(MILESTONES)]
    funded: Annotated[Array[bool], len(AWARDS)]
    players: Annotated[Array[Player], MAX_SEATS]
    board: Board
    senate: Senate
    colonies: Colonies
    just_played: CardNumber
    #: Where the card that was just played has put a tile.
    last_hex: HexNumber
    #: The pending decision.
    task: Task
    depth: Annotated[int, Range(0, MOST_TASKS)]
    #: Up to `depth`, all that is still to be done.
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
def played(s: MarsState, seat: int, among: Array[int], room: Listing) -> Array[CardNumber]:
    return members(s.cards.at[Zone.TABLE + seat], among, room)


@compiled
def pile(s: MarsState, deck: int, place: int, room: Listing) -> Array[CardNumber]:
    """A deck's cards in one place, in the order of their numbers."""
    return members(s.cards.at[place], DECKS[deck], room)


@compiled
def pile_size(s: MarsState, deck: int, place: int) -> int:
    return size_of(s.cards.at[place], DECKS[deck])


@compiled
def hand(s: MarsState, seat: int, room: Listing) -> Array[CardNumber]:
    return pile(s, Deck.PROJECTS, Zone.HAND + seat, room)


@compiled
def hand_size(s: MarsState, seat: int) -> int:
    return pile_size(s, Deck.PROJECTS, Zone.HAND + seat)


@compiled
def oceans(s: MarsState) -> int:
    return popcount(s.board.tiles[Tile.OCEAN])
