"""The board as the observation shows it: each tile's surroundings, and who presses whom."""

from enum import IntEnum
from typing import Annotated

from tabletop_agents.games.common import add, marked
from tabletop_envs.core import Array, Byte, Float32, Record, compiled, count_up
from tabletop_envs.games.terakh.board import distance, neighbours, panel_of
from tabletop_envs.games.terakh.observation import Observation
from tabletop_envs.games.terakh.state import MOST_TILES, PANEL_TILES, Clan, Reach
from tabletop_envs.games.terakh.tables import NOT_JOINED, PORTAL, SIDES, Board, Tables

NOWHERE = -1


class Piece(IntEnum):
    """What a tile holds: the observer's units, and then any other clan's."""

    GUARD = 0
    READY = 1
    IDOL = 2
    ELDER = 3
    THEIR_GUARD = 4
    THEIR_READY = 5
    THEIR_IDOL = 6
    THEIR_ELDER = 7
    NONE = 8


class Pressure(IntEnum):
    """What one side's units do to the other side's nearest Elder."""

    NEARNESS = 0
    ADJACENT = 1
    TWO_AWAY = 2
    IDOL_NEARNESS = 3
    IDOL_IN_RANGE = 4
    #: The open sides of that Elder.
    OPENINGS = 5


class Detail(IntEnum):
    """The places in a `Site`."""

    PIECE = 0
    AROUND = len(Piece)
    RUNES = 2 * len(Piece)
    LOOSE_ORB = RUNES + 3
    A_MODS = LOOSE_ORB + 1
    D_MODS = LOOSE_ORB + 2
    PREY = LOOSE_ORB + 3
    ON_PREYS_PANEL = PREY + 4
    NEAR_PREY = PREY + 5
    BESIDE_ELDER = PREY + 6
    NEAR_ELDER = PREY + 7
    ENEMIES_NEAR = PREY + 8
    FRIENDS_NEAR = PREY + 9
    NEAR_ORB = PREY + 10
    IS_PORTAL = PREY + 11


Site = Annotated[Array[Float32], Detail.IS_PORTAL + 1]
#: The observer's pressure, and then minus the others', so that more is always better.
Balance = Annotated[Array[Float32], 2 * len(Pressure)]


class Position(Record):
    pieces: Annotated[Array[Byte], MOST_TILES]
    #: The clan whose Orb an Idol holds.
    clans: Annotated[Array[Byte], MOST_TILES]
    count: int
    units: Annotated[Array[Byte], MOST_TILES]


class Survey(Record):
    position: Position
    balance: Balance
    origin: int
    elder: int
    #: By clan: its place among the players, and the tile of its Orb.
    places: Annotated[Array[int], len(Clan)]
    orbs: Annotated[Array[int], len(Clan)]
    is_known: Annotated[Array[bool], MOST_TILES]
    sites: Annotated[Array[Site], MOST_TILES]


@compiled
def board_number(o: Observation, t: Tables) -> int:
    """The board whose panels are joined as the observation says."""
    for number in range(1, t.board_count):
        fits = True
        for side in range(len(o.players) * SIDES):
            joined = marked(o.joins[side * len(o.players) : (side + 1) * len(o.players)])
            fits &= t.boards[number].joins[side // SIDES][side % SIDES] == max(joined, NOT_JOINED)
        if fits:
            return number
    return 0


@compiled
def look_round(o: Observation, board: Board, survey: Survey) -> None:
    position, tiles = survey.position, len(o.tiles)
    survey.origin = survey.elder = NOWHERE
    for tile, seen in enumerate(o.tiles):
        piece = marked(seen.unit)
        position.pieces[tile] = piece if piece >= 0 else Piece.NONE
        position.units[position.count] = tile
        position.count += piece >= 0
        survey.origin = tile if seen.is_origin else survey.origin
        survey.elder = tile if piece == Piece.ELDER else survey.elder
    for clan in Clan:
        survey.orbs[clan] = NOWHERE
    for place, player in enumerate(o.players):
        number, tile = max(marked(player.clan), 0), marked(o.orb_tiles[place * tiles :][:tiles])
        survey.places[number], survey.orbs[number] = place, tile
        if player.orb.is_held and tile != NOWHERE:
            position.clans[tile] = number
    weigh(board, position, survey.balance)


@compiled
def in_range(board: Board, origin: int, reach: int, tile: int) -> bool:
    steps = distance(board, origin, tile)
    if reach in (Reach.AT_2, Reach.AT_3):
        return steps == 2 + (reach == Reach.AT_3)
    if reach == Reach.PORTALS:
        return tile % PANEL_TILES == PORTAL
    if reach == Reach.PANEL:
        return panel_of(origin) == panel_of(tile)
    return reach == Reach.ANYWHERE or 0 < steps <= reach


@compiled
def weigh(board: Board, position: Position, balance: Array[float]) -> None:
    for elder in position.units[: position.count]:
        if position.pieces[elder] not in (Piece.ELDER, Piece.THEIR_ELDER):
            continue
        is_own = position.pieces[elder] == Piece.ELDER
        pressure, sign = balance[len(Pressure) * is_own :], -1.0 if is_own else 1.0
        for tile in neighbours(board, elder):
            pressure[Pressure.OPENINGS] += sign * (position.pieces[tile] == Piece.NONE) / 2
        for tile in position.units[: position.count]:
            piece = position.pieces[tile]
            if (piece >= Piece.THEIR_GUARD) != is_own or piece % Piece.THEIR_GUARD == Piece.ELDER:
                continue
            steps = max(distance(board, elder, tile), 1)
            pressure[Pressure.NEARNESS] += sign / steps
            pressure[Pressure.ADJACENT] += sign * (steps == 1)
            pressure[Pressure.TWO_AWAY] += sign * (steps == 2) / 2
            if piece % Piece.THEIR_GUARD == Piece.IDOL:
                clan = position.clans[tile]
                reach = Reach.PANEL if clan == Clan.SORCERESS else Reach.ADJACENT
                reach = Reach.AT_2 if clan == Clan.RANGER else reach
                pressure[Pressure.IDOL_NEARNESS] += sign / steps
                pressure[Pressure.IDOL_IN_RANGE] += sign * in_range(board, tile, reach, elder)


@compiled
def site_of(o: Observation, board: Board, survey: Survey, tile: int) -> Array[Float32]:
    site, position = survey.sites[tile], survey.position
    if survey.is_known[tile]:
        return site
    survey.is_known[tile] = True
    site[Detail.PIECE + position.pieces[tile]] = 1
    add(site[Detail.RUNES : Detail.LOOSE_ORB], o.tiles[tile].rune)
    site[Detail.LOOSE_ORB] = o.tiles[tile].has_loose_orb
    site[Detail.IS_PORTAL] = tile % PANEL_TILES == PORTAL
    for other in neighbours(board, tile):
        site[Detail.AROUND + position.pieces[other]] += 1
    for clan, where in enumerate(survey.orbs):
        orb = o.players[survey.places[clan]].orb
        if where != NOWHERE and orb.is_loose:
            site[Detail.NEAR_ORB] += 1 / (1 + distance(board, tile, where))
        elif where == tile:
            site[Detail.A_MODS], site[Detail.D_MODS] = 2 * orb.a_mods, 2 * orb.d_mods
    for other in position.units[: position.count]:
        piece, steps = position.pieces[other], distance(board, tile, other)
        if steps and piece == Piece.THEIR_ELDER:
            count_up(site[Detail.PREY : Detail.ON_PREYS_PANEL], 5 - steps)
            site[Detail.ON_PREYS_PANEL] = panel_of(tile) == panel_of(other)
            site[Detail.NEAR_PREY] = 2 / steps
        elif steps and piece == Piece.ELDER:
            site[Detail.BESIDE_ELDER], site[Detail.NEAR_ELDER] = steps == 1, 1 / steps
        elif steps:
            site[Detail.FRIENDS_NEAR - (piece >= Piece.THEIR_GUARD)] += 1 / (steps * steps)
    return site
