"""Splits a compiled loop over threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any


class Workers:
    """The calling thread is one of them. The others start at first use, and again after a fork."""

    def __init__(self, threads: int, items: int) -> None:
        self._threads, self._items = min(threads, items), items
        edges = [items * part // self._threads for part in range(self._threads + 1)]
        self._parts = list(pairwise(edges))
        self._pool: ThreadPoolExecutor | None = None
        self._process = 0

    def run(self, loop: Callable[..., int], *arguments: Any) -> None:
        """Call `loop(*arguments, first, stop)` for each part of the items."""
        if self._threads == 1:
            loop(*arguments, 0, self._items)
            return
        if self._pool is None or self._process != os.getpid():
            self._pool, self._process = ThreadPoolExecutor(self._threads - 1), os.getpid()
        others = [self._pool.submit(loop, *arguments, *part) for part in self._parts[1:]]
        try:
            loop(*arguments, *self._parts[0])
        finally:
            wait(others)
        for other in others:
            other.result()

    def close(self) -> None:
        if self._pool is not None and self._process == os.getpid():
            self._pool.shutdown()
        self._pool = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (self._threads, self._items)
