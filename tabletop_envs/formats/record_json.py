"""Records as readable JSON values, and back with every value checked."""

import math
from typing import Any

from tabletop_envs.core.records import Array, ArrayKind, Kind, Record, RecordKind, Scalar

#: Larger integers lose digits in many JSON readers, so they are written as text.
_EXACT_IN_JSON = 2**53


def dump(value: Any) -> Any:
    """A record as dicts, lists and numbers, with enum members by name."""
    if isinstance(value, Record):
        return {name: dump(getattr(value, name)) for name in value._kind.fields}
    if isinstance(value, Array):
        return [dump(item) for item in value]
    if isinstance(value, int) and abs(value) >= _EXACT_IN_JSON:
        return hex(value)
    return getattr(value, "name", value)


def load(record: Record, data: Any, path: str) -> None:
    """Fill `record` from what `dump` gave. A `ValueError` names the place of any damage."""
    _load(record._kind, record._memory, record._offset, data, path)


def _load(kind: Kind, memory: memoryview, offset: int, data: Any, path: str) -> None:
    if isinstance(kind, RecordKind):
        if not isinstance(data, dict):
            raise ValueError(f"{path} must be an object, not {data!r:.60}")
        for name in sorted(map(str, data.keys() ^ kind.fields.keys())):
            fault = "is missing" if name in kind.fields else "is not a field"
            raise ValueError(f"{path}.{name} {fault}")
        for name, field in kind.fields.items():
            _load(field.kind, memory, offset + field.offset, data[name], f"{path}.{name}")
    elif isinstance(kind, ArrayKind):
        if not isinstance(data, list) or len(data) != kind.length:
            raise ValueError(f"{path} must be a list of {kind.length} items")
        for index, item in enumerate(data):
            _load(kind.item, memory, offset + index * kind.item.size, item, f"{path}[{index}]")
    else:
        try:
            kind.set(memory, offset, _scalar(kind, data))
        except (OverflowError, ValueError) as error:
            raise ValueError(f"{path}: {error}") from None


def _scalar(kind: Scalar, data: Any) -> Any:
    if kind.members:
        by_name = {member.name: member for member in kind.members.values()}
        if isinstance(data, str) and data in by_name:
            return by_name[data]
        if type(data) is int and data == 0:
            return 0
        raise ValueError(f"{data!r:.60} is not a {kind.python.__name__}")
    if kind.code == "q" and isinstance(data, str):
        return int(data, 16)
    if kind.python is float and type(data) is int:
        return float(data)
    if type(data) is kind.python:
        if isinstance(data, float) and math.isnan(data):
            raise ValueError("NaN is not a number")
        return data
    raise ValueError(f"{data!r:.60} is not of type {kind.python.__name__}")
