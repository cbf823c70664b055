"""The hexes of a tableau, numbered outwards from its centre."""

from typing import Annotated

from tabletop_envs.core import Array, Range, array_of

RADIUS = 6
#: Steps along a row and down the rows.
DIRECTIONS = {
    "east": (1, 0),
    "south-east": (0, 1),
    "south-west": (-1, 1),
    "west": (-1, 0),
    "north-west": (0, -1),
    "north-east": (1, -1),
}
SIDES = len(DIRECTIONS)


def _distance(place: tuple[int, int]) -> int:
    column, row = place
    return max(abs(column), abs(row), abs(column + row))


_SPAN = range(-RADIUS, RADIUS + 1)
#: The column and the row of each hex.
PLACES = sorted(
    ((column, row) for row in _SPAN for column in _SPAN if _distance((column, row)) <= RADIUS),
    key=_distance,
)
NUMBERS = {place: number for number, place in enumerate(PLACES)}
HEXES = len(PLACES)
CENTRE = 0
#: Only hexes below this number have six neighbours, and so can hold a Wonder.
INNER_HEXES = HEXES - SIDES * RADIUS
OFF_GRID = HEXES
#: Rows are lettered from the top and columns numbered from the left. The centre is g7.
HEX_NAMES = [f"{chr(ord('a') + row + RADIUS)}{column + RADIUS + 1}" for column, row in PLACES]

Hex = Annotated[int, Range(0, HEXES - 1)]
NEIGHBOURS: Array[Array[int]] = array_of(
    Annotated[Array[Annotated[int, Range(0, OFF_GRID)]], SIDES],
    [
        [NUMBERS.get((column + right, row + down), OFF_GRID) for right, down in DIRECTIONS.values()]
        for column, row in PLACES
    ],
)
