"""MaskablePPO against frozen snapshots of itself, and some bots."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import LinearSchedule
from torch import nn

from tabletop_agents.ppo.network import SparseMaskPolicy, to_policy
from tabletop_agents.ppo.vec_env import SelfPlayVecEnv
from tabletop_agents.settings import Settings
from tabletop_envs import Agent
from tabletop_envs.adapters.seating import AgentLike, as_agent

_MOST_SNAPSHOTS = 32


class SelfPlay(BaseCallback):
    """Every `every` rollouts, freezes the learner and renews a `SelfPlayVecEnv`'s opponents.

    `bot_share` of the seats go to the bots. The latest snapshot takes `latest_share` of the
    others, and one older snapshot, drawn anew each time, takes the rest.
    """

    def __init__(
        self,
        every: int = 2,
        *,
        bots: Sequence[AgentLike] = ("random",),
        bot_share: float = 0.1,
        latest_share: float = 0.6,
    ) -> None:
        super().__init__()
        if every < 1 or not (0 <= bot_share <= 1 and 0 <= latest_share <= 1):
            raise ValueError("every must be at least 1, and the shares from 0 to 1")
        self._every, self._latest_share = every, latest_share
        self._given_bots, self._bot_share = bots, bot_share if bots else 0
        #: The older snapshots: an even sample of all that were taken.
        self.snapshots: list[Agent] = []
        self._rollouts = 0

    def _init_callback(self) -> None:
        env = self.training_env.unwrapped
        if not isinstance(env, SelfPlayVecEnv):
            raise ValueError("SelfPlay needs a model that trains on a SelfPlayVecEnv")
        self._env = env
        self._bots = [as_agent(bot, env.setup) for bot in self._given_bots]
        self._rng = np.random.default_rng(self.model.seed)

    def _on_rollout_start(self) -> None:
        taken, is_between = divmod(self._rollouts, self._every)
        self._rollouts += 1
        if is_between:
            return
        assert isinstance(self.model, MaskablePPO)
        latest = to_policy(self.model, self._env.setup)
        older = self.snapshots[self._rng.integers(len(self.snapshots))] if taken else latest
        shares = [(1 - self._bot_share) * x for x in (self._latest_share, 1 - self._latest_share)]
        shares += [self._bot_share / len(self._bots) for _ in self._bots]
        self._env.set_opponents([latest, older, *self._bots], shares)
        if taken < _MOST_SNAPSHOTS:
            self.snapshots.append(latest)
        elif (place := self._rng.integers(taken + 1)) < _MOST_SNAPSHOTS:
            self.snapshots[place] = latest

    def _on_step(self) -> bool:
        return True


def make_model(env: SelfPlayVecEnv, settings: Settings, seed: int, **extra: Any) -> MaskablePPO:
    return MaskablePPO(
        SparseMaskPolicy,
        env,
        learning_rate=LinearSchedule(settings.learning_rate, settings.learning_rate / 10, 1.0),
        n_steps=settings.n_steps,
        batch_size=settings.batch_size,
        n_epochs=settings.n_epochs,
        gamma=settings.gamma,
        gae_lambda=settings.gae_lambda,
        ent_coef=settings.ent_coef,
        policy_kwargs={
            "net_arch": [settings.width] * settings.depth,
            "activation_fn": nn.ReLU,
            "optimizer_kwargs": {"eps": 1e-5, "fused": True},
        },
        seed=seed,
        device="cpu",
        **extra,
    )
