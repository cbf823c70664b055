"""A rollout buffer for wide observations."""

import contextlib
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from tabletop_agents.encoder import Encoded


class LeanBuffer(MaskableRolloutBuffer):
    """It keeps its memory between rollouts and its masks as booleans, and copies a sample once."""

    observations = np.empty(0)
    #: What a scorer saw at each step. An edit of the observations would not reach it.
    features: Sequence[Encoded] = ()
    _encoded: Encoded | None = None

    def reset(self) -> None:
        if not self.observations.size:
            super().reset()
            self.action_masks = self.action_masks.astype(bool)
        self.pos, self.full = 0, False
        self.observations.flags.writeable = self.action_masks.flags.writeable = True

    def add(self, *args: Any, action_masks: Any = None, **kwargs: Any) -> None:
        if action_masks is None:
            self.action_masks[self.pos] = True
        super().add(*args, action_masks=action_masks, **kwargs)
        if self.full and self.features:
            self.observations.flags.writeable = self.action_masks.flags.writeable = False

    @contextlib.contextmanager
    def giving_features(self) -> Iterator[None]:
        """In this block, samples have the rollout's `features` in place of its observations."""
        steps, self.features = self.features, []
        if len(steps) == self.buffer_size:  # or a callback has called the policy too
            self._encoded = Encoded.joined(steps)
        del steps
        try:
            yield
        finally:
            self._encoded = None

    def get(  # type: ignore[override]
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        return (self.take(rows) for rows in self.shuffled(batch_size))

    def shuffled(self, batch_size: int | None) -> list[NDArray[Any]]:
        """The rows of each batch of one pass. Row r is step `r // n_envs` of a game."""
        order = np.random.permutation(self.buffer_size * self.n_envs)
        size = batch_size or len(order)
        return np.split(order, range(size, len(order), size))

    def take(self, rows: NDArray[Any]) -> MaskableRolloutBufferSamples:
        def taken(array: NDArray[Any]) -> torch.Tensor:
            return torch.from_numpy(_flat(array).take(rows, axis=0)).to(self.device)

        numbers = self.actions, self.values, self.log_probs, self.advantages, self.returns
        seen: Any = taken(self.observations) if self._encoded is None else self._encoded.take(rows)
        masks: Any = taken(self.action_masks) if self._encoded is None else None
        return MaskableRolloutBufferSamples._make([seen, *map(taken, numbers), masks])


def _flat(array: NDArray[Any]) -> NDArray[Any]:
    return array.reshape(-1, *array.shape[2:])
