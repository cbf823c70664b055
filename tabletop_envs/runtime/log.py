"""A game's moves, and the positions from which they can be played again to tell them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from tabletop_envs.core.header import EVERYONE
from tabletop_envs.formats.saved_state import LoggedMove


class Stretch(NamedTuple):
    """Moves that nothing else came between, such as an edit or the sampling of a world."""

    #: The record before them, or None if that has to be found.
    start: bytes | None
    moves: tuple[LoggedMove, ...]
    end: bytes
    #: The set of seats that may be told of them.
    readers: int = EVERYONE


class Log(list[LoggedMove]):
    """Anything may append a move. What `Log` notes besides is checked before it is trusted."""

    #: The stretches that are over, and the start of the one that goes on.
    _closed: tuple[Stretch, ...] = ()
    _start: bytes | None = None
    #: A number of moves, and the record as the last of them left it.
    _latest: tuple[int, bytes] = (-1, b"")

    def __init__(self, moves: Iterable[LoggedMove] = ()) -> None:
        super().__init__(moves)
        if isinstance(moves, Log):
            vars(self).update(vars(moves))

    def stretches(self, record: bytes) -> tuple[Stretch, ...]:
        """All the moves, which led to `record` unless it has been edited since."""
        moves = tuple(self[sum(len(stretch.moves) for stretch in self._closed) :])
        end = self._latest[1] if self._latest[0] == len(self) else record
        return (*self._closed, Stretch(self._start, moves, end)) if moves else self._closed

    def go_on_from(self, record: bytes) -> None:
        """The next move is made in this position."""
        if self._latest != (len(self), record):
            self._closed, self._start = self.stretches(record), record
            self.led_to(record)

    def led_to(self, record: bytes) -> None:
        self._latest = len(self), record

    def of_world(self, seat: int, seen: Iterable[LoggedMove], record: bytes) -> "Log":
        """For a world that is sampled from `record`: only `seat` is told of its past."""
        log = Log(seen)
        log._closed = tuple(
            Stretch(start, moves, end, readers & 1 << seat)
            for start, moves, end, readers in self.stretches(record)
        )
        return log

    def __reduce__(self) -> tuple[Any, ...]:
        """The true past of a sampled world never leaves this process."""
        is_world = any(stretch.readers != EVERYONE for stretch in self._closed)
        return Log, (list(self),), {} if is_world else vars(self)
