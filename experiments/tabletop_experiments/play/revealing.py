"""Whether a move has told its maker anything, which decides if it can be taken back."""

import numpy as np

from tabletop_envs import State

#: An outcome with a chance of one in ten is missed in all of them once in 700,000 moves.
_WORLDS = 128
#: Words cost more than observations, and what only they tell differs in nearly every world.
_WORLDS_IN_WORDS = 3


def reveals(before: State, action: int, after: State) -> bool:
    """It has if it used luck, or if it looks otherwise in any world that the mover believed in."""
    if after.record.rng != before.record.rng:
        return True
    seat, since = before.player, len(before.history(before.player))
    observation, told = after.observe(seat), set()
    for seed in range(_WORLDS):
        world = before.sample_world(seat, seed)
        world.apply(action)
        if world.player != after.player or not np.array_equal(world.observe(seat), observation):
            return True
        if seed < _WORLDS_IN_WORDS:
            told.add((world.describe(seat), *world.events(seat, since)))
    return len(told) > 1
