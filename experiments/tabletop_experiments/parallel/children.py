"""Child processes, as their parent sees them."""

import contextlib
import mmap
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from tabletop_experiments.parallel.child import CLOCK

R = TypeVar("R")

#: How long a child may outstay a time limit, for its own alarm to work.
_GRACE_SECONDS = 2.0
_POLL_SECONDS = 0.1
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_START = "import sys; from tabletop_experiments.parallel.child import serve; serve(sys.argv[1])"


class Call(Protocol):
    def __call__(self, function: Callable[..., R], /, *arguments: Any) -> R:
        """Run a module-level function in a child process."""


class ChildLostError(ChildProcessError):
    """A child died or was killed. `label` is that of the `time_limit` that it was in, if any."""

    def __init__(
        self, message: str, label: tuple[int, int] | None = None, is_late: bool = False
    ) -> None:
        super().__init__(message)
        self.label, self.is_late = label, is_late


class Origin(NamedTuple):
    """Where a run was started, so that its children find the same files and modules."""

    token: str
    #: The run's folder. Only one process holds it at a time.
    folder: str
    directory: str
    path: tuple[str, ...]


def _adopt(origin: Origin) -> None:
    with contextlib.suppress(OSError):  # a cluster's machine may not have it
        os.chdir(origin.directory)
    is_same_install = {*sys.path} <= {*origin.path}
    sys.path[:] = origin.path if is_same_install else dict.fromkeys([*sys.path, *origin.path])


class _Child:
    def __init__(self) -> None:
        with tempfile.NamedTemporaryFile(prefix="tabletop-", delete=False) as file:
            file.write(bytes(CLOCK.size))
            file.flush()
            self._clock, self._clock_file = mmap.mmap(file.fileno(), CLOCK.size), Path(file.name)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, file.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the parent alone
        )
        self._answers: queue.SimpleQueue[tuple[Any, Exception | None] | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def call(self, function: Callable[..., R], /, *arguments: Any) -> R:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # a dead child is reported by `_listen`
            pickle.dump(pickle.dumps((function, arguments)), self.process.stdin)
            self.process.stdin.flush()
        result, error = self._wait()
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        with contextlib.suppress(OSError):
            self._clock_file.unlink()

    def _wait(self) -> tuple[Any, Exception | None]:
        block, since, is_late = 0, time.monotonic(), False
        while not is_late and self.process.poll() is None:
            with contextlib.suppress(queue.Empty):
                if answer := self._answers.get(timeout=_POLL_SECONDS):
                    return answer
                break
            count, limit, *_ = CLOCK.unpack_from(self._clock)
            if count != block:
                block, since = count, time.monotonic()
            is_late = limit > 0 and time.monotonic() - since > limit + _GRACE_SECONDS
        self.close()
        _, limit, first, second = CLOCK.unpack_from(self._clock)
        message = f"a worker process ended with status {self.process.returncode}"
        raise ChildLostError(message, (first, second) if limit else None, is_late)

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._answers.put(pickle.load(self.process.stdout))
        self._answers.put(None)


class Children:
    """One run's children in this process. There are as many as there are calls at once."""

    def __init__(self, origin: Origin) -> None:
        self._origin, self._lock = origin, threading.Lock()
        self._all: list[_Child] = []
        self._idle: list[_Child] = []
        self._is_closed = False

    def call(self, function: Callable[..., R], /, *arguments: Any) -> R:
        """A child that dies for no known cause, such as a lack of memory, gets one more try."""
        try:
            return self._call_once(function, *arguments)
        except ChildLostError as lost:
            if lost.label:
                raise
        return self._call_once(function, *arguments)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for child in self._all:
                child.process.kill()
            while self._idle:
                self._idle.pop().close()

    def _call_once(self, function: Callable[..., R], /, *arguments: Any) -> R:
        with self._lock:
            if self._is_closed:
                raise ChildProcessError("the run has stopped")
            if is_new := not self._idle:
                self._all.append(_Child())
            child = self._all[-1] if is_new else self._idle.pop()
        try:
            if is_new:
                child.call(_adopt, self._origin)
            return child.call(function, *arguments)
        finally:
            with self._lock:
                (self._idle.append if child.process.returncode is None else self._all.remove)(child)
