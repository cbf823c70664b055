"""What a hex is worth, and a seat in a party."""

from tabletop_agents.games.terraforming_mars.heuristic.prices import Prices
from tabletop_envs.core import compiled, lowest_bit, popcount
from tabletop_envs.games.terraforming_mars.geography import ALL_HEXES, NEIGHBOURS
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.rules.sites import SOUTH_POLE_COST, legal_hexes, map_of
from tabletop_envs.games.terraforming_mars.rules.tiles import ocean_money
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NOBODY,
    Parameter,
    Party,
    Resource,
    Tile,
)

#: The chance that free land next to a city becomes a greenery, given time.
GREENING = 0.35


@compiled
def hex_value(s: MarsState, p: Prices, tile: int, hex_: int) -> float:
    """Its bonuses, and the points that the tile makes or spoils there."""
    mars, tiles, own = map_of(s), s.board.tiles, s.board.owned[p.seat]
    total = ocean_money(s, p.seat, hex_) + p.card * mars.bonuses[hex_].cards
    for resource in Resource:
        total += p.stock[resource] * mars.bonuses[hex_].resources[resource]
    if mars.south_pole >> hex_ & 1:
        total += p.steps[Parameter.OCEANS] - SOUTH_POLE_COST
    near = NEIGHBOURS[hex_]
    rivals = ALL_HEXES & ~own & ~s.board.owned[NEUTRAL]
    lead = popcount(near & tiles[Tile.CITY] & own) - p.w.attack * popcount(
        near & tiles[Tile.CITY] & rivals
    )
    if tile == Tile.GREENERY:
        return total + p.point * (p.w.greeneries + lead)
    if tile == Tile.CITY:
        room = (
            popcount(near & tiles[Tile.NONE] & mars.land) * GREENING * min(1.0, 0.3 + p.horizon / 4)
        )
        return total + p.w.cities * p.point * (popcount(near & tiles[Tile.GREENERY]) + room)
    if tile == Tile.OCEAN:
        return total
    return total - GREENING * p.point * lead


@compiled
def tile_value(s: MarsState, p: Prices, tile: int, site: int) -> float:
    """On its best hex, with the terraforming that it brings."""
    hexes, best = legal_hexes(s, p.seat, tile, site, False), 0.0
    while hexes:
        best = max(best, hex_value(s, p, tile, lowest_bit(hexes)))
        hexes &= hexes - 1
    if tile == Tile.OCEAN:
        return best + p.steps[Parameter.OCEANS]
    return best + (p.steps[Parameter.OXYGEN] if tile == Tile.GREENERY else 0.0)


@compiled
def delegate_value(s: MarsState, p: Prices, party: int) -> float:
    """Leading the dominant party brings the chair, and leading any brings a point at the end."""
    senate = s.senate
    mine, leader = senate.delegates[party][p.seat], senate.leaders[party]
    takes_lead = leader != p.seat and (leader == NOBODY or mine >= senate.delegates[party][leader])
    if p.horizon == 0:
        return p.w.politics * p.point * takes_lead
    behind = politics.party_size(s, senate.dominant) - politics.party_size(s, party)
    chance = 1.0 if party == senate.dominant else 0.6 / (1 + max(0, behind))
    gain = p.rating if takes_lead else 1.5 + 1.5 * (mine == 0)
    return p.w.politics * chance * gain * (0.3 if party == Party.REDS else 1.0)


@compiled
def best_delegate_value(s: MarsState, p: Prices) -> float:
    best = 0.0
    for party in Party:
        best = max(best, delegate_value(s, p, party))
    return best
