"""`results.csv`: a row for each game and seat."""

import csv
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, Self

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


class Layout(NamedTuple):
    """The columns between ours: those of a kind of `Round`, and then the game's `summary`."""

    extras: tuple[str, ...]
    keys: tuple[str, ...]

    @classmethod
    def of(cls, setup: Setup, extras: tuple[str, ...] = ()) -> Self:
        return cls(extras, tuple(State.deal(setup, 0).summary(0)))

    @property
    def columns(self) -> list[str]:
        return [*_OURS, *self.extras, *map(self.column, self.keys), *_LAST]

    @property
    def header(self) -> bytes:
        return f"{','.join(map(cell, self.columns))}\n".encode()

    def column(self, key: str) -> str:
        """A key of the summary that is also one of our columns gets a prefix."""
        return f"summary_{key}" if key in _OURS + self.extras + _LAST else key

    def like(self, file: Path) -> Self:
        """Rows that have been begun keep their columns, though the summary may have grown."""
        with file.open("rb") as rows:
            header = rows.readline()
        cells = header.decode(errors="replace").split(",")
        kept = self._replace(
            extras=tuple(name for name in self.extras if name in cells),
            keys=tuple(k for k in self.keys if cell(self.column(k)) in cells),
        )
        if header not in (self.header, kept.header):
            raise ValueError(f"{file} has columns that the game's summary no longer gives")
        return self if header == self.header else kept


def cell(value: Any) -> str:
    """Text that could be a formula gets a leading apostrophe, which keeps it text."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    if any(mark in text for mark in ',;"\t\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text


def rows(games: Round, arena: Arena, layout: Layout) -> bytes:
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
    for seat, summaries in enumerate(_summaries(arena, layout.keys)):
        ends = [f",,{FORMAT_VERSION}\n"] * len(headers)
        for row, (cause, detail) in games.forfeits.items():
            if headers["player"][row] == seat:
                ends[row] = f"{cause},{cell(detail)},{FORMAT_VERSION}\n"
        of_seat = [
            [str(seat)] * len(headers),
            map(names.__getitem__, schedule.seated[:, seat].tolist()),
            *(_cells(column[:, seat].tolist()) for column in numbers),
            *(map(cell, column) for column in games.extras(seat)[: len(layout.extras)]),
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


def columns_of(file: Path) -> list[str]:
    with file.open(encoding="utf-8-sig", errors="replace", newline="") as text:
        return next(csv.reader(text), [])


def members(listed: str) -> list[str]:
    """The names in a cell of one of the game's `summary_lists`."""
    is_guarded = listed.startswith("'") and listed[1:].lstrip(" ").startswith(_FORMULA_STARTS)
    return listed[is_guarded:].split(", ")


def _joined(parts: list[Any]) -> list[str]:
    return [*map(",".join, zip(*parts, strict=True))]


def _cells(values: list[Any]) -> Iterator[str]:
    """For a column with few different values."""
    return map({value: cell(value) for value in set(values)}.__getitem__, values)


def _summaries(arena: Arena, keys: tuple[str, ...]) -> list[list[list[Any]]]:
    """For each seat, a column for each of these keys of the game's summary."""
    setup, seats = arena.setup, range(arena.num_players)
    summary, config, record = setup.game.summary, setup.config, setup.game.state()
    memory, size, states = bytes_of(record), setup.state_size, arena.records.view(np.uint8).data
    values: list[Any] = []
    every = [*summary(arena.get_state(0).record, config, 0)]
    for start in range(0, len(states), size):
        memory[:] = states[start : start + size]
        for seat in seats:
            facts = summary(record, config, seat)
            if len(facts) != len(every) or (not start and not {*keys} <= {*facts}):
                raise ValueError(f"the summary of {setup.name} must always have the same keys")
            values += facts.values()
    step = len(every) * len(seats)
    return [[values[seat * len(every) + every.index(k) :: step] for k in keys] for seat in seats]
