"""From a file's bytes to rows of named cells: size, encoding, separator, title and header."""

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tabletop_envs.core.encoding import decoded

MAX_BYTES = 2_000_000
MAX_TITLE_LINES = 100
MAX_COLUMNS = 16_384  # as many as a spreadsheet has
SEPARATORS = ",;\t|"
REQUIRED = (
    "topic",
    "areas",
    "question 1",
    "answer 1",
    "unit 1",
    "question 2",
    "answer 2",
    "unit 2",
)
OPTIONAL = ("difficulty", "quarter", "kind", "source")
SAVE_AGAIN = "save it as CSV UTF-8"


class DeckError(ValueError):
    """A deck file that cannot be read, or that could be read in two ways."""


def plain(text: str) -> str:
    """A name without its letter case, accents, spaces and punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


def quote(text: str) -> str:
    """A user's text for a message: short, and with nothing that a terminal would obey."""
    return repr(text if len(text) <= 60 else text[:60] + "...")


_COLUMNS = {plain(name): name for name in REQUIRED + OPTIONAL} | {"area": "areas"}


@dataclass(frozen=True)
class Row:
    path: Path
    number: int  # as a spreadsheet counts
    cells: dict[str, str]
    #: For each of our columns, the cell to its right, if a stray separator could have filled it.
    overflow: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, column: str, cause: str) -> DeckError:
        return DeckError(f"{self.path}, row {self.number}, column '{column}': {cause}")


@dataclass(frozen=True)
class Sheet:
    title: str  # all that stands above the header
    separator: str
    rows: list[Row]


def read_sheet(path: Path) -> Sheet:
    lines = io.StringIO(_decode(path, _read_bytes(path)), newline="").readlines()
    start, separator = _find_header(path, lines)
    records = _records(path, lines[start:], separator, first_row=start + 1)
    _, header = next(records)
    columns = _name_columns(path, start + 1, header)
    rows = []
    for number, cells in records:
        if any(cells[len(header) :]):
            raise DeckError(
                f"{path}, row {number}: it has {len(cells)} cells, "
                f"but the header has {len(header)}; "
                f"put quotes round any cell with {separator!r} in it"
            )
        if any(cells) and cells != header:
            named = {name: cells[i] for i, name in columns.items() if i < len(cells)}
            overflow = {
                name: cells[i + 1]
                for i, name in columns.items()
                if i + 1 < len(cells)
                and (len(cells) > len(header) or columns.get(i + 1) in (None, "source", "kind"))
            }
            rows.append(Row(path, number, named, overflow))
    return Sheet("".join(lines[:start]), separator, rows)


def _read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise DeckError(
                f"{path}: {'that is not a file' if path.exists() else 'there is no such deck file'}"
            )
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DeckError(f"{path}: the deck file cannot be read: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise DeckError(
            f"{path}: the file is larger than the limit for a deck, {MAX_BYTES:,} bytes"
        )
    return data


def _decode(path: Path, data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise DeckError(f"{path}: this is a workbook, not a CSV file; {SAVE_AGAIN}")
    try:
        return decoded(data).replace("\ufeff", "").removesuffix("\x1a")
    except ValueError as error:
        raise DeckError(f"{path}: {error}") from None


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    """The first line that names several of our columns, and the separator between them."""
    for number, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in SEPARATORS:
            if len({plain(cell) for cell in line.split(separator)} & _COLUMNS.keys()) >= 3:
                return number, separator
    cause = (
        "no row names the columns" if any(line.strip() for line in lines) else "the file is empty"
    )
    raise DeckError(f"{path}: {cause}; a deck needs a header with: {', '.join(REQUIRED)}")


def _records(
    path: Path, lines: list[str], separator: str, first_row: int
) -> Iterator[tuple[int, list[str]]]:
    padding = re.compile(rf'" +(?={re.escape(separator)}|\r?$)')  # after a closing quote
    unpadded = (padding.sub('"', line) for line in lines)
    number = first_row
    try:
        for cells in csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True):
            yield (
                number,
                [
                    unicodedata.normalize("NFC", cell.replace("\u200b", "").strip())
                    for cell in cells
                ],
            )
            number += 1
    except csv.Error as error:
        cause = f"a quote is not closed at its cell's end, or a cell is far too long ({error})"
        raise DeckError(f"{path}, row {number}: {cause}") from error


def _name_columns(path: Path, row: int, header: list[str]) -> dict[int, str]:
    """Our columns by position. Others are ignored, unless they look like a misspelling."""
    where = f"{path}, row {row}"
    if len(header) > MAX_COLUMNS:
        raise DeckError(f"{where}: it has {len(header):,} columns; the limit is {MAX_COLUMNS:,}")
    columns = {i: _COLUMNS[plain(cell)] for i, cell in enumerate(header) if plain(cell) in _COLUMNS}
    names = list(columns.values())
    for name in names:
        if names.count(name) > 1:
            raise DeckError(f"{where}, column '{name}': the header has this column twice")
    absent = [name for name in REQUIRED + OPTIONAL if name not in names]
    for i, cell in enumerate(header):
        if i not in columns and (
            close := difflib.get_close_matches(cell.lower(), absent, n=1, cutoff=0.8)
        ):
            raise DeckError(
                f"{where}, column {quote(cell)}: no such column; did you mean '{close[0]}'?"
            )
        if i not in columns and re.fullmatch(r"(areas?|question|answer|unit)\d+", plain(cell)):
            raise DeckError(
                f"{where}, column {quote(cell)}: no such column; "
                "a card has two questions, and all its areas in one cell"
            )
    if missing := [name for name in absent if name in REQUIRED]:
        raise DeckError(f"{where}: the header lacks these columns: {', '.join(missing)}")
    return columns
