"""The `changes` option: a designer's new values for a game's numbers. See docs/changes.md."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabletop_envs.core.encoding import decoded
from tabletop_envs.core.options import Option, PlacedError, parse_value, read_option
from tabletop_envs.core.words import spelled

#: By the name of a card or the like, and then by that of one of its numbers.
Changed = Mapping[str, Mapping[str, Any]]
#: Where it was said, the name, and a number with its value. A heading has only the first two.
_Entry = tuple[str, Any, tuple[Any, Any] | None]

_LARGEST_FILE = 2**20
_WORDS = {"yes": True, "no": False, "none": None}


@dataclass(frozen=True)
class Changes:
    """The option that takes a designer's changes, as a file or a mapping.

    Its value is a mapping of all that differs from the printed game, so stored files hold the
    changes themselves.
    """

    #: What the names are of, such as "card".
    what: str
    names: Collection[str]
    #: Those of one name. The default of each is its printed value.
    numbers: Callable[[str], Mapping[str, Option]]
    #: What a name stands for, in words, where its numbers do not say enough.
    describe: Callable[[str], str] = lambda _: ""
    #: Values for tests to try, as in `Custom`.
    examples: tuple[Changed, ...] = ()

    default = None
    about = "a designer's changes to the game's numbers"
    valid = "the path of a file of changes, a mapping or None"

    def read(self, value: Any) -> Changed | None:
        if value is None:
            return None
        if isinstance(value, Mapping):
            return self._gathered(_entries_of(value))
        if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
            raise ValueError
        return self._gathered(_entries_in(Path(os.path.expanduser(value))))  # noqa: PTH111

    def find(self, name: str) -> str:
        """A name as the game spells it."""
        return spelled(self.what, name, self.names)

    def _gathered(self, entries: Iterator[_Entry]) -> Changed | None:
        given: dict[str, dict[str, Any]] = {}
        for place, typed, setting in entries:
            try:
                name = self.find(typed)
                values = given.setdefault(name, {})
                if setting:
                    self._set(name, values, *setting)
            except ValueError as error:
                raise PlacedError(f"{place}: {error}") from None
        changed = {name: self._new(name, given[name]) for name in self.names if name in given}
        return {name: values for name, values in changed.items() if values} or None

    def _set(self, name: str, values: dict[str, Any], typed: Any, value: Any) -> None:
        numbers = self.numbers(name)
        key = spelled(f"number of {name}", typed, numbers)
        if key in values:
            raise ValueError(f"{name}'s {key} is given twice")
        value = _WORDS.get(value.lower(), value.lower()) if isinstance(value, str) else value
        values[key] = read_option(f"{name}'s {key}", numbers[key], value)

    def _new(self, name: str, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            key: values[key]
            for key, number in self.numbers(name).items()
            if values.get(key, number.default) != number.default
        }

    def sentences(self, changed: Changed | None) -> list[str]:
        """One for each name, such as "Comet: cost 18 instead of 21."."""

        def phrase(name: str, key: str, value: Any) -> str:
            printed = self.numbers(name)[key].default
            if key == "banned":
                return key
            return f"{key.replace('_', ' ')} {value} instead of {printed}".lower()

        return [
            f"{name}: {', '.join(phrase(name, *pair) for pair in values.items())}."
            for name, values in (changed or {}).items()
        ]

    def paragraph(self, changed: Changed | None) -> str:
        """To end a rules text with."""
        said = " ".join(self.sentences(changed))
        return said and f"\nThis game differs from the printed one. {said}"


def _entries_of(changed: Mapping[Any, Any]) -> Iterator[_Entry]:
    for name, values in changed.items():
        if not isinstance(values, Mapping):
            raise ValueError(f"{name!r:.80} needs a mapping from its numbers to values")
        yield "changes", name, None
        yield from (("changes", name, setting) for setting in values.items())


def _entries_in(path: Path) -> Iterator[_Entry]:
    """Flat TOML whose quotes may be left out. `tomllib` would not tell a value's line."""
    name = None
    for number, whole in enumerate(_text_of(path).splitlines(), 1):
        place, line = f"{path}, line {number}", whole.partition("#")[0].strip()
        key, equals, value = line.partition("=")
        if line.startswith("[") and line.endswith("]"):
            name = line[1:-1].strip().strip('"')
            yield place, name, None
        elif equals and name is not None:
            value = value.strip().strip("'\"").replace("\N{MINUS SIGN}", "-")
            yield place, name, (key.strip(), parse_value(value))
        elif equals:
            raise PlacedError(f"{place}: {line!r:.80} needs a [name] above it, to say whose it is")
        elif line:
            raise PlacedError(
                f"{place}: {line!r:.80} is neither a [name] nor number = value."
                " A comment starts with #"
            )
    if name is None:
        raise PlacedError(f"{path}: it is empty, or has only comments")


def _text_of(path: Path) -> str:
    if not os.path.isfile(path):  # noqa: PTH113 (Path's can raise)
        raise ValueError("there is no such file")
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise ValueError(f"a file of changes has at most {_LARGEST_FILE:,} bytes")
        return decoded(path.read_bytes())
    except (ValueError, OSError) as error:
        raise PlacedError(f"{path}: {getattr(error, 'strerror', error)}") from None
