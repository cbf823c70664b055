"""The settings, and what points, resources and production are worth to the mover just now."""

from typing import Annotated

from tabletop_envs.core import Array, Record, compiled
from tabletop_envs.games.terraforming_mars.content.colony_tiles import TRADE_FEES
from tabletop_envs.games.terraforming_mars.modules.turmoil import policies
from tabletop_envs.games.terraforming_mars.rules.generation import solo_generations
from tabletop_envs.games.terraforming_mars.rules.money import worth
from tabletop_envs.games.terraforming_mars.rules.tracks import mars_steps_left, steps_left
from tabletop_envs.games.terraforming_mars.rules.turn import plants_per_greenery
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo, uses
from tabletop_envs.games.terraforming_mars.terms import (
    Currency,
    Module,
    Parameter,
    Resource,
    SoloGoal,
)

#: Steps of terraforming in a generation: a base, and what each player and generation adds.
BASE_PACE, PACE_PER_PLAYER, PACE_PER_GENERATION = 2.4, 0.4, 0.28
#: What a point gains in value as the end nears, and money has ever less to buy.
LATE_POINT = 9.0
#: Income is worth less than cash in hand.
PATIENCE = 0.85
#: Energy production is also what cities and factories take.
ENERGY_PREMIUM = 3.0
#: With Colonies, what energy is worth beyond that, until production pays for a trade.
FEE_PREMIUM = 1.0
#: Points do not win a solo game, so there they count for this share.
SOLO_POINT = 0.2
ENERGY_FEE = TRADE_FEES[Resource.ENERGY]


class Settings(Record):
    #: The mc that a point is worth early in the game.
    point: float
    #: The mc that drawing a card is worth.
    card: float
    #: An action is taken if it brings at least this share of its cost.
    thrift: float
    #: A card is bought if it promises this many mc more than it costs.
    margin: float
    #: What an opponent's loss is worth, as a share of the same gain.
    attack: float
    #: The mc that a step towards the goal of a solo game is worth.
    urgency: float
    # The rest multiply a value: that of each kind of production,
    money: float
    steel: float
    titanium: float
    plants: float
    energy: float
    heat: float
    # and of these.
    terraforming: float
    greeneries: float
    cities: float
    engine: float
    milestones: float
    awards: float
    politics: float
    colonies: float


class Prices(Record):
    """All in mc."""

    w: Settings
    seat: int
    #: Generations to come after this one.
    horizon: float
    point: float
    card: float
    rating: float
    steps: Annotated[Array[float], len(Parameter)]
    stock: Annotated[Array[float], len(Resource)]
    production: Annotated[Array[float], len(Resource)]


@compiled
def pace(s: MarsState) -> float:
    return BASE_PACE + PACE_PER_PLAYER * s.num_players + PACE_PER_GENERATION * s.generation


@compiled
def generations_left(s: MarsState) -> float:
    if is_solo(s):
        return solo_generations(s) - s.generation
    return mars_steps_left(s) / pace(s)


@compiled
def set_prices(s: MarsState, w: Settings, horizon: float, p: Prices) -> None:
    p.w, p.seat, p.horizon = w, s.player, horizon
    p.point = w.point + LATE_POINT / (1 + horizon) + (2 * LATE_POINT if horizon == 0 else 0.0)
    p.point *= SOLO_POINT if is_solo(s) else 1.0
    p.card = w.card * min(1.0, 0.3 + horizon / 4)
    p.rating = p.point + PATIENCE * horizon - policies.rating_tax(s)
    is_for_rating = is_solo(s) and s.variant.solo_goal == SoloGoal.TR63
    p.rating += w.urgency * is_for_rating
    for track in Parameter:
        urgency = w.urgency * (is_solo(s) and not is_for_rating)
        p.steps[track] = w.terraforming * (p.rating + urgency) if steps_left(s, track) else 0.0
    _price_stock(s, p)
    income = PATIENCE * horizon
    weights = w.money, w.steel, w.titanium, w.plants, w.energy, w.heat
    for resource in Resource:
        p.production[resource] = weights[resource] * p.stock[resource] * income
    p.production[Resource.PLANTS] += w.plants * p.stock[Resource.PLANTS] / 2  # the final greeneries
    p.production[Resource.ENERGY] += w.energy * ENERGY_PREMIUM * min(1.0, horizon / 3)
    if uses(s, Module.COLONIES) and s.players[p.seat].production[Resource.ENERGY] < ENERGY_FEE:
        p.production[Resource.ENERGY] += w.energy * w.colonies * FEE_PREMIUM * income


@compiled
def _price_stock(s: MarsState, p: Prices) -> None:
    """Metals need the right card, and plants and heat come to nothing in odd amounts."""
    usable = 0.75 if p.horizon > 1 else 0.4
    greenery = p.w.greeneries * 1.4 * p.point + p.steps[Parameter.OXYGEN]
    warmth = min(1.0, steps_left(s, Parameter.TEMPERATURE) / 6) * p.steps[Parameter.TEMPERATURE]
    p.stock[Resource.MC] = 1.0
    p.stock[Resource.STEEL] = usable * worth(s, p.seat, Currency.STEEL)
    p.stock[Resource.TITANIUM] = usable * worth(s, p.seat, Currency.TITANIUM)
    p.stock[Resource.PLANTS] = min(3.0, 0.65 * greenery / plants_per_greenery(s, p.seat))
    p.stock[Resource.HEAT] = max(min(1.5, warmth / 14), 1.0 * worth(s, p.seat, Currency.HEAT))
    p.stock[Resource.ENERGY] = max(0.7, p.stock[Resource.HEAT])
