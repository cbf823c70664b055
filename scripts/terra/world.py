"""Cut the world into the board's areas, and find their borders, quarters and outlines."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import Any

import shapely
from atlas import LANDS, SEA_ISLANDS, SEAS, Land
from shapely import Polygon
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points, polylabel
from sources import Feature, natural_earth

GRID = 0.001  # degrees; all shapes are snapped to it, so that neighbours share their edges exactly
SHORTEST_BORDER = 0.02  # degrees; anything shorter is a touch at a point
SMALLEST_BAY = (
    3.0  # square degrees; smaller water that a line cuts off from its sea makes no borders
)
SMALLEST_SHARE = 0.02  # a country or a topic lies in an area that holds this much of it
NEARLY_ALL = 0.7
TURNS = (-360, 0, 360)  # shifts of longitude that bring the two sides of the date line together
OUTLINE_TOLERANCE = 0.15  # degrees
SMALLEST_DRAWN = 0.05  # square degrees

QUARTERS = {
    "northwest": shapely.box(-180, 0, 0, 90),
    "northeast": shapely.box(0, 0, 180, 90),
    "southwest": shapely.box(-180, -90, 0, 0),
    "southeast": shapely.box(0, -90, 180, 0),
}


def polygons(shape: BaseGeometry) -> list[Polygon]:
    """The polygons in a shape, largest first."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return sorted(
        (p for p in parts if isinstance(p, Polygon) and not p.is_empty), key=lambda p: -p.area
    )


def union(shapes: Iterable[BaseGeometry]) -> BaseGeometry:
    return shapely.union_all([part for shape in shapes for part in polygons(shape)], grid_size=GRID)


def common(a: BaseGeometry, b: BaseGeometry) -> BaseGeometry:
    return shapely.MultiPolygon(polygons(shapely.intersection(a, b, grid_size=GRID)))


def without(a: BaseGeometry, b: BaseGeometry) -> BaseGeometry:
    return shapely.MultiPolygon(polygons(shapely.difference(a, b, grid_size=GRID)))


def country_name(country: Feature) -> str:
    return re.sub("^The |^People's Republic of ", "", country.facts["name_en"])


class World:
    """The areas' shapes, in degrees of longitude and latitude."""

    def __init__(self, folder: Path) -> None:
        self.countries = {
            f.facts["adm0_a3"]: f for f in natural_earth(folder, "50m_admin_0_countries")
        }
        self.ground = union(country.shape for country in self.countries.values())
        self.lands = self._cut_lands(natural_earth(folder, "50m_admin_1_states_provinces_lakes"))
        self.zones: dict[str, BaseGeometry] = {}
        for name, rings in SEAS.items():
            self.zones[name] = without(
                union(Polygon(ring) for ring in rings), union(self.zones.values())
            )
        dry = union(self.lands.values())
        self.seas = {name: without(zone, dry) for name, zone in self.zones.items()}
        self.areas = self.lands | self.seas

    def _cut_lands(self, states: list[Feature]) -> dict[str, BaseGeometry]:
        claims: dict[str, dict[Land, list[BaseGeometry]]] = defaultdict(lambda: defaultdict(list))
        for land in LANDS:
            for part in land.parts.split(", "):
                code, _, state = part.partition("/")
                claims[code][land] += (
                    _states(states, code, state) if state else [self.countries[code].shape]
                )
        shares: dict[Land, list[BaseGeometry]] = defaultdict(list)
        for code, claimed in claims.items():
            for land, share in _divide(self.countries[code].shape, claimed):
                shares[land].append(share)
        continents = polygons(self.ground)[:2]
        return {
            land.name: _drop_far_islands(union(shares[land]), land.reach, continents)
            for land in LANDS
        }

    def ground_near(self, point: shapely.Point) -> BaseGeometry:
        """A speck of ground at a town, which the map's coarse coast may have left offshore."""
        shore = nearest_points(self.ground, point)[0]
        return self.ground.intersection(shore.buffer(0.02))

    def borders(self) -> dict[tuple[str, str], float]:
        """The length of each border, those along the date line included."""
        shapes = self.lands | {
            name: union(part for part in polygons(sea) if part.area > SMALLEST_BAY)
            for name, sea in self.seas.items()
        }
        edges = {name: shape.boundary for name, shape in shapes.items()}
        lengths = {
            (a, b): sum(edges[a].intersection(translate(edges[b], turn)).length for turn in TURNS)
            for a, b in combinations(shapes, 2)
        }
        return {pair: length for pair, length in lengths.items() if length >= SHORTEST_BORDER}

    def _countries_in(self, area: BaseGeometry) -> dict[str, list[str]]:
        """The countries that an area holds most of, and those it holds a part of, by population."""
        held: dict[str, list[str]] = {"countries": [], "parts_of": []}
        for country in sorted(self.countries.values(), key=lambda c: -c.facts["pop_est"]):
            if country.shape.intersects(area):
                share = country.shape.intersection(area).area / country.shape.area
                if share >= SMALLEST_SHARE:
                    key = "countries" if share >= NEARLY_ALL else "parts_of"
                    held[key].append(country_name(country))
        return held

    def describe_areas(self) -> list[dict[str, Any]]:
        """The areas as the board file holds them."""
        borders = self.borders()
        outlines = self.lands | self.zones
        return [
            {
                "name": name,
                "sea": name in self.seas,
                **self._countries_in(shape),
                "quarters": [
                    quarter for quarter, box in QUARTERS.items() if common(shape, box).area > 0.05
                ],
                "neighbours": [
                    other
                    for other in self.areas
                    if (name, other) in borders or (other, name) in borders
                ],
                "label": _rounded(polylabel(polygons(shape)[0], 0.1).coords)[0],
                "outline": _rings(outlines[name]),
                "islands": _rings(common(shape, self.ground)) if name in self.seas else [],
            }
            for name, shape in self.areas.items()
        ]


def _states(states: list[Feature], code: str, name: str) -> list[BaseGeometry]:
    found = [
        s.shape
        for s in states
        if s.facts["adm0_a3"] == code and name in (s.facts["name"], s.facts["region"])
    ]
    if not found:
        raise SystemExit(f"{code} has no state or region called {name}")
    return found


def _divide(
    country: BaseGeometry, claims: dict[Land, list[BaseGeometry]]
) -> Iterable[tuple[Land, BaseGeometry]]:
    """Share out a country. States stop at lake shores, so they grow until they take the lakes."""
    left = union([country])
    shapes = {land: union(claim) for land, claim in claims.items()}
    for growth in (0, 0.02, 0.1, 0.25, 0.5, 1):
        for land, shape in shapes.items():
            if not left.is_empty:
                share = common(
                    left, common(shape.buffer(growth, quad_segs=2), shapely.box(*land.within))
                )
                left = without(left, share)
                yield land, share


def _drop_far_islands(shape: BaseGeometry, reach: float, continents: list[Polygon]) -> BaseGeometry:
    """Keep the largest part, the parts on a continent, and the islands within reach of those."""
    at_sea = shapely.MultiPoint(list(SEA_ISLANDS.values()))
    largest, *others = (part for part in polygons(shape) if not part.intersects(at_sea))
    kept = [largest] + [
        p for p in others if any(c.contains(p.representative_point()) for c in continents)
    ]
    others = [part for part in others if part not in kept]
    for part in kept:  # grows as it goes
        turned = [translate(part, turn) for turn in TURNS]
        near = [other for other in others if shapely.dwithin(turned, other, reach).any()]
        kept += near
        others = [other for other in others if other not in near]
    return union(kept)


def _rings(shape: BaseGeometry) -> list[list[list[float]]]:
    parts = [
        part.simplify(OUTLINE_TOLERANCE) for part in polygons(shape) if part.area > SMALLEST_DRAWN
    ]
    return [
        _rounded(shapely.get_coordinates(shapely.get_exterior_ring(part)).tolist())[:-1]
        for part in parts
    ]


def _rounded(points: Iterable[tuple[float, ...]]) -> list[list[float]]:
    return [[round(x, 1), round(y, 1)] for x, y in points]
