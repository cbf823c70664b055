"""What the network is shown."""

from typing import Annotated

from tabletop_envs.core import Array, Float32, Record
from tabletop_envs.games.terraforming_mars.feature_records import NUM_FEATURES
from tabletop_envs.games.terraforming_mars.observation import MOST_GOALS_IN_PLAY
from tabletop_envs.games.terraforming_mars.terms import Parameter, Resource, Tag

#: What 1 stands for: in a lead, and in mc.
LEAD_UNIT, MC_UNIT = 15, 20

Effects = Annotated[Array[Float32], NUM_FEATURES]
PerResource = Annotated[Array[Float32], len(Resource)]
PerGoal = Annotated[Array[Float32], MOST_GOALS_IN_PLAY]


class CardView(Record):
    cost: Float32
    #: The part of the cost that the observer's metals could pay.
    in_metals: Float32
    points: Float32
    points_each: Float32
    is_event: Float32
    discount: Float32
    has_perk: Float32
    #: How far the parameters are from what it needs, and whether they have gone past it.
    wait: Float32
    is_too_late: Float32
    needs_more: Float32
    #: The observer's tags that are like its own.
    kin: Float32
    tags: Annotated[Array[Float32], len(Tag)]
    now: Effects
    recurring: Effects


class HexView(Record):
    """Its bonuses, and its neighbours."""

    bonus: Float32
    plants: Float32
    oceans: Float32
    greeneries: Float32
    my_cities: Float32
    their_cities: Float32
    my_tiles: Float32
    free_land: Float32


class ActionView(Record):
    is_play: Float32
    is_use: Float32
    is_choice: Float32
    is_purchase: Float32
    card: CardView
    is_playable: Float32
    #: The part of the observer's mc that the card would take, or that a payment would save.
    share: Float32
    is_overpaid: Float32
    is_theirs: Float32
    hex: HexView
    #: In an award or a milestone, or a victim's in points.
    lead: Float32


class Side(Record):
    """The observer, or the most that any other player has."""

    rating: Float32
    hand_size: Float32
    is_playing: Float32
    stock: PerResource
    production: PerResource
    milestones: PerGoal
    engine: Effects
    cities: Float32
    greeneries: Float32
    #: Free land beside its cities.
    room: Float32


class Summary(Record):
    lead: Float32
    lead_on_best: Float32
    steps_left: Annotated[Array[Float32], len(Parameter)]
    #: Item i: more than 3 i steps are left on Mars.
    time_left: Annotated[Array[Float32], 14]
    #: Item i: there are more than 4 i mc.
    cash: Annotated[Array[Float32], 8]
    can_convert: Annotated[Array[Float32], 2]
    award_leads: PerGoal
    funded_lead: Float32
    funded_won: Float32
    best_greenery: Float32
    best_city: Float32
    #: Summed over the cards in hand, and those that are being bought.
    hand: CardView
    wanted: Float32
    sides: Annotated[Array[Side], 2]
