"""Weights on disk: a NumPy archive of plain arrays, with a JSON text that says what they are."""

import json
import os
from collections.abc import Mapping
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_agents.encoder import Encoding
from tabletop_agents.networks.models import Network, Perceptron, Scorer
from tabletop_envs import Setup
from tabletop_envs.formats.archives import Arrays, read_archive
from tabletop_envs.formats.envelope import Format, refusing_damage
from tabletop_envs.formats.files import replacing
from tabletop_envs.formats.identity import IDENTITY

MOST_BYTES = 2**30


def _from_version_1(about: dict[str, Any]) -> dict[str, Any]:
    """It had hashes of the tables and the encoder, and the default options' kinds by position."""
    parts = {key: value for key, value in about.items() if key not in ("tables", "encoder")}
    if "encoder" not in about:
        return parts | {"revision": 1, "network": "mlp"}
    kinds = list(Encoding(Setup(about["game"], {}, 1)).kinds)
    return parts | {"revision": 1, "network": "scorer", "features_version": 1, "kinds": kinds}


WEIGHTS = Format(
    "tabletop-envs weights", IDENTITY | {"network": str, "activation": str}, [_from_version_1]
)


def read_weights(file: Path) -> tuple[Network, dict[str, Any]]:
    """The network, and what else the file says. Nothing in it is run as code."""
    try:
        with refusing_damage():
            stored, arrays = read_archive(file, MOST_BYTES)
            about = WEIGHTS.open(stored)
            if not isinstance(about.get("files", {}), dict):
                raise ValueError("files is not of type dict")
            network = _network_of(about, arrays)
    except ValueError as error:
        raise ValueError(f"cannot load weights from {file}: {error}") from None
    ours = {*WEIGHTS.wrap({}), *network.about()}
    return network, {key: value for key, value in about.items() if key not in ours}


def write_weights(path: str | os.PathLike[str], network: Network, about: Mapping[str, Any]) -> None:
    """An older file there stays whole until the new one is."""
    text = json.dumps(WEIGHTS.wrap({**about, **network.about()}))
    arrays: dict[str, Any] = network.arrays()
    with replacing(Path(path)) as file:
        np.savez_compressed(file, about=text, **arrays)


def _network_of(about: Mapping[str, Any], arrays: Arrays) -> Network:
    for name, array in arrays.items():
        if array.dtype.kind != "f":
            raise ValueError(f"{name} is not an array of floats")
    try:
        numbers = takewhile(lambda index: f"weights{index}" in arrays, count())
        layers = [(arrays[f"weights{index}"], arrays[f"bias{index}"]) for index in numbers]
        network: Network
        network = trunk = Perceptron(layers, about["activation"])
        if about["network"] == "scorer":
            named = about["kinds"], about["features_version"]
            network = Scorer(trunk, arrays["projection"], arrays["embedding"], *named)
        elif about["network"] != "mlp":
            raise ValueError(f"its network is {about['network']!r:.40}, not mlp or scorer")
    except KeyError as error:
        raise ValueError(f"it lacks {error}") from None
    for name in arrays.keys() - network.arrays().keys():
        raise ValueError(f"the array {name!r} is no part of its network")
    return network
