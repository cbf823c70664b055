"""TOML files, which people write by hand."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from tabletop_envs.core.encoding import decoded


def read_toml(path: str | os.PathLike[str], most_bytes: int, what: str) -> dict[str, Any]:
    with Path(path).open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise ValueError(f"{what} has at most {most_bytes:,} bytes")
    lines = re.split(r"\r\n?|\n", decoded(content))
    try:
        return tomllib.loads("\n".join(lines))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))  # its fault may be an invisible character
        line = f": {lines[int(place[1]) - 1]!r:.100}" if place else ""
        raise ValueError(f"it is not valid TOML: {error}{line}") from None
