"""A user's own torch module as a Stable-Baselines3 policy."""

from typing import Any, cast

import numpy as np
from sb3_contrib.common.maskable.distributions import MaybeMasks
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from torch import Tensor

from tabletop_agents.networks import own
from tabletop_agents.ppo.distribution import SparseCategorical, as_array
from tabletop_agents.ppo.network import SparseMaskPolicy
from tabletop_envs import Setup
from tabletop_envs.runtime import OneSeatBatch


class OwnPolicy(SparseMaskPolicy):
    """`network` names the module, as module:Class."""

    #: During a rollout. Stable-Baselines3 asks for its last values without the masks.
    games: OneSeatBatch | None = None

    def __init__(self, *args: Any, setup: Setup, network: str, **kwargs: Any) -> None:
        own.allow(network)
        self.setup, self.network = setup, network
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.mlp_extractor = own.build(self.network, self.setup)  # type: ignore[assignment]
        self.caller = own.Caller(self.mlp_extractor, self.setup)
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def distribution_and_values(
        self, obs: Tensor, masks: MaybeMasks
    ) -> tuple[SparseCategorical, Tensor]:
        if masks is None and self.caller.encoding:
            raise ValueError("this policy's features are of the legal actions: give action_masks")
        with self._autocast():
            *legal, values = self.caller(obs.float(), as_array(masks, self._shape(obs)))
        return self._new_distribution().from_legal_logits(len(obs), *legal), values[:, None]

    def predict_values(self, obs: PyTorchObs) -> Tensor:
        obs, games = cast(Tensor, obs), self.games
        is_current = games and np.array_equal(obs.cpu().numpy(), games.observation)
        masks = games.action_mask if games and is_current else np.zeros(self._shape(obs), bool)
        with self._autocast():
            return self.caller(obs.float(), masks)[3][:, None]

    def _shape(self, obs: Tensor) -> tuple[int, int]:
        return len(obs), self.setup.num_actions

    def _get_constructor_parameters(self) -> dict[str, Any]:
        own_parameters = {"setup": self.setup, "network": self.network}
        return {**super()._get_constructor_parameters(), **own_parameters}
