"""What every stored file says about itself, and how older versions are read.

See docs/stored-files.md.
"""

import contextlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabletop_envs.core.options import is_integer
from tabletop_envs.formats.exact_json import exact, integer

Parts = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """A kind of file, such as "tabletop-envs replay"."""

    name: str
    #: What the newest version must hold, with the type of each.
    parts: Mapping[str, type]
    #: Step n turns version n + 1 into the next version, and leaves its argument as it is.
    upgrades: Sequence[Callable[[Parts], Parts]] = ()

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def wrap(self, parts: Mapping[str, Any]) -> Parts:
        """The JSON values of a file. A file about a game has `Setup.identity` among its parts."""
        header = {"format": self.name, "format_version": self.version}
        return header | exact(parts) | header  # type: ignore[no-any-return]

    def open(self, data: Any) -> Parts:
        """The values of a file of any version, as the newest has them."""
        if not isinstance(data, dict) or data.get("format") != self.name:
            raise ValueError(f'this is not a {self.name} file: it lacks "format": "{self.name}"')
        found: Any = data.get("format_version")
        if not is_integer(found) or found not in range(1, self.version + 1):
            raise ValueError(
                f"format_version is {found!r:.40}, and this release reads up to {self.version}."
                " A newer release of tabletop-envs may read it."
            )
        with refusing_damage():
            for upgrade in self.upgrades[found - 1 :]:
                data = upgrade(data)
        parts: Parts = data | {"format_version": self.version}
        for part, kind in self.parts.items():
            if kind is int and part in parts:
                parts[part] = integer(parts[part])
            if not isinstance(parts.get(part), kind):
                raise ValueError(f"{part} is missing, or is not of type {kind.__name__}")
        return parts


@contextlib.contextmanager
def refusing_damage() -> Iterator[None]:
    """Around code that takes the shape of stored values for granted."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise ValueError(f"a part is missing or damaged: {error!r:.200}") from error


@contextlib.contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[None]:
    """Makes whatever is wrong with a file's contents a `ValueError` that names the file."""
    try:
        with refusing_damage():
            yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error.__cause__


def read_json(path: str | os.PathLike[str], most_bytes: int) -> Any:
    with Path(path).open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise ValueError(f"such a file has at most {most_bytes:,} bytes")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is damaged, or is not JSON: {error}") from None
