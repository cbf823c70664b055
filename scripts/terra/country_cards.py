"""Cards about whole countries. Each kind takes the countries that the deck has used least."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from cards import (
    HARDEST,
    NUMBER,
    Card,
    Entry,
    Place,
    Question,
    UnusableError,
    locate,
    measured,
    span_km,
)
from shapely import MultiPoint, Point
from shapely.geometry.base import BaseGeometry
from topics import HERITAGE_SITES, RULERS, TERRITORIES, WITH_ARTICLE
from world import World, country_name, polygons

FACTBOOK_DATE = "2025"
MISSING_CODES = {
    "NOR": "no",
    "SDS": "od",
    "ISR": "is",
}  # Natural Earth gives no Factbook code for these
FAME_RANKS = (60, 130)  # the best-known countries make easy cards, and the next ones medium cards


@dataclass(frozen=True)
class Country:
    name: str  # as it stands in a sentence
    entry: Entry
    shape: BaseGeometry
    place: Place
    is_sovereign: bool
    rank: int  # by population and economy together

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def card(
        self, topic: str, kind: str, first: Question, second: Question, *, is_riddle: bool = False
    ) -> Card:
        """A card that only hints at its country is one step harder."""
        difficulty = min(HARDEST, sum(self.rank >= rank for rank in FAME_RANKS) + is_riddle)
        return Card(topic, kind, difficulty, self.place, (first, second))


def find_countries(world: World, entries: dict[str, Entry]) -> dict[str, Country]:
    """Countries and territories by Factbook code, best known first."""
    countries = {}
    by_fame = sorted(
        world.countries.values(), key=lambda f: -f.facts["pop_est"] * max(0, f.facts["gdp_md"])
    )
    for rank, feature in enumerate(by_fame):
        facts = feature.facts
        code = MISSING_CODES.get(facts["adm0_a3"], facts["fips_10"].lower())
        if code in entries:
            name = country_name(feature)
            if name in ("Bahamas", "Gambia") or any(word in name for word in WITH_ARTICLE):
                name = f"the {name}"
            is_sovereign = facts["admin"] == facts["sovereignt"] and facts["un_a3"] != "-099"
            place = locate(feature.shape, world.areas)
            countries[code] = Country(name, entries[code], feature.shape, place, is_sovereign, rank)
    return countries


def _area(entry: Entry) -> Question:
    return entry.ask("How large is the country?", "km2", "Geography/Area/total", rf"{NUMBER} sq km")


def _population(entry: Entry, text: str = "How many people live there?") -> Question:
    return entry.ask(
        text, "number", "People and Society/Population/total", rf"{NUMBER} \((\d{{4}}) est\.\)"
    )


def _coastline(entry: Entry) -> Question:
    return entry.ask("How long is its coastline?", "km", "Geography/Coastline", rf"{NUMBER} km")


def _heritage_sites(entry: Entry) -> Question:
    path = "Government/National heritage/total World Heritage Sites"
    count = entry.match(path, r"(\d+) \((?:all |both |\d+ |cultural|natural|mixed|[,;] )+\)")[1]
    text = "How many World Heritage Sites does the country have?"
    return Question(text, count, "number", entry.source(path), FACTBOOK_DATE)


def _borders(entry: Entry) -> Question:
    text = "How long are the country's land borders?"
    return _at_least(1, entry.ask(text, "km", "Geography/Land boundaries/total", rf"{NUMBER} km"))


def _at_least(least: float, question: Question) -> Question:
    if float(question.answer) < least:
        raise UnusableError("too small to make a good card")
    return question


def independence(country: Country) -> Card:
    path = "Government/Independence"
    year, ruler = country.entry.match(
        path, r"\d+ \w+ (\d{4}) \(from ((?:the )?[A-Z]\w+(?: [A-Z]\w+)*)\)"
    ).groups()
    ruler = RULERS.get(ruler, ruler)
    when = Question(
        f"When did it become independent from {ruler}?", year, "year", country.entry.source(path)
    )
    return country.card(country.title, "independence", when, _area(country.entry))


def coast(country: Country) -> Card:
    coastline = _at_least(100, _coastline(country.entry))
    if len(coastline.figure.spaces("imperial")) > 1:  # the source converted a round guess in miles
        text = "How far apart are the farthest points of its coast, as the crow flies?"
        span = span_km(polygons(country.shape)[0])
        coastline = measured(text, span, "km", "Natural Earth: 50m countries")
    return country.card(
        f"{country.title}: coast and people", "coast", coastline, _population(country.entry)
    )


def railway(country: Country) -> Card:
    entry, dated = country.entry, r" \((\d{4})\)"
    rails = entry.ask(
        "How long are its railways?", "km", "Transportation/Railways/total", rf"{NUMBER} km{dated}"
    )
    airports = entry.ask(
        "How many airports and airfields does it have?",
        "number",
        "Transportation/Airports",
        NUMBER + dated,
    )
    return country.card(
        f"{country.title}: rail and air", "travel", _at_least(1000, rails), airports
    )


def summit(country: Country) -> Card:
    path = "Geography/Elevation/highest point"
    name, height = country.entry.match(path, rf"([A-Z][^\d(),;]+) {NUMBER} m").groups()
    high = Question(
        "How high is that summit?", height.replace(",", ""), "m", country.entry.source(path)
    )
    topic = f"The country whose highest point is {name}"
    return country.card(
        topic, "summit", _at_least(2000, high), _population(country.entry), is_riddle=True
    )


def depression(country: Country) -> Card:
    path = "Geography/Elevation/lowest point"
    name, depth = country.entry.match(path, rf"([A-Z][^\d(),;]+) -{NUMBER} m").groups()
    low = Question("How far below sea level is that?", depth, "m", country.entry.source(path))
    topic = f"The country whose lowest point is {name}"
    return country.card(
        topic, "depression", _at_least(15, low), _area(country.entry), is_riddle=True
    )


def anthem(country: Country) -> Card:
    entry, path = country.entry, "Government/National anthem(s)"
    title, meaning = entry.match(f"{path}/title", r'"([^"]+)" \(([^()"]+)\)').groups()
    if re.search("Anthem|Hymn|National", meaning) or country.rank >= FAME_RANKS[-1]:
        raise UnusableError("too dull or too obscure")
    year = entry.match(
        f"{path}/history", r"adopted (\d{4})(?:; (?!.*(?:adopt|restor|official|\d{4})).*)?"
    )[1]
    when = Question("When was that anthem adopted?", year, "year", entry.source(f"{path}/history"))
    topic = f'The country whose anthem is "{title}" ({meaning})'
    return country.card(topic, "anthem", when, _borders(entry), is_riddle=True)


def capital(country: Country, world: World) -> Card:
    entry, path = country.entry, "Government/Capital/geographic coordinates"
    name = entry.match("Government/Capital/name", r"[\w' -]+")[0]
    north, north_min, ns, east, east_min, ew = entry.match(
        path, r"(\d+) (\d+) ([NS]), (\d+) (\d+) ([EW])"
    ).groups()
    latitude = math.copysign(int(north) + int(north_min) / 60, 1 if ns == "N" else -1)
    longitude = math.copysign(int(east) + int(east_min) / 60, 1 if ew == "E" else -1)
    distance = span_km(MultiPoint([(longitude, latitude), (longitude, 0)]))
    far = measured("How far is it from the equator?", distance, "km", entry.source(path))
    people = _at_least(100_000, urban_population(entry, name.upper()))
    card = country.card(f"The city of {name}", "capital", far, people)
    place = locate(world.ground_near(Point(longitude, latitude)), world.areas)
    return replace(card, place=place)


def urban_population(entry: Entry, city: str) -> Question:
    path = "People and Society/Major urban areas - population"
    listing = entry.text(path)
    found = re.search(
        rf"{NUMBER}( million)? {re.escape(city)}(?: \(capital\))?(?:,| \(\d)", listing
    )
    date = re.search(r"\((\d{4})\)$", listing)
    if not found or not date:
        raise UnusableError(f"{entry.code}: no population for {city}")
    people = round(float(found[1].replace(",", "")) * (1e6 if found[2] else 1))
    return Question(
        "How many people live in its urban area?",
        str(people),
        "number",
        entry.source(path),
        date[1],
    )


def named_cards(countries: dict[str, Country]) -> Sequence[tuple[str, Callable[[], Card]]]:
    """The cards on heritage sites and island territories, each with its country's code."""

    def site(name: str, code: str, words: str, difficulty: int) -> Card:
        entry = countries[code].entry
        if words not in entry.text("Government/National heritage"):
            raise UnusableError(f"{code} lists no site called {words}")
        path = "Geography/Elevation/mean elevation"
        try:
            length = entry.ask(
                "How high does the country lie, on average?", "m", path, rf"{NUMBER} m"
            )
        except UnusableError:
            length = _borders(entry)
        questions = (_heritage_sites(entry), length)
        return Card(
            f"The country of {name}", "heritage", difficulty, countries[code].place, questions
        )

    def territory(name: str, code: str, difficulty: int) -> Card:
        entry = countries[code].entry
        return Card(
            name,
            "island",
            difficulty,
            countries[code].place,
            (_coastline(entry), _population(entry)),
        )

    return [(row[1], partial(site, *row)) for row in HERITAGE_SITES] + [
        (row[1], partial(territory, *row)) for row in TERRITORIES
    ]


def deal_countries(countries: dict[str, Country], world: World, used: Counter[str]) -> list[Card]:
    """Let the kinds take turns, each picking a little-used country in a little-used area."""
    wanted: dict[Callable[[Country], Card], int] = {
        depression: 12,
        anthem: 30,
        summit: 36,
        railway: 28,
        partial(capital, world=world): 30,
        coast: 32,
        independence: 50,
    }
    offers = {kind: _offers(kind, countries) for kind in wanted}
    areas: Counter[str] = Counter()
    cards = []
    for turn in range(max(wanted.values())):
        for kind, offered in offers.items():
            if turn < wanted[kind] and offered:
                code = min(
                    offered,
                    key=lambda c: (used[c], areas[countries[c].place.areas[0]], countries[c].rank),
                )
                cards.append(offered.pop(code))
                used[code] += 1
                areas[countries[code].place.areas[0]] += 1
    return cards


def _offers(kind: Callable[[Country], Card], countries: dict[str, Country]) -> dict[str, Card]:
    """The usable cards of a kind. A summit that two countries share makes no riddle."""
    cards = {}
    for code, country in countries.items():
        with suppress(UnusableError):
            if country.is_sovereign:
                cards[code] = kind(country)
    if kind in (summit, depression):
        path = f"Geography/Elevation/{'highest' if kind is summit else 'lowest'} point"
        figures = Counter(
            figure.replace(",", "")
            for country in countries.values()
            for figure in set(re.findall(NUMBER, country.entry.text(path)))
        )
        return {
            code: card for code, card in cards.items() if figures[card.questions[0].answer] == 1
        }
    return cards
