"""Playing a saved game again from its deal, to recover what an older format did not keep.

A saved state has no seed. But its generator only counts on, so the deal's is some draws back.
"""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

import numpy as np

from tabletop_envs.core.chance import rewound
from tabletop_envs.core.compiler import Program, compiled
from tabletop_envs.core.compiler.primitives import call, clear, view_as
from tabletop_envs.core.header import Header
from tabletop_envs.core.records import Array, Byte, bytes_of
from tabletop_envs.runtime import kernels
from tabletop_envs.runtime.kernels import Rules
from tabletop_envs.runtime.setup import Setup

#: More draws than a deal takes, and than a move takes on average.
_FOR_THE_DEAL, _FOR_A_MOVE = 600, 6


@compiled
def _replay(
    rules: Rules, memory: Array[Byte], mask: Array[bool], actions: Array[int], rng: int, draws: int
) -> int:
    """Tells whether the moves are legal after a deal that many draws back, and lead to `rng`."""
    clear(memory)
    s = view_as(Header, memory)
    s.rng, s.num_players = rewound(rng, draws), rules.num_players
    call(rules.start, s, rules.tables)
    for action in actions:
        kernels.fill_mask(rules, s, mask)
        if not (0 <= action < len(mask) and mask[action]):
            return False
        kernels.advance(rules, s, action)
    return s.rng == rng


PROGRAM = Program("the rewinding of saved games", _replay)


def recover(
    setup: Setup, record: Header, actions: Sequence[int], recall: Callable[[Any, Any], None]
) -> Header:
    """With `recall` applied, if the actions lead to this very position. Otherwise as it is."""
    if len(actions) != record.steps or min(actions, default=0) < 0:
        return record
    again, replay = setup.game.state(), PROGRAM.load(setup.mode)[_replay]
    room = np.frombuffer(bytes_of(again), np.uint8), np.empty(setup.num_actions, bool)
    moves = np.array(actions, np.int64)
    for draws in range(_FOR_THE_DEAL + _FOR_A_MOVE * len(actions)):
        if replay(setup.rules, *room, moves, record.rng, draws):
            again.opening_scores, whole = record.opening_scores, copy(record)
            recall(whole, again)
            if whole == again:
                return whole
    return record
