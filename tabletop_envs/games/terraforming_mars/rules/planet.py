"""Raising temperature and oxygen."""

from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.rules.agenda import then
from tabletop_envs.games.terraforming_mars.rules.economy import change_production, change_rating
from tabletop_envs.games.terraforming_mars.rules.tracks import (
    FIRST_HEAT_BONUS_AT,
    OCEAN_BONUS_AT,
    OXYGEN_WARMS_AT,
    SECOND_HEAT_BONUS_AT,
    TRACK_STEPS,
    steps_left,
)
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    Op,
    Parameter,
    Phase,
    Resource,
    Tile,
)


@compiled
def raise_temperature(s: MarsState, seat: int) -> None:
    """One step, with its TR. Two values bring heat production, and 0 degrees an ocean."""
    if steps_left(s, Parameter.TEMPERATURE) == 0:
        return
    s.temperature += TRACK_STEPS[Parameter.TEMPERATURE]
    change_rating(s, seat, 1)
    if s.temperature in (FIRST_HEAT_BONUS_AT, SECOND_HEAT_BONUS_AT) and seat != NEUTRAL:
        change_production(s, seat, Resource.HEAT, 1)
    if s.temperature == OCEAN_BONUS_AT:
        then(s, Op.PLACE, seat, what=Tile.OCEAN)


@compiled
def raise_oxygen(s: MarsState, seat: int) -> None:
    """One step, with its TR. Reaching 8% also warms the planet."""
    if steps_left(s, Parameter.OXYGEN) == 0 or s.phase == Phase.FINAL_GREENERIES:
        return
    s.oxygen += 1
    change_rating(s, seat, 1)
    if s.oxygen == OXYGEN_WARMS_AT:
        raise_temperature(s, seat)
