"""Where tiles may go."""

from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.geography import (
    ALL_HEXES,
    MAPS,
    MapFacts,
    around,
    around_two,
)
from tabletop_envs.games.terraforming_mars.rules.tracks import steps_left
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.terms import NOBODY, Parameter, Site, Tile

SOUTH_POLE_COST = 6


@compiled
def map_of(s: MarsState) -> MapFacts:
    return MAPS[s.variant.map]


@compiled
def unclaimed(s: MarsState, except_by: int) -> int:
    """The free hexes that no other player has claimed."""
    hexes = s.board.tiles[Tile.NONE]
    for seat in range(s.num_players):
        if seat != except_by:
            hexes &= ~s.board.claimed[seat]
    return hexes


@compiled
def legal_hexes(s: MarsState, seat: int, tile: int, site: int, can_pay_for_pole: bool) -> int:
    if tile == Tile.OCEAN and steps_left(s, Parameter.OCEANS) == 0:
        return 0
    mars, tiles = map_of(s), s.board.tiles
    free = unclaimed(s, seat) & ~(0 if can_pay_for_pole else mars.south_pole)
    land = free & mars.land
    if site == Site.NOCTIS and mars.noctis:
        return free & mars.noctis
    if site == Site.VOLCANIC and mars.volcanoes:
        return free & mars.volcanoes
    if site == Site.OCEAN_HEX:
        return free & mars.sea
    if site == Site.LAND:
        return land
    if site == Site.ISOLATED:
        return land & ~around(ALL_HEXES & ~tiles[Tile.NONE])
    if site == Site.METAL:
        return land & mars.metal
    if site == Site.METAL_BY_OWN_TILE:
        return land & mars.metal & around(s.board.owned[seat])
    if site == Site.BY_GREENERY:
        return land & around(tiles[Tile.GREENERY])
    if site == Site.BY_CITY:
        return land & around(tiles[Tile.CITY])
    if site == Site.BY_TWO_CITIES:
        return land & around_two(tiles[Tile.CITY])
    return _usual_hexes(s, seat, tile, free)


@compiled
def _usual_hexes(s: MarsState, seat: int, tile: int, free: int) -> int:
    """Cities keep apart. A greenery goes next to a tile of its owner's if it can."""
    land = free & map_of(s).land
    if tile == Tile.OCEAN:
        return free & map_of(s).sea
    if tile == Tile.CITY:
        return land & ~around(s.board.tiles[Tile.CITY])
    if tile == Tile.GREENERY:
        by_own_tiles = land & around(s.board.owned[seat])
        return by_own_tiles if by_own_tiles else land
    return land


@compiled
def claimable_hexes(s: MarsState) -> int:
    return unclaimed(s, NOBODY) & map_of(s).land
