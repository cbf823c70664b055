"""A trained policy that plays from plain arrays."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.agent import Agent, Integers, Turns
from tabletop_envs.core.saved_state import check_format
from tabletop_envs.core.setup import Setup

FORMAT = "tabletop-envs weights"
FORMAT_VERSION = 1
#: The name of the weights in a run folder.
WEIGHTS_FILE = "weights.npz"
MOST_BYTES = 2**30

Floats = NDArray[np.float32]
_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "tanh": np.tanh,
    "relu": lambda x: np.maximum(x, 0),
}
_PARTS = {"game": str, "options": dict, "tables": str, "activation": str, "layers": int}


class Policy(Agent):
    """A multilayer perceptron from the observation to a logit for each action.

    It samples among the legal actions, or with `deterministic` takes the likeliest.
    """

    needs_history = False

    def __init__(
        self,
        layers: Sequence[tuple[Floats, Floats]],
        about: Mapping[str, Any],
        *,
        deterministic: bool = False,
    ) -> None:
        """`layers` has weights as [inputs, outputs] and biases. `about` is as `describe` gives."""
        if not isinstance(deterministic, bool):
            raise ValueError(f"deterministic must be true or false, not {deterministic!r}")
        if about["activation"] not in _ACTIVATIONS:
            raise ValueError(f"the activation must be one of {', '.join(_ACTIVATIONS)}")
        self.layers = [(np.array(w, np.float32), np.array(b, np.float32)) for w, b in layers]
        self.about, self.deterministic = dict(about), deterministic
        if not self.layers:
            raise ValueError("a policy needs at least one layer")
        inputs = None
        for index, (weights, bias) in enumerate(self.layers):
            if (
                bias.ndim != 1
                or weights.shape[1:] != bias.shape
                or inputs not in (None, len(weights))
            ):
                raise ValueError(f"the shapes of layer {index} do not fit")
            if not (np.isfinite(weights).all() and np.isfinite(bias).all()):
                raise ValueError(f"layer {index} has values that are not finite")
            inputs = len(bias)

    @staticmethod
    def describe(setup: Setup, activation: str, **notes: Any) -> dict[str, Any]:
        """What weights record about themselves."""
        game = {"game": setup.name, "options": setup.options, "tables": setup.tables_hash}
        return {**game, "activation": activation, **notes}

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, deterministic: bool = False) -> Self:
        """From a weights file or a run folder. Nothing in the file is run as code."""
        file = Path(path) / WEIGHTS_FILE if Path(path).is_dir() else Path(path)
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise ValueError(f"it unpacks to more than the limit of {MOST_BYTES:,} bytes")
            with np.load(file, allow_pickle=False) as arrays:
                about = json.loads(str(arrays["about"])) if "about" in arrays else None
                check_format(about, FORMAT, FORMAT_VERSION, _PARTS)
                assert about is not None
                layers = [
                    (arrays[f"weights{i}"], arrays[f"bias{i}"]) for i in range(about["layers"])
                ]
            return cls(layers, about, deterministic=deterministic)
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise ValueError(f"cannot load weights from {file}: {reason}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a NumPy archive. An older file there stays whole until the new one is."""
        about = {**self.about, "format": FORMAT, "format_version": FORMAT_VERSION}
        arrays: dict[str, Any] = {"about": json.dumps({**about, "layers": len(self.layers)})}
        for index, (weights, bias) in enumerate(self.layers):
            arrays[f"weights{index}"], arrays[f"bias{index}"] = weights, bias
        draft = Path(f"{path}.part")
        with draft.open("wb") as file:
            np.savez_compressed(file, **arrays)
        draft.replace(path)

    def check(self, setup: Setup) -> None:
        trained_on = self.about["game"], self.about["options"], self.about["tables"]
        fault = setup.differences(*trained_on, free=setup.game.transferable)
        shape = len(self.layers[0][0]), len(self.layers[-1][1])
        if not fault and shape != (setup.observation_size, setup.num_actions):
            fault = f"it maps {shape[0]} values to {shape[1]} actions"
        if fault:
            raise ValueError(f"this policy cannot play here: {fault}")

    def logits(self, observation: Floats) -> Floats:
        activation = _ACTIVATIONS[self.about["activation"]]
        values = observation
        for weights, bias in self.layers[:-1]:
            values = activation(values @ weights + bias)
        weights, bias = self.layers[-1]
        return values @ weights + bias

    def probabilities(self, turns: Turns) -> Floats:
        places, starts, odds = self._odds(turns)
        chances = np.zeros(turns.action_mask.shape, np.float32)
        totals = np.repeat(np.add.reduceat(odds, starts[:-1]), np.diff(starts))
        chances.ravel()[places] = odds / totals
        return chances

    def act_batch(self, turns: Turns) -> Integers:
        places, starts, odds = self._odds(turns)
        running = np.append(0, np.cumsum(odds))
        wanted = running[starts[:-1]] + turns.uniform() * np.diff(running[starts])
        chosen = np.searchsorted(running, wanted, side="right") - 1
        return np.asarray(
            places[chosen.clip(starts[:-1], starts[1:] - 1)] % turns.setup.num_actions
        )

    def _odds(self, turns: Turns) -> tuple[Integers, Integers, NDArray[np.float64]]:
        """Few actions are legal: their flat places, where each row's start, and their odds."""
        logits, places = self.logits(turns.observation), np.flatnonzero(turns.action_mask)
        rows, width = np.arange(len(turns) + 1), turns.setup.num_actions
        if self.deterministic:
            places = rows[:-1] * width + np.where(turns.action_mask, logits, -np.inf).argmax(axis=1)
        starts = np.searchsorted(places, rows * width)
        legal = logits.ravel()[places].astype(np.float64)
        peaks = np.repeat(np.maximum.reduceat(legal, starts[:-1]), np.diff(starts))
        return places, starts, np.exp(legal - peaks)
