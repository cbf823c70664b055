"""`results.csv`: a row for each game and seat."""

import csv
import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tabletop_envs import Setup, State
from tabletop_envs.core import CompiledSummary, Status, bytes_of
from tabletop_envs.runtime import Arena
from tabletop_experiments.tournament.lines import Column, lines
from tabletop_experiments.tournament.roster import Round

FILE = "results.csv"
FORMAT_VERSION = 1

_OURS = "game", "seed", "lineup", "length", "ending", "seat", "agent", "win", "score", "moves"
_LAST = "forfeit", "forfeit_detail", "format_version"
_ENDINGS = [Status(number).name.lower() for number in range(len(Status))]
#: A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")  # noqa: RUF001
_NEEDS_QUOTES = re.compile('[,;"\t\r\n]')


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
    if _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def rows(games: Round, arena: Arena, layout: Layout) -> bytes:
    schedule, headers, seats = games.schedule, arena.records, arena.num_players
    shape = len(headers), seats
    forfeits, ends = np.zeros(shape, np.int64), [","]
    for row, (cause, detail) in games.forfeits.items():
        forfeits[row, headers["player"][row]] = len(ends)
        ends.append(f"{cause},{cell(detail)}")
    of_game = schedule.number, schedule.seed, schedule.lineup, headers["steps"]
    extras = (
        [value for of_seats in zip(*by_seat, strict=True) for value in of_seats]
        for by_seat in zip(*map(games.extras, range(seats)), strict=True)
    )
    columns = [
        *(Column(numbers[:, None]) for numbers in of_game),
        Column(headers["status"][:, None], _ENDINGS),
        Column(np.arange(seats)),
        Column(schedule.seated, [*map(cell, games.roster.plan.names)]),
        _column(arena.outcome("win_shares"), shape),
        Column(arena.outcome("scores")),
        Column(arena.moves),
        *(_column(values, shape) for values in (*extras, *_summaries(arena, layout.keys))),
        Column(forfeits, ends),
        Column(FORMAT_VERSION),
    ]
    return lines(columns, shape, arena.setup.mode)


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


def _column(values: NDArray[Any] | list[Any], shape: tuple[int, int]) -> Column:
    """From an item for each game and seat."""
    if isinstance(values, list):
        places = {value: place for place, value in enumerate(dict.fromkeys(values))}
        found = np.fromiter(map(places.__getitem__, values), np.int64, len(values))
        return Column(found.reshape(shape), [*map(cell, places)])
    if values.dtype.kind == "f":
        distinct = np.unique(values)
        return Column(distinct.searchsorted(values).reshape(shape), [*map(cell, distinct.tolist())])
    return Column(values.reshape(shape), ["False", "True"] if values.dtype == bool else None)


def _summaries(arena: Arena, keys: tuple[str, ...]) -> list[NDArray[Any] | list[Any]]:
    """For each of these keys of the game's summary, an item for each game and seat."""
    setup, seats = arena.setup, range(arena.num_players)
    summary, config = setup.game.summary, setup.config
    if isinstance(summary, CompiledSummary):
        columns = summary.of_many(arena.records, config, len(seats), setup.mode)
        return [columns[key] for key in keys]
    record, size, states = setup.game.state(), setup.state_size, arena.records.view(np.uint8).data
    values: list[Any] = []
    every, memory = [*summary(arena.get_state(0).record, config, 0)], bytes_of(record)
    for start in range(0, len(states), size):
        memory[:] = states[start : start + size]
        for seat in seats:
            facts = summary(record, config, seat)
            if len(facts) != len(every) or (not start and not {*keys} <= {*facts}):
                raise ValueError(f"the summary of {setup.name} must always have the same keys")
            values += facts.values()
    return [values[every.index(key) :: len(every)] for key in keys]
