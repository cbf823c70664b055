"""Records as readable JSON values that leave out zeros, and back with every value checked."""

import math
from collections.abc import Mapping
from typing import Any

from tabletop_envs.core.records import Array, Kind, Record, Scalar, bytes_of, kind_of
from tabletop_envs.core.saving import Derived, Form, Forms, Rows, read_integer
from tabletop_envs.formats.envelope import refusing_damage

AnyForm = Form | Rows | Derived | None


class RecordJson:
    """`forms` and `keys` are as in `Saving`."""

    def __init__(self, forms: Forms, keys: Mapping[str, str] | None = None) -> None:
        self._forms = {
            key if isinstance(key, str) else kind_of(key): form for key, form in forms.items()
        }
        self._keys = keys or {}

    def dump(self, record: Record) -> dict[str, Any]:
        data = {}
        for key, (name, _, form) in self._fields(record).items():
            value = getattr(record, name)
            if not isinstance(form, Derived) and not _is_blank(value):
                data[key] = self._write(value, form, record)
        return data

    def load(self, record: Record, data: Any, path: str) -> None:
        """Fill a zeroed record from what `dump` gave. A `ValueError` names the place of damage."""
        if not isinstance(data, dict):
            raise ValueError(f"{path} must be an object, not {data!r:.60}")
        fields = self._fields(record)
        for key in data:
            if key not in fields and not isinstance(self._form_at(record, key), Derived):
                raise ValueError(f"{path}.{key} is not a field")
        for key, (name, kind, form) in fields.items():
            if key in data and not isinstance(form, Derived):
                place = record._offset + record._kind.fields[name].offset
                cell = Array[Any](kind, 1, record._memory, place)
                self._read(cell, 0, data[key], form, record, f"{path}.{key}")

    def _form_at(self, record: Record, name: str) -> AnyForm:
        return self._forms.get(f"{type(record).__name__}.{name}")

    def _fields(self, record: Record) -> dict[str, tuple[str, Kind, AnyForm]]:
        """By what files call them."""
        return {
            self._keys.get(f"{type(record).__name__}.{name}", name): (
                name,
                kind,
                self._form_at(record, name) or self._forms.get(kind),
            )
            for name, (kind, _) in record._kind.fields.items()
        }

    def _write(self, value: Any, form: AnyForm, owner: Record) -> Any:
        if isinstance(form, Form):
            return form.write(value, owner)
        if isinstance(value, Record):
            return self.dump(value)
        if not isinstance(value, Array):
            return getattr(value, "name", value)
        items, inner = list(value), self._forms.get(value._item)
        if isinstance(form, Rows):
            return {
                form.names.write(number): self._write(item, inner, owner)
                for number, item in enumerate(items)
                if not _is_blank(item, form.blank)
            }
        while items and _is_blank(items[-1]):
            items.pop()
        return [self._write(item, inner, owner) for item in items]

    def _read(
        self, cells: Array[Any], index: int, data: Any, form: AnyForm, owner: Record, path: str
    ) -> None:
        if isinstance(form, Form) or isinstance(cells._item, Scalar):
            try:
                with refusing_damage():
                    _put(cells, index, data, form, owner)
            except ValueError as error:
                raise ValueError(f"{path}: {error}") from None
        elif isinstance(view := cells[index], Record):
            self.load(view, data, path)
        else:
            if isinstance(form, Rows) and form.blank:
                view[:] = [form.blank] * len(view)
            inner = self._forms.get(view._item)
            for number, key in _numbered(data, form, len(view), path):
                self._read(view, number, data[key], inner, owner, f"{path}[{key!r}]")


def load(record: Record, data: Any, path: str) -> None:
    RecordJson({}).load(record, data, path)


def _is_blank(value: Any, blank: int = 0) -> bool:
    if isinstance(value, Record | Array):
        return not bytes(bytes_of(value)).strip(b"\0")
    return bool(value == blank)


def _numbered(data: Any, form: AnyForm, length: int, path: str) -> list[tuple[int, Any]]:
    """The place in an array of each item of `data`, with its key there."""
    if isinstance(data, list) and len(data) <= length:
        return [(number, number) for number in range(len(data))]
    if not isinstance(form, Rows) or not isinstance(data, dict):
        raise ValueError(f"{path} must be a list of at most {length} items")
    try:
        found = [(form.names.read(key), key) for key in data]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if not all(0 <= number < length for number, _ in found):
        raise ValueError(f"{path} has only {length} items")
    return found


def _put(cells: Array[Any], index: int, data: Any, form: AnyForm, owner: Record) -> None:
    try:
        cells[index] = form.read(data, owner) if isinstance(form, Form) else _scalar(cells, data)
    except OverflowError as error:
        raise ValueError(error) from None


def _scalar(cells: Array[Any], data: Any) -> Any:
    kind: Any = cells._item
    if kind.members:
        by_name = {member.name: member for member in kind.members.values()}
        if isinstance(data, str) and data in by_name:
            return by_name[data]
        if type(data) is int and data == 0:
            return 0
        raise ValueError(f"{data!r:.60} is not a {kind.python.__name__}")
    if kind.python is int:
        return read_integer(data)
    if kind.python is float and type(data) in (int, float):
        if math.isnan(data):
            raise ValueError("NaN is not a number")
        return float(data)
    if type(data) is not kind.python:
        raise ValueError(f"{data!r:.60} is not of type {kind.python.__name__}")
    return data
