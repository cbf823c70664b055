"""Weights on disk: a NumPy archive of plain arrays, with a JSON text that says what they are."""

import json
import os
from collections.abc import Mapping
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_agents.encoder import Encoding
from tabletop_agents.networks import own
from tabletop_agents.networks.models import Perceptron, Scorer
from tabletop_envs import Setup
from tabletop_envs.formats import IDENTITY, Arrays, Format, read_archive, refusing_damage, replacing

MOST_BYTES = 2**30
_CRITIC = "critic/"

Network = Perceptron | Scorer | own.OwnNetwork


def _from_version_1(about: dict[str, Any]) -> dict[str, Any]:
    """It had hashes of the tables and the encoder, and the default options' kinds by position."""
    parts = {key: value for key, value in about.items() if key not in ("tables", "encoder")}
    if "encoder" not in about:
        return parts | {"revision": 1, "network": "mlp"}
    kinds = list(Encoding(Setup(about["game"], {}, revision=1), version=1).kinds)
    return parts | {"revision": 1, "network": "scorer", "features_version": 1, "kinds": kinds}


#: Version 3 may have a critic, or the arrays of a user's own network.
WEIGHTS = Format(
    "tabletop-envs weights", IDENTITY | {"network": str, "activation": str}, [_from_version_1, dict]
)


def read_weights(file: Path) -> tuple[Network, Perceptron | None, dict[str, Any]]:
    """The network, its critic, and what else the file says. Nothing in it is run as code."""
    try:
        with refusing_damage():
            stored, arrays = read_archive(file, MOST_BYTES)
            about = WEIGHTS.open(stored)
            if not isinstance(about.get("files", {}), dict):
                raise ValueError("files is not of type dict")
            network, critic = _networks_of(about, arrays)
    except ValueError as error:
        raise ValueError(f"cannot load weights from {file}: {error}") from None
    ours = {*WEIGHTS.wrap({}), *network.about()}
    if isinstance(network, own.OwnNetwork):
        own.recall(network.name, file)
    return network, critic, {key: value for key, value in about.items() if key not in ours}


def write_weights(
    path: str | os.PathLike[str],
    network: Network,
    critic: Perceptron | None,
    about: Mapping[str, Any],
) -> None:
    """An older file there stays whole until the new one is."""
    text = json.dumps(WEIGHTS.wrap({**about, **network.about()}))
    arrays: dict[str, Any] = _arrays_of(network, critic)
    if isinstance(network, own.OwnNetwork):
        own.remember(network.name, Path(path))
    with replacing(Path(path)) as file:
        np.savez_compressed(file, about=text, **arrays)


def _arrays_of(network: Network, critic: Perceptron | None) -> Arrays:
    critics = {_CRITIC + name: array for name, array in (critic.arrays() if critic else {}).items()}
    return {**network.arrays(), **critics}


def _networks_of(about: Mapping[str, Any], arrays: Arrays) -> tuple[Network, Perceptron | None]:
    network: Network
    try:
        if about["network"] in ("mlp", "scorer"):
            network, critic = _built_in(about, arrays)
        else:
            state = {name.removeprefix("module/"): array for name, array in arrays.items()}
            network, critic = own.OwnNetwork(about["network"], state, about.get("features")), None
    except KeyError as error:
        raise ValueError(f"it lacks {error}") from None
    for name in arrays.keys() - _arrays_of(network, critic).keys():
        raise ValueError(f"the array {name!r} is no part of its network")
    return network, critic


def _built_in(about: Mapping[str, Any], arrays: Arrays) -> tuple[Network, Perceptron | None]:
    def perceptron(prefix: str) -> Perceptron:
        numbers = takewhile(lambda index: f"{prefix}weights{index}" in arrays, count())
        layers = [(arrays[f"{prefix}weights{n}"], arrays[f"{prefix}bias{n}"]) for n in numbers]
        return Perceptron(layers, about["activation"])

    for name, array in arrays.items():
        if array.dtype.kind != "f":
            raise ValueError(f"{name} is not an array of floats")
    trunk, critic = perceptron(""), perceptron(_CRITIC) if f"{_CRITIC}weights0" in arrays else None
    if critic and (critic.inputs, critic.outputs) != (trunk.inputs, 1):
        raise ValueError("the shapes of the critic do not fit")
    if about["network"] == "mlp":
        return trunk, critic
    named = about["kinds"], about["features_version"]
    return Scorer(trunk, arrays["projection"], arrays["embedding"], *named), critic
