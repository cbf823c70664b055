"""A Dask cluster. Each thread of its workers drives one process of ours."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from distributed import Client, KilledWorker

from tabletop_envs import __version__
from tabletop_experiments.parallel.workers import Origin, Workers

_CONNECT_SECONDS = 15

#: In a Dask worker: the processes of each run that it serves.
_processes: dict[Origin, Workers] = {}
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
            submit = partial(client.submit, _run, __version__, origin, pure=False)
            yield submit, lambda: sum(client.nthreads().values())
        except (CancelledError, KilledWorker) as error:
            raise ConnectionError(f"the cluster at {address} failed: {error}") from None
        finally:
            if client.status == "running":
                with contextlib.suppress(OSError):
                    client.run(_dismiss, origin.folder, on_error="ignore")


def _run(release: str, origin: Origin, task: Callable[..., Any], item: Any) -> Any:
    if release != __version__:
        raise ConnectionError(f"a worker has release {__version__} of tabletop-envs, not {release}")
    with _lock:
        processes = _processes.setdefault(origin, Workers(origin))
    return task(processes.call, item)


def _dismiss(folder: str) -> None:
    """The closed `Workers` stay, to refuse tasks that are still on their way."""
    with _lock:
        for origin, processes in _processes.items():
            if origin.folder == folder:
                processes.close()
