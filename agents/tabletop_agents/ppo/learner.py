"""MaskablePPO as `Settings` describe it."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback, CallbackList
from stable_baselines3.common.utils import LinearSchedule
from torch import nn

from tabletop_agents.bundle import bundle_of
from tabletop_agents.ppo.buffer import LeanBuffer
from tabletop_agents.ppo.network import ScorerPolicy, SparseMaskPolicy
from tabletop_agents.ppo.optimizer import MuonWithAdam
from tabletop_agents.ppo.vec_env import SelfPlayVecEnv
from tabletop_agents.settings import Settings
from tabletop_envs import Agent
from tabletop_envs.runtime.agent import Integers
from tabletop_envs.runtime.seating import as_agent

#: Labels bear larger steps than rewards do.
_IMITATION_RATE = 4e-3


class Lessons(BaseCallback):
    """What a teacher would have done at each of the learner's decisions in a rollout."""

    def __init__(self, teacher: Agent) -> None:
        super().__init__()
        self._teacher = teacher
        self.actions: list[Integers] = []

    def _on_rollout_start(self) -> None:
        self.actions = []
        self._on_step()

    def _on_step(self) -> bool:
        assert isinstance(self.model, Learner)
        if self.model.is_imitating and len(self.actions) < self.model.n_steps:
            turns = self.model.vec_env.games.turns()
            self.actions.append(np.asarray(self._teacher.act_batch(turns)))
        return True


class Learner(MaskablePPO):
    """For its first `imitation_steps` it plays its own moves but learns the heuristic's (DAgger).

    The critic learns as usual all along. The entropy bonus falls to 0 over the run.
    `make_model` builds it.
    """

    rollout_buffer: LeanBuffer
    settings: Settings

    @property
    def vec_env(self) -> SelfPlayVecEnv:
        assert self.env is not None
        assert isinstance(self.env.unwrapped, SelfPlayVecEnv)
        return self.env.unwrapped

    @property
    def is_imitating(self) -> bool:
        """Whether the rollout that is being collected, or was last, began in those steps."""
        began = self.num_timesteps - self.rollout_buffer.pos * self.n_envs
        return began < self.settings.imitation_steps

    def train(self) -> None:
        self.ent_coef = self.settings.ent_coef * max(self._current_progress_remaining, 0)
        if self.is_imitating:
            self._imitate()
        else:
            super().train()

    def _imitate(self) -> None:
        buffer, policy, losses = self.rollout_buffer, self.policy, []
        lessons = torch.from_numpy(np.concatenate(self._lessons.actions))
        policy.set_training_mode(True)
        for group in policy.optimizer.param_groups:
            group["lr"] = _IMITATION_RATE
        for _ in range(self.n_epochs):
            for rows in buffer.shuffled(self.batch_size):
                batch = buffer.take(rows)
                values, log_prob, _ = policy.evaluate_actions(
                    batch.observations, lessons[rows], batch.action_masks
                )
                loss = self.vf_coef * nn.functional.mse_loss(values.flatten(), batch.returns)
                policy.optimizer.zero_grad()
                (loss - log_prob.mean()).backward()  # type: ignore[no-untyped-call]
                nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm)
                policy.optimizer.step()
                losses.append(-log_prob.mean().item())
        self.logger.record("train/imitation_loss", np.mean(losses))

    def _setup_model(self) -> None:
        super()._setup_model()
        if self.settings.optimizer == "muon":
            self.policy.optimizer = MuonWithAdam(self.policy, self.lr_schedule(1))

    def _setup_learn(self, *args: Any, **kwargs: Any) -> tuple[int, BaseCallback]:
        before = self._last_obs
        steps, callback = super()._setup_learn(*args, **kwargs)
        if self._last_obs is not before:
            self._last_obs = self.vec_env.stagger()
        if self.num_timesteps < self.settings.imitation_steps:
            self._lessons = Lessons(as_agent("heuristic", self.vec_env.setup))
            self._lessons.init_callback(self)
            callback = CallbackList([callback, self._lessons])
            callback.model = self
        return steps, callback

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "_lessons"]


def make_model(env: SelfPlayVecEnv, settings: Settings, seed: int, **extra: Any) -> MaskablePPO:
    """It also sets the environment's `shaping`. `extra` goes to MaskablePPO."""
    has_encoder = bundle_of(env.setup.name).features is not None
    is_scorer = settings.network == "scorer" or (settings.network == "auto" and has_encoder)
    shape = {"setup": env.setup, "action_width": settings.action_width} if is_scorer else {}
    env.shaping = settings.shaping
    model = Learner(
        ScorerPolicy if is_scorer else SparseMaskPolicy,
        env,
        learning_rate=LinearSchedule(settings.learning_rate, settings.learning_rate / 10, 1.0),
        n_steps=settings.n_steps,
        batch_size=settings.batch_size,
        n_epochs=settings.n_epochs,
        gamma=settings.gamma,
        gae_lambda=settings.gae_lambda,
        ent_coef=settings.ent_coef,
        rollout_buffer_class=LeanBuffer,
        policy_kwargs={
            "net_arch": [settings.width] * settings.depth,
            "activation_fn": nn.ReLU,
            "optimizer_kwargs": {"eps": 1e-5, "fused": True},
            "bfloat16": settings.bfloat16,
            **shape,
        },
        seed=seed,
        device="cpu",
        _init_setup_model=False,
        **extra,
    )
    model.settings = settings
    model._setup_model()
    return model
