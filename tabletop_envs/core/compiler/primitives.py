"""What rules cannot say in Python's own operators. These are the uncompiled forms."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.compiler.rule import primitive
from tabletop_envs.core.records import Array, Byte, Float32, Record, address_of_buffer, bytes_of

R = TypeVar("R", bound=Record)

_WORD = 2**64
#: The floats that `bits_above` and `add_rows` work on at once, in the processor's vector registers.
LANES = 64
#: The bytes in a line of the processor's cache.
LINE = 64

#: Uncompiled entry points. The address of one is its index here.
PLAIN_ENTRIES: list[Callable[..., int]] = []


@primitive
def clear(view: Record | Array[Any]) -> None:
    """Set every field or item to zero."""
    memory = bytes_of(view)
    memory[:] = bytes(len(memory))


@primitive
def popcount(bits: int) -> int:
    """How many of the 64 bits are set."""
    return (bits % _WORD).bit_count()


@primitive
def lowest_bit(bits: int) -> int:
    """The index of the lowest bit that is set, or 64 if none is."""
    return (bits & -bits).bit_length() - 1 if bits else 64


@primitive
def pack_bits(flags: Array[bool]) -> int:
    """The first 64 items, which must exist, as the bits of a signed number."""
    packed = np.packbits(np.frombuffer(bytes_of(flags[:64]), np.uint8), bitorder="little")
    return int.from_bytes(packed.tobytes(), "little", signed=True)


@primitive
def bits_above(first: Array[Float32], second: Array[Float32]) -> int:
    """Which of the first `LANES` items are greater in `first`, as the bits of a signed number."""
    packed = np.packbits(_lanes(first) > _lanes(second), bitorder="little")
    return int.from_bytes(packed.tobytes(), "little", signed=True)


@primitive
def add_rows(
    total: Array[Float32], matrix: Array[Float32], starts: Array[int], factors: Array[Float32]
) -> None:
    """Add `factors[k] * matrix[starts[k]:]` for each k to the first `LANES` items of `total`."""
    for index, start in enumerate(starts):
        _lanes(total)[:] += np.float32(factors[index]) * _lanes(matrix[start:])


def _lanes(values: Array[Float32]) -> NDArray[np.float32]:
    return np.frombuffer(bytes_of(values[:LANES]), np.float32)


@primitive
def prefetch(memory: Array[Any]) -> None:
    """Hint that the first byte will soon be read. It need not exist, and nothing changes."""


@primitive
def stream_line(target: Array[Float32], source: Array[Float32]) -> None:
    """Copy `LINE` bytes past the caches, to a target whose address is a multiple of that.

    Call `finish_streams` before the target is handed on.
    """
    target[: LINE // 4] = source[: LINE // 4]


@primitive
def finish_streams() -> None:
    """Wait until all threads can see what `stream_line` has written."""


@primitive
def wrapping_add(a: int, b: int) -> int:
    """The sum as a signed 64-bit number."""
    return (a + b + _WORD // 2) % _WORD - _WORD // 2


@primitive
def wrapping_multiply(a: int, b: int) -> int:
    """The product as a signed 64-bit number."""
    return wrapping_add(a * b, 0)


@primitive
def address_of(view: Record | Array[Any]) -> int:
    """Where a view starts in memory."""
    return address_of_buffer(view._memory) + view._offset


@primitive
def view_as(record_class: type[R], memory: Array[Byte]) -> R:
    """The record that lies at the start of some bytes. Never also index those bytes."""
    record: R = record_class._kind.get(memory._memory, memory[: record_class._kind.size]._offset)
    return record


@primitive
def call(address: int, *arguments: int | Record | Array[Any]) -> int:
    """Call an entry point of another program. An address can stand in for a record."""
    words: list[int] = []
    for argument in arguments:
        if isinstance(argument, Record | Array):
            words.append(address_of(argument))
            if isinstance(argument, Array):
                words.append(len(argument))
        else:
            words.append(argument)
    return PLAIN_ENTRIES[address](*words)
