"""Choosing a move by the value of the position after it.

Every legal move is tried in the same sampled worlds. The best of one world would be the move that
was luckiest there, so moves that involve luck are averaged over more, by sequential halving.
"""

import math

from tabletop_agents.search.simulation import NONE
from tabletop_agents.value.evaluation import (
    Evaluator,
    Values,
    evaluate,
    move_towards,
    start_afresh,
)
from tabletop_agents.value.features import NO_MOVE
from tabletop_envs.core import (
    Array,
    Byte,
    Chance,
    Float32,
    Header,
    Record,
    below,
    combine,
    compiled,
    is_over,
    random_bits,
    seat_after,
    uniform,
)
from tabletop_envs.core.compiler import call, view_as
from tabletop_envs.runtime import Rules, kernels

#: The states that `choose` needs room for: the world, a line of play in it, and a trial move.
STATES = 3
#: A move that takes more decisions than this is judged as it stands.
_LONGEST_MOVE = 16


class Style(Chance):
    """How to choose."""

    #: The worth of a lead of `lead_scale` points, beside a win.
    margin: float
    #: The scale of the noise that is added to each move's utility, to explore.
    temperature: float
    #: The worlds in each round of halving.
    worlds: int
    #: How many of the best-looking moves that a guess has finished are finished with care.
    finishes: int
    #: For search: the loss of utility that divides a move's prior by e.
    softness: float


class Choice(Record):
    action: int
    #: The mean over `worlds` worlds.
    utility: float
    values: Values
    worlds: int
    noise: float
    has_luck: bool
    #: Whether a guess has finished it, and whether to try each way to go on instead.
    is_guessed: bool
    takes_care: bool


class _Holder(Record):
    choice: Choice


@compiled
def choose(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    style: Style,
    states: Array[Byte],
    mask: Array[bool],
    choices: Array[Choice],
) -> int:
    """`states` begins with a position. Leaves the choices best first, and counts them.

    It redraws that position's secrets before they can count.
    """
    world = view_as(Header, states)
    kernels.fill_mask(rules, world, mask)
    if ev.narrow != NONE:
        call(ev.narrow, world, ev.tables, mask)
    count = 0
    for action, is_legal in enumerate(mask):
        if is_legal:
            choices[count] = Choice()
            choices[count].action, choices[count].takes_care = action, ev.guess == NONE
            count += 1
    if count == 1:
        return count
    start_afresh(ev, weights)
    for choice in choices[:count]:
        choice.noise = -style.temperature * math.log(1e-12 - math.log(1 - uniform(style)))
        _try(rules, ev, weights, style, states, mask, choice)
    _sort(choices[:count])
    left, rank = count, 0
    for choice in choices[:count]:
        choice.worlds = 0  # a further world would upset the balance of the rounds
        if choice.is_guessed and (0 if choice.has_luck else rank) < style.finishes:
            choice.takes_care = True
            if not choice.has_luck:
                _try(rules, ev, weights, style, states, mask, choice)
        rank += not choice.has_luck
    while left > 1:
        for part in range(style.worlds if _any_luck(choices[:left]) else 0):
            kernels.resample(rules, world, world.player, random_bits(style))
            _stratify(world, part, style.worlds)
            for choice in choices[:left]:
                if choice.has_luck:
                    _try(rules, ev, weights, style, states, mask, choice)
        _sort(choices[:left])
        left = (left + 1) // 2
    return count


@compiled
def choose_each(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    style: Style,
    states: Array[Byte],
    mask: Array[bool],
    choices: Array[Choice],
    worlds: Array[Byte],
    seeds: Array[int],
    actions: Array[int],
) -> None:
    size = rules.state_size
    for row, seed in enumerate(seeds):
        states[:size], style.rng = worlds[row * size : (row + 1) * size], seed
        choose(rules, ev, weights, style, states, mask, choices)
        actions[row] = choices[0].action


@compiled
def judge_leaves(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    style: Style,
    states: Array[Byte],
    mask: Array[bool],
    choices: Array[Choice],
    leaves: Array[Byte],
    priors: Array[Float32],
    utilities: Array[Float32],
) -> None:
    """The evaluator for search. Each seat's utility is its own view of the mover's best move."""
    size, seats, values = rules.state_size, rules.num_players, Values()
    world, line = view_as(Header, states), view_as(Header, states[size:])
    for row in range(len(leaves) // size):
        states[:size] = leaves[row * size : (row + 1) * size]
        style.rng = combine(world.rng, world.steps)
        count = choose(rules, ev, weights, style, states, mask, choices)
        best = choices[0]
        for choice in choices[:count]:
            loss = max(0.0, best.utility - choice.utility)
            priors[row * rules.num_actions + choice.action] = math.exp(-loss / style.softness)
        states[:size] = leaves[row * size : (row + 1) * size]
        start_afresh(ev, weights)
        best.takes_care |= style.finishes > 0
        _try(rules, ev, weights, style, states, mask, best)
        utilities[row * seats] = best.utility
        for places in range(1, seats):
            seat = seat_after(world, world.player, places)
            evaluate(rules, ev, weights, line, world, best.action, seat, values)
            utilities[row * seats + places] = _utility(style, values)


@compiled
def _stratify(world: Header, part: int, parts: int) -> None:
    """Skip random numbers until the next is in this part of its range.

    So the worlds of a round throw each face of the next die equally often.
    """
    ahead = Chance()
    ahead.rng = world.rng
    while below(ahead, parts) != part:
        world.rng = ahead.rng


@compiled
def _try(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    style: Style,
    states: Array[Byte],
    mask: Array[bool],
    choice: Choice,
) -> None:
    """Add the present world to a choice's mean."""
    size, values = rules.state_size, Values()
    world, line = view_as(Header, states), view_as(Header, states[size:])
    states[size : size + ev.live_size] = states[: ev.live_size]
    kernels.advance(rules, line, choice.action)
    for _ in range(_LONGEST_MOVE):
        if not is_mid_move(ev, line, world):
            break
        choice.is_guessed = not choice.takes_care
        kernels.fill_mask(rules, line, mask)
        action = NO_MOVE if choice.takes_care else call(ev.guess, line, ev.tables, mask)
        if not (0 <= action < len(mask) and mask[action]):
            action = _best_step(rules, ev, weights, style, states, mask, choice.action)
        if action == NO_MOVE:
            break
        kernels.advance(rules, line, action)
    evaluate(rules, ev, weights, line, world, choice.action, world.player, values)
    choice.has_luck |= has_luck(ev, line, world)
    choice.worlds += 1
    move_towards(choice.values, values, 1 / choice.worlds)
    choice.utility = _utility(style, choice.values)


@compiled
def _best_step(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    style: Style,
    states: Array[Byte],
    mask: Array[bool],
    opening: int,
) -> int:
    """The best way for the line to go on. There is none if picking one would foresee luck."""
    size, values = rules.state_size, Values()
    world, line = view_as(Header, states), view_as(Header, states[size:])
    trial = view_as(Header, states[2 * size :])
    chosen, best = NO_MOVE, -math.inf
    for action, is_legal in enumerate(mask):
        if is_legal:
            states[2 * size : 2 * size + ev.live_size] = states[size : size + ev.live_size]
            kernels.advance(rules, trial, action)
            if has_luck(ev, trial, line):
                return NO_MOVE
            evaluate(rules, ev, weights, trial, world, opening, world.player, values)
            if _utility(style, values) > best:
                chosen, best = action, _utility(style, values)
    return chosen


@compiled
def _utility(style: Style, values: Values) -> float:
    return values.wins[0] + style.margin * values.leads[0]


@compiled
def is_mid_move(ev: Evaluator, s: Header, world: Header) -> bool:
    if ev.is_mid_move == NONE or is_over(s) or s.player != world.player:
        return False
    return call(ev.is_mid_move, s, world) & 1 == 1


@compiled
def has_luck(ev: Evaluator, s: Header, before: Header) -> bool:
    return ev.has_luck == NONE or call(ev.has_luck, s, before) & 1 == 1


@compiled
def _any_luck(choices: Array[Choice]) -> bool:
    for choice in choices:
        if choice.has_luck:
            return True
    return False


@compiled
def _sort(choices: Array[Choice]) -> None:
    holder = _Holder()
    for index in range(1, len(choices)):
        holder.choice = choices[index]
        held = holder.choice
        place = index
        while place and _appeal(choices[place - 1]) < _appeal(held):
            choices[place] = choices[place - 1]
            place -= 1
        choices[place] = held


@compiled
def _appeal(choice: Choice) -> float:
    return choice.utility + choice.noise
