"""Worker processes, which loky starts without running the user's script again.

Each has an executor of its own, as a worker that dies fails every task of its executor.
"""

import contextlib
import multiprocessing
import os
import pickle
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from multiprocessing.connection import Connection
from multiprocessing.shared_memory import SharedMemory
from typing import Any, NamedTuple, Protocol, TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from tabletop_experiments.mistakes import judged
from tabletop_experiments.parallel.clock import CLOCK, start_clock

R = TypeVar("R")

#: How long a worker may outstay a time limit, for its own alarm to work.
_GRACE_SECONDS = 2.0
_POLL_SECONDS = 0.1
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
#: Without this, a new process would take a user's random.py for the standard one.
_SAFE_PATH = "PYTHONSAFEPATH"
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


class Call(Protocol):
    def __call__(self, function: Callable[..., R], /, *arguments: Any) -> R:
        """Run a module-level function in a worker process."""


class ChildLostError(ChildProcessError):
    """A worker died or was killed. `label` is that of the `time_limit` that it was in, if any."""

    def __init__(
        self, message: str, label: tuple[int, int] | None = None, is_late: bool = False
    ) -> None:
        super().__init__(message)
        self.label, self.is_late = label, is_late


class Origin(NamedTuple):
    """Where a run was started, so that its workers find the same files and modules."""

    token: str
    #: The run's folder. Only one process holds it at a time.
    folder: str
    directory: str
    path: tuple[str, ...]


class Workers:
    """One run's workers in this process. There are as many as there are calls at once."""

    def __init__(self, origin: Origin) -> None:
        self._origin, self._lock = origin, threading.Lock()
        self._idle: list[_Worker] = []
        self._closed = threading.Event()

    def call(self, function: Callable[..., R], /, *arguments: Any) -> R:
        """A worker that dies for no known cause, such as a lack of memory, gets one more try."""
        try:
            return self._call_once(function, *arguments)
        except ChildLostError as lost:
            if lost.label:
                raise
        return self._call_once(function, *arguments)

    def close(self) -> None:
        """Workers that are busy are killed by their calls."""
        with self._lock:
            self._closed.set()
            while self._idle:
                self._idle.pop().close()

    def _call_once(self, function: Callable[..., R], /, *arguments: Any) -> R:
        with self._lock:
            if self._closed.is_set():
                raise ChildProcessError("the run has stopped")
            worker = self._idle.pop() if self._idle else _Worker(self._origin)
        try:
            return worker.call(self._closed, function, *arguments)
        finally:
            with self._lock:
                if worker.is_lost or self._closed.is_set():
                    worker.close()
                else:
                    self._idle.append(worker)


class _Worker:
    def __init__(self, origin: Origin) -> None:
        # Dask's workers are daemons, which may have no children lest those be orphaned.
        multiprocessing.current_process().daemon = False
        self.is_lost = False
        self._lifeline = multiprocessing.Pipe(duplex=False)
        had_safe_path = _SAFE_PATH in os.environ
        os.environ.setdefault(_SAFE_PATH, "1")
        try:  # these start the processes that clean up after a killed run
            self._clock = SharedMemory(create=True, size=CLOCK.size)
            given = origin, self._clock, self._lifeline[0]
            self._executor = ProcessPoolExecutor(
                1, initializer=_start, initargs=given, env=_ONE_THREAD | {_SAFE_PATH: "1"}
            )
        finally:
            if not had_safe_path:
                os.environ.pop(_SAFE_PATH, None)
        if sys.platform != "win32":  # the worker inherits this, so Ctrl-C is for the parent alone
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])

    def call(self, stop: threading.Event, function: Callable[..., R], /, *arguments: Any) -> R:
        assert self._clock.buf is not None
        block, since, is_late = 0, time.monotonic(), False
        try:
            future: Future[R] = self._executor.submit(_answer, function, arguments)
            while not wait([future], _POLL_SECONDS).done:
                if stop.is_set():
                    raise ChildProcessError("the run has stopped")
                process, count, limit, *_ = CLOCK.unpack_from(self._clock.buf)
                if count != block:
                    block, since = count, time.monotonic()
                if limit and time.monotonic() - since > limit + _GRACE_SECONDS and not is_late:
                    is_late = True
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(process, _KILL)
            return future.result()
        except BrokenProcessPool as broken:
            self.is_lost = True
            *_, limit, first, second = CLOCK.unpack_from(self._clock.buf)
            status = re.search(r"\((-?\d+)\)\}", str(broken))  # as in {SIGSEGV(-11)}
            message = "a worker process ended" + (f" with status {status[1]}" if status else "")
            raise ChildLostError(message, (first, second) if limit else None, is_late) from broken

    def close(self) -> None:
        """Loky does not wait for its queue's thread, which frees the queue's semaphores.

        A program that ended meanwhile would warn that they had leaked.
        """
        feeder = self._executor._call_queue._thread
        self._executor.shutdown(kill_workers=True)
        if feeder is not None:
            feeder.join(_GRACE_SECONDS)
        self._clock.close()
        self._clock.unlink()


def _start(origin: Origin, clock: SharedMemory, lifeline: Connection) -> None:
    """The first thing that a worker does."""
    if sys.platform != "win32":
        os.setsid()  # Ctrl-Z must not stop an agent that is on the clock
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    start_clock(clock.buf)
    del os.environ[_SAFE_PATH]  # an agent may run scripts of its own
    os.dup2(2, 1)  # an agent's prints must not spoil the parent's JSON
    with contextlib.suppress(OSError):  # a cluster's machine may not have it
        os.chdir(origin.directory)
    is_same_install = {*sys.path} <= {*origin.path}
    sys.path[:] = origin.path if is_same_install else dict.fromkeys([*sys.path, *origin.path])


def _end_with_parent(lifeline: Connection) -> None:
    """The pipe closes when the parent ends, however it ends. Loky's workers would live on."""
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv_bytes()
    if sys.platform != "win32":
        os.killpg(0, _KILL)  # with any processes that an agent has started
    os._exit(1)


def _answer(function: Callable[..., R], arguments: tuple[Any, ...]) -> R:
    """An error that cannot be unpickled would look like the worker's death."""
    try:
        return function(*arguments)
    except Exception as error:
        try:
            portable = pickle.loads(pickle.dumps(judged(error)))
        except Exception:
            portable = RuntimeError(repr(error))
        portable.add_note(f"In a worker:\n{''.join(traceback.format_exception(error))}")
        raise portable from None
    finally:
        sys.stdout.flush()
