"""The tiles, and the pieces on them."""

from typing import Annotated

from tabletop_envs.core import Array, Record, array_of, clear, compiled
from tabletop_envs.games.terakh.state import (
    MOST_TILES,
    PANEL_TILES,
    Clan,
    Orb,
    Reach,
    Rune,
    TerakhState,
    Tile,
    TileNumber,
    Unit,
    Whereabouts,
)
from tabletop_envs.games.terakh.tables import PORTAL, Board

#: Where a clockwise rotation carries what is on each tile of a panel.
CARRIED_TO: Array[int] = array_of(
    TileNumber, (15, 8, 14, 13, 3, 7, 6, 12, 11, 0, 2, 1, 5, 4, 10, 9)
)
_CARRIED_BACK_TO: Array[int] = array_of(
    TileNumber, [list(CARRIED_TO).index(tile) for tile in range(PANEL_TILES)]
)
_EVERY_TILE: Array[int] = array_of(TileNumber, range(MOST_TILES))
_PORTALS: Array[int] = array_of(TileNumber, range(PORTAL, MOST_TILES, PANEL_TILES))


@compiled
def tile_count(s: TerakhState) -> int:
    return s.num_players * PANEL_TILES


@compiled
def panel_of(tile: int) -> int:
    return tile // PANEL_TILES


@compiled
def distance(board: Board, tile: int, other: int) -> int:
    """The fewest steps between two tiles, whatever stands in the way."""
    return board.around[tile].distance[other]


@compiled
def ring(board: Board, tile: int, nearest: int, furthest: int) -> Array[TileNumber]:
    around = board.around[tile]
    return around.nearest_first[around.within[nearest - 1] : around.within[furthest]]


@compiled
def neighbours(board: Board, tile: int) -> Array[TileNumber]:
    return ring(board, tile, 1, 1)


@compiled
def in_reach(s: TerakhState, board: Board, origin: int, reach: Reach) -> Array[TileNumber]:
    match reach:
        case Reach.ANYWHERE:
            return _EVERY_TILE[: tile_count(s)]
        case Reach.AT_2:
            return ring(board, origin, 2, 2)
        case Reach.AT_3:
            return ring(board, origin, 3, 3)
        case Reach.PANEL:
            tip = panel_of(origin) * PANEL_TILES
            return _EVERY_TILE[tip : tip + PANEL_TILES]
        case Reach.PORTALS:
            return _PORTALS[: s.num_players]
    return ring(board, origin, 1, reach)


# These use & and |, since branches on what a tile holds cannot be predicted.


@compiled
def is_vacant(tile: Tile) -> bool:
    return tile.unit == Unit.NONE


@compiled
def is_inka(tile: Tile) -> bool:
    return (tile.unit == Unit.GUARD) | (tile.unit == Unit.READY)


@compiled
def is_own(tile: Tile, seat: int) -> bool:
    return (tile.unit != Unit.NONE) & (tile.owner == seat)


@compiled
def is_enemy(tile: Tile, seat: int) -> bool:
    return (tile.unit != Unit.NONE) & (tile.owner != seat)


@compiled
def has_room(s: TerakhState, board: Board, tile: int) -> bool:
    for step in neighbours(board, tile):
        if is_vacant(s.tiles[step]):
            return True
    return False


@compiled
def has_path(s: TerakhState, board: Board, origin: int, goal: int, steps: int) -> bool:
    """Whether at most three steps lead there through vacant tiles."""
    if steps == 1 or distance(board, origin, goal) == 1:
        return distance(board, origin, goal) == 1
    for first in neighbours(board, origin):
        if is_vacant(s.tiles[first]):
            if distance(board, goal, first) == 1:
                return True
            if steps > 2:
                for second in neighbours(board, first):
                    if is_vacant(s.tiles[second]) and distance(board, goal, second) == 1:
                        return True
    return False


@compiled
def stands_on_rune(s: TerakhState, seat: int, rune: Rune) -> bool:
    stands = False
    for runes in s.runes[: s.num_players]:
        stands |= is_own(s.tiles[runes[rune]], seat)
    return stands


@compiled
def elder_tile(s: TerakhState, seat: int) -> int:
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if (tile.unit == Unit.ELDER) & (tile.owner == seat):
            return number
    raise ValueError("that Elder is not on the board")


@compiled
def orb_held_on(s: TerakhState, tile: int) -> Clan:
    for clan, orb in enumerate(s.orbs):
        if (orb.whereabouts == Whereabouts.HELD) & (orb.tile == tile):
            return Clan(clan)
    raise ValueError("no Idol is on that tile")


@compiled
def lies_on(orb: Orb, tile: int) -> bool:
    return (orb.whereabouts == Whereabouts.LOOSE) & (orb.tile == tile)


@compiled
def holds(s: TerakhState, seat: int, orb: Orb) -> bool:
    """Whether an Idol of this seat holds the Orb."""
    return (orb.whereabouts == Whereabouts.HELD) & (s.tiles[orb.tile].owner == seat)


@compiled
def mods_of(orb: Orb) -> int:
    return orb.a_mods + orb.d_mods


@compiled
def place(s: TerakhState, tile: int, unit: Unit, seat: int) -> None:
    """Bring the Elder, or an Inka from the reserve, on to the board."""
    s.tiles[tile].unit, s.tiles[tile].owner = unit, seat
    s.players[seat].reserve -= unit != Unit.ELDER


@compiled
def remove(s: TerakhState, tile: int) -> None:
    """An Idol leaves its Orb on the tile, and loses its Mods."""
    if s.tiles[tile].unit == Unit.IDOL:
        clan = orb_held_on(s, tile)
        orb = s.orbs[clan]
        clear(orb)
        orb.whereabouts, orb.tile, orb.acts_as = Whereabouts.LOOSE, tile, clan
    s.players[s.tiles[tile].owner].reserve += s.tiles[tile].unit != Unit.ELDER
    clear(s.tiles[tile])


@compiled
def take_orb(s: TerakhState, tile: int, clan: int) -> None:
    s.tiles[tile].unit = Unit.IDOL
    s.orbs[clan].whereabouts, s.orbs[clan].tile = Whereabouts.HELD, tile


@compiled
def exchange(s: TerakhState, one: int, other: int) -> None:
    """Two units change places. If a tile is vacant, this is a move."""
    a, b = s.tiles[one], s.tiles[other]
    a.unit, a.owner, b.unit, b.owner = b.unit, b.owner, a.unit, a.owner
    for orb in s.orbs:
        if (orb.whereabouts == Whereabouts.HELD) & ((orb.tile == one) | (orb.tile == other)):
            orb.tile = one + other - orb.tile


class _Panel(Record):
    tiles: Annotated[Array[Tile], PANEL_TILES]


@compiled
def rotate(s: TerakhState, panel: int, is_clockwise: bool) -> None:
    """A third of a turn, with the panel's runes, units and Orbs."""
    carried_to = CARRIED_TO if is_clockwise else _CARRIED_BACK_TO
    tip = panel * PANEL_TILES
    before = _Panel()
    before.tiles = s.tiles[tip : tip + PANEL_TILES]
    for number, tile in enumerate(before.tiles):
        s.tiles[tip + carried_to[number]] = tile
    for rune, number in enumerate(s.runes[panel]):
        s.runes[panel][rune] = tip + carried_to[number - tip]
    for orb in s.orbs:
        if orb.whereabouts != Whereabouts.OFF_BOARD and panel_of(orb.tile) == panel:
            orb.tile = tip + carried_to[orb.tile - tip]
