"""Gradient descent on a value network, in NumPy.

Features such as a stock and an income rise and fall together, and a choice between two moves turns
on how they differ. Plain descent learns that last. So each layer's gradient is first whitened by
the second moments of its inputs, as in Shampoo.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from tabletop_agents.value.evaluation import LEADS, OUTPUTS
from tabletop_agents.value.network import Floats, ValueNetwork, aligned
from tabletop_agents.value.program import PROGRAM, multiply
from tabletop_agents.value.self_play import Experience
from tabletop_envs.core.compiler import current_mode

_MOMENTUM = 0.9
#: The most frequent inputs are whitened together. The rest are only scaled.
_WHITENED = 384
#: Added to second moments, so that what hardly varies is not blown up.
_DAMPING = 1e-3
#: The same for the inputs that are only scaled. It is larger, since a rare one is mostly noise.
_RARE = 3e-2
#: The positions that second moments are measured on.
_SAMPLE = 3000
#: The weight of the newest round in a feature's mean square, and of the newest step in a unit's.
_PER_ROUND, _PER_STEP = 0.05, 0.02
#: An error in the lead beyond this many `lead_scale`s pulls no harder.
_LARGEST_ERROR = 2.0


class _Whitening(NamedTuple):
    frequent: NDArray[np.intp]
    matrix: Floats
    scales: Floats


class Fitter:
    """It changes the network's weights in place."""

    def __init__(self, network: ValueNetwork) -> None:
        self.network = network
        #: All that it remembers. The counts are of rounds and of steps.
        self.arrays: dict[str, NDArray[Any]] = {
            "counts": np.zeros(2, np.int64),
            "fitted": network.weights,
            "momentum": np.zeros_like(network.weights),
            "feature_squares": np.zeros(network.sizes[0] + 1),
            **{f"unit_squares{n}": np.zeros(size) for n, size in enumerate(network.sizes[1:])},
        }
        self._gradient = aligned(len(network.weights))

    def fit(
        self, seen: Experience, batch_size: int, rate: float, rng: np.random.Generator
    ) -> dict[str, float]:
        """One pass. Gives the root mean square errors of the seat's own chance and lead."""
        order, errors = rng.permutation(len(seen.wins)), []
        whitenings = self._whitenings(seen.features[order[:_SAMPLE]])
        for rows in np.array_split(order, max(1, len(order) // batch_size)):
            inputs, outputs = self._forward(seen.features[rows])
            error = _errors(outputs, seen.wins[rows], seen.leads[rows])
            errors.append(error[:, [0, LEADS]])
            self._backward(inputs, error / np.float32(len(rows)))
            self._step(whitenings, rate)
        if not np.isfinite(self.network.weights).all():
            raise FloatingPointError("the value network's weights are no longer finite")
        win, lead = np.sqrt(np.mean(np.concatenate(errors) ** 2, axis=0)).tolist()
        return {"win_error": win, "lead_error": lead * self.network.lead_scale}

    def _forward(self, features: sparse.csr_array) -> tuple[list[Any], Floats]:
        """Each layer's inputs, which end with a 1, and the last one's outputs."""
        first, *later = self.network.layers()
        inputs, sums = [features], _product(features, first)
        for layer in later:
            inputs.append(np.hstack([np.maximum(sums, 0), np.ones((len(sums), 1), np.float32)]))
            sums = inputs[-1] @ layer
        return inputs, sums

    def _backward(self, inputs: list[Any], error: Floats) -> None:
        layers, gradients = self.network.layers(), self.network.layers(self._gradient)
        for index in range(len(layers) - 1, 0, -1):
            gradients[index][:] = inputs[index].T @ error
            error = error @ layers[index][:-1].T * (inputs[index][:, :-1] > 0)
        gradients[0][:] = _product(inputs[0].T.tocsr(), error)

    def _whitenings(self, features: sparse.csr_array) -> list[_Whitening]:
        count, size = features.shape
        self.arrays["counts"][0] += 1
        squares = self.arrays["feature_squares"]
        fresh = np.bincount(features.indices, features.data**2, size) / count
        squares += max(_PER_ROUND, 1 / self.arrays["counts"][0]) * (fresh - squares)
        by_frequency = np.argsort(-np.bincount(features.indices, minlength=size), kind="stable")
        frequent = np.sort(by_frequency[:_WHITENED])
        scales = ((squares[:, None] + _RARE) ** -0.5).astype(np.float32)
        return [_Whitening(frequent, _whitener(features[:, frequent].toarray()), scales)] + [
            _Whitening(np.arange(units.shape[1]), _whitener(units), np.ones(1, np.float32))
            for units in self._forward(features)[0][1:]
        ]

    def _step(self, whitenings: list[_Whitening], rate: float) -> None:
        """As in Adam, each unit's steps are of about the same size."""
        self.arrays["counts"][1] += 1
        share, momentum = max(_PER_STEP, 1 / self.arrays["counts"][1]), self.arrays["momentum"]
        for index, gradient in enumerate(self.network.layers(self._gradient)):
            frequent, matrix, scales = whitenings[index]
            white, squares = matrix @ gradient[frequent], self.arrays[f"unit_squares{index}"]
            gradient *= scales
            gradient[frequent] = white
            squares += share * (np.mean(white**2, axis=0) - squares)
            size = np.sqrt(squares + 0.1 * squares.mean()) + 1e-20
            gradient *= ((1 - _MOMENTUM) / size).astype(np.float32)
        momentum *= _MOMENTUM
        momentum += self._gradient
        self.network.weights -= np.float32(rate) * momentum


def _errors(outputs: Floats, wins: Floats, leads: Floats) -> Floats:
    """The gradient of the loss: cross-entropy for who wins, and Huber's loss for the leads."""
    wins = np.hstack([wins, 1 - np.nansum(wins, axis=1, keepdims=True)])
    chances = special.softmax(np.where(np.isnan(wins), -np.inf, outputs[:, :LEADS]), axis=1)
    error = np.zeros_like(outputs)
    error[:, :LEADS] = chances - wins
    error[:, LEADS:OUTPUTS] = np.clip(
        outputs[:, LEADS:OUTPUTS] - leads, -_LARGEST_ERROR, _LARGEST_ERROR
    )
    return np.nan_to_num(error)


def _whitener(inputs: Floats) -> Floats:
    moments, axes = np.linalg.eigh(inputs.T @ inputs / len(inputs))
    matrix: Floats = axes * (np.maximum(moments, 0) + _DAMPING) ** -0.5 @ axes.T
    return matrix


def _product(left: sparse.csr_array, right: Floats) -> Floats:
    """SciPy's own product takes five times as long."""
    width = right.shape[1]
    product = aligned(left.shape[0] * width).reshape(-1, width)
    starts, edges = left.indices.astype(np.int64) * width, left.indptr.astype(np.int64)
    PROGRAM.load(current_mode())[multiply](edges, starts, left.data, right, width, product)
    return product
