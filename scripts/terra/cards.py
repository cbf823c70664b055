"""What a card is while the deck is built: its questions, and where on the board it lies."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

import shapely
from pyproj import Geod
from shapely.geometry.base import BaseGeometry
from world import QUARTERS, SMALLEST_SHARE, polygons

from tabletop_envs.games.terra.bars import LINES, Figure, Side
from tabletop_envs.games.terra.units import UNITS

EARTH = Geod(ellps="WGS84")
NUMBER = r"(\d[\d,]*(?:\.\d+)?)"
HARDEST = 3


class UnusableError(Exception):
    """The source lacks a figure, qualifies it, or disagrees with itself."""


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    unit: str
    source: str
    date: str = ""

    @property
    def figure(self) -> Figure:
        return Figure(Decimal(self.answer), self.unit)


@dataclass(frozen=True)
class Place:
    areas: list[str]  # the main one first
    quarter: str


@dataclass(frozen=True)
class Card:
    topic: str
    kind: str
    difficulty: int
    place: Place
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Entry:
    """One entry of the Factbook."""

    code: str
    fields: Mapping[str, str]

    def text(self, path: str) -> str:
        """A field, or all fields under a heading."""
        return "; ".join(
            text for key, text in self.fields.items() if key == path or key.startswith(path + "/")
        )

    def match(self, path: str, pattern: str) -> re.Match[str]:
        """A field that is wholly of this form. A remark in it or a note on it rules it out."""
        notes = {f"{path}/note", f"{path.rpartition('/')[0]}/note"}
        found = re.fullmatch(pattern, self.fields.get(path, ""))
        if not found or notes & self.fields.keys():
            raise UnusableError(f"{self.code}: {path}")
        return found

    def source(self, path: str) -> str:
        return f"World Factbook: {self.code}, {path.partition('/')[2]}"

    def ask(self, text: str, unit: str, path: str, pattern: str) -> Question:
        """A question on a whole field. The pattern's groups are the figure, and any date."""
        figure, *date = self.match(path, pattern).groups()
        return Question(text, figure.replace(",", ""), unit, self.source(path), *date)

    def ask_within(self, text: str, unit: str, path: str, pattern: str) -> Question:
        """A question on the one figure that the pattern finds in a longer passage."""
        figures = set(re.findall(pattern, self.text(path)))
        if len(figures) != 1:
            raise UnusableError(f"{self.code}: {path} has {len(figures)} figures for {pattern}")
        return Question(text, figures.pop().replace(",", ""), unit, self.source(path))


def measured(text: str, value: float, unit: str, source: str) -> Question:
    """A figure measured on a map is good for two significant digits.

    It gets more where two would move it onto a line, or across one, on either side of the board.
    """
    for digits in range(2, 6):
        rounded = float(f"{value:.{digits}g}")
        question = Question(text, f"{rounded:.0f}", unit, f"{source}, measured")
        if all(question.figure.spaces(side) == _true_spaces(value, unit, side) for side in LINES):
            return question
    raise SystemExit(f"{source}: {value} {unit} lies on a line; ask something else")


def _true_spaces(value: float, unit: str, side: Side) -> range:
    shown = Figure(Decimal(value), unit).on(side).unit
    return Figure(Decimal(value) * UNITS[unit].size / UNITS[shown].size, shown).spaces(side)


def square_km(shape: BaseGeometry) -> float:
    return (
        sum(
            abs(EARTH.geometry_area_perimeter(shapely.orient_polygons(p))[0])
            for p in polygons(shape)
        )
        / 1e6
    )


def span_km(shape: BaseGeometry) -> float:
    """The greatest distance between two points of a shape, as the crow flies."""
    corners = shapely.get_coordinates(shape.convex_hull).tolist()
    return max(float(EARTH.inv(*a, *b)[2]) for a, b in combinations(corners, 2)) / 1e3


def locate(shape: BaseGeometry, areas: Mapping[str, BaseGeometry]) -> Place:
    """The areas that a shape overlaps. The main one has most of it in its main quarter."""
    parts = {
        name: shape.intersection(area) for name, area in areas.items() if shape.intersects(area)
    }
    sizes = {name: square_km(part) for name, part in parts.items()}
    correct = [name for name, size in sizes.items() if size >= SMALLEST_SHARE * sum(sizes.values())]
    quarter = max(QUARTERS, key=lambda name: square_km(shape.intersection(QUARTERS[name])))
    correct.sort(key=lambda name: (-square_km(parts[name].intersection(QUARTERS[quarter])), name))
    return Place(correct, quarter)
