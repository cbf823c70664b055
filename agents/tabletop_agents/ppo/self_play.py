"""MaskablePPO against frozen snapshots of itself, and some bots."""

from collections.abc import Sequence

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback

from tabletop_agents.ppo.export import to_policy
from tabletop_agents.ppo.wrappers import require_raw_observations, unwrap
from tabletop_envs import Agent
from tabletop_envs.runtime import AgentLike, as_agent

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
        self.rollouts = 0

    def snapshot_mix(self, latest: Agent, rng: np.random.Generator) -> list[tuple[Agent, float]]:
        """The snapshots to play next, with shares that sum to 1. Override it for another scheme."""
        older = self.snapshots[rng.integers(len(self.snapshots))] if self.snapshots else latest
        return [(latest, self._latest_share), (older, 1 - self._latest_share)]

    def _init_callback(self) -> None:
        self._env = env = unwrap(self.training_env, "SelfPlay")
        require_raw_observations(self.model, env.setup, "SelfPlay's snapshots get them unchanged")
        self._bots = [as_agent(bot, env.setup) for bot in self._given_bots]

    def _on_rollout_start(self) -> None:
        taken, is_between = divmod(self.rollouts, self._every)
        self.rollouts += 1
        if is_between:
            return
        rng = np.random.default_rng(None if self.model.seed is None else [self.model.seed, taken])
        latest = to_policy(self.model, self._env.setup)
        mix = [(agent, (1 - self._bot_share) * x) for agent, x in self.snapshot_mix(latest, rng)]
        mix += [(bot, self._bot_share / len(self._bots)) for bot in self._bots]
        self._env.set_opponents([agent for agent, _ in mix], [share for _, share in mix])
        if taken < _MOST_SNAPSHOTS:
            self.snapshots.append(latest)
        elif (place := rng.integers(taken + 1)) < _MOST_SNAPSHOTS:
            self.snapshots[place] = latest

    def _on_step(self) -> bool:
        return True
