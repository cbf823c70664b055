"""Numba's types for our records, arrays and ranges of actions.

A record is a bare pointer and an array a pointer with a length, so there is no reference
counting and little code to optimise. Whatever its storage, an integer is read as 64 bits and
a float as a double, just as Python reads them.
"""

import hashlib
from functools import cache
from typing import Any

from numba.core import types
from numba.core.datamodel import models
from numba.core.typeconv import Conversion
from numba.extending import (
    make_attribute_wrapper,
    register_model,
    typeof_impl,
)

from tabletop_envs.core.records import Array, ArrayKind, Kind, Record, RecordKind


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class RecordType(types.Type):
    def __init__(self, kind: RecordKind) -> None:
        self.kind = kind
        super().__init__(kind.python.__name__)

    @property
    def key(self) -> Any:
        return self.kind

    def can_convert_to(self, _: Any, other: Any) -> Any:
        if type(other) is RecordType and issubclass(self.kind.python, other.kind.python):
            return Conversion.safe
        return None


class SectionedType(RecordType):
    """A record with sections: a pointer to it, and one to their extents."""


class ArrayType(types.IterableType):
    def __init__(self, item: Kind) -> None:
        self.item = item
        super().__init__(f"Array[{type_of(item)} {_short(item.signature)}]")

    @property
    def key(self) -> Any:
        return self.item.signature, type_of(self.item)

    @property
    def iterator_type(self) -> Any:
        return ArrayIterator(self)


class ArrayIterator(types.SimpleIteratorType):
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"iter({array})", type_of(array.item))


class RangeType(types.IterableType):
    """A global `range`, such as a range of actions. It can be indexed, searched and iterated."""

    def __init__(self) -> None:
        super().__init__("constant range")

    @property
    def iterator_type(self) -> Any:
        return types.range_iter64_type


@cache
def type_of(kind: Kind) -> Any:
    if isinstance(kind, RecordKind):
        return SectionedType(kind) if kind.sections else RecordType(kind)
    if isinstance(kind, ArrayKind):
        return ArrayType(kind.item)
    if kind.python is bool:
        return types.boolean
    return types.float64 if kind.python is float else types.int64


def _model(numba_type: type, **members: Any) -> None:
    def make(manager: Any, instance: Any) -> Any:
        return models.StructModel(manager, instance, list(members.items()))

    register_model(numba_type)(make)


_model(RecordType, data=types.voidptr)
_model(SectionedType, data=types.voidptr, extents=types.CPointer(types.int64))
_model(ArrayType, data=types.voidptr, length=types.int64)
_model(ArrayIterator, data=types.voidptr, length=types.int64, at=types.CPointer(types.int64))
_model(RangeType, start=types.int64, stop=types.int64, step=types.int64)
make_attribute_wrapper(RangeType, "start", "start")
make_attribute_wrapper(RangeType, "stop", "stop")


typeof_impl.register(Record)(lambda record, _: type_of(record._kind))
typeof_impl.register(Array)(lambda array, _: ArrayType(array._item))
typeof_impl.register(range)(lambda *_: RangeType())


def loses_fraction(given: Any, wanted: Any) -> bool:
    """Numba would quietly cut a float down to an integer, where Python refuses it."""
    return isinstance(given, types.Float) and not isinstance(wanted, types.Float)
