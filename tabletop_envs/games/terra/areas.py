"""The world map: its land and sea areas, and which of them share a border."""

import json
from dataclasses import dataclass
from enum import IntEnum
from importlib.resources import files
from typing import Any

DATA_FORMAT = 1
Point = tuple[float, float]  # degrees of longitude and latitude


class Quarter(IntEnum):
    """The world, split at the equator and the prime meridian."""

    NORTHWEST = 0
    NORTHEAST = 1
    SOUTHWEST = 2
    SOUTHEAST = 3


@dataclass(frozen=True)
class Area:
    """One area of the map. A sea's outline runs on under the land, so seas are drawn first."""

    name: str
    is_sea: bool
    #: The countries that it holds nearly all of, and those that it holds a part of.
    countries: tuple[str, ...]
    parts_of: tuple[str, ...]
    quarters: tuple[Quarter, ...]
    neighbours: tuple[int, ...]
    label: Point
    outline: list[list[Point]]
    islands: list[list[Point]]


def read_data(name: str) -> dict[str, Any]:
    """One of the files that `scripts/terra/build.py` writes."""
    data: dict[str, Any] = json.loads(
        (files(__package__) / "data" / name).read_text(encoding="utf-8")
    )
    if data.get("format") != DATA_FORMAT:
        raise ValueError(f"Terra's {name} has format {data.get('format')!r}, not {DATA_FORMAT}")
    return data


def _read_areas() -> tuple[Area, ...]:
    rows = read_data("map.json")["areas"]
    numbers = {row["name"]: number for number, row in enumerate(rows)}
    return tuple(
        Area(
            name=row["name"],
            is_sea=row["sea"],
            countries=tuple(row["countries"]),
            parts_of=tuple(row["parts_of"]),
            quarters=tuple(Quarter[name.upper()] for name in row["quarters"]),
            neighbours=tuple(numbers[name] for name in row["neighbours"]),
            label=(row["label"][0], row["label"][1]),
            outline=row["outline"],
            islands=row["islands"],
        )
        for row in rows
    )


AREAS = _read_areas()
AREA_NUMBERS = {area.name: number for number, area in enumerate(AREAS)}


def borders_from(start: int) -> list[int]:
    """For each area, the fewest borders to cross on the way from `start`."""
    steps = {start: 0}
    frontier = [start]
    for area in frontier:  # grows as it goes
        for neighbour in AREAS[area].neighbours:
            if neighbour not in steps:
                steps[neighbour] = steps[area] + 1
                frontier.append(neighbour)
    return [steps[area] for area in range(len(AREAS))]
