"""Compiled layers of a scorer, which skip the zeros of their inputs. Play and training share them.

Arrays are contiguous float32. A matrix is kept in blocks of columns, as [blocks, rows, LANES].
"""

from typing import Annotated

import numpy as np

from tabletop_agents.inputs import Floats
from tabletop_envs.core import Array, Float32, Record, compiled
from tabletop_envs.core.compiler import LANES, add_rows

_CACHE_LINE = 64


def zero_blocks(blocks: int, rows: int) -> Floats:
    size = blocks * rows * LANES
    memory = np.zeros(size + _CACHE_LINE, np.float32)
    return memory[-memory.ctypes.data % _CACHE_LINE // 4 :][:size].reshape(blocks, rows, LANES)


def in_blocks(*parts: Floats) -> Floats:
    """One matrix with the rows of all the parts."""
    width, first = parts[0].shape[1], 0
    blocks = zero_blocks(-(-width // LANES), sum(map(len, parts)))
    for part in parts:
        for block, start in zip(blocks, range(0, width, LANES), strict=True):
            block[first : first + len(part), : width - start] = part[:, start : start + LANES]
        first += len(part)
    return blocks


def from_blocks(blocks: Floats, width: int) -> Floats:
    return np.concatenate(blocks, axis=1)[:, :width]


class Lanes(Record):
    values: Annotated[Array[Float32], LANES]


@compiled
def padded(width: int) -> int:
    return (width + LANES - 1) // LANES * LANES


@compiled
def gather(values: Array[Float32], starts: Array[int], factors: Array[Float32]) -> int:
    """Those that are not zero, with their rows' places in a block. Gives their count."""
    count = 0
    for index, value in enumerate(values):
        starts[count], factors[count] = index * LANES, value
        count += value != 0
    return count


@compiled
def copy(target: Array[Float32], source: Array[Float32], count: int) -> None:
    """Up to `LANES` values. A copy of a constant length takes only a few instructions."""
    if count >= LANES:
        target[:LANES] = source[:LANES]
    else:
        target[:count] = source[:count]


@compiled
def affine(
    values: Array[Float32],
    size: int,
    width: int,
    blocks: Array[Float32],
    starts: Array[int],
    factors: Array[Float32],
) -> None:
    """The first `size` values become `padded(width)` outputs. The matrix's last row is the bias.

    Here and below, `starts` and `factors` are room for one more item than there are inputs.
    """
    count = gather(values[:size], starts, factors)
    for lane in range(0, width, LANES):
        block = blocks[lane * (size + 1) :]
        copy(values[lane:], block[size * LANES :], LANES)
        add_rows(values[lane:], block, starts[:count], factors)


@compiled
def terms_of(view: Array[Float32], kind: int, starts: Array[int], factors: Array[Float32]) -> int:
    """A candidate's rows of the table: the projection's, and then its kind's. Gives their count."""
    count = gather(view, starts, factors)
    starts[count], factors[count] = (len(view) + kind) * LANES, 1.0
    return count + 1


@compiled
def _fold(values: Array[Float32], half: int) -> None:
    for index in range(half):
        values[index] += values[half + index]


@compiled
def rectified_dot(hidden: Lanes, query: Lanes) -> float:
    """`query . relu(hidden)`. Summing by halves is vectorised, where a running sum is not."""
    products = Lanes().values
    for unit in range(LANES):
        products[unit] = 0.0 if hidden.values[unit] < 0 else hidden.values[unit]
        products[unit] *= query.values[unit]
    _fold(products, LANES // 2)
    _fold(products, LANES // 4)
    _fold(products, LANES // 8)
    return sum(products[: LANES // 8])
