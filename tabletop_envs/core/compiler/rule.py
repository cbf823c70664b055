"""The marks that tell the compiler what a function is."""

import inspect
from collections.abc import Callable
from enum import EnumType
from functools import cache
from types import ModuleType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
Rule = Callable[..., Any]


def compiled(function: F) -> F:
    """Allow a fully annotated function in compiled code. Called from Python, it stays Python."""
    function.is_rule = True  # type: ignore[attr-defined]
    return function


def primitive(function: F) -> F:
    """Mark a function whose compiled form the backend emits itself."""
    function.is_primitive = True  # type: ignore[attr-defined]
    return function


def is_rule(value: object) -> bool:
    return inspect.isfunction(value) and hasattr(value, "is_rule")


def is_primitive(value: object) -> bool:
    return inspect.isfunction(value) and hasattr(value, "is_primitive")


def is_namespace(value: object) -> bool:
    """Whether attributes of this global are looked up once, while compiling."""
    return isinstance(value, ModuleType | EnumType | range)


@cache
def annotations_of(rule: Rule) -> tuple[tuple[Any, ...], Any]:
    """The annotations of a rule's parameters, and of its result."""
    found = inspect.get_annotations(rule, eval_str=True)
    names = [*inspect.signature(rule).parameters, "return"]
    if missing := [name for name in names if name not in found]:
        raise TypeError(f"{rule.__qualname__} needs an annotation for {', '.join(missing)}")
    return tuple(found[name] for name in names[:-1]), found["return"]
