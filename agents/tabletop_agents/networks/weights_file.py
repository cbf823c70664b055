"""Weights on disk: a NumPy archive of plain arrays, with a JSON text that says what they are."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_envs.formats.archives import Arrays, read_archive
from tabletop_envs.formats.files import replacing
from tabletop_envs.formats.saved_state import check_format

FORMAT = "tabletop-envs weights"
FORMAT_VERSION = 1
MOST_BYTES = 2**30

_PARTS = {"game": str, "options": dict, "tables": str, "activation": str}


def read_weights(file: Path) -> tuple[dict[str, Any], Arrays]:
    """The description and the arrays. A fault is a `ValueError`, and nothing is run as code."""
    about, arrays = read_archive(file, MOST_BYTES)
    check_format(about, FORMAT, FORMAT_VERSION, _PARTS)
    for name, array in arrays.items():
        if array.dtype.kind != "f":
            raise ValueError(f"{name} is not an array of floats")
    return about, arrays


def write_weights(
    path: str | os.PathLike[str], about: Mapping[str, Any], arrays: Mapping[str, Any]
) -> None:
    """An older file there stays whole until the new one is."""
    text = json.dumps({**about, "format": FORMAT, "format_version": FORMAT_VERSION})
    with replacing(Path(path)) as file:
        np.savez_compressed(file, about=text, **arrays)
