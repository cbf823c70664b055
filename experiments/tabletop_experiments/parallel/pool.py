"""Tasks handed out to threads or to Dask, with the results taken in order."""

import contextlib
import sys
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from loky import cpu_count
from threadpoolctl import threadpool_limits

from tabletop_agents.bundle import has_registered_bundle
from tabletop_envs.core import Integer, read_option
from tabletop_envs.runtime import is_registered
from tabletop_experiments.extras import require_extra
from tabletop_experiments.parallel.workers import Call, Origin, Workers

T = TypeVar("T")
R = TypeVar("R")

WORKERS = Integer(1, 1, 1024, "processes on this machine")
#: Tasks that are handed out ahead of the oldest unfinished one, for each worker.
_AHEAD = 4
#: How often to look whether a cluster has grown.
_TICK_SECONDS = 0.5


class Pool:
    """This one runs its tasks here and now, in this process."""

    def map(self, task: Callable[[Call, T], R], items: Iterable[T]) -> Iterator[R]:
        """`task(call, item)` for each item, in order."""
        with threadpool_limits(1, user_api="blas"):  # as in a worker
            for item in items:
                yield task(_call_here, item)

    def start(self, task: Callable[[Call, T], R], items: Sequence[T]) -> Iterator[R]:
        """As `map`, but workers get all items at once, and need not wait for the caller."""
        return self.map(task, items)


def _call_here(function: Callable[..., R], /, *arguments: Any) -> R:
    return function(*arguments)


class FuturesPool(Pool):
    """Only a few results wait in memory, however many items there are."""

    def __init__(self, submit: Callable[..., Any], workers: Callable[[], int]) -> None:
        self._submit, self._workers = submit, workers

    def map(self, task: Callable[[Call, T], R], items: Iterable[T]) -> Iterator[R]:
        rest, waiting = iter(items), deque[Any]()
        while True:
            room = _AHEAD * max(self._workers(), 1) - len(waiting)
            waiting.extend(self._submit(task, item) for item in islice(rest, max(room, 0)))
            if not waiting:
                return
            with contextlib.suppress(TimeoutError):
                waiting[0].exception(_TICK_SECONDS)
            if waiting[0].done():
                yield waiting.popleft().result()

    def start(self, task: Callable[[Call, T], R], items: Sequence[T]) -> Iterator[R]:
        futures = [self._submit(task, item) for item in items]
        return (future.result() for future in futures)


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    return int(cpu_count())


@contextlib.contextmanager
def open_pool(
    game: str, folder: Path, workers: int | None, cluster: str | None, *, isolate: bool
) -> Iterator[Pool]:
    """All cores by default. One worker means this very process, unless `isolate` forbids it."""
    check_pool(workers, cluster)
    if is_registered(game) or has_registered_bundle(game):
        if isolate or cluster is not None or workers not in (None, 1):
            raise ValueError(
                f"only this process knows what you registered for {game}, but several workers, a"
                " cluster and a module:Class agent need other processes: offer it through an entry"
                " point, as docs/adding-a-game.md shows"
            )
        workers = 1
    origin = Origin(uuid.uuid4().hex, str(folder.resolve()), str(Path.cwd()), tuple(sys.path))
    if cluster is not None:
        from tabletop_experiments.parallel.cluster import connect

        with connect(cluster, origin) as (submit, count):
            yield FuturesPool(submit, count)
    elif workers == 1 and not isolate:
        yield Pool()
    else:
        size = workers or cores()
        processes, threads = Workers(origin), ThreadPoolExecutor(size)
        try:
            yield FuturesPool(
                lambda task, item: threads.submit(task, processes.call, item), lambda: size
            )
        finally:
            processes.close()
            threads.shutdown(cancel_futures=True)


def check_pool(workers: int | None, cluster: str | None) -> None:
    if workers is not None:
        read_option("workers", WORKERS, workers)
    if cluster is not None:
        require_extra("cluster")
        if workers is not None:
            raise ValueError("give workers or a cluster, not both: a cluster has its own workers")
