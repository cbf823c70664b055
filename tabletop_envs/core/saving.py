"""How a game's positions are written in stored files. See docs/stored-files.md.

The defaults suit a game that says nothing: fields and enum members go by their names.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.options import is_integer, unknown
from tabletop_envs.core.records import Record, bytes_of, numpy_dtype


class Form:
    """How a value is written. `owner` is the record that holds it, read up to that field."""

    def write(self, value: Any, owner: Any) -> Any:
        raise NotImplementedError

    def read(self, data: Any, owner: Any) -> Any:
        raise NotImplementedError


class Names(Form):
    """A number by its name, and -1 as null. One that has no name of its own stays a number."""

    def __init__(self, what: str, names: Iterable[str | None]) -> None:
        self.what, names = what, list(names)
        counts = Counter(names)
        self._numbers = {name: n for n, name in enumerate(names) if name and counts[name] == 1}
        self._names = {-1: None} | {number: name for name, number in self._numbers.items()}

    def write(self, value: int, owner: Any = None) -> str | int | None:
        return self._names.get(value, value)

    def read(self, data: Any, owner: Any = None) -> int:
        if data is None or is_integer(data):
            return -1 if data is None else int(data)
        if not isinstance(data, str) or data not in self._numbers:
            raise ValueError(unknown(self.what, data, self._numbers, most=4))
        return self._numbers[data]


@dataclass(frozen=True)
class Members(Form):
    """A set, with a bit for each member, as a list of names."""

    names: Names

    def write(self, value: int, owner: Any = None) -> list[Any]:
        return [self.names.write(n) for n in range(value.bit_length()) if value >> n & 1]

    def read(self, data: Any, owner: Any = None) -> int:
        if not isinstance(data, list):
            return read_integer(data)
        numbers = {self.names.read(name) for name in data}
        if not all(0 <= number < 2**16 for number in numbers):
            raise ValueError(f"{data!r:.60} is not a list of {self.names.what}s")
        return sum(1 << number for number in numbers)


@dataclass(frozen=True)
class Rows:
    """An array as an object, with a name for each item. Items that are `blank` are left out."""

    names: Names
    blank: int = 0


@dataclass(frozen=True)
class Derived:
    """A field that is not written, and is ignored in a file. `Saving.derive` fills it in."""


#: By a type, such as `CardNumber`, or by a field, such as "Player.hand", which comes first.
Forms = Mapping[Any, Form | Rows | Derived]


@dataclass(frozen=True, kw_only=True)
class Saving:
    """How a game's positions are written in stored files, and read back.

    Wherever there is a config, it is what `configure` returned.
    """

    #: From the config.
    forms: Callable[[Any], Forms] = lambda _: {}
    #: What files call a field that has been renamed, as in {"Player.heat": "warmth"}.
    keys: Mapping[str, str] | None = None
    #: Complete a position that has been read, given the config.
    derive: Callable[[Any, Any], None] = lambda s, config: None
    #: Whether a position would go on alike under two revisions, given its config and the other.
    plays_alike: Callable[[Any, Any, Any], bool] = lambda s, own, other: False
    #: Turn a position of version 1, in which all was numbered, into one that `forms` can read.
    position_v1: Callable[[dict[str, Any]], dict[str, Any]] = lambda position: position
    #: Copy the fields that version 1 lacks into a position, from the same game played again.
    recall_v1: Callable[[Any, Any], None] | None = None
    #: Files of version 1 hold a hash of the tables' bytes. This gives those bytes as they were
    #: then, from the options and revision 1's config, so that the tables are free to change.
    tables_v1: Callable[[Mapping[str, Any], Any], bytes] = lambda _, c: bytes(bytes_of(c.tables))


def read_integer(data: Any) -> int:
    """A large one is a string: decimal, or in version 1 hexadecimal."""
    if not is_integer(data) and not (isinstance(data, str) and len(data) > 15):
        raise ValueError(f"{data!r:.60} is not of type int")
    return int(data, 0) if isinstance(data, str) else int(data)


def in_layout(record: Record, layout: list[Any]) -> bytes:
    """For `tables_v1`: the fields that an older layout had, given as for `numpy.dtype`."""
    old = np.zeros(1, np.dtype(layout, align=True))
    _copy_fields(old, np.frombuffer(bytes_of(record), numpy_dtype(type(record))))
    return old.view(np.uint8).tobytes()


def _copy_fields(old: NDArray[Any], new: NDArray[Any]) -> None:
    new = new[tuple(map(slice, old.shape))]
    if old.dtype.names is None:
        old[...] = new
    for name in old.dtype.names or ():
        _copy_fields(old[name], new[name])
