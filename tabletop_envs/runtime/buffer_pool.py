"""Large output arrays whose memory is used again once nothing refers to it."""

import weakref
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

#: The C allocator recycles smaller blocks itself. Larger ones it gives back to the system, which
#: must then clear every page anew: that takes longer than a step.
_LARGE = 2**20
#: A loop holds one step while it makes the next.
_KEPT = 2


class BufferPool:
    """Makes arrays of one shape and type, with any content."""

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._shape, self._dtype = shape, np.dtype(dtype)
        self._size = prod(shape) * self._dtype.itemsize
        self._lent: list[tuple[memoryview, weakref.ref[NDArray[Any]]]] = []

    def take(self) -> NDArray[Any]:
        if self._size < _LARGE:
            return np.empty(self._shape, self._dtype)
        free = [place for place, (_, user) in enumerate(self._lent) if user() is None]
        memory = self._lent.pop(free[-1])[0] if free else np.empty(self._size, np.uint8).data
        # Made from a memoryview, this array is the base of every view that is taken of it.
        base = np.frombuffer(memory, self._dtype)
        self._lent = [*self._lent, (memory, weakref.ref(base))][-_KEPT:]
        return base.reshape(self._shape)
