"""The inside of a child process: it answers calls, and tells its parent when it is on the clock."""

import contextlib
import mmap
import os
import pickle
import queue
import signal
import struct
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

#: Shared with the parent: a count of timed blocks, the limit in seconds or 0, and two labels.
CLOCK = struct.Struct("qdqq")

_clock: mmap.mmap | None = None


class _Alarm(BaseException):
    """Not an `Exception`, so that it gets past most handlers in the code that is being timed."""


@contextlib.contextmanager
def time_limit(seconds: float, label: tuple[int, int]) -> Iterator[None]:
    """Raise an `OverTimeError` if the block takes too long.

    In a child, an alarm interrupts the block. If that fails too, the parent kills the child,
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


class OverTimeError(TimeoutError):
    """A block ran past its `time_limit`."""


def _set_clock(seconds: float, label: tuple[int, int]) -> None:
    if _clock is not None:
        CLOCK.pack_into(_clock, 0, CLOCK.unpack_from(_clock)[0] + 1, seconds, *label)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, seconds)


def _ring(*_: Any) -> None:
    raise _Alarm


def serve(clock_file: str) -> None:
    """Calls arrive on standard input, and their answers leave on standard output."""
    global _clock
    with Path(clock_file).open("r+b") as file:
        _clock = mmap.mmap(file.fileno(), CLOCK.size)
    with contextlib.suppress(OSError):
        Path(clock_file).unlink()
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, _ring)
    # What the called code reads or prints must not get into the pipes.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
    answer: tuple[Any, Exception | None]
    while True:
        try:
            function, arguments = pickle.loads(calls.get())
            answer = function(*arguments), None
        except Exception as error:
            answer = None, _portable(error)
        sys.stdout.flush()
        pickle.dump(answer, answers)
        answers.flush()


def _listen(requests: IO[bytes], calls: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends, and then so does the child."""
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        os._exit(0)


def _portable(error: Exception) -> Exception:
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(repr(error))
    error.add_note(f"In a worker:\n{trace}")
    return error
