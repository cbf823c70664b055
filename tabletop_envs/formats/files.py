"""Reading a file that a person wrote, and writing one so that nothing is lost."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO


def decoded(content: bytes) -> str:
    """Text as editors and spreadsheets save it."""
    import charset_normalizer  # slow to import

    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    # Its usual threshold turns down a short file with a few accents.
    best = charset_normalizer.from_bytes(content, threshold=1.0, cp_isolation=encodings).best()
    if best is None:
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    return str(best)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file. Whatever happens, the path holds all of the old one or all of the new."""
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
