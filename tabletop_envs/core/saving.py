"""What a game can say about its stored files. The defaults suit a game that says nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.records import Record, bytes_of, numpy_dtype


@dataclass(frozen=True, kw_only=True)
class Saving:
    #: Files of version 1 hold a hash of the tables' bytes. This gives those bytes as they were
    #: then, from the options and revision 1's config, so that the tables are free to change.
    tables_v1: Callable[[Mapping[str, Any], Any], bytes] = lambda _, c: bytes(bytes_of(c.tables))


def in_layout(record: Record, layout: list[Any]) -> bytes:
    """For `tables_v1`: the fields that an older layout had, given as for `numpy.dtype`."""
    old = np.zeros(1, np.dtype(layout, align=True))
    _copy_fields(old, np.frombuffer(bytes_of(record), numpy_dtype(type(record))))
    return old.view(np.uint8).tobytes()


def _copy_fields(old: NDArray[Any], new: NDArray[Any]) -> None:
    new = new[tuple(map(slice, old.shape))]
    if old.dtype.names is None:
        old[...] = new
    for name in old.dtype.names or ():
        _copy_fields(old[name], new[name])
