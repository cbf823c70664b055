"""A set of entry points that are compiled together, and the way to call them from Python."""

import contextlib
import hashlib
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextvars import ContextVar
from enum import StrEnum
from pathlib import Path

from tabletop_envs.core.compiler import cache
from tabletop_envs.core.compiler.fingerprint import fingerprint
from tabletop_envs.core.compiler.function import Function
from tabletop_envs.core.compiler.rule import Rule


class Mode(StrEnum):
    """How compiled rules are run."""

    #: Compiled, with no checks.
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


class Program:
    """Entry points that share one compile. Nothing is compiled until one of them is asked for."""

    def __init__(
        self, name: str, *entries: Rule, keeps_gil: bool = False, guarded: bool = False
    ) -> None:
        """A `guarded` one is safe on any values: it has bounds checks in every mode, a loop that
        runs away raises an error, and no rule in it may call itself.
        """
        self.name, self._keeps_gil, self._is_guarded = name, keeps_gil, guarded
        self._entries = tuple(dict.fromkeys(entries))
        self._loaded: dict[Mode, dict[Rule, Function]] = {}

    def load(self, mode: Mode) -> dict[Rule, Function]:
        if mode not in self._loaded:
            with _compiling:
                if mode not in self._loaded:
                    addresses = zip(self._entries, self._addresses(mode), strict=True)
                    self._loaded[mode] = {
                        rule: Function(rule, at, self._keeps_gil) for rule, at in addresses
                    }
        return self._loaded[mode]

    def _addresses(self, mode: Mode) -> list[int] | list[None]:
        if mode is Mode.PLAIN:
            return [None] * len(self._entries)
        from tabletop_envs.core.compiler import numba_backend

        key = hashlib.sha256(
            repr((sys.version, mode, self._is_guarded, numba_backend.target())).encode()
        )
        for source in sorted(Path(__file__).parent.glob("numba_*.py")):
            key.update(source.read_bytes())
        key.update(fingerprint(self._entries).encode())
        code = cache.read(self.name, key.hexdigest())
        if code is None:
            checks = " with bounds checks" if mode is Mode.CHECKED else ""
            print(f"Compiling {self.name}{checks}, once... ", end="", file=sys.stderr, flush=True)
            started = time.perf_counter()
            code = numba_backend.build(
                self._entries, checked=mode is Mode.CHECKED, guarded=self._is_guarded
            )
            print(f"done in {time.perf_counter() - started:.1f} s", file=sys.stderr)
            cache.write(self.name, key.hexdigest(), code)
        return numba_backend.link(code, len(self._entries))
