"""For analysis: what the network expects of each move, once the agent has finished that move."""

from tabletop_agents.search.simulation import NONE
from tabletop_agents.value.evaluation import Evaluator, Values, evaluate, start_afresh
from tabletop_agents.value.features import NO_MOVE
from tabletop_agents.value.lookahead import Choice, Style, choose, has_luck, is_mid_move
from tabletop_envs.core import Array, Byte, Float32, Header, compiled
from tabletop_envs.core.compiler import Program, call, view_as
from tabletop_envs.runtime import Rules, kernels

#: Enough decisions for a whole opening.
_LONGEST_MOVE = 40


@compiled
def judge_position(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    s: Header,
    seat: int,
    values: Array[Values],
) -> None:
    start_afresh(ev, weights)
    evaluate(rules, ev, weights, s, s, NO_MOVE, seat, values[0])


@compiled
def narrow(ev: Evaluator, s: Header, mask: Array[bool]) -> None:
    if ev.narrow != NONE:
        call(ev.narrow, s, ev.tables, mask)


@compiled
def judge_move(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    style: Style,
    states: Array[Byte],
    mask: Array[bool],
    choices: Array[Choice],
    memory: Array[Byte],
    worlds: Array[Byte],
    action: int,
    values: Array[Values],
) -> int:
    """Make the move in each world, or only in the first if it involves no luck. Gives how many."""
    size, line = rules.state_size, view_as(Header, memory)
    for row, own in enumerate(values):
        world = view_as(Header, worlds[row * size :])
        memory[:] = worlds[row * size : (row + 1) * size]
        kernels.advance(rules, line, action)
        for _ in range(_LONGEST_MOVE):
            if not is_mid_move(ev, line, world):
                break
            states[:size] = memory
            choose(rules, ev, weights, style, states, mask, choices)
            kernels.advance(rules, line, choices[0].action)
        start_afresh(ev, weights)
        evaluate(rules, ev, weights, line, world, action, world.player, own)
        if row == 0 and not has_luck(ev, line, world):
            return 1
    return len(values)


PROGRAM = Program("the outlook of a value network", judge_position, narrow, judge_move)
