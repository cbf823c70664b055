"""The two kinds of trained network, without torch. Each gives a logit for the legal actions."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.encoder import Encoding
from tabletop_agents.inputs import Floats, Inputs
from tabletop_agents.networks.compiled_scorer import CompiledScorer
from tabletop_envs import Setup, Turns
from tabletop_envs.runtime import Integers

#: Weights as [inputs, outputs], and biases.
Layers = Sequence[tuple[Floats, Floats]]

_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "tanh": lambda x: np.tanh(x, out=x),
    "relu": lambda x: np.maximum(x, 0, out=x),
}
_inputs_of = lru_cache(maxsize=8)(Inputs)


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
        self.activation = activation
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
            values = (_ACTIVATIONS[self.activation](values) if index else values) @ weights
            values += bias
        return values

    def about(self) -> dict[str, Any]:
        """What a weights file says of it, beside the arrays."""
        return {"network": "mlp"}

    def arrays(self) -> dict[str, Floats]:
        return {
            f"{name}{index}": array
            for index, layer in enumerate(self.layers)
            for name, array in zip(("weights", "bias"), layer, strict=True)
        }

    def reading(self, own: Sequence[Hashable], wanted: Sequence[Hashable]) -> "Perceptron":
        """With other inputs, which are matched by name. Those that are new get no weight."""
        (weights, bias), *rest = self.layers
        return Perceptron([(_rows_named(weights, own, wanted), bias), *rest], self.activation)

    def mismatch(self, setup: Setup) -> str:
        """Why it cannot play that game, or ""."""
        fits = (self.inputs, self.outputs) == (setup.observation_size, setup.num_actions)
        return "" if fits else f"it maps {self.inputs} values to {self.outputs} actions"

    def critic_input(self, turns: Turns) -> Floats:
        return _inputs_of(turns.setup).checked(turns.observation, turns.action_mask)[0]

    def logits(self, turns: Turns) -> Logits:
        observations, masks = _inputs_of(turns.setup).checked(turns.observation, turns.action_mask)
        places = np.flatnonzero(masks)
        return Logits(*np.divmod(places, self.outputs), self(observations).ravel()[places])


class Scorer:
    """Scores each legal action from its own view, with the same weights for all of them.

    The trunk turns the context into a shift and a query. An action's logit is
    `query . relu(view @ projection + embedding[kind] + shift)`.
    """

    def __init__(
        self,
        trunk: Perceptron,
        projection: Floats,
        embedding: Floats,
        kinds: Sequence[str],
        features_version: int,
    ) -> None:
        """`kinds` names the embedding's rows. A kind without one gets zeros, as before training."""
        self.trunk, self.kinds, self.features_version = trunk, tuple(kinds), features_version
        self.projection, self.embedding = _finite(projection), _finite(embedding)
        if not self.projection.shape[1:] == self.embedding.shape[1:] == (trunk.outputs / 2,):
            raise ValueError("the shapes of the projection and the embedding do not fit")
        if not len({*kinds}) == len(kinds) == len(embedding):
            raise ValueError("each row of the embedding needs a name of its own")
        if not isinstance(features_version, int):
            raise ValueError(f"the features version must be a number, not {features_version!r:.40}")
        self._encoding: Encoding | None = None
        self._compiled: CompiledScorer | None = None

    def about(self) -> dict[str, Any]:
        named = {"features_version": self.features_version, "kinds": list(self.kinds)}
        return {"network": "scorer", **named}

    def arrays(self) -> dict[str, Floats]:
        return {**self.trunk.arrays(), "projection": self.projection, "embedding": self.embedding}

    def embedding_for(self, kinds: Sequence[str]) -> Floats:
        return _rows_named(self.embedding, self.kinds, kinds)

    def guessed_embedding(self, kinds: Sequence[str]) -> Floats:
        """An untrained row gets the mean of the trained ones whose names have its first word."""
        rows = self.embedding_for(kinds)
        is_trained, verbs = rows.any(axis=1), np.array([kind.partition(" ")[0] for kind in kinds])
        for verb in np.unique(verbs[is_trained]):
            rows[~is_trained & (verbs == verb)] = rows[is_trained & (verbs == verb)].mean(axis=0)
        return rows

    def mismatch(self, setup: Setup) -> str:
        try:
            encoding = self._encoding_for(setup)
        except ValueError as error:
            return str(error)
        encoder = encoding.encoder
        if (self.trunk.inputs, len(self.projection)) != (encoding.context_size, encoder.view_size):
            return f"its shapes do not fit features version {encoder.version}"
        for kind in {*self.kinds}.difference(encoder.kinds):
            return f"it has weights for {kind!r:.60}, which the game's encoder does not know"
        return ""

    def critic_input(self, turns: Turns) -> Floats:
        return self._encoding_for(turns.setup)(turns.observation, turns.action_mask).context

    def logits(self, turns: Turns) -> Logits:
        scorer = self.compiled_for(turns.setup)
        encoded = scorer.encoding(turns.observation, turns.action_mask)
        return Logits(encoded.rows, encoded.actions, scorer.logits(encoded))

    def compiled_for(self, setup: Setup) -> CompiledScorer:
        scorer = self._compiled
        if scorer is None or scorer.encoding.setup is not setup:
            if fault := self.mismatch(setup):
                raise ValueError(f"this policy cannot play here: {fault}")
            encoding, trunk = self._encoding_for(setup), self.trunk
            embedding = self.embedding_for(encoding.kinds)
            parts = trunk.layers, trunk.activation, self.projection, embedding
            scorer = self._compiled = CompiledScorer(encoding, *parts)
        return scorer

    def _encoding_for(self, setup: Setup) -> Encoding:
        encoding = self._encoding
        if encoding is None or encoding.setup is not setup:
            encoding = self._encoding = Encoding(setup, self.features_version)
        return encoding

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compiled": None}


def _rows_named(rows: Floats, own: Sequence[Hashable], wanted: Sequence[Hashable]) -> Floats:
    by_name, zeros = dict(zip(own, rows, strict=True)), np.zeros_like(rows[0])
    return np.array([by_name.get(name, zeros) for name in wanted])


def _finite(values: NDArray[Any]) -> Floats:
    with np.errstate(over="ignore"):
        array = np.array(values, np.float32, order="C")
    if not np.isfinite(array).all():
        raise ValueError("some weights are not finite")
    return array
