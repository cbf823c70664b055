"""Cards about single places: rivers, lakes, seas, islands, cities, airports and landmarks."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import shapely
import topics
from cards import (
    NUMBER,
    Card,
    Entry,
    Place,
    Question,
    UnusableError,
    locate,
    measured,
    span_km,
    square_km,
)
from country_cards import urban_population
from shapely.geometry.base import BaseGeometry
from sources import AIRPORTS_DATE, Feature, airports, natural_earth
from world import World, polygons

RIVER_BANK = 0.05  # degrees; a river on a border lies in the areas on both banks
RIVER_GAP = 1.0  # degrees; stretches of one name that are further apart are different rivers
RIVERS = "Geography/Major rivers (by length in km)"
# What stands between a name and its figure.
SHARED = r"(?: river(?: source| and| mouth)*)? ?(?:\((?:shared|mouth) [^;]*\))? ?[-\u2013] "


class Places:
    def __init__(self, world: World, entries: dict[str, Entry], folder: Path) -> None:
        self.world = world
        self.entries = entries
        self.airports = airports()
        self.rivers = natural_earth(folder, "50m_rivers_lake_centerlines")
        self.lakes = natural_earth(folder, "10m_lakes")
        self.seas = natural_earth(folder, "10m_geography_marine_polys")
        self.regions = natural_earth(folder, "50m_geography_regions_polys")
        self.islands = [
            part for land in natural_earth(folder, "10m_land") for part in polygons(land.shape)
        ]

    def recipes(self) -> list[Callable[[], Card]]:
        return [
            *(partial(self.river, *row) for row in topics.RIVERS),
            *(partial(self.lake, *row) for row in topics.LAKES),
            *(partial(self.sea, *row) for row in topics.SEAS),
            *(partial(self.island, *row) for row in topics.ISLANDS),
            *(partial(self.city, *row) for row in topics.CITIES),
            *(partial(self.airport, *row) for row in topics.AIRPORTS),
            *(partial(self.volcano, *row) for row in topics.VOLCANOES),
            *(partial(self.wonder, *row) for row in topics.WONDERS),
        ]

    def river(
        self, topic: str, code: str, name: str, basin_name: str, stretches: str, difficulty: int
    ) -> Card:
        entry, pattern = self.entries[code], rf"(?:^|; |\(){name}\)?{SHARED}{NUMBER} km"
        if (
            len(
                {
                    figure
                    for e in self.entries.values()
                    for figure in re.findall(pattern, e.text(RIVERS))
                }
            )
            > 1
        ):
            raise UnusableError(f"the countries along {topic} give different lengths")
        length = entry.ask_within("How long is the river?", "km", RIVERS, pattern)
        path, pattern = (
            "Geography/Major watersheds (area sq km)",
            rf"{basin_name}\*? \({NUMBER} sq km",
        )
        basin = entry.ask_within("How much land does it drain?", "km2", path, pattern)
        lines = _named(self.rivers, *stretches.split("|"))
        course = lines.intersection(polygons(lines.buffer(RIVER_GAP))[0])
        return Card(
            topic,
            "river",
            difficulty,
            locate(course.buffer(RIVER_BANK), self.world.lands),
            (length, basin),
        )

    def lake(self, topic: str, code: str, name: str, map_name: str, difficulty: int) -> Card:
        path, pattern = "Geography/Major lakes (area sq km)", rf"{name}{SHARED}{NUMBER} sq km"
        size = self.entries[code].ask_within("How large is the lake?", "km2", path, pattern)
        shape = _named(self.lakes, map_name)
        return Card(
            topic,
            "water",
            difficulty,
            locate(shape, self.world.lands),
            (size, _span(shape, "lakes")),
        )

    def sea(self, topic: str, name: str, difficulty: int) -> Card:
        shape = _named(self.seas, name)
        questions = (_size(shape, "marine areas"), _span(shape, "marine areas"))
        return Card(topic, "water", difficulty, locate(shape, self.world.seas), questions)

    def island(self, topic: str, name: str, difficulty: int) -> Card:
        inland = polygons(_named(self.regions, name))[0].representative_point()
        shape = next(part for part in self.islands if part.contains(inland))
        place = locate(shape.intersection(self.world.ground), self.world.areas)
        return Card(
            topic, "island", difficulty, place, (_size(shape, "land"), _span(shape, "land"))
        )

    def city(self, name: str, code: str, iata: str, difficulty: int) -> Card:
        text = f"How high above the sea is its airport, {iata}?"
        height = Question(
            text, self.airports[iata].elevation_ft, "ft", f"OurAirports: {iata}", AIRPORTS_DATE
        )
        questions = (urban_population(self.entries[code], name), height)
        return Card(
            f"The city of {name.partition('-')[0]}", "city", difficulty, self._near(iata), questions
        )

    def airport(self, name: str, iata: str, difficulty: int) -> Card:
        runways, source = self.airports[iata].runways_ft, f"OurAirports: {iata}"
        count = Question(
            "How many paved runways does it have?",
            str(len(runways)),
            "number",
            source,
            AIRPORTS_DATE,
        )
        longest = Question(
            "How long is its longest runway?", str(max(runways)), "ft", source, AIRPORTS_DATE
        )
        return Card(
            f"The airport of {name} ({iata})",
            "airport",
            difficulty,
            self._near(iata),
            (count, longest),
        )

    def volcano(
        self, topic: str, code: str, name: str, iata: str, event: str, words: str, difficulty: int
    ) -> Card:
        entry, path = self.entries[code], "Geography/Natural hazards"
        height = entry.ask_within(
            "How high is it?", "m", path, rf"{re.escape(name)} \({NUMBER} m\)"
        )
        year = entry.ask_within(event, "year", path, words)
        return Card(f"{topic}, a volcano", "landmark", difficulty, self._near(iata), (height, year))

    def wonder(
        self,
        topic: str,
        iata: str,
        one: tuple[str, str, str],
        two: tuple[str, str, str],
        difficulty: int,
    ) -> Card:
        world, path = self.entries["xx"], "Geography/Wonders of the World"
        first, second = (
            world.ask_within(text, unit, path, words) for text, unit, words in (one, two)
        )
        return Card(topic, "landmark", difficulty, self._near(iata), (first, second))

    def _near(self, iata: str) -> Place:
        return locate(self.world.ground_near(self.airports[iata].position), self.world.areas)


def _named(features: list[Feature], *names: str) -> BaseGeometry:
    if missing := set(names) - {feature.facts["name"] for feature in features}:
        raise UnusableError(f"Natural Earth has no {missing}")
    return shapely.union_all(
        [feature.shape for feature in features if feature.facts["name"] in names]
    )


def _size(shape: BaseGeometry, layer: str) -> Question:
    return measured("How large is it?", square_km(shape), "km2", f"Natural Earth: 10m {layer}")


def _span(shape: BaseGeometry, layer: str) -> Question:
    return measured(
        "How far is it from end to end, as the crow flies?",
        span_km(shape),
        "km",
        f"Natural Earth: 10m {layer}",
    )
