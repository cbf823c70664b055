"""The two built-in networks, as Stable-Baselines3 policies."""

from typing import Any, cast

import numpy as np
import torch
from sb3_contrib.common.maskable.distributions import MaybeMasks
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor, MlpExtractor
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from torch import Tensor, nn

from tabletop_agents.encoder import Encoded, Encoding
from tabletop_agents.ppo.distribution import SparseCategorical, as_array
from tabletop_agents.ppo.operations import score
from tabletop_agents.ppo.optimizer import MuonWithAdam
from tabletop_envs import Setup


class SparseMaskPolicy(MaskableActorCriticPolicy):
    """An "MlpPolicy" with a quicker distribution. It learns the same thing.

    With `bfloat16` it multiplies in that type, and keeps its weights in float32. With `muon` its
    optimizer is `MuonWithAdam`.
    """

    def __init__(
        self, *args: Any, bfloat16: bool = False, muon: bool = False, **kwargs: Any
    ) -> None:
        if muon and kwargs.get("optimizer_class", torch.optim.Adam) is not torch.optim.Adam:
            raise ValueError('give either optimizer="muon" or an optimizer_class')
        super().__init__(*args, **kwargs)
        self._is_bfloat16 = bfloat16
        if muon:
            self.optimizer = MuonWithAdam(self, self.optimizer.param_groups[0]["lr"])

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: MaybeMasks = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        distribution, values = self.distribution_and_values(obs, action_masks)
        actions = distribution.get_actions(deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: MaybeMasks = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        distribution, values = self.distribution_and_values(obs, action_masks)
        return values, distribution.log_prob(actions), distribution.entropy()

    def get_distribution(
        self, obs: PyTorchObs, action_masks: MaybeMasks = None
    ) -> SparseCategorical:
        return self.distribution_and_values(cast(Tensor, obs), action_masks)[0]

    def distribution_and_values(
        self, obs: Tensor, masks: MaybeMasks
    ) -> tuple[SparseCategorical, Tensor]:
        with self._autocast():
            features = self.extract_features(obs)
            if isinstance(features, Tensor):
                latent_pi, latent_vf = self.mlp_extractor(self._tensor(features))
            else:
                latent_pi = self.mlp_extractor.forward_actor(self._tensor(features[0]))
                latent_vf = self.mlp_extractor.forward_critic(self._tensor(features[1]))
            logits = self.action_net(latent_pi)
        distribution = self._new_distribution().proba_distribution(logits.float())
        distribution.apply_masking(masks)
        return distribution, self.value_net(latent_vf.float())

    def _new_distribution(self) -> SparseCategorical:
        return SparseCategorical(int(self.action_space.n))  # type: ignore[attr-defined]

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self._is_bfloat16)

    def _tensor(self, values: Any) -> Tensor:
        kind = torch.bfloat16 if self._is_bfloat16 else torch.float32
        return torch.as_tensor(values, dtype=kind, device=self.device)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        own = {"bfloat16": self._is_bfloat16, "muon": isinstance(self.optimizer, MuonWithAdam)}
        return {**super()._get_constructor_parameters(), **own}


class ScorerPolicy(SparseMaskPolicy):
    """A `networks.Scorer` on the game's encoder, with a critic that reads the context."""

    #: During a rollout, the features of each step, which training then need not work out again.
    seen: list[Encoded] | None = None

    def __init__(self, *args: Any, setup: Setup, action_width: int = 64, **kwargs: Any) -> None:
        if kwargs.get("features_extractor_class", FlattenExtractor) is not FlattenExtractor:
            raise ValueError('the scorer has its own features: a features extractor needs "mlp"')
        self.encoding, self.action_width = Encoding(setup), action_width
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        encoder, width = self.encoding.encoder, self.action_width
        body = MlpExtractor(self.encoding.context_size, self.net_arch, self.activation_fn, "cpu")
        self.mlp_extractor = body
        self.action_net = nn.Linear(body.latent_dim_pi, 2 * width)
        self.value_net = nn.Linear(body.latent_dim_vf, 1)
        self.projection = nn.Linear(encoder.view_size, width, bias=False)
        self.embedding = nn.Parameter(torch.zeros(len(self.encoding.kinds), width))
        gains = {body: 2**0.5, self.projection: 2**0.5, self.action_net: 0.05, self.value_net: 0.1}
        for module, gain in gains.items():
            for layer in module.modules():
                self.init_weights(layer, gain)
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def distribution_and_values(
        self, obs: Tensor | Encoded, masks: MaybeMasks
    ) -> tuple[SparseCategorical, Tensor]:
        encoded = obs if isinstance(obs, Encoded) else self._encode(obs, masks)
        rows, actions = (torch.as_tensor(part, device=self.device) for part in encoded[1:3])
        with self._autocast():
            latent_pi, latent_vf = self.mlp_extractor(self._tensor(encoded.context))
            asked = self.action_net(latent_pi).float()
            logits = score(asked, self.projection.weight, self.embedding, encoded)
        distribution = self._new_distribution().from_legal_logits(len(asked), rows, actions, logits)
        return distribution, self.value_net(latent_vf.float())

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: MaybeMasks = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        encoded: Any = self._encode(obs, action_masks)
        if self.seen is not None:
            self.seen.append(encoded)
        return super().forward(encoded, deterministic)

    def predict_values(self, obs: PyTorchObs) -> Tensor:
        shape = len(obs), self.encoding.setup.num_actions
        encoded = self.encoding(cast(Tensor, obs).cpu().numpy(), np.zeros(shape, bool))
        with self._autocast():
            latent = self.mlp_extractor.forward_critic(self._tensor(encoded.context))
        return cast(Tensor, self.value_net(latent.float()))

    def _encode(self, obs: Tensor, masks: MaybeMasks) -> Encoded:
        if masks is None:
            raise ValueError("this policy scores the legal actions, so it needs action_masks")
        shape = len(obs), self.encoding.setup.num_actions
        return self.encoding(obs.cpu().numpy(), as_array(masks, shape))

    def _get_constructor_parameters(self) -> dict[str, Any]:
        own = {"setup": self.encoding.setup, "action_width": self.action_width}
        return {**super()._get_constructor_parameters(), **own}
