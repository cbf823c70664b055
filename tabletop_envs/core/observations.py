"""An observation is a record of bounded floats, which users get as one float32 vector."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.records import Array, ArrayKind, Kind, Range, Record, RecordKind, allocate

#: An observed value that is 0 or 1.
Flag = Annotated[float, Range(0, 1, is_binary=True)]
#: An observed value from 0 to 1.
Fraction = Annotated[float, Range(0, 1)]
#: An observed value from -1 to 1.
Signed = Annotated[float, Range(-1, 1)]

_FLOAT = np.dtype(np.float32).itemsize


@compiled
def clamp(value: int, low: int, high: int) -> int:
    """The value, held between `low` and `high`."""
    return min(max(value, low), high)


@compiled
def count_up(flags: Array[float], count: int) -> None:
    """Set the first `count` items, and clear the rest."""
    for index in range(len(flags)):
        flags[index] = count > index


class ObservationLayout:
    """Where each part lies in the vector, once the options have fixed the sections' lengths."""

    def __init__(self, record: type[Record], lengths: Mapping[str, int]) -> None:
        self._kind = kind = record._kind
        if lengths.keys() != kind.sections.keys():
            raise ValueError(f"the sections of {record.__name__} are {[*kind.sections]}")
        self._parts: dict[str, Kind] = {name: field.kind for name, field in kind.fields.items()}
        #: The byte offset and the length of each section.
        self.extents: list[int] = []
        end = kind.size
        for name, item in kind.sections.items():
            self._parts[name] = ArrayKind(item, lengths[name])
            self.extents += [end, lengths[name]]
            end += self._parts[name].size
        self.size = end // _FLOAT

    def blank(self) -> Any:
        """A cleared observation record."""
        return self._kind.get(allocate(self.size * _FLOAT), 0, self.extents)

    @cached_property
    def bounds(self) -> NDArray[np.float32]:
        """Two rows: the lowest and the highest values."""
        return np.hstack([_bounds(kind)[:2] for kind in self._parts.values()])

    @cached_property
    def flags(self) -> NDArray[np.bool_]:
        """Which values are a `Flag`."""
        return np.hstack([_bounds(kind)[2] for kind in self._parts.values()]).astype(bool)

    @cached_property
    def slices(self) -> dict[str, slice]:
        """By name: "players", "players[0]", "players[0].plate" and so on."""
        return dict(_slices(self._parts, 0, ""))


@cache
def _bounds(kind: Kind) -> NDArray[np.float32]:
    if isinstance(kind, RecordKind):
        return np.hstack([_bounds(field.kind) for field in kind.fields.values()])
    if isinstance(kind, ArrayKind):
        return np.tile(_bounds(kind.item), kind.length or 0)
    if kind.code != "f" or not np.isfinite([kind.low, kind.high]).all():
        raise TypeError("every value in an observation must be a float with a finite Range")
    return np.array([[kind.low], [kind.high], [kind.is_binary]], np.float32)


def _slices(parts: Mapping[str, Kind], start: int, prefix: str) -> Iterator[tuple[str, slice]]:
    for name, kind in parts.items():
        stop = start + kind.size // _FLOAT
        if stop > start:
            yield prefix + name, slice(start, stop)
        if isinstance(kind, RecordKind):
            fields = {f".{key}": field.kind for key, field in kind.fields.items()}
            yield from _slices(fields, start, prefix + name)
        elif isinstance(kind, ArrayKind) and isinstance(kind.item, RecordKind | ArrayKind):
            items = {f"[{index}]": kind.item for index in range(kind.length or 0)}
            yield from _slices(items, start, prefix + name)
        start = stop
