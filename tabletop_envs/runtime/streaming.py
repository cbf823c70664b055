"""Writing a large output past the processor's caches, where it would push out the games."""

from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.compiler.primitives import LINE, address_of, prefetch, stream_line
from tabletop_envs.core.records import Array, Float32

_FLOAT = 4
#: The floats in a line of the cache. Room for a draft has this many more than a row.
SLACK = LINE // _FLOAT


@compiled
def draft_of(row: Array[Float32], room: Array[Float32]) -> Array[Float32]:
    """A part of the room as long as the row, whose lines begin where the row's do."""
    start = (address_of(row) - address_of(room)) % LINE // _FLOAT
    prefetch(row[len(row) - 1 :])
    return room[start : start + len(row)]


@compiled
def send(draft: Array[Float32], row: Array[Float32]) -> None:
    """Copy it to the row. The lines at both ends are shared with other rows, and are cached."""
    start = min(-address_of(row) % LINE // _FLOAT, len(row))
    stop = len(row) - (len(row) - start) % SLACK
    row[:start], row[stop:] = draft[:start], draft[stop:]
    for at in range(start, stop, SLACK):
        stream_line(row[at:], draft[at:])
