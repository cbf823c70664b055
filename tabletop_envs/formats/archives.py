"""Reading a NumPy archive of plain arrays, whose `about` is a JSON text that says what they are."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def read_archive(file: Path, most_bytes: int, *, only_about: bool = False) -> tuple[Any, Arrays]:
    """The `about` and the arrays. A fault is a `ValueError`, and nothing is run as code.

    With `only_about` the arrays are neither read nor checked.
    """
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > most_bytes:
                raise ValueError(f"it unpacks to more than the limit of {most_bytes:,} bytes")
            # NumPy may stop reading before the checksum.
            if member := not only_about and archive.testzip():
                raise ValueError(f"{member} is damaged")
        with np.load(file, allow_pickle=False) as stored:
            arrays = {name: stored[name] for name in stored if name == "about" or not only_about}
        about = json.loads(str(arrays.pop("about", "null")))
    except (OSError, EOFError, RuntimeError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(getattr(error, "strerror", None) or error) from None
    for name, array in arrays.items():
        if not isinstance(array, np.ndarray):
            raise ValueError(f"{name} is not an array")
    return about, arrays
