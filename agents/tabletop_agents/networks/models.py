"""The two kinds of trained network, in NumPy. Each gives a logit for the legal actions."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.encoder import Encoding, Floats
from tabletop_envs.runtime.agent import Integers, Turns
from tabletop_envs.runtime.setup import Setup

#: Weights as [inputs, outputs], and biases.
Layers = Sequence[tuple[Floats, Floats]]

_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "tanh": lambda x: np.tanh(x, out=x),
    "relu": lambda x: np.maximum(x, 0, out=x),
}


class Logits(NamedTuple):
    """An item for each action that may be played. Those of one decision are together."""

    rows: Integers
    actions: Integers
    logits: Floats


class Perceptron:
    """From the whole observation to a logit for every action."""

    def __init__(self, layers: Layers, activation: str) -> None:
        if activation not in _ACTIVATIONS:
            raise ValueError(f"the activation must be one of {', '.join(_ACTIVATIONS)}")
        if not layers:
            raise ValueError("a network needs at least one layer")
        self._activation = activation
        self.layers = [(_finite(weights), _finite(bias)) for weights, bias in layers]
        inputs = None
        for index, (weights, bias) in enumerate(self.layers):
            if (
                bias.ndim != 1
                or weights.shape[1:] != bias.shape
                or inputs not in (None, len(weights))
            ):
                raise ValueError(f"the shapes of layer {index} do not fit")
            inputs = len(bias)
        self.inputs, self.outputs = len(self.layers[0][0]), len(self.layers[-1][1])

    def __call__(self, values: Floats) -> Floats:
        for index, (weights, bias) in enumerate(self.layers):
            values = (_ACTIVATIONS[self._activation](values) if index else values) @ weights
            values += bias
        return values

    def arrays(self) -> dict[str, Floats]:
        return {
            f"{name}{index}": array
            for index, layer in enumerate(self.layers)
            for name, array in zip(("weights", "bias"), layer, strict=True)
        }

    def mismatch(self, setup: Setup) -> str:
        """Why it cannot play that game, or ""."""
        fits = (self.inputs, self.outputs) == (setup.observation_size, setup.num_actions)
        return "" if fits else f"it maps {self.inputs} values to {self.outputs} actions"

    def logits(self, turns: Turns) -> Logits:
        places = np.flatnonzero(turns.action_mask)
        return Logits(*np.divmod(places, self.outputs), self(turns.observation).ravel()[places])


class Scorer:
    """Scores each legal action from its own view, with the same weights for all of them.

    The trunk turns the context into a shift and a query. An action's logit is
    `query . relu(view @ projection + embedding[kind] + shift)`.
    """

    def __init__(
        self, trunk: Perceptron, projection: Floats, embedding: Floats, signature: str
    ) -> None:
        self.trunk, self.signature = trunk, signature
        self.projection, self.embedding = _finite(projection), _finite(embedding)
        if not self.projection.shape[1:] == self.embedding.shape[1:] == (trunk.outputs / 2,):
            raise ValueError("the shapes of the projection and the embedding do not fit")
        self._encoding: Encoding | None = None

    def arrays(self) -> dict[str, Floats]:
        return {**self.trunk.arrays(), "projection": self.projection, "embedding": self.embedding}

    def mismatch(self, setup: Setup) -> str:
        encoding = self._encoding_for(setup)
        encoder, sizes = encoding.encoder, (len(self.projection), len(self.embedding))
        fits = (self.signature, *sizes) == (encoder.signature, encoder.view_size, encoder.kinds)
        if not fits or self.trunk.inputs != encoding.context_size:
            return "it was made for another version of the game's encoder"
        return ""

    def logits(self, turns: Turns) -> Logits:
        encoded = self._encoding_for(turns.setup)(turns.observation, turns.action_mask)
        width, asked = self.embedding.shape[1], self.trunk(encoded.context)[encoded.rows]
        hidden = encoded.views @ self.projection
        hidden += self.embedding[encoded.kinds]
        hidden += asked[:, :width]
        logits = np.vecdot(np.maximum(hidden, 0, out=hidden), asked[:, width:])
        return Logits(encoded.rows, encoded.actions, logits)

    def _encoding_for(self, setup: Setup) -> Encoding:
        encoding = self._encoding
        if encoding is None or encoding.setup is not setup:
            encoding = self._encoding = Encoding(setup)
        return encoding


def network_of(about: Mapping[str, Any], arrays: Mapping[str, Floats]) -> Perceptron | Scorer:
    """From the contents of a weights file."""
    try:
        numbers = takewhile(lambda index: f"weights{index}" in arrays, count())
        layers = [(arrays[f"weights{index}"], arrays[f"bias{index}"]) for index in numbers]
        network: Perceptron | Scorer
        network = trunk = Perceptron(layers, about["activation"])
        if "encoder" in about:
            network = Scorer(trunk, arrays["projection"], arrays["embedding"], about["encoder"])
    except KeyError as error:
        raise ValueError(f"it lacks the array {error}") from None
    for name in arrays.keys() - network.arrays().keys():
        raise ValueError(f"the array {name!r} is no part of its network")
    return network


def _finite(values: NDArray[Any]) -> Floats:
    with np.errstate(over="ignore"):
        array = np.array(values, np.float32, order="C")
    if not np.isfinite(array).all():
        raise ValueError("some weights are not finite")
    return array
