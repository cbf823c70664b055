"""A rollout buffer for wide observations."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples


class LeanBuffer(MaskableRolloutBuffer):
    """It keeps its memory between rollouts and its masks as booleans, and copies a sample once."""

    observations = np.empty(0)

    def reset(self) -> None:
        if not self.observations.size:
            super().reset()
            self.action_masks = self.action_masks.astype(bool)
        self.pos, self.full = 0, False

    def add(self, *args: Any, action_masks: Any = None, **kwargs: Any) -> None:
        if action_masks is None:
            self.action_masks[self.pos] = True
        super().add(*args, action_masks=action_masks, **kwargs)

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
        numbers = self.values, self.log_probs, self.advantages, self.returns
        arrays = self.observations, self.actions, *numbers, self.action_masks
        samples = (array.reshape(-1, *array.shape[2:]).take(rows, axis=0) for array in arrays)
        return MaskableRolloutBufferSamples(*(torch.from_numpy(s).to(self.device) for s in samples))
