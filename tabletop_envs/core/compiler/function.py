"""Calls from Python into an entry point. Every argument crosses as one or two machine words."""

import ctypes
from collections.abc import Callable, Iterator
from ctypes import addressof
from functools import partial
from typing import Any, NoReturn

from tabletop_envs.core.compiler.primitives import PLAIN_ENTRIES, address_of
from tabletop_envs.core.compiler.rule import Rule, annotations_of
from tabletop_envs.core.records import (
    Array,
    ArrayKind,
    Kind,
    Record,
    RecordKind,
    Scalar,
    kind_of,
    memory_at,
)

#: Where a call leaves its result, and the place of its error.
_Answer = ctypes.c_int64 * 2
_first_byte = ctypes.c_char.from_buffer


class Function:
    """An entry point. It takes integers, records and arrays, and returns an integer or nothing.

    A contiguous NumPy array can stand for a record or an array. Nothing but its size is
    checked, so callers validate what users give. A call releases the GIL, unless `keeps_gil`.
    """

    def __init__(self, rule: Rule, address: int | None, keeps_gil: bool = False) -> None:
        self._rule = rule
        self._kinds = [kind_of(annotation) for annotation in annotations_of(rule)[0]]
        if any(isinstance(kind, Scalar) and kind.python is float for kind in self._kinds):
            raise TypeError(f"the entry point {rule.__qualname__} must take floats in a record")
        self._converters = [_converter(kind) for kind in self._kinds]
        self._is_plain = address is None
        if address is None:
            address = len(PLAIN_ENTRIES)
            PLAIN_ENTRIES.append(self._run_plain)
        self.address = address
        words = [ctypes.c_void_p] * (2 + sum(map(_word_count, self._kinds)))
        prototype = ctypes.PYFUNCTYPE if keeps_gil else ctypes.CFUNCTYPE
        self._native = prototype(ctypes.c_int32, *words)(address)

    def __call__(self, *arguments: Any) -> int:
        words: list[int] = []
        for convert, argument in zip(self._converters, arguments, strict=True):
            words += convert(argument)
        if self._is_plain:
            return self._run_plain(*words)
        answer = _Answer()
        if self._native(addressof(answer), addressof(answer) + 8, *words) > 0:
            _raise(answer[1])
        return answer[0]

    def bind(self, *arguments: Any) -> Callable[..., int]:
        """Fix the first arguments, for quick calls. The rest are integers or NumPy arrays."""
        if self._is_plain:
            return partial(self, *arguments)
        from tabletop_envs.core.compiler.builtin import INTEGER, as_builtin

        pairs = zip(self._converters, arguments, strict=False)
        words = [word for convert, argument in pairs for word in convert(argument)]
        rest = self._kinds[len(arguments) :]
        if any(isinstance(kind, RecordKind) for kind in rest):
            raise TypeError(f"the records of {self._rule.__qualname__} must be among those fixed")
        sizes = tuple(kind.item.size if isinstance(kind, ArrayKind) else INTEGER for kind in rest)
        return as_builtin(self.address, words, sizes, _raise, arguments)

    def _run_plain(self, *words: int) -> int:
        rest = iter(words)
        return int(self._rule(*[_from_words(kind, rest) for kind in self._kinds]) or 0)


def _raise(place: int) -> NoReturn:
    from tabletop_envs.core.compiler.numba_backend import exception_at

    raise exception_at(place)


def _word_count(kind: Kind) -> int:
    has_sections = isinstance(kind, RecordKind) and bool(kind.sections)
    return 2 if has_sections or isinstance(kind, ArrayKind) else 1


def _converter(kind: Kind) -> Callable[[Any], tuple[int, ...]]:
    if isinstance(kind, Scalar):
        return lambda number: (int(number),)
    item_size = kind.item.size if isinstance(kind, ArrayKind) else 0

    def array_words(array: Any) -> tuple[int, ...]:
        try:
            return addressof(_first_byte(array)), array.nbytes // item_size
        except (TypeError, ValueError):
            if isinstance(array, Array):
                return address_of(array), len(array)
            return _address(array), array.nbytes // item_size

    def record_words(record: Any) -> tuple[int, ...]:
        if isinstance(record, Record):
            return (address_of(record),)
        if record.nbytes < kind.size:
            raise TypeError(f"{record.nbytes} bytes cannot hold a record of {kind.size}")
        return (_address(record),)

    return array_words if item_size else record_words


def _address(array: Any) -> int:
    try:
        return addressof(_first_byte(array))
    except (TypeError, ValueError):  # read-only, empty or strided
        if not array.flags.c_contiguous:
            raise TypeError("compiled code needs a contiguous array") from None
        return int(array.ctypes.data)


def _from_words(kind: Kind, words: Iterator[int]) -> Any:
    first = next(words)
    if isinstance(kind, Scalar):
        return first
    if isinstance(kind, ArrayKind):
        length = next(words)
        return Array(kind.item, length, memory_at(first, length * kind.item.size), 0)
    if not kind.sections:
        return kind.get(memory_at(first, kind.size), 0)
    extents = memory_at(next(words), 16 * len(kind.sections)).cast("q")
    end = extents[-2] + extents[-1] * [*kind.sections.values()][-1].size
    return kind.get(memory_at(first, end), 0, extents)
