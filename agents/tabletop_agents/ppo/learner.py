"""MaskablePPO as `Settings` describe it."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback, CallbackList
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from tabletop_agents.bundle import bundle_of
from tabletop_agents.encoder import Encoding
from tabletop_agents.networks.own import Caller
from tabletop_agents.policy import Policy
from tabletop_agents.ppo.buffer import LeanBuffer
from tabletop_agents.ppo.export import architecture_of, load_weights
from tabletop_agents.ppo.network import ScorerPolicy, SparseMaskPolicy
from tabletop_agents.ppo.own_policy import OwnPolicy
from tabletop_agents.ppo.wrappers import require_raw_observations, unwrap
from tabletop_agents.settings import Settings
from tabletop_envs import Agent, Setup
from tabletop_envs.runtime import Integers, OneSeatBatch, as_agent

#: Labels bear larger steps than rewards do.
_IMITATION_RATE = 4e-3
#: Rollouts in which only a new critic learns, beside a trained actor: up to a quarter of a run.
_WARM_UP = 8
_PASSED_ON = "n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda", "ent_coef"


class ExpertLabels(BaseCallback):
    """What an expert would have done at each of the learner's decisions in a rollout.

    It has none for a rollout that starts after the first `steps` steps.
    """

    def __init__(self, expert: Agent, games: OneSeatBatch, steps: int) -> None:
        super().__init__()
        self._expert, self._games, self._steps = expert, games, steps
        self.actions: list[Integers] = []

    def _on_rollout_start(self) -> None:
        self.actions = [self._label()] if self.model.num_timesteps < self._steps else []

    def _on_step(self) -> bool:
        assert isinstance(self.model, Learner)
        if 0 < len(self.actions) < self.model.n_steps:
            self.actions.append(self._label())
        return True

    def _label(self) -> Integers:
        return np.asarray(self._expert.act_batch(self._games.turns()))


class Learner(MaskablePPO):
    """Our MaskablePPO, which can begin by imitating the heuristic.

    For its first `imitation_steps` it plays its own moves but learns the heuristic's (DAgger).

    The critic learns as usual all along. The entropy bonus falls from `ent_coef` to 0 over the
    run. `make_model` builds it, and `Learner.load` brings it back.
    """

    rollout_buffer: LeanBuffer
    settings: Settings
    #: The step at which trained weights were given a new critic.
    new_critic_at: int | None = None
    _labels: ExpertLabels | None = None
    #: The games that have been given the settings' shaping.
    _shaped: VecEnv | None = None

    def collect_rollouts(self, *args: Any, **kwargs: Any) -> bool:
        policy, buffer = self.policy, self.rollout_buffer
        if isinstance(policy, OwnPolicy):
            policy.games = unwrap(self.env, "this model").games
            try:
                return super().collect_rollouts(*args, **kwargs)
            finally:
                policy.games = None
        if not (isinstance(policy, ScorerPolicy) and isinstance(buffer, LeanBuffer)):
            return super().collect_rollouts(*args, **kwargs)
        policy.seen = buffer.features = []
        try:
            return super().collect_rollouts(*args, **kwargs)
        finally:
            policy.seen = None

    def train(self) -> None:
        initial, buffer = self.ent_coef, self.rollout_buffer
        self.ent_coef *= max(self._current_progress_remaining, 0)
        try:
            with buffer.giving_features() if isinstance(buffer, LeanBuffer) else nullcontext():
                if self._labels and self._labels.actions:
                    self._fit(np.concatenate(self._labels.actions))
                elif self._is_warming_up():
                    self._fit(None)
                else:
                    super().train()
        finally:
            self.ent_coef = initial

    def _is_warming_up(self) -> bool:
        """An untrained critic's advantages would undo what the actor has learnt."""
        if self.new_critic_at is None:
            return False
        most = min(
            _WARM_UP * self.n_steps * self.n_envs, (self._total_timesteps - self.new_critic_at) // 4
        )
        if self.num_timesteps - self.new_critic_at > most:
            self.new_critic_at = None
        return self.new_critic_at is not None

    def _fit(self, expert_actions: Integers | None) -> None:
        """The critic to its returns, and the actor to an expert's actions if there are any."""
        buffer, policy, losses = self.rollout_buffer, self.policy, []
        policy.set_training_mode(True)
        for group in policy.optimizer.param_groups:
            group["lr"] = _IMITATION_RATE
        for _ in range(self.n_epochs):
            for rows in buffer.shuffled(self.batch_size):
                batch = buffer.take(rows)
                labels = batch.actions.long().flatten()
                if expert_actions is not None:
                    labels = torch.as_tensor(expert_actions[rows], device=self.device)
                values, log_prob, _ = policy.evaluate_actions(
                    batch.observations, labels, batch.action_masks
                )
                loss = self.vf_coef * nn.functional.mse_loss(values.flatten(), batch.returns)
                policy.optimizer.zero_grad()
                loss = loss if expert_actions is None else loss - log_prob.mean()
                loss.backward()  # type: ignore[no-untyped-call]
                nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm)
                policy.optimizer.step()
                losses.append(-log_prob.mean().item())
        if expert_actions is not None:
            self.logger.record("train/imitation_loss", np.mean(losses))

    def _setup_learn(
        self,
        total_timesteps: int,
        callback: MaybeCallback = None,
        reset_num_timesteps: bool = True,
        *args: Any,
        **kwargs: Any,
    ) -> tuple[int, BaseCallback]:
        env = unwrap(self.env, "this model")
        if env is not self._shaped and not np.any(env.shaping):  # after `load` or `set_env`
            env.shaping = self.settings.shaping
        self._shaped = env
        if reset_num_timesteps or self._last_obs is None:
            env.stagger_next_reset()
        total_timesteps, callback = super()._setup_learn(
            total_timesteps, callback, reset_num_timesteps, *args, **kwargs
        )
        self._use_setup(env.setup)
        self._labels = None
        if self.num_timesteps < (steps := self.settings.imitation_steps):
            self._labels = ExpertLabels(as_agent("heuristic", env.setup), env.games, steps)
            self._labels.init_callback(self)
            callback = CallbackList([callback, self._labels])
            callback.model = self
        return total_timesteps, callback

    def _use_setup(self, setup: Setup) -> None:
        """Features read the raw observation, with the tables of the games at hand."""
        if isinstance(self.policy, ScorerPolicy):
            require_raw_observations(self, setup, 'the scorer needs them raw. Use network="mlp"')
            self.policy.encoding, self.policy_kwargs["setup"] = Encoding(setup), setup
        elif isinstance(self.policy, OwnPolicy):
            require_raw_observations(self, setup, "a network of your own gets them raw in play")
            self.policy.caller = Caller(self.policy.mlp_extractor, setup)
            self.policy.setup = self.policy_kwargs["setup"] = setup

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "_labels", "_shaped"]


def make_model(
    env: VecEnv, settings: Settings, seed: int, *, start_from: Policy | None = None, **extra: Any
) -> Learner:
    """The model of `tabletop train`, for a `SelfPlayVecEnv`, wrapped or not.

    It sets the environment's `shaping`.

    With `start_from` it has that policy's network and weights, whatever the settings say.
    `extra` goes to MaskablePPO, and wins over the settings. Its `policy_kwargs` are added to ours.
    """
    games = unwrap(env, "make_model")
    if start_from is not None:
        start_from.check(games.setup)
        settings = replace(settings, **start_from.shape)
    has_encoder = bundle_of(games.setup.name).features is not None
    is_scorer = settings.network == "scorer" or (settings.network == "auto" and has_encoder)
    is_own = ":" in settings.network
    given = extra.pop("policy_kwargs", None) or {}
    policy_kwargs = {
        "net_arch": [settings.width] * settings.depth,
        "activation_fn": nn.ReLU,
        "optimizer_kwargs": {} if "optimizer_class" in given else {"eps": 1e-5, "fused": True},
        "bfloat16": settings.bfloat16,
        "muon": settings.optimizer == "muon",
        **({"setup": games.setup, "action_width": settings.action_width} if is_scorer else {}),
        **({"setup": games.setup, "network": settings.network} if is_own else {}),
        **(architecture_of(start_from) if start_from else {}),
    }
    arguments = {
        "policy": OwnPolicy if is_own else ScorerPolicy if is_scorer else SparseMaskPolicy,
        "learning_rate": LinearSchedule(settings.learning_rate, settings.learning_rate / 10, 1.0),
        **{name: getattr(settings, name) for name in _PASSED_ON},
        "rollout_buffer_class": LeanBuffer,
        "device": "cpu",
    }
    model = Learner(env=env, seed=seed, policy_kwargs=policy_kwargs | given, **arguments | extra)
    model.settings = settings
    model._use_setup(games.setup)
    if start_from is not None:
        load_weights(model.policy, start_from, games.setup)
        model.new_critic_at = None if start_from.has_critic else 0
    games.shaping, model._shaped = settings.shaping, games
    return model
