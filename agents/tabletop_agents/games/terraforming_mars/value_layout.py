"""The inputs of the value network of Terraforming Mars. `value_features` fills them in."""

from typing import Annotated

from tabletop_agents.games.terraforming_mars.card_traits import (
    GROWTH,
    RECURRING,
    Traits,
)
from tabletop_agents.value.features import Input
from tabletop_envs.core import (
    Array,
    Record,
    array_of,
)
from tabletop_envs.games.terraforming_mars.card_sets import (
    card_set,
    contains,
)
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS
from tabletop_envs.games.terraforming_mars.rules import goals
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    CARDS,
    COUNTS_POINTS,
    EVENTS,
    HOLDERS,
    MILESTONES,
)
from tabletop_envs.games.terraforming_mars.terms import (
    MAX_SEATS,
    Colony,
    Kind,
    Map,
    Module,
    Op,
    Parameter,
    Party,
    Perk,
    Phase,
    Resource,
    Tag,
    Tile,
)

ByResource = Annotated[Array[Input], len(Resource)]
ByTag = Annotated[Array[Input], len(Tag)]
ByParty = Annotated[Array[Input], len(Party)]
ByColony = Annotated[Array[Input], len(Colony)]
ByGoal = Annotated[Array[Input], len(MILESTONES)]
ByCard = Annotated[Array[Input], NUM_CARDS]

#: Cards that still do something once they are played, beyond what their tags and points show.
_lasting = [
    card
    for card, facts in enumerate(CARDS)
    if facts.kind in (Kind.ACTIVE, Kind.CORPORATION) or contains(COUNTS_POINTS, card)
]
LASTING = card_set(_lasting)
#: Each card's place among those, and among the cards that hold resources.
LASTING_INDEX, HOLDER_INDEX = (
    array_of(int, [cards.index(card) if card in cards else 0 for card in range(NUM_CARDS)])
    for cards in (_lasting, list(HOLDERS))
)
ByLastingCard = Annotated[Array[Input], len(_lasting)]


class PlayerFeatures(Record):
    is_present: Input
    is_deciding: Input
    is_first: Input
    is_first_next: Input
    has_passed: Input
    rating_raised: Input
    owes_first_action: Input
    points: Input
    #: Over the observer, and the same as the end nears.
    lead: Input
    late_lead: Input
    rating: Input
    rating_income: Input
    stock: ByResource
    #: Up to a usual amount, since a hoard is worth less.
    first_stock: ByResource
    lasting_stock: ByResource
    production: ByResource
    has_production: ByResource
    income: ByResource
    greeneries_in_stock: Input
    greeneries_next: Input
    warmth_in_stock: Input
    tags: ByTag
    lasting_tags: ByTag
    discounts: ByTag
    perks: Annotated[Array[Input], len(Perk)]
    #: The traits of its played cards that recur.
    engine: Annotated[Array[Input], GROWTH + 1 - RECURRING]
    unused_actions: Input
    #: The resources on its cards that are short of a whole point.
    part_points: Input
    #: What its actions will make of its energy from now on, and of that in stock.
    powered: Input
    powered_now: Input
    #: The energy production that no action needs, and that which its actions lack.
    spare_energy: Input
    lacking_energy: Input
    #: The plants that a rival could remove, and the plant production that would be safe.
    exposed_plants: Input
    sheltered_plants: Input
    hand_size: Input
    lasting_hand_size: Input
    next_discount: Input
    greeneries: Input
    cities: Input
    lasting_cities: Input
    #: Free land beside its cities, once for each city.
    city_room: Input
    lasting_city_room: Input
    #: The hexes where its greenery could go that touch one of its cities, two, or an ocean.
    good_sites: Annotated[Array[Input], 2]
    double_sites: Annotated[Array[Input], 2]
    shore_sites: Input
    #: Those that touch the city of another, and none of its own.
    bad_sites: Input
    milestones: Input
    milestone_progress: ByGoal
    milestones_near: Input
    milestones_reached: Input
    #: From -1 to 1, by how safe its lead is.
    open_awards: ByGoal
    best_open_award: Input
    funded_awards: Input
    late_funded_awards: Input
    delegates: ByParty
    leads_party: ByParty
    is_chairman: Input
    leads_dominant: Input
    in_dominant: Input
    influence: Input
    in_lobby: Input
    reserve: Input
    colonies: ByColony
    lasting_colonies: ByColony
    fleets_at_home: Input
    lasting_fleets: Input
    can_trade: Input


class HandFeatures(Record):
    """Sums over the known cards in hand, each weighed by how soon it could be played."""

    unknown: Input
    unknown_on_offer: Input
    ready: Input
    waiting: Input
    dead: Input
    price: Input
    affordable: Input
    steel_price: Input
    titanium_price: Input
    #: What the metals in stock and of the next generation could pay of those two.
    steel_used: Input
    titanium_used: Input
    #: What the cards roughly bring beyond their prices.
    gain: Input
    ready_gain: Input
    best_gain: Input
    likely: Input
    #: The most that one card's action would make of the spare energy.
    powered: Input
    #: The energy production that the cards would give up, and the part of it that is there.
    energy_needed: Input
    energy_ready: Input
    #: What their tags would bring by the cards that are played, and by those in hand.
    rewarded: Input
    combined: Input
    lasting_price: Input
    #: The prices that the money in stock does not cover, against the time that is left.
    backlog: Input
    picked: Input
    on_offer: Input
    offered_gain: Input
    offered_tags: ByTag
    traits: Traits
    lasting_traits: Traits


class Pending(Record):
    """What the move has yet to do."""

    question: Annotated[Array[Input], Op.OPEN_PRELUDES - Op.ACT + 1]
    tiles: Annotated[Array[Input], len(Tile)]
    steps: Annotated[Array[Input], len(Parameter)]
    stock: ByResource
    production: ByResource
    due: Input
    cards: Input
    tokens: Input
    attacks: Input


class Features(Record):
    players_at_least: Annotated[Array[Input], MAX_SEATS]
    modules: Annotated[Array[Input], len(Module)]
    map: Annotated[Array[Input], len(Map)]
    draft: Input
    world_government: Input
    solo_goal: Input
    phase: Annotated[Array[Input], len(Phase)]
    is_second_action: Input
    generation: Annotated[Array[Input], 16]
    horizon: Input
    horizon_at_least: Annotated[Array[Input], 6]
    steps_at_least: Annotated[Array[Input], 8]
    steps_left: Annotated[Array[Input], len(Parameter)]
    temperature: Annotated[Array[Input], 19]
    oxygen: Annotated[Array[Input], 14]
    oceans: Annotated[Array[Input], 9]
    venus: Annotated[Array[Input], 15]
    milestones_claimed: Annotated[Array[Input], goals.MOST_GOALS]
    awards_funded: Annotated[Array[Input], goals.MOST_GOALS]
    #: Where a city could go: in all, and beside one greenery, two, or two oceans.
    city_sites: Annotated[Array[Input], 4]
    ruling: ByParty
    dominant: ByParty
    neutral_delegates: ByParty
    current_event: Annotated[Array[Input], len(EVENTS)]
    coming_event: Annotated[Array[Input], len(EVENTS)]
    is_active: ByColony
    #: How far each marker is along its track, and the same where no fleet is.
    tracks: ByColony
    open_tracks: ByColony
    colony_room: ByColony
    pending: Pending
    hand: HandFeatures
    players: Annotated[Array[PlayerFeatures], MAX_SEATS]
    early_hand: ByCard
    late_hand: ByCard
    early_tableau: ByLastingCard
    late_tableau: ByLastingCard
    rival_tableau: ByLastingCard
    unused: Annotated[Array[Input], len(ACTION_CARDS)]
    tokens: Annotated[Array[Input], len(HOLDERS)]
    rival_tokens: Annotated[Array[Input], len(HOLDERS)]
