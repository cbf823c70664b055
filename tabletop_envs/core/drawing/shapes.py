"""Shapes, in pixels from the top left. Each can give the start of its SVG element."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

Point = tuple[float, float]


class Box(NamedTuple):
    """A rectangle with round corners, in pixels from the top left."""

    x: float
    y: float
    width: float
    height: float
    #: Of its corners.
    radius: float = 6

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @classmethod
    def around(cls, centre: Point, width: float, height: float, radius: float = 6) -> Self:
        """The box of that size with that centre."""
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height, radius)

    def inset(self, margin: float) -> "Box":
        """This box, less a margin on every side."""
        x, y, width, height, radius = self
        return Box(x + margin, y + margin, width - 2 * margin, height - 2 * margin, radius)

    def grid(self, columns: int, rows: int = 1, gap: float = 0) -> list["Box"]:
        """Equal cells that fill this box, row by row."""
        across, down = (self.width + gap) / columns, (self.height + gap) / rows
        return [
            Box(
                self.x + column * across, self.y + row * down, across - gap, down - gap, self.radius
            )
            for row in range(rows)
            for column in range(columns)
        ]

    def element(self) -> str:
        return (
            f'rect x="{self.x:.4g}" y="{self.y:.4g}" width="{self.width:.4g}"'
            f' height="{self.height:.4g}" rx="{self.radius:.4g}"'
        )


class Disc(NamedTuple):
    """A filled circle."""

    centre: Point
    radius: float

    def element(self) -> str:
        return f'circle cx="{self.centre[0]:.5g}" cy="{self.centre[1]:.5g}" r="{self.radius:.3g}"'


class Polygon:
    """One or more closed rings of corners. A ring inside another is a hole."""

    def __init__(self, *rings: Iterable[Point]) -> None:
        self._path = "".join(f"M{_listed(ring)}Z" for ring in rings)

    @classmethod
    def regular(cls, centre: Point, radius: float, corners: int, turn: float = 0) -> Self:
        """With a corner straight up, unless it is turned clockwise by some degrees."""
        return cls(_at(centre, radius, turn + 360 * n / corners) for n in range(corners))

    @classmethod
    def star(cls, centre: Point, radius: float, points: int, waist: float = 0.45) -> Self:
        """`waist` is how far out its inner corners lie, as a share of the radius."""
        corners = range(2 * points)
        return cls(_at(centre, radius * waist ** (n % 2), 180 * n / points) for n in corners)

    def element(self) -> str:
        return f'path d="{self._path}"'


class Line:
    """A line through some points."""

    def __init__(self, *points: Point) -> None:
        self._points = points

    def element(self) -> str:
        return f'path d="M{_listed(self._points)}"'


Shape = Box | Disc | Polygon | Line


def _at(centre: Point, distance: float, bearing: float) -> Point:
    angle = math.radians(bearing)
    return centre[0] + distance * math.sin(angle), centre[1] - distance * math.cos(angle)


def _listed(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
