"""Every place for a marker has a number: the areas first, then the spaces of each bar.

An action is the number of a spot, or `PASS`.
"""

from typing import Annotated

from tabletop_envs.core import Actions, Array, Byte, Range, Record, array_of, compiled, has, set_of
from tabletop_envs.games.terra.areas import AREAS, borders_from
from tabletop_envs.games.terra.bars import SPACES, Bar, Side, space_label

NUM_AREAS = len(AREAS)
NUM_SPOTS = NUM_AREAS + len(Bar) * SPACES
MOST_NEIGHBOURS = max(len(area.neighbours) for area in AREAS)

AreaNumber = Annotated[int, Range(0, NUM_AREAS - 1)]
Space = Annotated[int, Range(0, SPACES - 1)]
Spot = Annotated[int, Range(0, NUM_SPOTS - 1)]


def actions_on(side: Side) -> Actions:
    """The two sides of the board differ only in the names of the length bar's spaces."""
    actions = Actions()
    actions.add("area", [area.name for area in AREAS])
    for bar in Bar:
        title = bar.name.lower()
        actions.add(title, [f"{title} {space_label(side, bar, space)}" for space in range(SPACES)])
    actions.one("pass")
    return actions


ACTIONS = actions_on("metric")
PASS = ACTIONS.ranges["pass"].start


class MapArea(Record):
    """An area as the compiled rules see it."""

    #: Bit `1 << quarter` for each quarter that it reaches into.
    quarters: Byte
    num_neighbours: Byte
    neighbours: Annotated[Array[AreaNumber], MOST_NEIGHBOURS]
    #: How many borders away each area is.
    distance: Annotated[Array[Byte], NUM_AREAS]


def _map_area(number: int) -> MapArea:
    area, entry = AREAS[number], MapArea()
    entry.quarters = set_of(area.quarters)
    entry.num_neighbours = len(area.neighbours)
    entry.neighbours[: entry.num_neighbours] = area.neighbours
    entry.distance[:] = borders_from(number)
    return entry


MAP: Array[MapArea] = array_of(MapArea, [_map_area(number) for number in range(NUM_AREAS)])
FARTHEST = max(max(area.distance) for area in MAP)


@compiled
def spot_on(bar: int, space: int) -> int:
    return NUM_AREAS + bar * SPACES + space


@compiled
def bar_of(spot: int) -> int:
    return (spot - NUM_AREAS) // SPACES


@compiled
def space_of(spot: int) -> int:
    return (spot - NUM_AREAS) % SPACES


@compiled
def reaches_into(area: int, quarter: int) -> bool:
    return has(MAP[area].quarters, quarter)
