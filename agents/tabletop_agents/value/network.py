"""A value network's weights, and the room that compiled code needs to run it."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.bundle import bundle_of
from tabletop_agents.search.simulation import NONE
from tabletop_agents.value import lookahead
from tabletop_agents.value.evaluation import (
    MOST_FEATURES,
    MOST_LAYERS,
    MOST_WIDTH,
    OUTPUTS,
    Evaluator,
)
from tabletop_agents.value.features import FUNCTIONS
from tabletop_envs import Setup
from tabletop_envs.core import ObservationLayout, bytes_of, numpy_dtype
from tabletop_envs.core.compiler import LANES

Floats = NDArray[np.float32]
_CACHE_LINE = 64


def aligned(count: int, dtype: Any = np.float32) -> NDArray[Any]:
    """Zeros that start on a cache line, which vector loads need to run at full speed."""
    size = count * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    array: NDArray[Any] = memory[start : start + size].view(dtype)
    return array


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def feature_sizes(setup: Setup) -> dict[str, int]:
    """The network's inputs in order, as named runs of values, such as "players[0].stock"."""
    features = bundle_of(setup.name).value_features
    return dict(_runs_of((features or setup).layout))


@lru_cache(maxsize=16)
def _runs_of(layout: ObservationLayout) -> dict[str, int]:
    slices = layout.slices
    following = [*slices, ""][1:]
    return {
        name: part.stop - part.start
        for (name, part), after in zip(slices.items(), following, strict=True)
        if not after.startswith((f"{name}.", f"{name}["))
    }


class ValueNetwork:
    """A perceptron with ReLUs. Each layer is [inputs + 1, outputs], with its biases last.

    Every size is rounded up to a multiple of `LANES`.
    """

    def __init__(self, features: dict[str, int], hidden: Sequence[int], lead_scale: float) -> None:
        self.features, self.lead_scale = features, lead_scale
        self.sizes = [padded(size) for size in (sum(features.values()), *hidden, OUTPUTS)]
        if self.sizes[0] > MOST_FEATURES:
            raise ValueError(f"a value network reads at most {MOST_FEATURES:,} values")
        if not 0 < len(hidden) < MOST_LAYERS or not 0 < min(hidden) <= max(hidden) <= MOST_WIDTH:
            raise ValueError(
                f"a value network has 1 to {MOST_LAYERS - 1} hidden layers, of at most"
                f" {MOST_WIDTH:,} units"
            )
        self.weights: Floats = aligned(sum((a + 1) * b for a, b in pairwise(self.sizes)))

    def reading(self, features: dict[str, int]) -> "ValueNetwork":
        """A copy for inputs that may have been added to or moved. It ignores the new ones."""
        twin = ValueNetwork(features, self.sizes[1:-1], self.lead_scale)
        (first, *later), (new_first, *new_later) = self.layers(), twin.layers()
        starts = dict(zip(features, accumulate(features.values(), initial=0), strict=False))
        for (name, size), start in zip(
            self.features.items(), accumulate(self.features.values(), initial=0), strict=False
        ):
            if features.get(name, 0) < size:
                raise ValueError(f"it reads {size} values of {name!r:.80}, which the game lacks")
            new_first[starts[name] :][:size] = first[start : start + size]
        for new, old in zip([new_first[-1], *new_later], [first[-1], *later], strict=True):
            new[:] = old
        return twin

    def take_over(self, other: "ValueNetwork") -> None:
        """Give the same values as a network that reads the same features, and is no wider.

        The further units keep their own inputs, and count for nothing until they have learned.
        """
        for own, taken in zip(self.layers(), other.layers(), strict=True):
            units = own[:, : taken.shape[1]]
            units[:] = 0
            units[: len(taken) - 1], units[-1] = taken[:-1], taken[-1]

    def __reduce__(self) -> tuple[Any, ...]:
        return ValueNetwork, (self.features, self.sizes[1:-1], self.lead_scale), self.weights

    def __setstate__(self, weights: Floats) -> None:
        self.weights[:] = weights

    def layers(self, flat: Floats | None = None) -> list[Floats]:
        """Views of the weights, or of another array that is laid out like them."""
        rest, layers = self.weights if flat is None else flat, []
        for inputs, outputs in pairwise(self.sizes):
            layer, rest = np.split(rest, [(inputs + 1) * outputs])
            layers.append(layer.reshape(inputs + 1, outputs))
        return layers

    def evaluator(self, setup: Setup) -> Evaluator:
        """Each thread needs one of its own."""
        if self.features != feature_sizes(setup):
            raise ValueError(f"this network does not read the features of {setup.name}")
        features, size = (
            bundle_of(setup.name).value_features,
            padded(numpy_dtype(Evaluator).itemsize),
        )
        own = bytes_of(features.tables(setup.config)) if features and features.tables else b""
        memory = aligned(size + len(own), np.uint8)  # the tables live as long as the evaluator
        memory.data[size:] = own
        ev: Evaluator = Evaluator._kind.get(memory.data, 0)
        ev.sizes[: len(self.sizes)] = self.sizes
        ev.layers, ev.lead_scale = len(self.sizes) - 1, self.lead_scale
        ev.tables = memory.ctypes.data + size if own else setup.rules.tables
        ev.live_size, ev.judges_endings = (
            setup.state_size,
            bool(features and features.judges_endings),
        )
        if features and features.notes_from:
            ev.live_size = _offset_of(numpy_dtype(setup.game.state), features.notes_from)
        functions = features.program.load(setup.mode) if features else {}
        for name in FUNCTIONS:
            rule = getattr(features, name, None)
            setattr(ev, name, functions[rule].address if rule else NONE)
        return ev


def _offset_of(record: Any, names: Sequence[str]) -> int:
    field, offset = record.fields[names[0]]
    return int(offset) + (_offset_of(field, names[1:]) if names[1:] else 0)


def room_to_choose(setup: Setup) -> tuple[NDArray[Any], ...]:
    """The `states`, `mask` and `choices` of `lookahead.choose`."""
    return (
        aligned(lookahead.STATES * setup.state_size, np.uint8),
        np.empty(setup.num_actions, bool),
        np.empty(setup.num_actions, numpy_dtype(lookahead.Choice)),
    )


Workspace = tuple[Evaluator, tuple[NDArray[Any], ...]]


def workspace(network: ValueNetwork, setup: Setup) -> Workspace:
    """This thread's evaluator and room to choose. Making them takes longer than a decision."""
    return _workspace(network, setup, threading.get_ident())


@lru_cache(32)
def _workspace(network: ValueNetwork, setup: Setup, thread: int) -> Workspace:
    return network.evaluator(setup), room_to_choose(setup)
