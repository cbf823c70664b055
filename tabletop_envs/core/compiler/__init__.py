"""Turns typed Python rules into machine code, and keeps that code on disk.

Numba's internals are used in the `numba_*` modules alone.
"""

from tabletop_envs.core.compiler.function import Function
from tabletop_envs.core.compiler.program import Mode, Program, current_mode, running
from tabletop_envs.core.compiler.rule import compiled

__all__ = ["Function", "Mode", "Program", "compiled", "current_mode", "running"]
