"""Observations and masks on their way into a network. A user may have scaled or replaced them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.bundle import bundle_of
from tabletop_envs import Setup
from tabletop_envs.core import Array, Float32, compiled
from tabletop_envs.core.compiler import Program

Floats = NDArray[np.float32]


class Inputs:
    """Lets through only what lies in a game's observation space.

    In a game with an encoder, each `Flag` must also be 0 or 1, which shows any other scaling.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        low, high = setup.layout.bounds
        is_flag = setup.layout.flags & (bundle_of(setup.name).features is not None)
        #: A value that is strictly between `low` and the last of these is refused too.
        self._limits = np.stack([low, high, np.where(is_flag, high, low)])

    def checked(self, observations: Any, masks: Any) -> tuple[Floats, NDArray[np.bool_]]:
        """Both as contiguous arrays with a row for each decision."""
        setup, observations, masks = self.setup, np.asarray(observations), np.asarray(masks)
        shapes, rows = (observations.shape, masks.shape), masks.shape[:1]
        if shapes != ((*rows, setup.observation_size), (*rows, setup.num_actions)):
            raise ValueError(f"observations and masks of shapes {shapes} are not of {setup.name}")
        if observations.dtype.kind != "f":
            raise ValueError(f"observations must be floats, not {observations.dtype}")
        if masks.dtype != bool and not np.isin(masks, (0, 1)).all():
            raise ValueError("an action mask must hold only true and false, or 1 and 0")
        if observations.dtype != np.float32 or not observations.flags.carray:
            with np.errstate(over="ignore"):
                observations = np.array(observations, np.float32, order="C")
        place = self._find_fault(observations)
        if place >= 0:
            raise ValueError(self._fault(observations, place))
        return observations, np.ascontiguousarray(masks, bool)

    @cached_property
    def _find_fault(self) -> Callable[[Floats], int]:
        return PROGRAM.load(self.setup.mode)[_first_outside].bind(*self._limits)

    def _fault(self, observations: Floats, place: int) -> str:
        row, column = divmod(place, self.setup.observation_size)
        parts = self.setup.layout.slices.items()
        name = [name for name, part in parts if part.start <= column < part.stop][-1]
        low, high, gap = self._limits[:, column]
        return (
            f"row {row} is not an observation of {self.setup.name}: {name} holds"
            f" {observations[row, column]:g}, and must be"
            f" {'0 or 1' if gap > low else f'from {low:g} to {high:g}'}. This network needs the"
            " game's own observations, not scaled or normalised ones as from VecNormalize"
        )


@compiled
def _is_outside(value: float, low: float, high: float, gap: float) -> bool:
    return (not value >= low) | (value > high) | ((low < value) & (value < gap))


@compiled
def _first_outside(
    low: Array[Float32], high: Array[Float32], gap: Array[Float32], values: Array[Float32]
) -> int:
    """Its flat place, or -1. The first pass over a row has no branches, and so is vectorised."""
    size = len(low)
    for number in range(len(values) // size):
        row, has_fault = values[number * size :], False
        for index in range(size):
            has_fault |= _is_outside(row[index], low[index], high[index], gap[index])
        for index in range(size if has_fault else 0):
            if _is_outside(row[index], low[index], high[index], gap[index]):
                return number * size + index
    return -1


PROGRAM = Program("the check of observations", _first_outside)
