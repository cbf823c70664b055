"""A hash of what a seat sees."""

import math
from typing import Annotated

from tabletop_envs.core.chance import combine
from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.compiler.primitives import wrapping_add
from tabletop_envs.core.records import Array, Float32, Record, array_of

_LANES, _BLOCK = 16, 1024
#: From 1 to 2.
_WEIGHTS: Array[float] = array_of(float, [1.5 + combine(0, n) / 2**64 for n in range(_BLOCK)])


class _Sums(Record):
    lanes: Annotated[Array[float], _LANES]


@compiled
def view_key(key: int, observation: Array[Float32], legal: Array[int]) -> int:
    """It goes on from `key`. `legal` is a packed mask, and may be empty."""
    for first in range(0, len(observation), _BLOCK):
        key = combine(key, _block_key(observation[first : min(first + _BLOCK, len(observation))]))
    total = 0
    for index, word in enumerate(legal):
        total = wrapping_add(total, combine(index, word))
    return combine(key, total)


@compiled
def _block_key(values: Array[Float32]) -> int:
    """All the digits of some randomly weighted sums, which the processor adds up side by side."""
    sums, whole = _Sums().lanes, len(values) // _LANES * _LANES
    for first in range(0, whole, _LANES):
        for lane in range(_LANES):
            sums[lane] += values[first + lane] * _WEIGHTS[first + lane]
    rest = 0.0
    for index in range(whole, len(values)):
        rest += values[index] * _WEIGHTS[index]
    sums[0] += rest
    total = 0
    for lane in range(_LANES):
        units = math.floor(sums[lane])
        digits = wrapping_add(int((sums[lane] - units) * 2**52), units)
        total = wrapping_add(total, combine(lane, digits))
    return total
