"""Stock, production and terraform rating."""

from tabletop_envs.core import clamp, compiled
from tabletop_envs.games.terraforming_mars.modules.turmoil import policies
from tabletop_envs.games.terraforming_mars.rules.agenda import then
from tabletop_envs.games.terraforming_mars.state import (
    LOWEST_MC_PRODUCTION,
    PLENTY,
    MarsState,
    perk,
)
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, Op, Perk, Phase, Resource


@compiled
def _within_limits(s: MarsState, quantity: int, floor: int = 0) -> int:
    if quantity < floor:
        s.is_overdrawn = True
        return floor
    return min(quantity, PLENTY)


@compiled
def gain(s: MarsState, seat: int, resource: int, amount: int) -> None:
    stock = s.players[seat].stock
    stock[resource] = _within_limits(s, stock[resource] + amount)


@compiled
def add_tokens(s: MarsState, card: int, amount: int) -> None:
    s.cards.tokens[card] = _within_limits(s, s.cards.tokens[card] + amount)


@compiled
def lose(s: MarsState, seat: int, resource: int, amount: int) -> None:
    """As much of it as the player has."""
    gain(s, seat, resource, -min(amount, s.players[seat].stock[resource]))


@compiled
def production_floor(resource: int) -> int:
    return LOWEST_MC_PRODUCTION if resource == Resource.MC else 0


@compiled
def change_production(s: MarsState, seat: int, resource: int, steps: int) -> None:
    production, floor = s.players[seat].production, production_floor(resource)
    production[resource] = _within_limits(s, production[resource] + steps, floor)
    if steps > 0:
        gain(s, seat, resource, steps * perk(s, seat, Perk.PRODUCTION_PAYS))


@compiled
def change_rating(s: MarsState, seat: int, steps: int) -> None:
    """The neutral side has no rating, and nobody's moves during the final greeneries."""
    if seat == NEUTRAL or s.phase == Phase.FINAL_GREENERIES:
        return
    player = s.players[seat]
    player.rating = clamp(player.rating + steps, 0, PLENTY)
    if steps > 0:
        player.rating_raised = True
    if policies.rating_tax(s):
        for _ in range(steps):
            then(s, Op.PAY, seat, policies.rating_tax(s))


@compiled
def produce(s: MarsState, seat: int) -> None:
    """Energy becomes heat, and then every stock grows. The rating adds to the mc."""
    player = s.players[seat]
    gain(s, seat, Resource.HEAT, player.stock[Resource.ENERGY])
    player.stock[Resource.ENERGY] = 0
    gain(s, seat, Resource.MC, player.rating)
    for resource in Resource:
        player.stock[resource] = clamp(
            player.stock[resource] + player.production[resource], 0, PLENTY
        )
