"""A Dask cluster. Each thread of its workers drives one child process."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from distributed import Client, KilledWorker

from tabletop_experiments.parallel.children import Children, Origin

_CONNECT_SECONDS = 15

#: In a worker: the children of each run that it serves.
_children: dict[Origin, Children] = {}
_lock = threading.Lock()


@contextlib.contextmanager
def connect(address: str, origin: Origin) -> Iterator[tuple[Callable[..., Any], Callable[[], int]]]:
    """Gives a way to submit a task and its item, and a way to count the cluster's threads."""
    if not address.strip():
        raise ValueError("the cluster's address is empty")
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {address}", file=sys.stderr)
        try:
            client.run(_dismiss, origin.folder, on_error="ignore")  # left by a killed command
            submit = partial(client.submit, _run, origin, pure=False)
            yield submit, lambda: sum(client.nthreads().values())
        except (CancelledError, KilledWorker) as error:
            raise ConnectionError(f"the cluster at {address} failed: {error}") from None
        finally:
            if client.status == "running":
                with contextlib.suppress(OSError):
                    client.run(_dismiss, origin.folder, on_error="ignore")


def _run(origin: Origin, task: Callable[..., Any], item: Any) -> Any:
    with _lock:
        children = _children.setdefault(origin, Children(origin))
    return task(children.call, item)


def _dismiss(folder: str) -> None:
    """The closed `Children` stay, to refuse tasks that are still on their way."""
    with _lock:
        for origin, children in _children.items():
            if origin.folder == folder:
                children.close()
