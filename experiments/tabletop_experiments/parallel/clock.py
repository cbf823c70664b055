"""Time limits. In a worker an alarm enforces them, and its parent watches in case that fails."""

import contextlib
import os
import signal
import struct
import sys
import time
from collections.abc import Iterator
from typing import Any

#: A worker shares this with its parent: its process id, a count of timed blocks, the limit in
#: seconds or 0, and two labels.
CLOCK = struct.Struct("qqdqq")

_clock: memoryview | None = None


class OverTimeError(TimeoutError):
    """A block ran past its `time_limit`."""


class _Alarm(BaseException):
    """Not an `Exception`, so that it gets past most handlers in the code that is being timed."""


@contextlib.contextmanager
def time_limit(seconds: float, label: tuple[int, int]) -> Iterator[None]:
    """Raise an `OverTimeError` if the block takes too long.

    In a worker, an alarm interrupts the block. If that fails too, the parent kills the worker,
    and raises a `ChildLostError` with `label`.
    """
    started = time.monotonic()
    try:
        try:
            _set_clock(seconds, label)
            yield
        finally:
            _set_clock(0, label)
        if time.monotonic() - started > seconds:
            raise _Alarm
    except _Alarm:
        _set_clock(0, label)
        raise OverTimeError from None


def start_clock(shared: memoryview | None) -> None:
    """A worker does this first."""
    global _clock
    assert shared is not None
    _clock = shared
    CLOCK.pack_into(_clock, 0, os.getpid(), 0, 0, 0, 0)
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, _ring)


def _set_clock(seconds: float, label: tuple[int, int]) -> None:
    if _clock is not None:
        process, count, *_ = CLOCK.unpack_from(_clock)
        CLOCK.pack_into(_clock, 0, process, count + 1, seconds, *label)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, seconds)


def _ring(*_: Any) -> None:
    raise _Alarm
