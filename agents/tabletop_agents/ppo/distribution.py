"""A masked distribution that is computed on the legal actions alone, which are few."""

from typing import Self

import numpy as np
import torch
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution, MaybeMasks
from torch import Tensor

from tabletop_agents.ppo.operations import softmax


def as_array(masks: MaybeMasks, shape: tuple[int, int]) -> np.ndarray:
    """Booleans. Without masks, every action is legal."""
    if masks is None:
        return np.ones(shape, bool)
    return torch.as_tensor(masks).cpu().numpy().astype(bool, copy=False).reshape(shape)


class SparseCategorical(MaskableCategoricalDistribution):
    """It gives what the stock one gives, for actions that are legal."""

    def proba_distribution(self, action_logits: Tensor) -> Self:
        self._logits = action_logits.view(-1, self.action_dim)
        self._is_ready = False
        return self

    def apply_masking(self, masks: MaybeMasks) -> None:
        logits, width = self._logits, self.action_dim
        legal = np.flatnonzero(as_array(masks, (len(logits), width)))
        places = torch.as_tensor(legal, device=logits.device)
        self.from_legal_logits(
            len(logits), places // width, places % width, logits.reshape(-1)[places]
        )

    def from_legal_logits(
        self, decisions: int, rows: Tensor, actions: Tensor, logits: Tensor
    ) -> Self:
        """From the row, the number and the logit of each action that can be played."""
        self._decisions, self._rows, self._actions = decisions, rows, actions
        self._log_probs, self._entropy = softmax(logits, rows, decisions)
        self._is_ready = True
        return self

    def log_prob(self, actions: Tensor) -> Tensor:
        """An action that cannot be played gets 0, and so teaches nothing."""
        self._prepare()
        taken = (self._actions == actions.view(-1).index_select(0, self._rows)).nonzero()[:, 0]
        rows, log_probs = self._rows.index_select(0, taken), self._log_probs.index_select(0, taken)
        return log_probs.new_zeros(self._decisions).scatter_add(0, rows, log_probs)

    def entropy(self) -> Tensor:
        self._prepare()
        return self._entropy

    def sample(self) -> Tensor:
        self._prepare()
        noise = torch.rand_like(self._log_probs).clamp_(min=1e-30).log_().neg_().log_()
        return self._best(self._log_probs - noise)

    def mode(self) -> Tensor:
        self._prepare()
        return self._best(self._log_probs)

    def _prepare(self) -> None:
        if not self._is_ready:
            self.apply_masking(None)

    def _by_row(self, values: Tensor, reduction: str) -> Tensor:
        empty = values.new_zeros(self._decisions)
        return empty.scatter_reduce(0, self._rows, values, reduction, include_self=False)

    def _best(self, values: Tensor) -> Tensor:
        is_best = values == self._by_row(values, "amax").index_select(0, self._rows)
        return self._by_row(torch.where(is_best, self._actions, self.action_dim), "amin")
