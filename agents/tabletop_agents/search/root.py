"""The choice at the root, by sequential halving on shared worlds.

Only the final choice matters there, so simulations go to telling the best actions apart. All
candidates are tried in the same sampled worlds, which cancels much of the luck.
"""

import math

from tabletop_agents.search.simulation import NONE, Edge, Node, Search, heuristic_action, simulate
from tabletop_envs.core import Array, Byte, Header, Record, clear, compiled
from tabletop_envs.core.chance import random_bits
from tabletop_envs.core.compiler import Program
from tabletop_envs.core.compiler.primitives import call, view_as
from tabletop_envs.core.records import Float32
from tabletop_envs.runtime import kernels, masks
from tabletop_envs.runtime.kernels import Rules

#: Added to a sum of squares, since a few worlds that agree do not show that there is no spread.
_PRIOR_VARIANCE = 0.25


class RootAction(Record):
    action: int
    #: Sums of its value less the first candidate's in the same world, and of the squares.
    gain: float
    squares: float


@compiled
def decide(
    rules: Rules,
    search: Search,
    root: Array[Byte],
    trial: Array[Byte],
    candidates: Array[RootAction],
    nodes: Array[Node],
    edges: Array[Edge],
    mask: Array[bool],
    words: Array[int],
    observation: Array[Float32],
) -> int:
    """The heuristic's action is the first candidate. It stays in to the end, as the control."""
    s, world = view_as(Header, root), view_as(Header, trial)
    kernels.fill_mask(rules, s, mask)
    count = min(sum(mask), search.width)
    while count > 1 and count * _rounds(count) > search.simulations:
        count -= 1
    _list_candidates(rules, search, s, mask, words, candidates[:count])
    if count == 1:
        return candidates[0].action
    clear(nodes)
    search.edges_used, search.has_baseline = 0, False
    left, worlds = search.simulations, 0
    while True:
        for _ in range(left // _rounds(count) // count):
            kernels.resample(rules, s, s.player, random_bits(search))
            if search.infer != NONE:
                call(search.infer, s, rules.tables, search.heuristic_settings)
            baseline = 0.0
            for place, candidate in enumerate(candidates[:count]):
                trial[:] = root
                value = simulate(
                    rules, search, world, candidate.action, nodes, edges, mask, words, observation
                )
                baseline = baseline if place else value
                candidate.gain += value - baseline
                candidate.squares += (value - baseline) * (value - baseline)
            left -= count
            worlds += 1
        _sort(candidates[1:count])
        if count == 2:
            break
        count = count // 2 + 1
    challenger = candidates[1]
    error = math.sqrt(
        _PRIOR_VARIANCE + challenger.squares - challenger.gain * challenger.gain / worlds
    )
    needed = 0.0 if search.choose == NONE else search.trust * error
    return challenger.action if challenger.gain > needed else candidates[0].action


@compiled
def _list_candidates(
    rules: Rules,
    search: Search,
    s: Header,
    mask: Array[bool],
    words: Array[int],
    candidates: Array[RootAction],
) -> None:
    """Each is the heuristic's choice among the actions that are left, or else a random one."""
    clear(candidates)
    for candidate in candidates:
        masks.pack(mask, words)
        candidate.action = heuristic_action(rules, search, s, mask)
        if not masks.allows(words, candidate.action):
            candidate.action = masks.random_action(search, words)
        mask[candidate.action] = False


@compiled
def _rounds(count: int) -> int:
    rounds = 1
    while count > 2:
        count = count // 2 + 1
        rounds += 1
    return rounds


@compiled
def _sort(candidates: Array[RootAction]) -> None:
    """Best first."""
    held = RootAction()
    for index in range(1, len(candidates)):
        held.action, held.gain, held.squares = (
            candidates[index].action,
            candidates[index].gain,
            candidates[index].squares,
        )
        place = index
        while place > 0 and candidates[place - 1].gain < held.gain:
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place] = held


PROGRAM = Program("the search", decide)
