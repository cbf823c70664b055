"""The ruling party's policy, in force in the action phase only. Party actions are in `lobbying`."""

from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.state import PLENTY, MarsState, uses
from tabletop_envs.games.terraforming_mars.terms import Module, Party, Phase, Resource, Tile

REDS_TAX = 3
GREENS_REWARD = 4


@compiled
def is_in_force(s: MarsState, party: int) -> bool:
    return uses(s, Module.TURMOIL) and s.phase == Phase.ACTION and s.senate.ruling == party


@compiled
def rating_tax(s: MarsState) -> int:
    """The mc that each TR gained costs."""
    return REDS_TAX if is_in_force(s, Party.REDS) else 0


@compiled
def titanium_bonus(s: MarsState) -> int:
    return int(is_in_force(s, Party.UNITY))


@compiled
def reward_tile(s: MarsState, seat: int, tile: int) -> None:
    stock = s.players[seat].stock
    if is_in_force(s, Party.MARS_FIRST):
        stock[Resource.STEEL] = min(stock[Resource.STEEL] + 1, PLENTY)
    if is_in_force(s, Party.GREENS) and tile == Tile.GREENERY:
        stock[Resource.MC] = min(stock[Resource.MC] + GREENS_REWARD, PLENTY)
