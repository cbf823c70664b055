"""Calls that mostly wait, such as those to a hosted model, side by side."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextlib.contextmanager
def started(
    call: Callable[[Item], Result], items: Iterable[Item], limit: int
) -> Iterator[list[Future[Result]]]:
    """Call it for each item, at most `limit` at once. After an error, those that wait never start.

    Unlike those of a `ThreadPoolExecutor`, a call that hangs does not keep Python from exiting.
    """
    queue = deque((Future[Result](), item) for item in items)
    futures = [future for future, _ in queue]

    def work() -> None:
        with contextlib.suppress(IndexError):
            while True:
                future, item = queue.popleft()
                try:
                    future.set_result(call(item))
                except BaseException as error:
                    future.set_exception(error)
                    if len(futures) > limit:
                        queue.clear()

    try:
        for _ in futures[:limit]:
            Thread(target=work, daemon=True).start()
        yield futures
    finally:
        queue.clear()


def map_at_once(call: Callable[[Item], Result], items: Iterable[Item], limit: int) -> list[Result]:
    """The results in the items' order, or the first error in that order."""
    items = list(items)
    if limit <= 1 or len(items) <= 1:
        return [call(item) for item in items]
    with started(call, items, limit) as futures:
        return [future.result() for future in futures]
