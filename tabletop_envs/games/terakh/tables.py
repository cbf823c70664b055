"""What the options fix for a whole game: the boards, the clans and the game's numbers."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Annotated, Any

import numpy as np

from tabletop_envs.core import MAX_SEATS, Array, Byte, Config, Range, Record
from tabletop_envs.core.options import unknown
from tabletop_envs.core.records import bytes_of
from tabletop_envs.core.words import title
from tabletop_envs.games.terakh import house
from tabletop_envs.games.terakh.changes import replaced_rows
from tabletop_envs.games.terakh.layouts import Cells, cells_around, shapes_of, tile_cells
from tabletop_envs.games.terakh.powers import POWER_NAMES
from tabletop_envs.games.terakh.state import (
    MOST_BOARDS,
    MOST_ROUNDS,
    MOST_TILES,
    PANEL_TILES,
    Card,
    Clan,
    Copies,
    Modifier,
    Mods,
    Rune,
    TileNumber,
    Unit,
)

PORTAL = 6
SIDES = 3
LONGEST_REACH = 3
NOT_JOINED = -1
COLOURS = "blue", "red", "yellow", "green", "grey", "purple"
#: The unit that each row of the combat table is for.
COMBAT_ROWS = {name: Unit.IDOL if name == "Mod" else Unit[name.upper()] for name in house.COMBAT}


class Surroundings(Record):
    """The board as seen from one tile."""

    #: Item d: how many tiles are at most d steps away, itself included.
    within: Annotated[Array[Byte], LONGEST_REACH + 1]
    nearest_first: Annotated[Array[TileNumber], MOST_TILES]
    distance: Annotated[Array[Byte], MOST_TILES]


class Board(Record):
    #: By panel and side, the panel that is joined there.
    joins: Annotated[
        Array[Annotated[Array[Annotated[int, Range(NOT_JOINED, MAX_SEATS - 1)]], SIDES]], MAX_SEATS
    ]
    around: Annotated[Array[Surroundings], MOST_TILES]


class Cost(Record):
    mods: Mods
    mana: Byte


class Tables(Record):
    max_rounds: Annotated[int, Range(0, MOST_ROUNDS)]
    #: By unit. An Idol's is for each Mod.
    attack: Annotated[Array[Modifier], len(Unit)]
    defence: Annotated[Array[Modifier], len(Unit)]
    costs: Annotated[Array[Cost], len(POWER_NAMES)]
    copies: Annotated[Array[Copies], len(Card)]
    runes: Annotated[Array[Rune], len(Card)]
    draws_clans: bool
    clans: Annotated[Array[Clan], MAX_SEATS]
    board_count: Annotated[int, Range(0, MOST_BOARDS)]
    #: Item i: the chance of playing on one of boards 0 to i.
    board_chances: Annotated[Array[float], MOST_BOARDS]
    boards: Annotated[Array[Board], MOST_BOARDS]


@dataclass(frozen=True, kw_only=True)
class TerakhConfig(Config[Tables]):
    #: The cells of each board's panels.
    shapes: tuple[Cells, ...]


def read_clans(value: Any) -> str | list[str]:
    """The `clans` option: for each seat, the name or the colour of a clan."""
    if isinstance(value, str) and value == "random":
        return value
    if not isinstance(value, list | tuple):
        raise ValueError
    names = [clan.name.lower() for clan in Clan]
    known = dict(zip([*names, *COLOURS], names * 2, strict=True))
    clans: list[str] = []
    for word in value:
        if not isinstance(word, str) or word.lower() not in known:
            raise ValueError(unknown("clan", word, known))
        if (clan := known[word.lower()]) in clans:
            raise ValueError(f"two seats have the {clan.title()}'s clan")
        clans.append(clan)
    return clans


def tables_of(options: Mapping[str, Any]) -> tuple[Tables, tuple[Cells, ...]]:
    """The tables, and their boards' shapes. Being large, they are shared by like games."""
    keys = "num_players", "layout", "clans", "max_rounds"
    return _tables_of(json.dumps([*(options[key] for key in keys), replaced_rows(options)]))


@lru_cache(maxsize=16)
def _tables_of(options: str) -> tuple[Tables, tuple[Cells, ...]]:
    seats, layout, clans, max_rounds, replaced = json.loads(options)
    t = Tables()
    t.max_rounds = max_rounds
    _copy_rows(t, house.ROWS | replaced)
    t.draws_clans = clans == "random"
    if not t.draws_clans:
        if len(clans) != seats:
            raise ValueError(f"clans must name one for each of {seats} players, not {len(clans)}")
        t.clans[:seats] = [Clan[name.upper()] for name in clans]
    shapes = shapes_of(layout, seats)
    t.board_count = len(shapes)
    t.board_chances[: len(shapes)] = [round(total, 12) for total in accumulate(shapes.values())]
    t.boards[: len(shapes)] = [_board_of(cells) for cells in shapes]
    return t, tuple(shapes)


def _copy_rows(t: Tables, rows: Mapping[str, Any]) -> None:
    for name, unit in COMBAT_ROWS.items():
        t.attack[unit], t.defence[unit] = rows[name]
    for cost, name in zip(t.costs, POWER_NAMES, strict=True):
        cost.mods, cost.mana = rows[name]
    for card in Card:
        t.copies[card], rune = rows[title(card)]
        t.runes[card] = Rune[rune.upper()] if rune else Rune.NONE


@lru_cache(maxsize=256)
def _board_of(panels: Cells) -> Board:
    board = Board()
    for panel, cell in enumerate(panels):
        board.joins[panel][:] = [
            panels.index(other) if other in panels else NOT_JOINED for other in cells_around(cell)
        ]
    numbers = {cell: n for n, cell in enumerate(c for panel in panels for c in tile_cells(panel))}
    tiles = len(numbers)
    distance = np.full((tiles, tiles), tiles, np.uint8)
    for cell, tile in numbers.items():
        distance[tile, [numbers[other] for other in cells_around(cell) if other in numbers]] = 1
    distance[PORTAL::PANEL_TILES, PORTAL::PANEL_TILES] = 1
    np.fill_diagonal(distance, 0)
    for via in range(tiles):
        np.minimum(distance, distance[:, via, None] + distance[via], out=distance)
    nearest_first = distance.argsort(kind="stable").astype(np.uint8)
    within = (distance[:, :, None] <= np.arange(LONGEST_REACH + 1)).sum(axis=1, dtype=np.uint8)
    for tile, around in enumerate(board.around[:tiles]):
        bytes_of(around.within)[:] = within[tile].tobytes()
        bytes_of(around.nearest_first[:tiles])[:] = nearest_first[tile].tobytes()
        bytes_of(around.distance[:tiles])[:] = distance[tile].tobytes()
    return board
