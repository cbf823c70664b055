"""The agent that every other should beat."""

import numpy as np
from numpy.typing import NDArray

from tabletop_envs import Agent, Setup, Turns
from tabletop_envs.runtime import CompiledForm, Integers


class RandomAgent(Agent):
    """The agent `random`. Each legal action is as likely as any other."""

    needs_history = False

    def compiled_form(self, setup: Setup) -> CompiledForm:
        return CompiledForm()

    def act_batch(self, turns: Turns) -> Integers:
        return self.compiled_form(turns.setup).act_batch(turns)

    def probabilities(self, turns: Turns) -> NDArray[np.float64]:
        return np.asarray(turns.action_mask / turns.action_mask.sum(axis=1, keepdims=True))
