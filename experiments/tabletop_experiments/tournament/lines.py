"""Lines of CSV, compiled, since a quick game takes less time than `csv` takes for its rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tabletop_envs.core import Array, Byte, compiled
from tabletop_envs.core.compiler import Mode, Program

_COMMA, _NEWLINE, _MINUS, _ZERO = b",\n-0"
#: In place of the first of a column's cells.
_NUMBERS = -1
_LONGEST_NUMBER = len(str(-(2**63)))


class Column(NamedTuple):
    #: Whole numbers. With `cells`, they are places in those.
    values: ArrayLike
    cells: Sequence[str] | None = None


def lines(columns: Sequence[Column], shape: tuple[int, ...], mode: Mode) -> bytes:
    """A line for each item of an array of that shape, to which each column is broadcast."""
    values: Any = np.empty((len(columns), *shape), np.int64)
    firsts, longest = [], len(columns)
    cells: list[bytes] = []
    for row, column in zip(values, columns, strict=True):
        own = [cell.encode(errors="backslashreplace") for cell in column.cells or ()]
        row[...] = column.values
        firsts.append(len(cells) if own else _NUMBERS)
        longest += max(map(len, own)) if own else _LONGEST_NUMBER
        cells += own
    edges, text = np.cumsum([0, *map(len, cells)]), np.frombuffer(bytearray().join(cells), np.uint8)
    out = np.empty(longest * values[0].size, np.uint8)
    return out[: PROGRAM.load(mode)[_write](values, np.array(firsts), edges, text, out)].tobytes()


@compiled
def _write(
    values: Array[int], firsts: Array[int], edges: Array[int], text: Array[Byte], out: Array[Byte]
) -> int:
    """Gives the length."""
    count, at = len(values) // len(firsts), 0
    for line in range(count):
        for column, first in enumerate(firsts):
            value = values[column * count + line]
            if first == _NUMBERS:
                at += _write_number(value, out[at:])
            else:
                cell = text[edges[first + value] : edges[first + value + 1]]
                out[at : at + len(cell)] = cell
                at += len(cell)
            out[at], at = _COMMA, at + 1
        out[at - 1] = _NEWLINE
    return at


@compiled
def _write_number(number: int, out: Array[Byte]) -> int:
    """Gives its length."""
    out[0], left = _MINUS, abs(number)
    length, higher = 1 + (number < 0), left // 10
    while higher:
        length, higher = length + 1, higher // 10
    for place in range(length - 1, (number < 0) - 1, -1):
        out[place], left = _ZERO + left % 10, left // 10
    return length


PROGRAM = Program("the lines of results", _write)
