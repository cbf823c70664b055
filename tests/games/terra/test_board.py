from pathlib import Path

import pytest

from tabletop_envs.games.terra.areas import AREA_NUMBERS, AREAS, Quarter, borders_from
from tabletop_envs.games.terra.bars import LINES, SPACES, space_label
from tests.games.terra.positions import figure


def share_a_border(one, other):
    return AREA_NUMBERS[other] in AREAS[AREA_NUMBERS[one]].neighbours


@pytest.mark.parametrize(
    "pair",
    [
        "West Coast/Rocky Mountains",
        "Midwest/Northeast",
        "Central America/Northern Andes",
        "Central America/Caribbean",
        "Eastern Sahara/Levant and Mesopotamia",
        "Anatolia/Balkans",
        "Korea/Russian Far East",
        "Mediterranean/North Atlantic",
        "Mediterranean/Black Sea",
        "Bering Sea/Arctic Ocean",
        "Japan/Northwestern Pacific",
        "Northwestern Pacific/Northeastern Pacific",  # only along the date line
    ],
)
def test_borders(pair):
    assert share_a_border(*pair.split("/"))


@pytest.mark.parametrize(
    "pair",
    [
        "West Coast/Midwest",
        "Eastern Sahara/Anatolia",
        "Iberia/Maghreb",
        "British Isles/Western Europe",
        "Japan/Korea",
        "Kazakhstan/Mongolia",
        "Caribbean/Northeastern Pacific",
        "Mediterranean/Red Sea",
        "Alaska/Russian Far East",  # the Bering Strait lies between
        "Northwestern Pacific/Southeastern Pacific",
        "Northern Indian Ocean/South Atlantic",
    ],
)
def test_non_borders(pair):
    assert not share_a_border(*pair.split("/"))


def test_borders_are_mutual_and_join_the_whole_map():
    for number, area in enumerate(AREAS):
        assert number not in area.neighbours
        assert all(number in AREAS[other].neighbours for other in area.neighbours)
    assert sorted(borders_from(0))[:2] == [0, 1]
    assert borders_from(AREA_NUMBERS["West Coast"])[AREA_NUMBERS["Japan"]] == 3


def test_the_map_has_70_lands_and_19_seas():
    assert [sum(area.is_sea == is_sea for area in AREAS) for is_sea in (False, True)] == [70, 19]


def test_an_area_can_reach_across_the_date_line():
    far_east = AREAS[AREA_NUMBERS["Russian Far East"]]
    assert far_east.quarters == (Quarter.NORTHWEST, Quarter.NORTHEAST)


def is_inside(point, ring):
    x, y = point
    edges = zip(ring, ring[1:] + ring[:1], strict=True)
    crossings = sum(
        (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in edges
    )
    return crossings % 2 == 1


def drawn_at(point):
    """Land is drawn over the seas, and the lands come first in the list."""
    return next(a.name for a in AREAS if any(is_inside(point, ring) for ring in a.outline))


def test_each_label_lies_on_its_own_area():
    assert [drawn_at(area.label) for area in AREAS] == [area.name for area in AREAS]


@pytest.mark.parametrize(
    ("point", "area"),
    [
        ((31.1, 30.0), "Eastern Sahara"),  # Giza
        ((-56.0, 48.6), "North Atlantic"),  # Newfoundland
        ((80.7, 7.5), "Northern Indian Ocean"),  # Sri Lanka
        ((-155.5, 19.6), "Northeastern Pacific"),  # Hawaii
        ((-53.0, 4.0), "Venezuela and Guianas"),  # French Guiana
        ((-176.0, 66.5), "Russian Far East"),  # Chukotka
    ],
)
def test_where_places_are(point, area):
    assert drawn_at(point) == area


@pytest.mark.parametrize("side", LINES)
def test_every_bar_has_rising_lines_and_the_same_number_of_spaces(side):
    for lines in LINES[side].values():
        positions = [line.position for line in lines]
        assert positions == sorted(set(positions))
        assert len(lines) == SPACES - 1


@pytest.mark.parametrize(
    ("given", "side", "shown"),
    [
        ("8849 m", "imperial", "29,030 ft"),
        ("8849 m", "metric", "8,849 m"),
        ("29032 ft", "imperial", "29,032 ft"),
        ("6650 km", "imperial", "4,132 mi"),
        ("1 mi", "metric", "1.609 km"),
        ("100 yd", "metric", "91.44 m"),
        ("254 cm", "imperial", "100 in"),
        ("1001450 km2", "imperial", "386,700 sq mi"),
        ("17 ha", "imperial", "42.01 acres"),
        ("1234567 number", "imperial", "1,234,567"),
        ("-2560 year", "imperial", "2560 BC"),
    ],
)
def test_conversion_rounds_to_four_digits(given, side, shown):
    assert str(figure(given).on(side)) == shown


@pytest.mark.parametrize(
    ("given", "side", "spaces"),
    [
        ("0.5 km", "metric", ["200 m to 500 m", "500 m to 1,000 m"]),
        ("500 m", "imperial", ["1,500 ft to 3,000 ft"]),
        ("26400 ft", "imperial", ["15,000 ft to 5 mi", "5 mi to 10 mi"]),
        ("914.5 m", "imperial", ["1,500 ft to 3,000 ft", "3,000 ft to 5,000 ft"]),  # 3000.3 ft
        ("914.6 m", "imperial", ["3,000 ft to 5,000 ft"]),  # 3000.7 ft
        ("1000.01 m", "metric", ["1,000 m to 1,500 m"]),  # not converted, so not rounded
        ("3000 km2", "imperial", ["1,000 to 2,000"]),
        ("1e12 number", "metric", ["from 50,000,000"]),
        ("-2560 year", "metric", ["up to 1000 BC"]),
    ],
)
def test_correct_spaces(given, side, spaces):
    answer = figure(given)
    assert [space_label(side, answer.bar, space) for space in answer.spaces(side)] == spaces


def test_the_manual_lists_every_area_with_its_neighbours():
    page = (Path(__file__).parents[3] / "docs/games/terra-board.md").read_text(encoding="utf-8")
    rows = [line.strip("| ").split(" | ") for line in page.splitlines()[-len(AREAS) :]]
    assert [(row[0], row[-1]) for row in rows] == [
        (area.name, ", ".join(AREAS[other].name for other in area.neighbours)) for area in AREAS
    ]
