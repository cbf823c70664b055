"""One game of self-play, as positions with their TD(λ) targets.

Each seat learns from its own sequence of positions. Another seat's estimate would not do as a
target, since it leaves out what only this seat knows. With `corrects`, what an exploring move gives
away is handed back, as in Q(λ), so the targets are those of the best play that the network knows.
"""

from typing import Annotated

from tabletop_agents.value.evaluation import (
    Evaluator,
    Values,
    evaluate,
    move_towards,
    read_result,
    start_afresh,
)
from tabletop_agents.value.features import NO_MOVE
from tabletop_agents.value.lookahead import Choice, Style, choose, is_mid_move
from tabletop_envs.core import (
    MAX_SEATS,
    Array,
    Byte,
    Float32,
    Header,
    Record,
    Status,
    Stream,
    below,
    combine,
    compiled,
    is_over,
    lowest_bit,
    seat_after,
    seats_from,
    uniform,
)
from tabletop_envs.core.compiler import LANES, bits_above, view_as, wrapping_add
from tabletop_envs.runtime import Rules, kernels


class Episode(Record):
    """Which game to play, what to keep of it, and how much has been kept."""

    seed: int
    number: int
    td_lambda: float
    corrects: bool
    cancels_luck: bool
    #: The chance that the position after a decision is kept in the mover's view. The second
    #: is for another seat's view of it, and for the position before the decision.
    keep: float
    keep_other: float
    decisions: int
    positions: int
    entries: int


class Position(Record):
    seat: int
    is_own_move: bool
    #: The end of its features among the entries. It has none unless it is kept.
    stop: int
    #: The network's estimate while the game goes on, and then the target.
    values: Values
    #: What earlier targets get back of what exploring and luck took away here.
    correction: Values


class Entry(Record):
    """A feature that is not zero."""

    feature: int
    value: float


class _Returns(Record):
    by_seat: Annotated[Array[Values], MAX_SEATS]
    values: Values


@compiled
def play_episode(
    rules: Rules,
    ev: Evaluator,
    weights: Array[Float32],
    style: Style,
    episode: Episode,
    memory: Array[Byte],
    states: Array[Byte],
    mask: Array[bool],
    choices: Array[Choice],
    positions: Array[Position],
    entries: Array[Entry],
) -> None:
    """A game that outlasts `positions` is stopped, and nobody wins it."""
    s, world, size = view_as(Header, memory), view_as(Header, states), rules.state_size
    kernels.deal(rules, memory, episode.seed, episode.number, 0)
    style.rng = combine(kernels.episode_key(episode.seed, episode.number, 0), Stream.AGENT)
    episode.positions = episode.entries = 0
    start_afresh(ev, weights)
    while not is_over(s):
        seat = s.player
        if uniform(style) < episode.keep_other:
            evaluate(rules, ev, weights, s, s, NO_MOVE, seat, positions[episode.positions].values)
            _add_position(ev, episode, positions, entries, seat, False, True)
        states[:size] = memory
        count = choose(rules, ev, weights, style, states, mask, choices)
        action, states[: ev.live_size] = choices[0].action, memory[: ev.live_size]
        kernels.advance(rules, s, action)
        if count > 1 and not is_mid_move(ev, s, world) and (ev.judges_endings or not is_over(s)):
            values = positions[episode.positions].values
            evaluate(rules, ev, weights, s, world, action, seat, values)
            _write_correction(episode, choices[:count], positions[episode.positions])
            _add_position(
                ev, episode, positions, entries, seat, True, uniform(style) < episode.keep
            )
            if s.num_players > 1 and uniform(style) < episode.keep_other:
                other = seat_after(s, seat, 1 + below(style, s.num_players - 1))
                values = positions[episode.positions].values
                evaluate(rules, ev, weights, s, world, action, other, values)
                _add_position(ev, episode, positions, entries, other, False, True)
        if max(episode.positions, s.steps) + 3 > len(positions) and not is_over(s):
            s.status = Status.TRUNCATED
    episode.decisions = s.steps
    _set_targets(rules, ev, s, episode.td_lambda, positions[: episode.positions])


@compiled
def _add_position(
    ev: Evaluator,
    episode: Episode,
    positions: Array[Position],
    entries: Array[Entry],
    seat: int,
    is_own_move: bool,
    is_kept: bool,
) -> None:
    """Its features are those just written, and last a 1 for the bias."""
    inputs, count = ev.sizes[0], episode.entries
    if is_kept and count + inputs < len(entries):
        for first in range(0, inputs, LANES):
            block = ev.features[first:]
            present = bits_above(block, ev.zeros) | bits_above(ev.zeros, block)
            while present:
                lane = lowest_bit(present)
                entries[count].feature, entries[count].value = first + lane, block[lane]
                count += 1
                present &= wrapping_add(present, -1)
        entries[count].feature, entries[count].value = inputs, 1.0
        episode.entries = count + 1
    position = positions[episode.positions]
    position.seat, position.is_own_move, position.stop = seat, is_own_move, episode.entries
    episode.positions += 1


@compiled
def _set_targets(
    rules: Rules, ev: Evaluator, s: Header, td_lambda: float, positions: Array[Position]
) -> None:
    """From the result backwards. A position's target is the λ-return from the seat's next one."""
    held = _Returns()
    returns = held.by_seat
    for seat in range(s.num_players):
        read_result(rules, ev, s, seat, returns[seat])
    for index in range(len(positions) - 1, -1, -1):
        position = positions[index]
        held.values = position.values
        position.values = returns[position.seat]
        if position.is_own_move:
            move_towards(returns[position.seat], held.values, 1 - td_lambda)
            for seat, later in enumerate(returns[: s.num_players]):
                for places in range(s.num_players):
                    place = seats_from(s, position.seat, seat_after(s, seat, places))
                    later.wins[places] += position.correction.wins[place]
                    later.leads[places] += position.correction.leads[place]


@compiled
def _write_correction(episode: Episode, choices: Array[Choice], position: Position) -> None:
    best = taken = choices[0]
    for choice in choices[: len(choices) * episode.corrects]:
        if choice.utility > best.utility and (not choice.has_luck or choice.worlds >= taken.worlds):
            best = choice
    got = position.values if episode.cancels_luck and taken.has_luck else taken.values
    for place in range(MAX_SEATS):
        position.correction.wins[place] = best.values.wins[place] - got.wins[place]
        position.correction.leads[place] = best.values.leads[place] - got.leads[place]
