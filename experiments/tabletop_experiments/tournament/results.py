"""`results.csv`: a row for each game and seat."""

import csv
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_envs import Setup, State
from tabletop_envs.core import Status, bytes_of
from tabletop_envs.runtime import Arena
from tabletop_experiments.tournament.roster import Round

FILE = "results.csv"
FORMAT_VERSION = 1

_OURS = "game", "seed", "lineup", "length", "ending", "seat", "agent", "win", "score", "moves"
_LAST = "forfeit", "forfeit_detail", "format_version"
#: A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")  # noqa: RUF001


def columns(setup: Setup) -> list[str]:
    """The game's `summary` follows ours. A key that one of ours has gets a prefix."""
    keys = State.deal(setup, 0).summary(0)
    return [*_OURS, *(f"summary_{key}" if key in _OURS + _LAST else key for key in keys), *_LAST]


def header(setup: Setup) -> bytes:
    return f"{','.join(map(cell, columns(setup)))}\n".encode()


def cell(value: Any) -> str:
    """Text that could be a formula gets a leading apostrophe, which keeps it text."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    if any(mark in text for mark in ',;"\t\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text


def rows(games: Round, arena: Arena) -> bytes:
    """Built a column at a time, as a quick game takes less time than `csv` takes for its rows."""
    schedule, headers, seats = games.schedule, arena.records, arena.num_players
    endings = {status: status.name.lower() for status in Status}
    of_game = [
        map(str, schedule.number.tolist()),
        map(str, schedule.seed.tolist()),
        _cells(schedule.lineup.tolist()),
        _cells(headers["steps"].tolist()),
        map(endings.__getitem__, headers["status"].tolist()),
    ]
    starts, names = _joined(of_game), [*map(cell, games.roster.plan.names)]
    lines = [""] * (len(headers) * seats)
    numbers = arena.outcome("win_shares"), arena.outcome("scores"), arena.moves
    for seat, summaries in enumerate(_summaries(arena)):
        ends = [f",,{FORMAT_VERSION}\n"] * len(headers)
        for row, (cause, detail) in games.forfeits.items():
            if headers["player"][row] == seat:
                ends[row] = f"{cause},{cell(detail)},{FORMAT_VERSION}\n"
        of_seat = [
            [str(seat)] * len(headers),
            map(names.__getitem__, schedule.seated[:, seat].tolist()),
            *(_cells(column[:, seat].tolist()) for column in numbers),
        ]
        lines[seat::seats] = _joined([starts, *of_seat, *map(_cells, summaries), ends])
    return "".join(lines).encode(errors="backslashreplace")


def read(file: Path, wanted: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Two or more columns of each row, as text."""
    with file.open(encoding="utf-8-sig", errors="replace", newline="") as text:
        reader = csv.reader(text)
        names = next(reader, [])
        if missing := {*wanted, "format_version"}.difference(names):
            raise ValueError(f"cannot read {file}: it has no column {min(missing)!r}")
        pick, version = itemgetter(*map(names.index, wanted)), names.index("format_version")
        for row in reader:
            if len(row) != len(names) or row[version] != str(FORMAT_VERSION):
                raise ValueError(
                    f"line {reader.line_num} of {file} is damaged, or in a newer format"
                )
            yield pick(row)


def _joined(parts: list[Any]) -> list[str]:
    return [*map(",".join, zip(*parts, strict=True))]


def _cells(values: list[Any]) -> Iterator[str]:
    """For a column with few different values."""
    return map({value: cell(value) for value in set(values)}.__getitem__, values)


def _summaries(arena: Arena) -> list[list[list[Any]]]:
    """For each seat, a column for each key of the game's summary."""
    setup, seats = arena.setup, range(arena.num_players)
    summary, config, record = setup.game.summary, setup.config, setup.game.state()
    memory, size, states = bytes_of(record), setup.state_size, arena.records.view(np.uint8).data
    values: list[Any] = []
    keys = len(summary(arena.get_state(0).record, config, 0))
    for start in range(0, len(states), size):
        memory[:] = states[start : start + size]
        for seat in seats:
            facts = summary(record, config, seat)
            if len(facts) != keys:
                raise ValueError(f"the summary of {setup.name} must always have the same keys")
            values += facts.values()
    return [
        [values[seat * keys + key :: keys * len(seats)] for key in range(keys)] for seat in seats
    ]
