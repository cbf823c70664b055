"""A value network on disk: a NumPy archive of plain arrays, with a JSON text that names them."""

import contextlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from tabletop_agents.networks.weights_file import MOST_BYTES
from tabletop_agents.value.network import ValueNetwork
from tabletop_envs.core import Number, is_integer, read_option
from tabletop_envs.formats import IDENTITY, Format, read_archive, reading, replacing

VALUE_NETWORK = Format(
    "tabletop-envs value network",
    IDENTITY | {"features": list, "features_version": int, "style": dict},
)
_LEAD_SCALE = Number(1, 1e-3, 1e6, "")


def holds_value_network(file: Path) -> bool:
    """By what it says of itself. A file that cannot say so does not."""
    with contextlib.suppress(ValueError):
        about = read_archive(file, MOST_BYTES, only_about=True)[0]
        return isinstance(about, dict) and about.get("format") == VALUE_NETWORK.name
    return False


def read_value_network(file: Path) -> tuple[ValueNetwork, dict[str, Any]]:
    """The network, and what else the file says. Nothing in it is run as code."""
    with reading(file):
        stored, arrays = read_archive(file, MOST_BYTES)
        about = VALUE_NETWORK.open(stored)
        features = dict(about.pop("features"))
        if not all(is_integer(size) and size > 0 for size in features.values()):
            raise ValueError("the sizes of its features are damaged")
        layers = [arrays[f"layer{index}"] for index in range(len(arrays))]
        lead_scale = read_option("lead_scale", _LEAD_SCALE, about.pop("lead_scale"))
        network = ValueNetwork(features, [layer.shape[1] for layer in layers[:-1]], lead_scale)
        for index, (layer, found) in enumerate(zip(network.layers(), layers, strict=True)):
            if found.shape != layer.shape or found.dtype.char not in "ef":
                raise ValueError(f"layer{index} must be floats of shape {layer.shape}")
            layer[:] = found
        if not np.isfinite(network.weights).all():
            raise ValueError("some weights are not finite")
    return network, {key: about[key] for key in about.keys() - VALUE_NETWORK.wrap({}).keys()}


def write_value_network(
    path: str | os.PathLike[str],
    network: ValueNetwork,
    about: Mapping[str, Any],
    precision: DTypeLike,
) -> None:
    """An older file there stays whole until the new one is."""
    own = {"features": [*network.features.items()], "lead_scale": network.lead_scale}
    arrays: dict[str, Any] = {
        f"layer{n}": layer.astype(precision) for n, layer in enumerate(network.layers())
    }
    with replacing(Path(path)) as file:
        np.savez_compressed(file, about=json.dumps(VALUE_NETWORK.wrap({**about, **own})), **arrays)
