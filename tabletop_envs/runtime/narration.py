"""Telling a seat what happened, by playing the moves again and showing each to the game."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from itertools import takewhile

import numpy as np

from tabletop_envs.core.events import Decision, Event
from tabletop_envs.core.header import Header, Status
from tabletop_envs.core.records import bytes_of
from tabletop_envs.core.words import joined, sentence, who
from tabletop_envs.formats.saved_state import LoggedMove, write_position
from tabletop_envs.runtime import kernels
from tabletop_envs.runtime.log import Log, Stretch
from tabletop_envs.runtime.rewinding import possible_deals
from tabletop_envs.runtime.setup import Setup


def events_of(setup: Setup, record: Header, log: Log, seat: int, since: int) -> list[Event]:
    events, first = [], 0
    for stretch in log.stretches(bytes_of(record).tobytes()):
        end = first + len(stretch.moves)
        if end > since:
            may_read = setup.game.narrate and stretch.readers >> seat & 1
            if may_read and (start := _start_of(setup, stretch)):
                events += _in_full(setup, start, stretch.moves, seat, first, end < len(log))
            else:
                events += _by_name(setup, log[first:end], seat, first)
        first = end
    if record.status != Status.RUNNING:
        is_move = record.status == Status.FORFEITED or not log
        events.append(Event(_ending(record, seat), decision=len(log) - (not is_move)))
    return [event for event in events if event.decision >= since]


def told(setup: Setup, move: Sequence[Decision[Header]], seat: int, last: int) -> list[Event]:
    """The events of one move, whose last decision has the place `last` in the history."""
    assert setup.game.narrate
    return [
        Event(text, getattr(text, "marks", ()), int(move[0].before.player), last)
        for text in setup.game.narrate(move, setup.config, seat)
    ]


def goes_on(setup: Setup, decision: Decision[Header]) -> bool:
    """Whether the same seat's next decision is part of the same move."""
    before, after = decision.before, decision.after
    is_same_seat = after.status == Status.RUNNING and after.player == before.player
    return is_same_seat and setup.game.is_mid_move(after)


def _by_name(setup: Setup, moves: Sequence[LoggedMove], seat: int, first: int) -> Iterator[Event]:
    for place, (mover, action, audience) in enumerate(moves, first):
        is_seen = audience >> seat & 1
        deed = f'chose "{setup.action_names[action]}"' if is_seen else "made a secret move"
        yield Event(sentence(f"{who(mover, seat)} {deed}"), (), mover, place)


@lru_cache(maxsize=32)
def _memo(*_: object) -> list[tuple[tuple[LoggedMove, ...], list[Event]]]:
    """Room for the moves last told from a start, and their events: games are asked again."""
    return [((), [])]


def _in_full(
    setup: Setup, start: bytes, moves: tuple[LoggedMove, ...], seat: int, first: int, is_cut: bool
) -> list[Event]:
    """A move that is not complete is left for later, unless its stretch `is_cut` there."""
    memo = _memo(setup, start, seat, first)
    earlier, events = memo[0]
    alike = sum(takewhile(bool, map(tuple.__eq__, earlier, moves)))
    events = [event for event in events if event.decision < first + alike]
    known = events[-1].decision + 1 - first if events else 0
    record, move = _record(setup, start), []
    _play(setup, record, moves[:known])
    for place, logged in enumerate(moves[known:], first + known):
        before, record = record, copy(record)
        _play(setup, record, [logged])
        move.append(Decision(before, logged[1], record, bool(logged[2] >> seat & 1)))
        if not goes_on(setup, move[-1]):
            events += told(setup, move, seat, place)
            move = []
    memo[0] = moves, events
    return events + (told(setup, move, seat, first + len(moves) - 1) if move and is_cut else [])


@lru_cache(maxsize=32)
def _start_of(setup: Setup, stretch: Stretch) -> bytes | None:
    """A position from which the moves do lead to the stretch's end, if one can be found."""
    end, actions = _record(setup, stretch.end), [action for _, action, _ in stretch.moves]
    for start in [stretch.start] if stretch.start else possible_deals(setup, end, actions):
        again = _record(setup, start)
        if _play(setup, again, stretch.moves):
            again.opening_scores = end.opening_scores
            if end.status == Status.FORFEITED:  # which is no move
                again.status, again.winners = end.status, end.winners
            if again == end or write_position(setup, again) == write_position(setup, end):
                return start
    return None


def _record(setup: Setup, content: bytes) -> Header:
    record: Header = setup.game.state()
    bytes_of(record)[:] = content
    return record


def _play(setup: Setup, record: Header, moves: Sequence[LoggedMove]) -> bool:
    """Tells whether they were all legal, and were seen by the seats that the log names."""
    mask, paid = np.empty(setup.num_actions, bool), np.empty(setup.num_players, np.float32)
    move, seats = setup.kernel(kernels.move_if_legal), (1 << setup.num_players) - 1
    for _, action, audience in moves:
        seen_by = move(setup.rules, record, mask, paid, action)
        if seen_by == kernels.REFUSED or (seen_by ^ audience) & seats:
            return False
    return True


def _ending(record: Header, seat: int) -> str:
    if record.status == Status.TRUNCATED:
        return "The game was stopped at its limit of decisions."
    winners = [who(each, seat) for each in range(record.num_players) if record.winners >> each & 1]
    result = f"{joined(winners)} {'shared the win' if len(winners) > 1 else 'won'}"
    if not winners:
        result = "you lost" if record.num_players == 1 else "nobody won"
    if record.status == Status.FORFEITED:
        return sentence(f"{who(record.player, seat)} forfeited the game, so {result}")
    return f"The game ended, and {result}."
