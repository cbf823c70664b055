"""How panels lie on the table.

A panel fills a cell (row, column) of a grid of triangles. It points up if row + column is even,
and is otherwise turned half a circle.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from tabletop_envs.core import MAX_SEATS
from tabletop_envs.core.options import is_integer

Cell = tuple[int, int]
Cells = tuple[Cell, ...]

NAMES = "compact", "strip", "random"
_HEXAGON = (0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)
_LARGE_TRIANGLE = (0, 0), (1, -1), (1, 0), (1, 1)


def points_up(cell: Cell) -> bool:
    return sum(cell) % 2 == 0


def cells_around(cell: Cell) -> Cells:
    """Across each side, clockwise from the tip. Joined sides have the same place in this order."""
    row, column = cell
    way = 1 if points_up(cell) else -1
    return (row, column + way), (row + way, column), (row, column - way)


def read_layout(value: Any) -> str | list[list[int]]:
    """The `layout` option."""
    if isinstance(value, str) and value in NAMES:
        return value
    if not isinstance(value, list | tuple):
        raise ValueError
    if not 2 <= len(value) <= MAX_SEATS:
        raise ValueError(f"a board has 2 to {MAX_SEATS} panels, one for each player")
    cells: list[Cell] = []
    for cell in value:
        if not isinstance(cell, list | tuple) or len(cell) != 2 or not all(map(is_integer, cell)):
            raise ValueError(f"{cell!r:.60} is not a row and a column")
        if tuple(cell) in cells:
            raise ValueError(f"two panels overlap at {tuple(cell)}")
        cells.append((int(cell[0]), int(cell[1])))
    joined = cells[:1]
    for cell in joined:
        joined += [other for other in cells_around(cell) if other in cells and other not in joined]
    for cell in cells:
        if cell not in joined:
            raise ValueError(f"the panel at {cell} is not joined by edges to the one at {cells[0]}")
    return [list(cell) for cell in cells]


def shapes_of(layout: str | Sequence[Sequence[int]], panels: int) -> dict[Cells, float]:
    """Each shape that a checked layout can take, with its chance."""
    if layout == "random":
        return _grown(panels)
    if layout == "compact":
        return {_LARGE_TRIANGLE if panels == len(_LARGE_TRIANGLE) else _HEXAGON[:panels]: 1}
    if isinstance(layout, str):
        return {tuple((0, column) for column in range(panels)): 1}
    if len(layout) != panels:
        raise ValueError(
            f"layout must have one panel for each of {panels} players, not {len(layout)} panels"
        )
    return {tuple((row, column) for row, column in layout): 1}


@cache
def _grown(panels: int) -> dict[Cells, float]:
    """The shapes that come of joining each panel to a random free side."""
    if panels == 1:
        return {((0, 0),): 1}
    shapes = defaultdict[Cells, float](float)
    for shape, chance in _grown(panels - 1).items():
        free = [other for cell in shape for other in cells_around(cell) if other not in shape]
        for cell in free:
            shapes[_slid_home([*shape, cell])] += chance / len(free)
    return dict(sorted(shapes.items()))


def _slid_home(cells: Iterable[Cell]) -> Cells:
    """In reading order, and starting from (0, 0) or (0, 1)."""
    ordered = sorted(cells)
    top, left = ordered[0]
    left -= not points_up(ordered[0])
    return tuple((row - top, column - left) for row, column in ordered)


def tile_cells(panel: Cell) -> list[Cell]:
    """Where a panel's tiles lie, by number, in a like grid that is four times as fine."""
    top, middle = 4 * panel[0], 4 * panel[1]
    places = [(row, offset) for row in range(4) for offset in range(-row, row + 1)]
    if points_up(panel):
        return [(top + row, middle + offset) for row, offset in places]
    return [(top + 3 - row, middle - offset) for row, offset in places]
