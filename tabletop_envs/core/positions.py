"""A position that a person typed, as a game's `arrange` reads it. See docs/positions.md."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from tabletop_envs.core.options import Integer, Switch, parse_value, read_option
from tabletop_envs.core.words import plain, spelled

D = TypeVar("D")
#: Names in the order of their numbers, or with a number for each.
Names = Sequence[str] | Mapping[str, int]


class Section:
    """A table of the file. Letter case and punctuation count in neither its keys nor its names.

    Each error starts with the place, such as `you.hand`. A key that nobody asks for is an error.
    """

    def __init__(self, values: object, place: str = "") -> None:
        self._place = place
        if not isinstance(values, Mapping):
            raise ValueError(f"{place} must be a table of keys and values, not {values!r:.60}")
        #: Both are by the plain key.
        self._values: dict[str, Any] = {}
        self._typed: dict[str, str] = {}
        for key, value in values.items():
            if plain(key) in self._values:
                self.refuse(key, "it is given twice")
            self._values[plain(key)], self._typed[plain(key)] = value, key
        self._asked: dict[str, str] = {}
        self._inner: dict[str, list[Section]] = {}

    def __contains__(self, key: str) -> bool:
        self._asked.setdefault(plain(key), key)
        return plain(key) in self._values

    def __bool__(self) -> bool:
        return bool(self._values)

    def value(self, key: str, default: Any = None) -> Any:
        """As it was typed."""
        return self._values[plain(key)] if key in self else default

    def integer(self, key: str, default: int, low: int, high: int) -> int:
        """The whole number under that key, which must lie from `low` to `high`."""
        if key not in self:
            return default
        option = Integer(low, low, high, "")
        return int(read_option(self._at(key), option, _unquoted(self.value(key))))

    def switch(self, key: str, default: bool = False) -> bool:
        """The true or false under that key."""
        value = _unquoted(self.value(key, default))
        return bool(read_option(self._at(key), Switch(False, ""), value))

    def name(self, key: str, what: str, names: Names, default: D) -> int | D:
        """The number of the name under that key."""
        if key not in self:
            return default
        if len(found := self.names(key, what, names)) != 1:
            self.refuse(key, f"it must name one {what}")
        return found[0]

    def names(self, key: str, what: str, names: Names) -> list[int]:
        """From a list, or from a text with commas or a name on each line."""
        typed, numbers, found = self.value(key, []), _numbered(names), []
        with self._about(key):
            for item in typed if isinstance(typed, list) else [typed]:
                if isinstance(item, list | dict | float):
                    raise ValueError(f"it must be a list of names, not {typed!r:.60}")
                parts = re.split(r"[,;\n]", text := str(item))
                if (
                    len(parts) > 1
                    and not plain(text).isdigit()
                    and plain(text) in map(plain, numbers)
                ):
                    parts = [text]
                found += [spelled(what, part.strip(), numbers) for part in parts if part.strip()]
        return [numbers[name] for name in found]

    def keys(self, what: str, names: Names) -> dict[int, str]:
        """Of a table whose keys are names: each one's number, and its key to ask for the value."""
        numbers, found = _numbered(names), {}
        for key in self._typed.values():
            with self._about(key):
                if (number := numbers[spelled(what, key, numbers)]) in found:
                    raise ValueError("it is given twice")
            found[number] = key
        return found

    def is_table(self, key: str) -> bool:
        """Whether the value under that key is a table."""
        return isinstance(self.value(key), Mapping)

    def section(self, key: str) -> "Section":
        """The table under that key, which is empty if it was left out."""
        if plain(key) not in self._inner:
            self._inner[plain(key)] = [Section(self.value(key, {}), self._at(key))]
        return self._inner[plain(key)][0]

    def sections(self, key: str) -> list["Section"]:
        """A list of tables. A single table is a list of one."""
        if not isinstance(typed := self.value(key, []), list):
            return [self.section(key)]
        found = [Section(each, f"{self._at(key)}[{n}]") for n, each in enumerate(typed, 1)]
        return self._inner.setdefault(plain(key), found)

    def refuse(self, key: str, reason: str) -> NoReturn:
        """Raise a `ValueError` that names the key's place and the reason."""
        raise ValueError(f"{self._at(key)}: {reason}")

    @property
    def known_keys(self) -> list[str]:
        """Those that have been asked for."""
        return [*self._asked.values()]

    def refuse_unread_keys(self, **elsewhere: Iterable[str]) -> None:
        """`elsewhere` has the keys of other tables, to tell where a stray one belongs."""
        for key in [key for key in self._values if key not in self._asked]:
            for table, keys in elsewhere.items():
                if key in map(plain, keys):
                    self.refuse(self._typed[key], f"it belongs under [{table}]")
            with self._about(self._typed[key]):
                spelled("key here", self._typed[key], self.known_keys)
        for sections in self._inner.values():
            for section in sections:
                section.refuse_unread_keys()

    def _at(self, key: str) -> str:
        return f"{self._place}.{key:.60}" if self._place else f"{key:.60}"

    @contextmanager
    def _about(self, key: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise ValueError(f"{self._at(key)}: {error}") from None


@dataclass(frozen=True)
class Position:
    """A typed position, as a game's `arrange` gets it."""

    #: The top of the file, for what belongs to nobody.
    table: Section
    #: That of the person who typed it, whose decision it is.
    seat: int
    #: By seat.
    players: Sequence[Section]

    @property
    def you(self) -> Section:
        """The table of the person who typed it."""
        return self.players[self.seat]

    @property
    def seats(self) -> dict[str, int]:
        """The ways to name a seat: "you", "opponent 1" and on clockwise, or its number."""
        count = len(self.players)
        names = {f"opponent {n}": (self.seat + n) % count for n in range(1, count)}
        names |= {"opponent": 1 - self.seat} if count == 2 else {}
        numbers = {f"{word}{seat}": seat for word in ("seat ", "") for seat in range(count)}
        return {"you": self.seat} | names | numbers

    def hand_size(self, seat: int, default: int, most: int) -> int:
        """Of an opponent, whose cards you cannot know."""
        if not isinstance(_unquoted(self.players[seat].value("hand", 0)), int | float):
            self.players[seat].refuse(
                "hand", "an opponent's cards are secret, so give their number"
            )
        return self.players[seat].integer("hand", default, 0, most)


def _numbered(names: Names) -> Mapping[str, int]:
    return names if isinstance(names, Mapping) else {name: n for n, name in enumerate(names)}


def _unquoted(value: Any) -> Any:
    """A number or a switch may be typed as text, or with a decimal point."""
    if isinstance(value, str):
        text = value.replace("\N{MINUS SIGN}", "-").strip().removeprefix("+")
        value = {"yes": True, "no": False}.get(text.lower(), parse_value(text))
    return int(value) if isinstance(value, float) and value.is_integer() else value
