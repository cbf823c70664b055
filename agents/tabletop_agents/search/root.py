"""The choice at the root, by sequential halving on shared worlds.

Only the final choice matters there, so simulations go to telling the best actions apart. All
candidates are tried in the same sampled worlds, which cancels much of the luck.
"""

import math

from tabletop_agents.search.simulation import (
    NONE,
    Edge,
    Node,
    Search,
    Simulation,
    back_up,
    descend,
    heuristic_action,
    roll_out,
)
from tabletop_envs.core import Array, Byte, Float32, Header, Record, clear, compiled, random_bits
from tabletop_envs.core.compiler import Program, call, view_as
from tabletop_envs.runtime import Rules, kernels, masks

#: Added to a sum of squares, since a few worlds that agree do not show that there is no spread.
_PRIOR_VARIANCE = 0.25
#: The search comes back to Python after so many moves, so that Ctrl-C gets through.
_STEPS_AT_ONCE = 2048


class RootAction(Record):
    action: int
    #: Sums of its value less the first candidate's in the same world, and of the squares.
    gain: float
    squares: float


class Halving(Record):
    """How far one decision has come. It starts as zeros."""

    #: The candidates that are still in, and the simulations left in all and in this round.
    count: int
    left: int
    left_in_round: int
    worlds: int
    #: The first candidate's value in the latest world.
    control: float
    simulation: Simulation


@compiled
def decide(
    rules: Rules,
    search: Search,
    halving: Halving,
    root: Array[Byte],
    allowed: Array[bool],
    trial: Array[Byte],
    candidates: Array[RootAction],
    nodes: Array[Node],
    edges: Array[Edge],
    mask: Array[bool],
    words: Array[int],
    observation: Array[Float32],
) -> int:
    """Gives the action, or NONE at a pause: call it again, and it goes on where it was.

    The heuristic's action is the first candidate. It stays in to the end, as the control.
    """
    s, world, simulation = view_as(Header, root), view_as(Header, trial), halving.simulation
    if halving.count == 0:
        for action in range(len(mask)):
            mask[action] = allowed[action]
        count = min(sum(mask), search.width)
        while count > 1 and count * _rounds(count) > search.simulations:
            count -= 1
        _list_candidates(rules, search, s, mask, words, candidates[:count])
        if count == 1:
            return candidates[0].action
        clear(nodes)
        search.edges_used, search.has_baseline, halving.left = 0, False, search.simulations
        _start_round(halving, count)
    search.steps_to_pause = _STEPS_AT_ONCE
    while _has_more(halving, candidates):
        place = -halving.left_in_round % halving.count
        candidate = candidates[place]
        if not simulation.is_running:
            if place == 0:
                _sample_world(rules, search, s)
                halving.worlds += 1
            trial[:] = root
            action = candidate.action
            descend(
                rules, search, simulation, world, action, nodes, edges, mask, words, observation
            )
        if not roll_out(rules, search, simulation, world, mask, words):
            return NONE
        value = back_up(rules, search, simulation, world, nodes, edges)
        halving.control = halving.control if place else value
        candidate.gain += value - halving.control
        candidate.squares += (value - halving.control) * (value - halving.control)
        halving.left_in_round -= 1
    challenger = candidates[1]
    mean_part = challenger.gain * challenger.gain / halving.worlds
    error = math.sqrt(_PRIOR_VARIANCE + challenger.squares - mean_part)
    needed = 0.0 if search.choose == NONE else search.trust * error
    return challenger.action if challenger.gain > needed else candidates[0].action


@compiled
def _start_round(halving: Halving, count: int) -> None:
    halving.count = count
    halving.left_in_round = halving.left // _rounds(count) // count * count
    halving.left -= halving.left_in_round


@compiled
def _has_more(halving: Halving, candidates: Array[RootAction]) -> bool:
    """After a round, the worse half of the candidates drops out."""
    while halving.left_in_round == 0:
        _sort(candidates[1 : halving.count])
        if halving.count == 2:
            return False
        _start_round(halving, halving.count // 2 + 1)
    return True


@compiled
def _sample_world(rules: Rules, search: Search, s: Header) -> None:
    kernels.resample(rules, s, s.player, random_bits(search))
    if search.infer != NONE:
        call(search.infer, s, rules.tables, search.heuristic_settings)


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
