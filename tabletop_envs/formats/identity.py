"""Which game a stored file is about: its name, its options, its rules revision and users' files."""

import base64
import contextlib
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

#: For the `parts` of a format. There may be "files" too, and the first release wrote "tables".
IDENTITY = {"game": str, "options": dict, "revision": int}


def first_revision(parts: dict[str, Any]) -> dict[str, Any]:
    """The upgrade step for a file of the first release, which named no revision."""
    return parts | {"revision": 1, "tables": parts["tables"]}


def packed(path: str) -> str:
    """A user's file, as it travels inside ours."""
    return base64.b64encode(Path(path).read_bytes()).decode()


@contextlib.contextmanager
def unpacked(options: Mapping[str, Any], files: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """The options, with the path of a copy for each of the `files` that has gone or changed."""
    with contextlib.ExitStack() as stack:
        usable = dict(options)
        for key, text in files.items():
            try:
                content, path = base64.b64decode(text, validate=True), Path(options[key])
            except (ValueError, TypeError):
                raise ValueError(f"the copy of the {key} file is damaged") from None
            if not _holds(path, content):
                copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), key + path.suffix)
                copy.write_bytes(content)
                usable[key] = str(copy)
        yield usable


def _holds(path: Path, content: bytes) -> bool:
    try:
        is_likely = path.is_file() and path.stat().st_size == len(content)
        return is_likely and path.read_bytes() == content
    except OSError:
        return False
