"""Finding a game's deal, to tell its events or recover what an older format did not keep.

A state has no seed. But its generator only counts on, so the deal's is some draws back.
"""

from collections.abc import Callable, Iterator, Sequence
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
_FOR_THE_DEAL, _FOR_A_MOVE = 5000, 20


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


def possible_deals(setup: Setup, record: Header, actions: Sequence[int]) -> Iterator[bytes]:
    """Those after which the actions are legal, and leave the generator as the record has it."""
    if len(actions) != record.steps or min(actions, default=0) < 0:
        return
    replay, moves = PROGRAM.load(setup.mode)[_replay], np.array(actions, np.int64)
    memory, mask = np.empty(setup.state_size, np.uint8), np.empty(setup.num_actions, bool)
    for draws in range(_FOR_THE_DEAL + _FOR_A_MOVE * len(actions)):
        if replay(setup.rules, memory, mask, moves, record.rng, draws):
            replay(setup.rules, memory, mask, moves[:0], record.rng, draws)
            yield memory.tobytes()


def recover(
    setup: Setup, record: Header, actions: Sequence[int], recall: Callable[[Any, Any], None]
) -> Header:
    """With `recall` applied, if the actions lead to this very position. Otherwise as it is."""
    again, paid = setup.game.state(), np.empty(setup.num_players, np.float32)
    for deal in possible_deals(setup, record, actions):
        bytes_of(again)[:] = deal
        for action in actions:
            setup.kernel(kernels.move)(setup.rules, again, action, paid)
        again.opening_scores, whole = record.opening_scores, copy(record)
        recall(whole, again)
        if whole == again:
            return whole
    return record
