"""A hash of everything that decides a program's machine code.

It follows each rule's bytecode to the rules, constants, tables and record layouts that it
uses, wherever they were defined. So no edit leaves stale code, and an edit to text or to a
comment compiles nothing.
"""

import builtins
import dis
import hashlib
import inspect
from collections.abc import Iterable, Iterator
from enum import EnumType
from types import ModuleType
from typing import Any, get_args, get_origin

from tabletop_envs.core.compiler.rule import (
    Rule,
    annotations_of,
    is_namespace,
    is_primitive,
    is_rule,
)
from tabletop_envs.core.records import Array, Record, bytes_of, kind_of

_ATTRIBUTE = {dis.opmap[name] for name in ("LOAD_ATTR", "LOAD_METHOD") if name in dis.opmap}
_NO_INNER_CODE = "compiled code has no comprehensions, generators or inner functions"


def fingerprint(entries: Iterable[Rule]) -> str:
    digest = hashlib.sha256()
    rules = list(entries)
    numbers = {rule: number for number, rule in enumerate(rules)}

    def text_of(value: Any) -> str:
        if is_rule(value):
            if value not in numbers:
                numbers[value] = len(rules)
                rules.append(value)
            return f"rule {numbers[value]}"
        if isinstance(value, tuple):
            return f"({','.join(map(text_of, value))})"
        return _constant_text(value)

    for rule in rules:  # grows while it is read
        parameters, result = annotations_of(rule)
        parts = [rule.__qualname__, *map(_annotation_text, (*parameters, result))]
        parts += [f"{p.name}={p.default!r}" for p in inspect.signature(rule).parameters.values()]
        try:
            parts += map(text_of, _instructions(rule))
        except TypeError as error:
            raise TypeError(f"{rule.__qualname__}: {error}") from None
        digest.update("\0".join(parts).encode())
    return digest.hexdigest()


def _instructions(rule: Rule) -> Iterator[Any]:
    """A rule's bytecode, with each name from outside replaced by its value."""
    code = rule.__code__
    cells = zip(code.co_freevars, rule.__closure__ or (), strict=True)
    enclosed = {name: cell.cell_contents for name, cell in cells}
    value: Any = None
    for instruction in dis.get_instructions(code):
        name = instruction.argval
        yield instruction.opname
        if instruction.opname == "LOAD_FAST_AND_CLEAR":  # Python 3.12 inlines comprehensions
            raise TypeError(_NO_INNER_CODE)
        if instruction.opname == "LOAD_GLOBAL":
            if name not in rule.__globals__ and not hasattr(builtins, name):
                raise NameError(f"{rule.__qualname__} uses {name}, which is not defined")
            value = rule.__globals__.get(name, getattr(builtins, name, None))
        elif instruction.opname == "LOAD_DEREF" and name in enclosed:
            value = enclosed[name]
        elif instruction.opcode in _ATTRIBUTE and is_namespace(value):
            value = getattr(value, name)
        elif instruction.opname != "EXTENDED_ARG":
            value = None
            is_constant = instruction.opcode in dis.hasconst
            yield code.co_consts[instruction.arg or 0] if is_constant else (name, instruction.arg)
        yield value


def _constant_text(value: Any) -> str:
    if value is None or isinstance(value, int | float | str | range | slice):
        return repr(value)
    if isinstance(value, Record | Array):
        kind = value._kind if isinstance(value, Record) else value._item
        return kind.signature + hashlib.sha256(bytes_of(value)).hexdigest()
    if isinstance(value, EnumType):
        return repr([member.value for member in value])  # type: ignore[var-annotated]
    if isinstance(value, type) and issubclass(value, Record):
        return value._kind.signature
    if isinstance(value, ModuleType):
        return "module"
    if is_primitive(value) or getattr(value, "__module__", None) in ("builtins", "math"):
        return f"{value.__module__}.{value.__qualname__}"
    if inspect.iscode(value):
        raise TypeError(_NO_INNER_CODE)
    if inspect.isfunction(value):
        raise TypeError(f"{value.__qualname__} is not marked @compiled")
    raise TypeError(f"compiled code cannot use {value!r:.80}")


def _annotation_text(annotation: Any) -> str:
    if annotation is None or annotation is range:
        return repr(annotation)
    if get_origin(annotation) is tuple:
        return f"({','.join(map(_annotation_text, get_args(annotation)))})"
    return kind_of(annotation).signature
