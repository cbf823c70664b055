"""The value network in compiled code: from a position to each seat's chance and final lead.

Positions that are compared differ in few features. So, as in NNUE, the first layer's sums are
kept from one evaluation to the next, and only the features that changed are added to them.
"""

import math
from typing import Annotated

from tabletop_agents.search.simulation import NONE
from tabletop_agents.value.features import NO_MOVE
from tabletop_envs.core import (
    MAX_SEATS,
    Array,
    Byte,
    Float32,
    Header,
    Record,
    clear,
    compiled,
    is_over,
    lowest_bit,
    seat_after,
)
from tabletop_envs.core.compiler import (
    LANES,
    add_rows,
    address_of,
    bits_above,
    call,
    view_as,
    wrapping_add,
)
from tabletop_envs.runtime import Rules, kernels

MOST_FEATURES = 2**14
MOST_WIDTH = 2**11
MOST_LAYERS = 6
#: The outputs are a logit for each seat and one for nobody, and then a lead for each seat.
NOBODY, LEADS, OUTPUTS = MAX_SEATS, MAX_SEATS + 1, 2 * MAX_SEATS + 1


class Values(Record):
    """Clockwise from the seat whose view it is."""

    wins: Annotated[Array[float], MAX_SEATS]
    #: Over the best other seat, in units of `Evaluator.lead_scale` points.
    leads: Annotated[Array[float], MAX_SEATS]


class Evaluator(Record):
    """A network's shape and its room to work in. Its weights are passed beside it."""

    features: Annotated[Array[Float32], MOST_FEATURES]
    #: The features that `sums` stands for.
    summed: Annotated[Array[Float32], MOST_FEATURES]
    sums: Annotated[Array[Float32], MOST_WIDTH]
    units: Annotated[Array[Float32], MOST_WIDTH]
    zeros: Annotated[Array[Float32], LANES]
    factors: Annotated[Array[Float32], MOST_FEATURES]
    starts: Annotated[Array[int], MOST_FEATURES]
    #: The inputs, and then each layer's outputs. All are multiples of `LANES`.
    sizes: Annotated[Array[int], MOST_LAYERS + 1]
    layers: int
    lead_scale: float
    #: The addresses of the game's `ValueFeatures`, or `NONE` for one that it does not give.
    write: int
    is_mid_move: int
    has_luck: int
    narrow: int
    guess: int
    infer: int
    stops_search: int
    shortfall: int
    #: The address of the tables that those get.
    tables: int
    judges_endings: bool
    #: The first bytes of a state, which are all that trying a move needs.
    live_size: int


@compiled
def move_towards(values: Values, goal: Values, share: float) -> None:
    for place in range(MAX_SEATS):
        values.wins[place] += share * (goal.wins[place] - values.wins[place])
        values.leads[place] += share * (goal.leads[place] - values.leads[place])


@compiled
def start_afresh(ev: Evaluator, weights: Array[Float32]) -> None:
    """Forget earlier positions, whose rounding would linger in the sums."""
    inputs, width = ev.sizes[0], ev.sizes[1]
    clear(ev.summed[:inputs])
    ev.sums[:width] = weights[inputs * width : (inputs + 1) * width]


@compiled
def evaluate(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    s: Header,
    before: Header,
    action: int,
    seat: int,
    values: Values,
) -> None:
    """As `seat` sees the position. A game that is over has its true result."""
    if is_over(s) and not ev.judges_endings:
        read_result(rules, ev, s, seat, values)
        return
    features = ev.features[: ev.sizes[0]]
    if ev.write == NONE:
        kernels.observe(rules, s, features, seat)
    else:
        clear(features)
        call(ev.write, s, before, action, ev.tables, seat, address_of(features))
    _update_sums(ev, weights)
    _run_later_layers(ev, weights)
    peak = ev.units[NOBODY]
    for logit in ev.units[: s.num_players]:
        peak = max(peak, logit)
    total = math.exp(ev.units[NOBODY] - peak)
    for place in range(s.num_players):
        values.wins[place] = math.exp(ev.units[place] - peak)
        values.leads[place] = ev.units[LEADS + place]
        total += values.wins[place]
    for place in range(s.num_players):
        values.wins[place] /= total


@compiled
def evaluate_each(
    rules: Rules, ev: Evaluator, weights: Array[Float32], states: Array[Byte], values: Array[Values]
) -> None:
    """Each position as its mover sees it."""
    for row, own in enumerate(values):
        s = view_as(Header, states[row * rules.state_size :])
        start_afresh(ev, weights)
        evaluate(rules, ev, weights, s, s, NO_MOVE, s.player, own)


@compiled
def read_result(rules: Rules, ev: Evaluator, s: Header, seat: int, values: Values) -> None:
    """In a solo game the lead is the score, less any shortfall."""
    for place in range(s.num_players):
        values.wins[place] = kernels.win_share(s, seat_after(s, seat, place))
        values.leads[place] = kernels.lead(rules, s, seat_after(s, seat, place)) / ev.lead_scale
    if s.num_players == 1 and not s.winners and ev.shortfall != NONE:
        values.leads[0] -= call(ev.shortfall, s) / ev.lead_scale


@compiled
def _update_sums(ev: Evaluator, weights: Array[Float32]) -> None:
    width, count = ev.sizes[1], 0
    for first in range(0, ev.sizes[0], LANES):
        new, old = ev.features[first:], ev.summed[first:]
        changed = bits_above(new, old) | bits_above(old, new)
        while changed:
            lane = lowest_bit(changed)
            ev.starts[count], ev.factors[count] = (first + lane) * width, new[lane] - old[lane]
            old[lane] = new[lane]
            count += 1
            changed &= wrapping_add(changed, -1)
    for first in range(0, width, LANES):
        add_rows(ev.sums[first:], weights[first:], ev.starts[:count], ev.factors)


@compiled
def _run_later_layers(ev: Evaluator, weights: Array[Float32]) -> None:
    """Each takes the units of the one before that are above zero, which is a ReLU."""
    units, offset = ev.sums, 0
    for layer in range(1, ev.layers):
        inputs, width, count = ev.sizes[layer], ev.sizes[layer + 1], 0
        offset += (ev.sizes[layer - 1] + 1) * inputs
        for first in range(0, inputs, LANES):
            active = bits_above(units[first:], ev.zeros)
            while active:
                unit = first + lowest_bit(active)
                ev.starts[count], ev.factors[count] = offset + unit * width, units[unit]
                count += 1
                active &= wrapping_add(active, -1)
        units = ev.units
        units[:width] = weights[offset + inputs * width : offset + (inputs + 1) * width]
        for first in range(0, width, LANES):
            add_rows(units[first:], weights[first:], ev.starts[:count], ev.factors)
