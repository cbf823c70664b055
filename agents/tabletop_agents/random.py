"""The agent that every other should beat."""

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core import Array, Chance, compiled
from tabletop_envs.core.compiler import Program
from tabletop_envs.runtime.agent import Agent, Integers, Turns
from tabletop_envs.runtime.masks import pack, random_action, words_for


@compiled
def _pick_each(
    masks: Array[bool], width: int, words: Array[int], seeds: Array[int], actions: Array[int]
) -> None:
    chance = Chance()
    for row, seed in enumerate(seeds):
        chance.rng = seed
        pack(masks[row * width : (row + 1) * width], words)
        actions[row] = random_action(chance, words)


PROGRAM = Program("the random agent", _pick_each)


class RandomAgent(Agent):
    """Each legal action is as likely as any other."""

    needs_history = False

    def act_batch(self, turns: Turns) -> Integers:
        actions = np.empty(len(turns), np.int64)
        pick_each = PROGRAM.load(turns.setup.mode)[_pick_each]
        words = np.empty(words_for(turns.setup.num_actions), np.int64)
        pick_each(turns.action_mask, turns.setup.num_actions, words, turns.seed, actions)
        return actions

    def probabilities(self, turns: Turns) -> NDArray[np.float64]:
        return np.asarray(turns.action_mask / turns.action_mask.sum(axis=1, keepdims=True))
