"""Turns typed Python rules into machine code, and keeps that code on disk.

Numba's internals are used in the `numba_*` modules alone.
"""

from tabletop_envs.core.compiler.cache import cache_folder
from tabletop_envs.core.compiler.function import Function
from tabletop_envs.core.compiler.primitives import (
    LANES,
    add_rows,
    address_of,
    bits_above,
    call,
    view_as,
    wrapping_add,
    wrapping_multiply,
)
from tabletop_envs.core.compiler.program import Mode, Program, current_mode, running
from tabletop_envs.core.compiler.rule import annotations_of, compiled

__all__ = [
    "LANES",
    "Function",
    "Mode",
    "Program",
    "add_rows",
    "address_of",
    "annotations_of",
    "bits_above",
    "cache_folder",
    "call",
    "compiled",
    "current_mode",
    "running",
    "view_as",
    "wrapping_add",
    "wrapping_multiply",
]
