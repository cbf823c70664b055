"""The torch side of a policy, and its export to plain arrays."""

from typing import Any, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution, MaybeMasks
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from torch import Tensor, nn

from tabletop_agents.policy import Policy
from tabletop_envs import Setup

_ACTIVATIONS: dict[type, str] = {nn.Tanh: "tanh", nn.ReLU: "relu"}


class SparseCategorical(MaskableCategoricalDistribution):
    """The stock masked distribution, computed on the legal actions alone, which are few."""

    def proba_distribution(self, action_logits: Tensor) -> Self:
        self._logits = action_logits.view(-1, self.action_dim)
        self._is_ready = False
        return self

    def apply_masking(self, masks: MaybeMasks) -> None:
        logits = self._logits
        allowed = np.ones(logits.shape) if masks is None else torch.as_tensor(masks).cpu().numpy()
        places = torch.as_tensor(np.flatnonzero(allowed != 0), device=logits.device)
        self._rows, self._actions = places // self.action_dim, places % self.action_dim
        legal = logits.reshape(-1).index_select(0, places)
        peak = self._by_row(legal.detach(), "amax")
        self._log_total = peak + self._sum((legal - peak[self._rows]).exp()).log()
        if not self._log_total.isfinite().all():
            raise FloatingPointError("the policy's output is not finite, or no action is legal")
        self._log_odds = legal - self._log_total.index_select(0, self._rows)
        self._is_ready = True

    def log_prob(self, actions: Tensor) -> Tensor:
        """Of legal actions."""
        self._prepare()
        return self._logits.gather(1, actions.view(-1, 1)).view(-1) - self._log_total

    def entropy(self) -> Tensor:
        self._prepare()
        return -self._sum(self._log_odds.exp() * self._log_odds)

    def sample(self) -> Tensor:
        self._prepare()
        return self._best(self._log_odds - torch.empty_like(self._log_odds).exponential_().log())

    def mode(self) -> Tensor:
        self._prepare()
        return self._best(self._log_odds)

    def _prepare(self) -> None:
        if not self._is_ready:
            self.apply_masking(None)

    def _sum(self, values: Tensor) -> Tensor:
        return values.new_zeros(len(self._logits)).index_add(0, self._rows, values)

    def _by_row(self, values: Tensor, reduction: str) -> Tensor:
        empty = values.new_zeros(len(self._logits))
        return empty.scatter_reduce(0, self._rows, values, reduction, include_self=False)

    def _best(self, values: Tensor) -> Tensor:
        is_best = values == self._by_row(values, "amax")[self._rows]
        return self._by_row(torch.where(is_best, self._actions, self.action_dim), "amin")


class SparseMaskPolicy(MaskableActorCriticPolicy):
    """ "MlpPolicy" with a quicker distribution. It learns the same thing."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.action_dist = SparseCategorical(self.action_net.out_features)  # type: ignore[arg-type]


def to_policy(model: MaskablePPO, setup: Setup, **notes: Any) -> Policy:
    """A frozen copy of an "MlpPolicy" model that plays without torch. `notes` are saved with it."""
    network = model.policy
    if type(network.pi_features_extractor) is not FlattenExtractor or model.get_vec_normalize_env():
        raise ValueError("only an MlpPolicy on the raw observations can become plain arrays")
    if network.activation_fn not in _ACTIVATIONS:
        raise ValueError("only a network with Tanh or ReLU can become plain arrays")
    layers = [
        (layer.weight.detach().cpu().numpy().T, layer.bias.detach().cpu().numpy())
        for layer in (*network.mlp_extractor.policy_net, network.action_net)
        if isinstance(layer, nn.Linear)
    ]
    policy = Policy(layers, Policy.describe(setup, _ACTIVATIONS[network.activation_fn], **notes))
    policy.check(setup)
    return policy
