"""From a torch policy to plain arrays, and back."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor, MlpExtractor
from torch import Tensor, nn

from tabletop_agents.networks.models import Layers, Perceptron, Scorer
from tabletop_agents.networks.own import OwnNetwork
from tabletop_agents.policy import Policy
from tabletop_agents.ppo.network import ScorerPolicy
from tabletop_agents.ppo.own_policy import OwnPolicy
from tabletop_agents.ppo.wrappers import require_raw_observations
from tabletop_envs import Setup

ACTIVATIONS: dict[str, type] = {"tanh": nn.Tanh, "relu": nn.ReLU}


def to_policy(model: BaseAlgorithm, setup: Setup, **notes: Any) -> Policy:
    """A frozen copy of a model, with its critic. `notes` are saved with it.

    It plays without torch, unless the network is the user's own.
    """
    source = model.policy
    if not isinstance(source, OwnPolicy) and (
        not isinstance(source, ActorCriticPolicy | MaskableActorCriticPolicy)
        or type(source.pi_features_extractor) is not FlattenExtractor
        or type(source.mlp_extractor) is not MlpExtractor
        or hasattr(source, "lstm_actor")
    ):
        raise ValueError(
            "only an actor-critic MlpPolicy, the scorer or a network that is given as"
            " Settings(network=...) can become plain arrays"
        )
    require_raw_observations(model, setup, "plain arrays would get them unchanged")
    if isinstance(source, OwnPolicy):
        state = {key: _array(value) for key, value in source.mlp_extractor.state_dict().items()}
        network = OwnNetwork(source.network, state, source.caller.features)
        policy = Policy(network, Policy.describe(setup, "", **notes))
    else:
        policy = _in_numpy(source, setup, notes)
    policy.check(setup)
    return policy


def _in_numpy(source: Any, setup: Setup, notes: dict[str, Any]) -> Policy:
    activation = {kind: name for name, kind in ACTIVATIONS.items()}.get(source.activation_fn)
    if activation is None:
        raise ValueError("only a network with Tanh or ReLU can become plain arrays")
    network: Perceptron | Scorer
    actor, critic = (
        Perceptron([(_array(m.weight).T, _array(m.bias)) for m in layers], activation)
        for layers in _linear_layers(source)
    )
    network = actor
    if isinstance(source, ScorerPolicy):
        projection, embedding = _array(source.projection.weight).T, _array(source.embedding)
        named = source.encoding.kinds, source.encoding.encoder.version
        network = Scorer(actor, projection, embedding, *named)
    return Policy(network, Policy.describe(setup, activation, **notes), critic=critic)


def architecture_of(policy: Policy) -> dict[str, Any]:
    """The `policy_kwargs` of a torch policy that can take its weights."""
    network = policy.network
    if isinstance(network, OwnNetwork):
        return {}
    actor = network.trunk if isinstance(network, Scorer) else network
    parts = {"pi": actor, "vf": policy.critic or actor}
    widths = {key: [len(bias) for _, bias in part.layers[:-1]] for key, part in parts.items()}
    return {"net_arch": widths, "activation_fn": ACTIVATIONS[policy.about["activation"]]}


@torch.no_grad()
def load_weights(target: Any, policy: Policy, setup: Setup) -> None:
    """Into a torch policy of the same architecture. Without a critic, the target keeps its own."""
    network = policy.network
    if isinstance(network, OwnNetwork):
        target.mlp_extractor.load_state_dict(network.prepare(setup)[0].module.state_dict())
        return
    actor_layers, critic_layers = _linear_layers(target)
    if isinstance(network, Scorer):
        target.projection.weight.copy_(torch.tensor(network.projection.T))
        target.embedding.copy_(torch.tensor(network.embedding_for(target.encoding.kinds)))
        network = network.trunk
    _copy(actor_layers, network.layers)
    if policy.critic:
        _copy(critic_layers, policy.critic.layers)


def _linear_layers(policy: Any) -> list[list[nn.Linear]]:
    """The actor's, and the critic's."""
    body = policy.mlp_extractor
    parts = [*body.policy_net, policy.action_net], [*body.value_net, policy.value_net]
    return [[module for module in part if isinstance(module, nn.Linear)] for part in parts]


def _copy(modules: Iterable[nn.Linear], layers: Layers) -> None:
    for module, (weights, bias) in zip(modules, layers, strict=True):
        module.weight.copy_(torch.tensor(weights.T))
        module.bias.copy_(torch.tensor(bias))


def _array(parameter: Tensor) -> np.ndarray:
    return parameter.detach().cpu().numpy()
