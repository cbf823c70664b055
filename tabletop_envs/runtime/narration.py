"""Telling a seat what happened, by playing the moves again and showing each to the game."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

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


class _Run(NamedTuple):
    """Moves that are told in one go."""

    #: The place of the first of them in the history.
    first: int
    #: None if they cannot be played again for this seat.
    start: bytes | None
    moves: tuple[LoggedMove, ...]

    @property
    def stop(self) -> int:
        return self.first + len(self.moves)


def events_of(setup: Setup, record: Header, log: Log, seat: int, since: int) -> list[Event]:
    events: list[Event] = []
    is_over = record.status != Status.RUNNING
    for run in _runs(setup, log.stretches(bytes_of(record).tobytes()), seat, since):
        if run.start is None:
            events += _by_name(setup, log, range(max(run.first, since), run.stop), seat)
        else:
            events += _in_full(setup, run, seat, since, is_cut=is_over or run.stop < len(log))
    if is_over:
        is_no_move = record.status == Status.FORFEITED or not log
        events.append(Event(_ending(record, seat), decision=len(log) - (not is_no_move)))
    return [event for event in events if event.decision >= since]


def _runs(setup: Setup, stretches: Sequence[Stretch], seat: int, since: int) -> list[_Run]:
    """A stretch that starts where the one before it ended is joined to that."""
    runs: list[_Run] = []
    is_joined = [*(this.end == then.start for this, then in pairwise(stretches)), False]
    for index, stretch in enumerate(stretches):
        run = _Run(runs[-1].stop if runs else 0, None, stretch.moves)
        is_wanted = run.stop > since or is_joined[index]
        if is_wanted and setup.game.narrate and stretch.readers >> seat & 1:
            run = run._replace(start=_start_of(setup, stretch))
        if run.start and runs and runs[-1].start and is_joined[index - 1]:
            runs[-1] = runs[-1]._replace(moves=runs[-1].moves + run.moves)
        else:
            runs.append(run)
    return runs


def _by_name(setup: Setup, log: Log, places: range, seat: int) -> Iterator[Event]:
    for place in places:
        mover, action, audience = log[place]
        is_seen = audience >> seat & 1
        deed = f'chose "{setup.action_names[action]}"' if is_seen else "made a secret move"
        yield Event(sentence(f"{who(mover, seat)} {deed}"), (), mover, place)


@lru_cache(maxsize=32)
def _memo(*_: object) -> list[tuple[tuple[LoggedMove, ...], list[Event]]]:
    """Room for the moves last told from a start, and their events: games are asked again."""
    return [((), [])]


def _in_full(setup: Setup, run: _Run, seat: int, since: int, *, is_cut: bool) -> list[Event]:
    """A move that is not complete is left for later, unless the run `is_cut` off there."""
    assert run.start
    memo = _memo(setup, run.start, run.first, seat)
    earlier, events = memo[0]
    alike = sum(takewhile(bool, map(tuple.__eq__, earlier, run.moves)))
    events = [event for event in events if event.decision < run.first + alike]
    untold = events[-1].decision + 1 if events else run.first
    record, move = _record(setup, run.start), []
    _play(setup, record, run.moves[: untold - run.first])
    for place, logged in enumerate(run.moves[untold - run.first :], untold):
        before, record = record, copy(record)
        _play(setup, record, [logged])
        move.append(Decision(before, logged[1], record, bool(logged[2] >> seat & 1)))
        goes_on = record.status == Status.RUNNING and record.player == before.player
        if not (goes_on and setup.game.is_mid_move(record)):
            events += _told(setup, move, seat, place) if place >= since else []
            move = []
    if untold >= since:  # so that none was left out
        memo[0] = run.moves, events
    return events + (_told(setup, move, seat, run.stop - 1) if move and is_cut else [])


def _told(setup: Setup, move: Sequence[Decision[Header]], seat: int, last: int) -> list[Event]:
    assert setup.game.narrate
    return [
        Event(text, getattr(text, "marks", ()), int(move[0].before.player), last)
        for text in setup.game.narrate(move, setup.config, seat)
    ]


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
