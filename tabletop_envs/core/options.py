"""Declared options, and the check of what users give for them."""

import difflib
import json
import numbers
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Protocol

import numpy as np


class Option(Protocol):
    """What every kind of option has: a default, a description and a check of its values."""

    @property
    def default(self) -> Any: ...
    @property
    def about(self) -> str: ...
    @property
    def valid(self) -> str:
        """The valid values in words, to follow "must be"."""

    def read(self, value: Any) -> Any:
        """The value in its one JSON form. A `ValueError`, which may give a reason, refuses it."""


@dataclass(frozen=True)
class Integer:
    """An option that is a whole number from `low` to `high`."""

    default: int
    low: int
    high: int
    about: str

    @property
    def valid(self) -> str:
        if self.low == self.high:
            return str(self.low)
        return f"a whole number from {self.low} to {self.high}"

    def read(self, value: Any) -> int:
        if not is_integer(value) or not self.low <= value <= self.high:
            raise ValueError
        return int(value)


@dataclass(frozen=True)
class Number:
    """An option that is a real number from `low` to `high`."""

    default: float
    low: float
    high: float
    about: str

    @property
    def valid(self) -> str:
        return f"a number from {self.low} to {self.high}"

    def read(self, value: Any) -> float:
        if not isinstance(value, numbers.Real) or isinstance(value, bool):
            raise ValueError
        if value < self.low or not value <= self.high:
            raise ValueError
        return float(value)


@dataclass(frozen=True)
class Switch:
    """An option that is true or false."""

    default: bool
    about: str
    valid = "true or false"

    def read(self, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise ValueError
        return bool(value)


@dataclass(frozen=True)
class Choice:
    """An option that is one of some words. The first is the default."""

    choices: tuple[str, ...]
    about: str

    @property
    def default(self) -> str:
        return self.choices[0]

    @property
    def valid(self) -> str:
        return "one of " + ", ".join(map(repr, self.choices))

    def read(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.choices:
            raise ValueError
        return str(value)


@dataclass(frozen=True)
class FilePath:
    """An option that names a user's file, or is None. The path is made absolute."""

    about: str
    default = None
    valid = "the path of a file, or None"

    def read(self, value: Any) -> str | None:
        if value is None:
            return None
        if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
            raise ValueError
        return str(Path(os.path.expanduser(value)).absolute())  # noqa: PTH111 (Path's can raise)


@dataclass(frozen=True)
class Custom:
    """Any other option. See `Option` for the parts."""

    default: Any
    valid: str
    read: Callable[[Any], Any]
    about: str
    #: Values besides the default for tests to try. Each need only suit some other options.
    examples: tuple[Any, ...] = ()


class PlacedError(ValueError):
    """A refusal that says where the fault is, such as a line of a file, and needs no preface."""


def is_integer(value: object) -> bool:
    """Whether it is a whole number of Python or NumPy, and not a boolean."""
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def read_option(name: str, option: Option, value: Any) -> Any:
    """The checked value of one option. A `ValueError` names it and its valid values."""
    try:
        return option.read(value)
    except PlacedError:
        raise
    except ValueError as error:
        reason = f": {error}" if str(error) else ""
        raise ValueError(f"{name} must be {option.valid}, not {value!r:.200}{reason}") from None


def read_options(
    owner: str, declared: Mapping[str, Option], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Every declared option, checked, with the defaults filled in."""
    for name in given:
        if name not in declared:
            raise ValueError(unknown(f"option of {owner}", name, declared))
    return {
        name: read_option(name, option, given.get(name, option.default))
        for name, option in declared.items()
    }


def parse_value(text: str) -> Any:
    """A value as it is typed on a command line: JSON, a list with commas, or else the text."""
    words = {"true": True, "false": False, "none": None}
    if text.strip().lower() in words:
        return words[text.strip().lower()]
    if re.fullmatch(r"\d+[eE]\d\d?|\d+(_\d{3})+", text):
        return int(Decimal(text))  # a count such as 1e6 suits a whole number and any other
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    if re.fullmatch(r"\s*[-+]?(\d+\.\d*|\.\d+)\s*", text):
        return float(text)  # JSON has no .5
    if "," not in text:
        return text
    items = text.strip()
    items = items[1:-1] if items.startswith("[") and items.endswith("]") else items
    return [parse_value(item.strip()) for item in items.split(",")]


def unknown(what: str, name: object, known: Iterable[str], most: int = 24) -> str:
    """The message for a name that is not known, with the nearest one and the valid ones."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listing = ", ".join(names[:most]) + (", ..." if len(names) > most else "")
    return f"{name!r:.200} is not a known {what}.{hint} Valid: {listing or 'none'}"
