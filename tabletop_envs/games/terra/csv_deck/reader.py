"""From rows of named cells to cards."""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from tabletop_envs.games.terra.areas import AREAS, Quarter
from tabletop_envs.games.terra.bars import Bar, Figure
from tabletop_envs.games.terra.cards import MAX_CARDS, MAX_CORRECT_AREAS, Card, Difficulty, Question
from tabletop_envs.games.terra.csv_deck.numerals import (
    LARGEST,
    MARKS,
    Style,
    read_number,
    read_year,
    readings,
    shown_mark,
)
from tabletop_envs.games.terra.csv_deck.sheet import DeckError, Row, Sheet, plain, quote, read_sheet
from tabletop_envs.games.terra.csv_deck.unit_names import read_unit

FORMAT = 1
MAX_TEXT = 500
T = TypeVar("T")

_AREAS = {plain(area.name): number for number, area in enumerate(AREAS)}
_DIFFICULTIES = {
    name: level for level in Difficulty for name in (level.name.lower(), str(level + 1))
}
_DIFFICULTIES["red"] = Difficulty.HARDEST
_QUARTERS = {quarter.name.lower(): quarter for quarter in Quarter}
_QUARTERS |= dict(zip(("nw", "ne", "sw", "se"), Quarter, strict=True))
#: The lowest figure in each unit that has negative ones.
_LOWEST = {"°C": Decimal("-273.15"), "°F": Decimal("-459.67")}
_LOWEST |= dict.fromkeys(("year", "number", "%", "‰", "degrees of arc"), -LARGEST)
#: A spreadsheet saves these signs with the figure.
_OWN_SIGNS = {"%": "%", "‰": "‰", "°C": "[°º] ?C?", "°F": "[°º] ?F?", "degrees of arc": "[°º]"}


def read_deck(path: Path) -> tuple[Card, ...]:
    """The cards of a CSV file. A `DeckError` names the first fault's row, column and cause."""
    sheet = read_sheet(path)
    version = re.search(r"terra\W+deck\W+format\W*(\d{1,9})", sheet.title, re.IGNORECASE)
    if version and int(version[1]) != FORMAT:
        raise DeckError(
            f"{path}: the deck has format {version[1]}, but this version reads format {FORMAT}"
        )
    if len(sheet.rows) > MAX_CARDS:
        raise DeckError(f"{path}: it has {len(sheet.rows):,} cards, and the limit is {MAX_CARDS:,}")
    styles = _number_styles(sheet)
    cards = []
    first_rows: dict[tuple[str, ...], int] = {}
    for row in sheet.rows:
        _refuse_cut_cells(row, sheet.separator)
        card = _card(row, styles)
        face = (
            card.topic.casefold(),
            *sorted(question.text.casefold() for question in card.questions),
        )
        if first_rows.setdefault(face, row.number) != row.number:
            raise row.error("topic", f"row {first_rows[face]} has the same topic and questions")
        cards.append(card)
    return tuple(cards)


def _refuse_cut_cells(row: Row, separator: str) -> None:
    """A separator without quotes cuts a cell in two, and its end lands in the next column."""
    for column in ("areas", "answer 1", "answer 2"):
        if _goes_on(row, column, separator):
            raise row.error(
                column,
                f"{quote(row[column])} seems to go on in the next cell, "
                f"{quote(row.overflow[column])}; put both in one cell, with quotes round it, "
                "or else move the next column away from this one",
            )


def _goes_on(row: Row, column: str, separator: str) -> bool:
    rest = row.overflow.get(column, "")
    if column == "areas":
        return _area_key(rest) in _AREAS.keys() - map(_area_key, _area_names(row))
    is_digits = re.fullmatch(r"\d{1,3}(\.\d+)?", rest) is not None
    return separator == "," and is_digits and bool(readings(f"{row[column]},{rest}"))


def _number_styles(sheet: Sheet) -> list[Style]:
    """For each answer column: the mark that the title declares, or that the answers show."""
    declared = [mark for mark, name in MARKS.items() if f"decimal{name}" in plain(sheet.title)]
    if len(declared) == 1:
        return [Style(declared[0], is_sure=True)] * 2
    columns = [[row[f"answer {n}"][:MAX_TEXT] for row in sheet.rows] for n in (1, 2)]
    mark = shown_mark(columns[0] + columns[1])
    is_usual = (sheet.separator, mark) == (",", ".")
    return [Style(mark, is_usual or shown_mark(column) == mark) for column in columns]


def _card(row: Row, styles: list[Style]) -> Card:
    topic = _text(row, "topic")
    areas = _areas(row)
    first, second = _question(row, 1, styles[0]), _question(row, 2, styles[1])
    if first.answer.bar == second.answer.bar:
        bar = first.answer.bar.name.lower()
        raise row.error(
            "unit 2", f"both questions are on the {bar} bar, but a card needs two different bars"
        )
    difficulty = Difficulty.MEDIUM
    if row["difficulty"]:
        difficulty = _choice(
            row, "difficulty", _DIFFICULTIES, "easy, medium, hard, hardest, or 1 to 4"
        )
    kind = _text(row, "kind") if row["kind"] else ""
    return Card(topic, kind, difficulty, areas, _quarter(row, areas[0]), (first, second))


def _text(row: Row, column: str) -> str:
    text = " ".join(row[column].split())
    if not text:
        raise row.error(column, "the cell is empty")
    if len(text) > MAX_TEXT:
        raise row.error(
            column, f"the cell has {len(text):,} characters, and the limit is {MAX_TEXT}"
        )
    if any(unicodedata.category(c) == "Cc" for c in text):
        raise row.error(column, f"{quote(text)} has a control character in it")
    return text


def _choice(row: Row, column: str, choices: Mapping[str, T], valid: str) -> T:
    text = _text(row, column)
    name = plain(re.sub(r"^(\d)[.,]0+$", r"\1", text))  # a spreadsheet may save 2 as 2.0
    if name not in choices or text.startswith("-"):
        raise row.error(column, f"{quote(text)} is not one of: {valid}")
    return choices[name]


def _areas(row: Row) -> tuple[int, ...]:
    _text(row, "areas")
    areas: list[int] = []
    for name in _area_names(row):
        key = _area_key(name)
        if key not in _AREAS:
            raise row.error("areas", f"{quote(name)} is not an area; {_suggest_area(key)}")
        if _AREAS[key] in areas:
            raise row.error("areas", f"{quote(name)} is listed twice")
        areas.append(_AREAS[key])
    if not 1 <= len(areas) <= MAX_CORRECT_AREAS:
        raise row.error("areas", f"a card has 1 to {MAX_CORRECT_AREAS} areas, not {len(areas)}")
    return tuple(areas)


def _area_names(row: Row) -> list[str]:
    return list(filter(None, map(str.strip, re.split(r"[,;/|+\r\n\t]", row["areas"]))))


def _area_key(name: str) -> str:
    return plain(name.replace("&", "and"))


def _suggest_area(key: str) -> str:
    holders = [area.name for area in AREAS if key in map(plain, area.countries + area.parts_of)]
    if holders:
        return f"that country lies in: {', '.join(holders)}"
    (nearest,) = difflib.get_close_matches(key, _AREAS, n=1, cutoff=0)
    return f"did you mean '{AREAS[_AREAS[nearest]].name}'?"


def _quarter(row: Row, main: int) -> Quarter:
    area = AREAS[main]
    names = " and the ".join(quarter.name.lower() for quarter in area.quarters)
    reach = f"the first area, {area.name}, lies in the {names}"
    if not row["quarter"]:
        if len(area.quarters) > 1:
            raise row.error("quarter", f"{reach}; say which has most of the topic")
        return area.quarters[0]
    quarter = _choice(row, "quarter", _QUARTERS, "northwest, northeast, southwest, southeast")
    if quarter not in area.quarters:
        raise row.error("quarter", f"{reach}, not in the {quarter.name.lower()}")
    return quarter


def _unit(row: Row, column: str, answer: str) -> str:
    text = _text(row, column)
    try:
        unit = read_unit(text)
    except ValueError as error:
        raise row.error(column, f"{quote(text)} {error}") from None
    if unit == "years" and re.search(r"^(1\d|20)\d\d(\.0+)?$|^-|[abc]", answer.lower()):
        raise row.error(
            column,
            f"{quote(answer)} looks like a date, whose unit is 'year'; "
            "use 'number' for a count of anything, such as years",
        )
    return unit


def _question(row: Row, number: int, style: Style) -> Question:
    text = _text(row, f"question {number}")
    column = f"answer {number}"
    answer = _text(row, column)
    unit = _unit(row, f"unit {number}", answer)
    digits = re.sub(f" ?{_OWN_SIGNS.get(unit, '')}$", "", answer)
    try:
        figure = Figure(read_year(digits) if unit == "year" else read_number(digits, style), unit)
    except ValueError as error:
        raise row.error(column, f"{quote(answer)} {error}") from None
    if figure.value < _LOWEST.get(unit, 0):
        limit = f"below {_LOWEST[unit]}" if unit in _LOWEST else "negative"
        hint = "; ask for a depth instead" if figure.bar == Bar.LENGTH else ""
        raise row.error(column, f"a figure in {unit} cannot be {limit}{hint}")
    return Question(text, figure, _text(row, "source") if row["source"] else "")
