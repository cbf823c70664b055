"""Weights on disk: a NumPy archive of plain arrays, with a JSON text that says what they are."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.files import replacing
from tabletop_envs.core.saved_state import check_format

FORMAT = "tabletop-envs weights"
FORMAT_VERSION = 1
MOST_BYTES = 2**30

_PARTS = {"game": str, "options": dict, "tables": str, "activation": str}


def read_weights(file: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The description and the arrays. A fault is a `ValueError`, and nothing is run as code."""
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {MOST_BYTES:,} bytes")
        with np.load(file, allow_pickle=False) as stored:
            arrays = dict(stored)
        about: Any = json.loads(str(arrays.pop("about", "null")))
    except (OSError, EOFError, RuntimeError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(getattr(error, "strerror", None) or error) from None
    check_format(about, FORMAT, FORMAT_VERSION, _PARTS)
    for name, array in arrays.items():
        if not isinstance(array, np.ndarray) or array.dtype.kind != "f":
            raise ValueError(f"{name} is not an array of floats")
    return about, arrays


def write_weights(
    path: str | os.PathLike[str], about: Mapping[str, Any], arrays: Mapping[str, Any]
) -> None:
    """An older file there stays whole until the new one is."""
    text = json.dumps({**about, "format": FORMAT, "format_version": FORMAT_VERSION})
    with replacing(Path(path)) as file:
        np.savez_compressed(file, about=text, **arrays)
