"""Fixed-size records, declared as annotated classes and stored in plain bytes.

A `Record` or an `Array` is a view: it holds no values, only a place in some memory. From
Python every access is checked. Compiled code reads and writes the same bytes.
"""

from __future__ import annotations

import ctypes
import inspect
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from functools import cache
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    NamedTuple,
    Self,
    TypeGuard,
    TypeVar,
    cast,
    get_args,
    get_origin,
    overload,
)

import numpy as np

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    """The lowest and highest value of a field. It includes 0, which every field starts at."""

    low: float
    high: float
    #: Whether nothing between the two is meant to occur.
    is_binary: bool = False

    def __post_init__(self) -> None:
        if not self.low <= 0 <= self.high:
            raise ValueError(f"{self} must include 0, which every field starts at")


class Scalar:
    """How a number, a truth value or an enum member is stored."""

    def __init__(
        self, python: type, low: float, high: float, code: str, is_binary: bool = False
    ) -> None:
        self.python, self.code, self.is_binary = python, code, is_binary
        self._struct = struct.Struct(code)
        self.low, self.high = self._struct.unpack(self._struct.pack(low))[0], high
        if code == "f":
            self.high = float(np.float32(high))
        self.size = self.alignment = self._struct.size
        is_enum = issubclass(python, IntEnum)
        self.members: dict[int, IntEnum] = {m.value: m for m in python} if is_enum else {}  # type: ignore[attr-defined]
        self.signature = f"{code}({self.low},{self.high})"
        self.unpack = self._struct.unpack_from

    def get(self, memory: memoryview, offset: int) -> Any:
        value = self.unpack(memory, offset)[0]
        return self.members.get(value, value) if self.members else value

    def set(self, memory: memoryview, offset: int, value: Any) -> None:
        stored = float(np.float32(value)) if self.code == "f" else value
        if not self.low <= stored <= self.high:
            raise OverflowError(f"{value!r} is outside the range {self.low} to {self.high}")
        self._struct.pack_into(memory, offset, value)


class ArrayKind:
    """How an array is stored. Without a length it is a parameter, or a section of a record."""

    def __init__(self, item: Kind, length: int | None) -> None:
        self.item, self.length = item, length
        self.size: int = item.size * (length or 0)
        self.alignment: int = item.alignment
        self.signature: str = f"[{item.signature}*{length}]"

    def get(self, memory: memoryview, offset: int) -> Array[Any]:
        return Array(self.item, self.length or 0, memory, offset)

    def set(self, memory: memoryview, offset: int, value: Any) -> None:
        self.get(memory, offset)[:] = value


class Field(NamedTuple):
    kind: Kind
    offset: int


class RecordKind:
    """How a record is stored: its fields in order, and then its sections.

    A section is an array without a declared length. Its place and length, its *extent*,
    depend on the game's options and are given at run time.
    """

    def __init__(self, python: type[Record], base: RecordKind | None) -> None:
        self.python = python
        self.fields: dict[str, Field] = dict(base.fields) if base else {}
        self.sections: dict[str, Kind] = {}
        self.alignment: int = base.alignment if base else 1
        end: int = base.size if base else 0
        for name, annotation in inspect.get_annotations(python, eval_str=True).items():
            if name.startswith("_"):
                continue
            if name in self.fields:
                raise TypeError(f"{python.__name__}.{name} is already a field of its base")
            kind = kind_of(annotation)
            if isinstance(kind, ArrayKind) and kind.length is None:
                self.sections[name] = kind.item
                continue
            self.fields[name] = Field(kind, _round_up(end, kind.alignment))
            end = self.fields[name].offset + kind.size
            self.alignment = max(self.alignment, kind.alignment)
        self.size: int = _round_up(end, self.alignment)
        parts = [f"{name}:{field.kind.signature}" for name, field in self.fields.items()]
        parts += [f"{name}:[{item.signature}]" for name, item in self.sections.items()]
        if base and not base.python.__module__.startswith("tabletop_envs.core."):
            parts.append(base.signature)  # a base's padding moves the fields after it
        self.signature: str = f"{{{','.join(parts)}}}"

    def get(self, memory: memoryview, offset: int, extents: Sequence[int] = ()) -> Any:
        record = object.__new__(self.python)
        record._memory, record._offset, record._extents = memory, offset, extents
        return record

    def set(self, memory: memoryview, offset: int, value: Record) -> None:
        if not isinstance(value, self.python):
            raise TypeError(f"expected a {self.python.__name__}, not {value!r}")
        memory[offset : offset + self.size] = bytes_of(value)[: self.size]


Kind = Scalar | ArrayKind | RecordKind


def _is_plain(kind: Kind) -> TypeGuard[Scalar]:
    """Whether its value is just what `struct` reads, which allows quicker ways to read it."""
    return isinstance(kind, Scalar) and not kind.members


def _are_floats_of(kind: Kind, values: np.ndarray) -> bool:
    """Whether these are items of that kind, all in range, which can then be stored at once."""
    shape = [len(values)]
    while isinstance(kind, ArrayKind):
        shape, kind = [*shape, kind.length or 0], kind.item
    if not (isinstance(kind, Scalar) and kind.python is float):
        return False
    if values.shape != tuple(shape) or values.dtype.kind != "f":
        return False
    stored = values.astype(kind.code)
    return bool(((kind.low <= stored) & (stored <= kind.high)).all())


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


class _NoOtherAttributes(type):
    """Makes a mistyped field name an error."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> type:
        return super().__new__(cls, name, bases, {"__slots__": (), **body})


class Record(metaclass=_NoOtherAttributes):
    """A group of named fields of fixed size. Subclass it, and annotate the fields.

    Those that a call does not name start at zero.
    """

    __slots__ = ("_extents", "_memory", "_offset")
    _kind: ClassVar[RecordKind]
    _memory: memoryview
    _offset: int
    _extents: Sequence[int]

    def __init_subclass__(cls) -> None:
        cls._kind = RecordKind(cls, cls._kind)
        for name, field in cls._kind.fields.items():
            setattr(cls, name, _field_property(f"{cls.__name__}.{name}", *field))
        for index, (name, item) in enumerate(cls._kind.sections.items()):
            setattr(cls, name, _section_property(item, index))

    def __init__(self, /, **fields: Any) -> None:
        self._memory, self._offset, self._extents = allocate(self._kind.size), 0, ()
        for name, value in fields.items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and bytes_of(self) == bytes_of(other)

    __hash__ = None  # type: ignore[assignment]

    def __copy__(self) -> Self:
        return _restore(type(self), bytes_of(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), bytes(bytes_of(self)))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._kind.fields)
        return f"{type(self).__name__}({fields})"


Record._kind = RecordKind(Record, None)
R = TypeVar("R", bound=Record)


def _restore(record_class: type[R], content: bytes | memoryview) -> R:
    record = record_class()
    record._memory[:] = content
    return record


def _field_property(name: str, kind: Kind, offset: int) -> property:
    read, write = kind.get, kind.set

    if _is_plain(kind):
        unpack = kind.unpack

        def get(record: Record) -> Any:
            return unpack(record._memory, record._offset + offset)[0]
    else:

        def get(record: Record) -> Any:
            return read(record._memory, record._offset + offset)

    def put(record: Record, value: Any) -> None:
        try:
            write(record._memory, record._offset + offset, value)
        except OverflowError as error:
            raise OverflowError(f"{name}: {error}") from None

    return property(get, put)


def _section_property(item: Kind, index: int) -> property:
    def get(record: Record) -> Array[Any]:
        offset, length = record._extents[2 * index], record._extents[2 * index + 1]
        return Array(item, length, record._memory, record._offset + offset)

    return property(get)


class Array(Generic[T]):
    """A run of equal items. Indices count from 0 and are never negative; a slice is a view."""

    __slots__ = ("_item", "_length", "_memory", "_offset")

    def __init__(self, item: Kind, length: int, memory: memoryview, offset: int) -> None:
        self._item, self._length, self._memory, self._offset = item, length, memory, offset

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Array[T]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if type(index) is int and 0 <= index < self._length:
            return self._item.get(self._memory, self._offset + index * self._item.size)
        if not isinstance(index, slice):
            return self._item.get(self._memory, self._place(index))
        start = index.start or 0
        stop = self._length if index.stop is None else index.stop
        if index.step is not None or not 0 <= start <= stop <= self._length:
            raise IndexError(f"{index} does not fit an array of {self._length}")
        offset = self._offset + start * self._item.size
        return Array(self._item, stop - start, self._memory, offset)

    @overload
    def __setitem__(self, index: int, value: T) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Sequence[T] | Array[T] | np.ndarray) -> None: ...
    def __setitem__(self, index: int | slice, value: Any) -> None:
        if not isinstance(index, slice):
            self._item.set(self._memory, self._place(index), value)
            return
        part = self[index]
        if len(value) != len(part):
            raise ValueError(f"cannot put {len(value)} items into {len(part)} places")
        if isinstance(value, Array) and value._item.signature == self._item.signature:
            bytes_of(part)[:] = bytes_of(value)
        elif isinstance(value, np.ndarray) and _are_floats_of(self._item, value):
            np.frombuffer(bytes_of(part), _dtype_of(self._item))[:] = value
        else:
            for place, item in enumerate(list(value)):
                part[place] = item

    def __iter__(self) -> Iterator[T]:
        """Each item is read when its turn comes, as in compiled code."""
        item: Any = self._item
        if self._length and _is_plain(item):
            return iter(bytes_of(self).cast(cast(Any, item.code)))
        return (item.get(self._memory, self._offset + n * item.size) for n in range(self._length))

    def __repr__(self) -> str:
        return repr(list(self))

    def _place(self, index: int) -> int:
        if not 0 <= index < self._length:
            raise IndexError(f"index {index} is outside an array of {self._length}")
        return self._offset + int(index) * self._item.size


def _integer(python: type, low: float, high: float) -> Scalar:
    for code in "bBhHiq":
        limits = np.iinfo(np.dtype(code))
        if limits.min <= low and high <= limits.max:
            return Scalar(python, low, high, code)
    raise TypeError(f"the range {low} to {high} does not fit in 64 bits")


@cache
def kind_of(annotation: Any) -> Kind:
    """The storage that an annotation stands for."""
    if isinstance(annotation, TypeVar):
        return kind_of(annotation.__bound__)
    base, *notes = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    limits = next((note for note in reversed(notes) if isinstance(note, Range)), None)
    if get_origin(base) is Array:
        length = next((int(note) for note in notes if isinstance(note, int)), None)
        return ArrayKind(kind_of(get_args(base)[0]), length)
    if base is bool:
        return Scalar(bool, False, True, "?")
    if base is int:
        return _integer(int, *((limits.low, limits.high) if limits else (-(2**63), 2**63 - 1)))
    if base is float and limits:
        return Scalar(float, limits.low, limits.high, "f", limits.is_binary)
    if base is float:
        return Scalar(float, -np.inf, np.inf, "d")
    if isinstance(base, type) and issubclass(base, IntFlag):
        return _integer(int, 0, sum(base))
    if isinstance(base, type) and issubclass(base, IntEnum):
        return _integer(base, min(0, *base), max(0, *base))
    if isinstance(base, type) and issubclass(base, Record):
        return base._kind
    raise TypeError(f"a record cannot hold {annotation!r}")


def allocate(size: int) -> memoryview:
    """Zeroed memory, aligned for any field."""
    return memoryview(bytearray(max(size, 1)))[:size]


def array_of(item: Any, values: Sequence[Any] | np.ndarray) -> Array[Any]:
    """A new array. As a global, it is a constant table that compiled rules can read."""
    kind = kind_of(item)
    array: Array[Any] = Array(kind, len(values), allocate(kind.size * len(values)), 0)
    array[:] = values
    return array


def bytes_of(view: Record | Array[Any]) -> memoryview:
    """The memory behind a view."""
    size = view._kind.size if isinstance(view, Record) else view._length * view._item.size
    return view._memory[view._offset : view._offset + size]


def numpy_dtype(record_class: type[Record]) -> np.dtype[Any]:
    """The same layout for NumPy, to work on many records at once."""
    return _dtype_of(record_class._kind)


@cache
def _dtype_of(kind: Kind) -> np.dtype[Any]:
    if isinstance(kind, Scalar):
        return np.dtype(kind.code)
    if isinstance(kind, ArrayKind):
        return np.dtype((_dtype_of(kind.item), (kind.length or 0,)))
    layout: Any = {
        "names": [*kind.fields],
        "formats": [_dtype_of(field.kind) for field in kind.fields.values()],
        "offsets": [field.offset for field in kind.fields.values()],
        "itemsize": kind.size,
    }
    dtype: np.dtype[Any] = np.dtype(layout)
    return dtype


def address_of_buffer(buffer: Any) -> int:
    """Where a contiguous buffer starts."""
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(buffer))
    except (TypeError, ValueError):  # read-only or empty
        return np.frombuffer(buffer, np.uint8).ctypes.data


def memory_at(address: int, size: int) -> memoryview:
    """The bytes at an address that the caller keeps alive."""
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


#: The type of a field from 0 to 255.
Byte = Annotated[int, Range(0, 255)]
#: The type of a field that holds any float32.
Float32 = Annotated[float, Range(-np.inf, np.inf)]
