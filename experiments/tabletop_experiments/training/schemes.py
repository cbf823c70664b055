"""Whom the learner of a league plays against."""

from typing import Any

import numpy as np

from tabletop_agents.ppo import SelfPlay
from tabletop_envs import Agent, Setup
from tabletop_envs.runtime import Arena, unpaired

#: Snapshots that play at one time. Each costs a forward pass of its own at every step.
_DRAWN = 4
_TRIAL_GAMES = 64
#: The weight of an opponent that never wins, beside 1 for one that always does.
_LEAST_WEIGHT = 0.01


class Scheme(SelfPlay):
    """Self-play by one of `plan.SCHEMES`."""

    def __init__(self, name: str, setup: Setup, every: int, **bots: Any) -> None:
        super().__init__(every, **bots)
        self._name, self._setup = name, setup

    def snapshot_mix(self, latest: Agent, rng: np.random.Generator) -> list[tuple[Agent, float]]:
        if self._name == "latest":
            return [(latest, 1.0)]
        pool = [*self.snapshots, latest]
        weights = np.ones(len(pool))
        if self._name == "prioritised":
            seed = int(rng.integers(2**63))
            weights = np.array([self._threat(latest, other, seed) for other in pool])
        counts = rng.multinomial(_DRAWN, weights / weights.sum()).tolist()
        return [(agent, n / _DRAWN) for agent, n in zip(pool, counts, strict=True) if n]

    def _threat(self, latest: Agent, other: Agent, seed: int) -> float:
        """The square of its chance to beat the learner, as in prioritised fictitious self-play."""
        setup, others = self._setup, self._setup.num_players - 1
        schedule = unpaired(seed, range(others + 1), range(_TRIAL_GAMES))
        arena = Arena(setup, _TRIAL_GAMES, [latest, *[other] * others]).start(schedule).play()
        wins = np.bincount(schedule.seated.ravel(), arena.outcome("win_shares").ravel())
        ours, *theirs = (wins / _TRIAL_GAMES).tolist()
        each = sum(theirs) / others
        return max((each / (each + ours) if each + ours else 0.5) ** 2, _LEAST_WEIGHT)
