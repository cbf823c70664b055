"""The three bars, their lines on each side of the board, and the figures that lie on them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from enum import IntEnum
from typing import Literal

from tabletop_envs.games.terra.units import UNITS

Side = Literal["metric", "imperial"]
SPACES = 24  # on each bar; the first and the last are open-ended
FOUR_DIGITS = Context(prec=4, rounding=ROUND_HALF_UP)


class Bar(IntEnum):
    YEAR = 0
    LENGTH = 1
    NUMBER = 2


@dataclass(frozen=True)
class Figure:
    """An answer, or a dividing line. Years before Christ are negative."""

    value: Decimal
    unit: str

    def __str__(self) -> str:
        if self.bar == Bar.YEAR:
            return f"{-self.value:.0f} BC" if self.value < 0 else f"{self.value:.0f}"
        digits = f"{self.value.normalize():,f}"
        return f"{digits} {self.unit}".replace(" number", "")

    @property
    def bar(self) -> Bar:
        """All but dates and lengths goes on the number bar."""
        return {"year": Bar.YEAR, "length": Bar.LENGTH}.get(UNITS[self.unit].measure, Bar.NUMBER)

    @property
    def position(self) -> Decimal:
        """Where it lies along its bar. Only the length bar has units of its own."""
        return self.value * UNITS[self.unit].size if self.bar == Bar.LENGTH else self.value

    def on(self, side: Side) -> "Figure":
        """The figure as that side shows it. A conversion is rounded to 4 significant digits."""
        unit = UNITS[self.unit]
        name = unit.metric if side == "metric" else unit.imperial
        if name is None:
            return self
        twin = UNITS[name]
        amount = (self.value - unit.zero) * unit.size + twin.zero * twin.size
        return Figure(FOUR_DIGITS.divide(amount, twin.size), name)

    def spaces(self, side: Side) -> range:
        """The correct spaces: one, or the two beside a line that the figure lies exactly on."""
        lines = _POSITIONS[side][self.bar]
        position = self.on(side).position
        return range(bisect_left(lines, position), bisect_right(lines, position) + 1)


def _lines(unit: str, values: str) -> list[Figure]:
    return [Figure(Decimal(value), unit) for value in values.split()]


_YEARS = _lines(
    "year",
    "-1000 1 1000 1500 1700 1800 1820 1840 1860 1880 1900 "
    "1910 1920 1930 1940 1950 1960 1965 1970 1980 1990 2000 2010",
)
_NUMBERS = _lines(
    "number", "2 5 10 20 50 100 200 500 1e3 2e3 5e3 1e4 2e4 5e4 1e5 2e5 5e5 1e6 2e6 5e6 1e7 2e7 5e7"
)
LINES: dict[Side, dict[Bar, list[Figure]]] = {
    "metric": {
        Bar.YEAR: _YEARS,
        Bar.LENGTH: _lines("m", "10 20 50 100 200 500 1000 1500 2000 3000 4000 5000")
        + _lines("km", "10 20 50 100 200 500 1000 2000 3000 5000 10000"),
        Bar.NUMBER: _NUMBERS,
    },
    "imperial": {
        Bar.YEAR: _YEARS,
        Bar.LENGTH: _lines("ft", "30 75 150 300 750 1500 3000 5000 7500 10000 12500 15000")
        + _lines("mi", "5 10 30 60 150 300 600 1200 2000 3000 6000"),
        Bar.NUMBER: _NUMBERS,
    },
}
_POSITIONS = {
    side: {bar: [line.position for line in bars[bar]] for bar in Bar}
    for side, bars in LINES.items()
}


def space_label(side: Side, bar: Bar, space: int) -> str:
    lines = LINES[side][bar]
    if space == 0:
        return f"up to {lines[0]}"
    if space == len(lines):
        return f"from {lines[-1]}"
    return f"{lines[space - 1]} to {lines[space]}"
