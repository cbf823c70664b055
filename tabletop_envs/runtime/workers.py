"""Runs a compiled loop over many games: on several threads, and so that Ctrl-C gets through."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import TYPE_CHECKING, Any

#: `loop(..., first, stop)` works on those items. It may return early, with how many are left.
Loop = Callable[..., int]
#: Python sees a signal only between two calls of a loop.
_ITEMS_AT_ONCE = 2048

if TYPE_CHECKING:
    from threading import RLock as _RLock
else:
    _RLock = type(threading.RLock())


class Lock(_RLock):  # type: ignore[misc]
    """A reentrant lock whose owner can be copied or pickled."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Lock, ()


class Workers:
    """The calling thread is one of them. The others start at first use, and again after a fork."""

    def __init__(self, threads: int, items: int) -> None:
        self._threads, self._items = min(threads, items), items
        edges = [items * part // self._threads for part in range(self._threads + 1)]
        self._parts = list(pairwise(edges))
        self._pool: ThreadPoolExecutor | None = None
        self._process = 0
        self._is_cancelled = False

    def run(
        self, loop: Loop, arguments: tuple[Any, ...], room: Callable[[], tuple[Any, ...]] = tuple
    ) -> None:
        """`room` makes further arguments, which each thread has to itself."""
        if self._threads == 1:
            arguments, items = arguments + room(), self._items
            left = items if items > _ITEMS_AT_ONCE else loop(*arguments, 0, items)
            if left:
                self.run_here(loop, arguments, items - left, items)
            return
        if self._pool is None or self._process != os.getpid():
            self._pool, self._process = ThreadPoolExecutor(self._threads - 1), os.getpid()
        own, *parts = ((loop, arguments + room(), *part) for part in self._parts)
        others = []
        try:
            for part in parts:
                others.append(self._pool.submit(self.run_here, *part))
            self.run_here(*own)
            for other in others:
                other.result()
        except BaseException:
            self._is_cancelled = True
            try:
                wait(others)
            finally:
                self._is_cancelled = False
            raise

    def run_here(self, loop: Loop, arguments: tuple[Any, ...], first: int, stop: int) -> None:
        while first < stop and not self._is_cancelled:
            last = stop if stop - first <= _ITEMS_AT_ONCE else first + _ITEMS_AT_ONCE
            first = last - loop(*arguments, first, last)

    def close(self) -> None:
        if self._pool is not None and self._process == os.getpid():
            self._pool.shutdown()
        self._pool = None
