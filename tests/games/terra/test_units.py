"""Units in users' decks. The expected figures are from the units' definitions."""

from collections import Counter

import pytest

import tabletop_envs as te
from tabletop_envs.games.terra.bars import Bar
from tabletop_envs.games.terra.csv_deck import DeckError, read_deck
from tabletop_envs.games.terra.csv_deck.unit_names import _spellings, read_unit
from tabletop_envs.games.terra.units import UNITS
from tests.games.terra.positions import play


@pytest.fixture
def deck(tmp_path):
    def deck(answer, unit):
        header = "topic;areas;question 1;answer 1;unit 1;question 2;answer 2;unit 2\n"
        rows = "".join(f"T{n};Japan;When?;1900;year;How much?;{answer};{unit}\n" for n in range(6))
        (tmp_path / "deck.csv").write_text(header + rows, encoding="utf-8")
        return tmp_path / "deck.csv"

    return deck


CONVERSIONS = [
    ("100", "mm", "100 mm", "3.937 in"),
    ("100", "nmi", "185.2 km", "115.1 mi"),
    ("100", "cm²", "100 cm2", "15.5 sq in"),
    ("100", "m²", "100 m2", "1,076 sq ft"),
    ("100", "square inches", "645.2 cm2", "100 sq in"),
    ("100", "sq. ft.", "9.29 m2", "100 sq ft"),
    ("100", "yd^2", "83.61 m2", "100 sq yd"),
    ("100", "grams", "100 g", "3.527 oz"),
    ("100", "Kilos", "100 kg", "220.5 lb"),
    ("100", "metric tons", "100 t", "110.2 short tons"),
    ("100", "ounces", "2,835 g", "100 oz"),
    ("100", "lbs.", "45.36 kg", "100 lb"),
    ("100", "stone", "635 kg", "100 stone"),
    ("100", "tons", "90.72 t", "100 short tons"),
    ("100", "long tons", "101.6 t", "100 long tons"),
    ("100", "mL", "100 ml", "3.381 US fl oz"),
    ("100", "cc", "100 cm3", "6.102 cu in"),
    ("100", "L", "100 l", "26.42 US gal"),
    ("100", "hectolitres", "100 hl", "2,642 US gal"),
    ("100", "m³", "100 m3", "3,531 cu ft"),
    ("100", "cubic kilometers", "100 km3", "23.99 cu mi"),
    ("100", "fl. oz.", "2,957 ml", "100 US fl oz"),
    ("100", "pints", "47.32 l", "100 US pints"),
    ("100", "gallons", "378.5 l", "100 US gal"),
    ("100", "imperial gallons", "454.6 l", "100 UK gal"),
    ("100", "in³", "1,639 cm3", "100 cu in"),
    ("100", "cubic feet", "2.832 m3", "100 cu ft"),
    ("100", "cu yds", "76.46 m3", "100 cu yd"),
    ("100", "acre feet", "123,300 m3", "100 acre-feet"),
    ("100", "mi3", "416.8 km3", "100 cu mi"),
    ("100", "°C", "100 °C", "212 °F"),
    ("\u221289,2", "degrees Celsius", "-89.2 °C", "-128.6 °F"),
    ("134", "deg F", "56.67 °C", "134 °F"),
    ("32 °F", "℉", "0 °C", "32 °F"),
    ("-40°", "ºC", "-40 °C", "-40 °F"),
    ("100", "kph", "100 km/h", "62.14 mph"),
    ("100", "metres per second", "100 m/s", "328.1 ft/s"),
    ("100", "km/sec", "100 km/s", "62.14 mi/s"),
    ("100", "miles an hour", "160.9 km/h", "100 mph"),
    ("100", "feet/second", "30.48 m/s", "100 ft/s"),
    ("100", "mi/s", "160.9 km/s", "100 mi/s"),
    ("100", "litres a second", "100 l/s", "26.42 US gal/s"),
    ("100", "m³/s", "100 m3/s", "3,531 cu ft/s"),
    ("100", "gallons per second", "378.5 l/s", "100 US gal/s"),
    ("100", "cfs", "2.832 m3/s", "100 cu ft/s"),
    ("100", "/km²", "100 per km2", "259 per sq mi"),
    ("100", "people per square mile", "38.61 per km2", "100 per sq mi"),
    ("71%", "per cent", "71 %", "71 %"),
    ("-2,5", "in %", "-2.5 %", "-2.5 %"),
    ("36", "hrs", "36 hours", "36 hours"),
    ("22", "Years", "22 years", "22 years"),
    ("30", "kn", "30 knots", "30 knots"),
    ("30", "US$", "30 USD", "30 USD"),
]


@pytest.mark.parametrize(("answer", "unit", "metric", "imperial"), CONVERSIONS)
def test_a_figure_on_each_side(deck, answer, unit, metric, imperial):
    figure = read_deck(deck(answer, unit))[0].questions[1].answer
    assert [str(figure.on("metric")), str(figure.on("imperial"))] == [metric, imperial]
    assert figure.bar == (Bar.LENGTH if unit in ("mm", "nmi") else Bar.NUMBER)


@pytest.mark.parametrize(
    ("unit", "spellings"),
    [
        ("km2", "km²|km^2|Sq. km.|(km2)|square-kilometres|kilometers squared|in km²|km sq"),
        ("kg", "KG|kgs|Kilogram|kilogrammes|[kg]"),
        ("t", "T|tonnes|metric tonne"),
        ("l", "litres|Liters|ltr|\u2113"),
        ("°C", "C|° C|℃|Celsius|degC|degrees C|centigrade|oC"),
        ("km/h", "KM/H|km / hr|kmh|kilometres per hour|km an hour"),
        ("mph", "MPH|m.p.h.|mi/h|miles per hour"),
        ("minutes", "min|mins|Minute"),
        ("%", "percent|Percentage|pct|(%)"),
    ],
)
def test_a_unit_written_another_way(unit, spellings):
    assert {read_unit(text) for text in spellings.split("|")} == {unit}


def test_each_spelling_means_one_unit_and_each_twin_has_its_measure():
    spellings = Counter(spelling for names in _spellings().values() for spelling in names)
    assert max(spellings.values()) == 1
    for name, unit in UNITS.items():
        assert read_unit(name) == name
        assert UNITS[unit.metric or name][:2] == (unit.measure, None)
        assert UNITS[unit.imperial or name].measure == unit.measure
        assert UNITS[unit.imperial or name].imperial is None


@pytest.mark.parametrize(
    ("answer", "unit", "cause"),
    [
        ("-3", "kg", "in kg cannot be negative"),
        ("-3", "hours", "in hours cannot be negative"),
        ("-300", "°C", "cannot be below -273.15"),
        ("30 °F", "°C", "not a number"),
        ("30%", "number", "not a number"),
        ("1889", "years", "looks like a date"),
    ],
)
def test_an_impossible_figure_is_refused(deck, answer, unit, cause):
    with pytest.raises(DeckError, match=cause):
        read_deck(deck(answer, unit))


@pytest.mark.parametrize(
    ("side", "asked", "points"), [("metric", "(in °C)", [7, 0]), ("imperial", "(in °F)", [0, 7])]
)
def test_the_side_in_play_decides_the_correct_space(deck, side, asked, points):
    """45 °C is 113 °F."""
    state = te.new_game("terra_v0", 0, deck=deck(45, "°C"), units=side)
    assert f"Number bar: How much? {asked}" in state.describe(0)
    play(state, "number 20 to 50", "number 100 to 200", "pass", "pass")
    assert state.scores() == points
