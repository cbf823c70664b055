"""The map, and what a tile would gain on it."""

from typing import Annotated

from tabletop_agents.games.terraforming_mars.features.views import HexView, Summary
from tabletop_envs.core import Array, Record, compiled, lowest_bit, popcount
from tabletop_envs.games.terraforming_mars.geography import MAPS, NEIGHBOURS, around
from tabletop_envs.games.terraforming_mars.observation import Observation
from tabletop_envs.games.terraforming_mars.state import Tables
from tabletop_envs.games.terraforming_mars.terms import Resource, Tile


class Board(Record):
    """Sets of hexes."""

    tiles: Annotated[Array[int], len(Tile)]
    mine: int
    theirs: int
    free_land: int


@compiled
def read_board(o: Observation, t: Tables, board: Board) -> None:
    board.free_land = MAPS[t.variant.map].land
    for number, seen in enumerate(o.hexes):
        for kind, is_there in enumerate(seen.tile):
            board.tiles[kind + Tile.OCEAN] |= int(is_there > 0) << number
        board.mine |= int(seen.owner > 0) << number
        board.theirs |= int(seen.owner < 0) << number
    for hexes in board.tiles:
        board.free_land &= ~hexes


@compiled
def describe_hex(t: Tables, board: Board, number: int, view: HexView) -> None:
    near, bonus = NEIGHBOURS[number], MAPS[t.variant.map].bonuses[number]
    view.plants = bonus.resources[Resource.PLANTS] / 2
    view.bonus = (sum(bonus.resources) + bonus.resources[Resource.TITANIUM] / 2 + bonus.cards) / 2
    view.oceans = popcount(near & board.tiles[Tile.OCEAN]) / 2
    view.greeneries = popcount(near & board.tiles[Tile.GREENERY]) / 2
    view.my_cities = popcount(near & board.tiles[Tile.CITY] & board.mine)
    view.their_cities = popcount(near & board.tiles[Tile.CITY] & board.theirs)
    view.my_tiles = popcount(near & board.mine) / 3
    view.free_land = popcount(near & board.free_land) / 3


@compiled
def summarise_board(t: Tables, board: Board, summary: Summary) -> None:
    cities, greeneries = board.tiles[Tile.CITY], board.tiles[Tile.GREENERY]
    for side, hexes in zip(summary.sides, (board.mine, board.theirs)):  # noqa: B905
        side.cities, side.greeneries = (
            popcount(hexes & cities) / 3,
            popcount(hexes & greeneries) / 6,
        )
        side.room = popcount(around(hexes & cities) & board.free_land) / 8
    free, for_greenery, for_city = board.free_land, around(board.mine), ~around(cities)
    while free:
        number = lowest_bit(free)
        near, free = NEIGHBOURS[number], free & (free - 1)
        if for_greenery >> number & 1:
            lead = popcount(near & cities & board.mine) - popcount(near & cities & board.theirs)
            summary.best_greenery = max(summary.best_greenery, lead / 2)
        if for_city >> number & 1:
            points = popcount(near & greeneries) + popcount(near & board.free_land) / 3
            summary.best_city = max(summary.best_city, points / 3)
