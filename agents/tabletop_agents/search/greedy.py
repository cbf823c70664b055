"""One-step look-ahead."""

import math

import numpy as np

from tabletop_envs import Agent, Turns
from tabletop_envs.core import Array, Byte, Chance, Header, below, compiled
from tabletop_envs.core.compiler import Program, view_as
from tabletop_envs.runtime import DECISIONS_AT_ONCE, Integers, Rules, kernels

#: More than any lead in points.
_RESULT = 1e9


@compiled
def _standing(rules: Rules, s: Header, seat: int) -> float:
    """The result if there is one, and then the lead over the best other score."""
    return _RESULT * kernels.result(s, seat) + kernels.lead(rules, s, seat)


@compiled
def _choose(
    rules: Rules, world: Array[Byte], trial: Array[Byte], mask: Array[bool], chance: Chance
) -> int:
    seat, s = view_as(Header, world).player, view_as(Header, trial)
    best, choice, ties = -math.inf, 0, 0
    for action, allowed in enumerate(mask):
        if allowed:
            trial[:] = world
            kernels.advance(rules, s, action)
            standing = _standing(rules, s, seat)
            if standing >= best:
                ties = ties + 1 if standing == best else 1
                best = standing
                if below(chance, ties) == 0:
                    choice = action
    return choice


@compiled
def _choose_each(
    rules: Rules,
    worlds: Array[Byte],
    trial: Array[Byte],
    masks: Array[bool],
    seeds: Array[int],
    actions: Array[int],
) -> None:
    chance, size, width = Chance(), rules.state_size, rules.num_actions
    for row, seed in enumerate(seeds):
        chance.rng = seed
        world, mask = worlds[row * size : (row + 1) * size], masks[row * width : (row + 1) * width]
        actions[row] = _choose(rules, world, trial, mask, chance)


PROGRAM = Program("the greedy agent", _choose_each)


class GreedyAgent(Agent):
    """Tries each action in one sampled world, and takes the best lead. Ties fall at random."""

    needs_history = False

    def act_batch(self, turns: Turns) -> Integers:
        setup, worlds, actions = turns.setup, turns.worlds(), np.empty(len(turns), np.int64)
        run, trial = PROGRAM.load(setup.mode)[_choose_each], np.empty(setup.state_size, np.uint8)
        for first in range(0, len(turns), DECISIONS_AT_ONCE):
            at = slice(first, first + DECISIONS_AT_ONCE)
            run(setup.rules, worlds[at], trial, turns.action_mask[at], turns.seed[at], actions[at])
        return actions
