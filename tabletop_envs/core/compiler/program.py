"""A set of entry points that are compiled together, and the way to call them from Python."""

import contextlib
import ctypes
import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_envs.core.compiler import cache
from tabletop_envs.core.compiler.fingerprint import fingerprint
from tabletop_envs.core.compiler.primitives import PLAIN_ENTRIES, address_of
from tabletop_envs.core.compiler.rule import Rule, annotations_of
from tabletop_envs.core.records import (
    Array,
    ArrayKind,
    Kind,
    Record,
    RecordKind,
    Scalar,
    address_of_buffer,
    kind_of,
    memory_at,
)


class Mode(Enum):
    NATIVE = "native"
    #: Compiled, with every index and every stored value checked.
    CHECKED = "checked"
    #: Run by Python, with the same checks. It starts at once and can be stepped through.
    PLAIN = "plain"


_chosen_mode: ContextVar[Mode | None] = ContextVar("mode", default=None)
_compiling = threading.Lock()


def current_mode() -> Mode:
    if chosen := _chosen_mode.get():
        return chosen
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return Mode.PLAIN
    return Mode.NATIVE if os.environ.get("NUMBA_BOUNDSCHECK", "0") in ("", "0") else Mode.CHECKED


@contextlib.contextmanager
def running(mode: Mode) -> Iterator[None]:
    """Games that are made inside this block run in `mode`, whatever the environment says."""
    token = _chosen_mode.set(mode)
    try:
        yield
    finally:
        _chosen_mode.reset(token)


class Function:
    """An entry point. It takes integers, records and arrays, and returns an integer or nothing.

    A contiguous NumPy array can stand for a record or an array. Nothing but its size is
    checked, so callers validate what users give. The GIL is released during a call.
    """

    def __init__(self, rule: Rule, address: int | None) -> None:
        self._rule = rule
        self._kinds = [kind_of(annotation) for annotation in annotations_of(rule)[0]]
        if any(isinstance(kind, Scalar) and kind.python is float for kind in self._kinds):
            raise TypeError(f"the entry point {rule.__qualname__} must take floats in a record")
        self._is_plain = address is None
        if address is None:
            address = len(PLAIN_ENTRIES)
            PLAIN_ENTRIES.append(self._run_plain)
        self.address = address
        words = sum(map(_word_count, self._kinds))
        pointers = [ctypes.c_void_p] * (2 + words)  # the result and the error come first
        self._native = ctypes.CFUNCTYPE(ctypes.c_int32, *pointers)(address)

    def __call__(self, *arguments: Any) -> int:
        if len(arguments) != len(self._kinds):
            raise TypeError(f"{self._rule.__name__} takes {len(self._kinds)} arguments")
        return self.bind(*arguments)()

    def bind(self, *arguments: Any) -> Callable[..., int]:
        """Fix the first arguments, for quick calls from one thread. The rest are integers."""
        words: list[int] = []
        for kind, argument in zip(self._kinds, arguments, strict=False):
            words += _words(kind, argument)
        bound: Callable[..., int]
        if self._is_plain:
            bound = partial(self._run_plain, *words)
        else:
            slots = (ctypes.c_int64 * 2)()
            start = ctypes.addressof(slots)
            native = partial(self._native, start, start + 8, *words)

            def bound(*integers: int) -> int:
                if native(*integers) > 0:
                    from tabletop_envs.core.compiler.numba_backend import exception_at

                    raise exception_at(slots[1])
                return slots[0]

        bound.keeps_alive = arguments  # type: ignore[union-attr]
        return bound

    def _run_plain(self, *words: int) -> int:
        rest = iter(words)
        return int(self._rule(*[_from_words(kind, rest) for kind in self._kinds]) or 0)


def _word_count(kind: Kind) -> int:
    return 1 + (
        isinstance(kind, ArrayKind) or (isinstance(kind, RecordKind) and bool(kind.sections))
    )


def _words(kind: Kind, argument: Any) -> tuple[int, ...]:
    if isinstance(kind, Scalar):
        return (int(argument),)
    if isinstance(argument, Record):
        return (address_of(argument),)
    if isinstance(argument, Array):
        return address_of(argument), len(argument)
    if not isinstance(argument, np.ndarray) or not argument.flags.c_contiguous:
        raise TypeError(f"expected a record or a contiguous array, not {argument!r:.60}")
    if isinstance(kind, ArrayKind):
        return address_of_buffer(argument), argument.nbytes // kind.item.size
    if argument.nbytes < kind.size:
        raise TypeError(f"{argument.nbytes} bytes cannot hold a {kind.python.__name__}")
    return (address_of_buffer(argument),)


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


class Program:
    """Entry points that share one compile. Nothing is compiled until one of them is asked for."""

    def __init__(self, name: str, *entries: Rule) -> None:
        self.name = name
        self._entries = tuple(dict.fromkeys(entries))
        self._loaded: dict[Mode, dict[Rule, Function]] = {}

    def load(self, mode: Mode) -> dict[Rule, Function]:
        if mode not in self._loaded:
            with _compiling:
                if mode not in self._loaded:
                    addresses = zip(self._entries, self._addresses(mode), strict=True)
                    self._loaded[mode] = {rule: Function(rule, at) for rule, at in addresses}
        return self._loaded[mode]

    def _addresses(self, mode: Mode) -> list[int] | list[None]:
        if mode is Mode.PLAIN:
            return [None] * len(self._entries)
        from tabletop_envs.core.compiler import numba_backend

        key = hashlib.sha256(repr((sys.version, mode, numba_backend.target())).encode())
        for source in sorted(Path(__file__).parent.glob("numba_*.py")):
            key.update(source.read_bytes())
        key.update(fingerprint(self._entries).encode())
        code = cache.read(self.name, key.hexdigest())
        if code is None:
            checks = " with bounds checks" if mode is Mode.CHECKED else ""
            print(f"Compiling {self.name}{checks}, once... ", end="", file=sys.stderr, flush=True)
            started = time.perf_counter()
            code = numba_backend.build(self._entries, checked=mode is Mode.CHECKED)
            print(f"done in {time.perf_counter() - started:.1f} s", file=sys.stderr)
            cache.write(self.name, key.hexdigest(), code)
        return numba_backend.link(code, len(self._entries))
