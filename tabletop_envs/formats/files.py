"""Writing a file so that nothing is lost."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO


def require_new(path: Path, *, force: bool) -> None:
    """Before the work starts: refuse a path that cannot be written, or without `force` is taken."""
    if path.is_dir():
        raise ValueError(f"{path} is a folder: give a file's name")
    for taken in () if force else filter(os.path.lexists, (path, _draft_of(path))):
        raise ValueError(f"{taken} exists: choose another name, or add --force to replace it")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror}") from None


def _draft_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.part")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file. Whatever happens, the path holds all of the old one or all of the new."""
    draft = _draft_of(path)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
