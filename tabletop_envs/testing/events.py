"""Events are held against twin games, which differ from the true one only in a seat's secrets."""

from collections.abc import Iterator, Mapping
from itertools import islice
from random import Random
from typing import Any

from tabletop_envs.runtime.state import State, new_game
from tabletop_envs.testing.sampling import random_play

_MOVES_TRIED, _WORLDS_TRIED, _MOST_DECISIONS = 6, 8, 300


def events_leak_nothing(name: str, options: Mapping[str, Any], seed: int) -> None:
    """A move is told alike in two games that the seat cannot tell apart, before or after it."""
    rng = Random(seed)
    moves = list(moves_of(new_game(name, seed, **options), rng))
    for move in rng.sample(moves, min(len(moves), _MOVES_TRIED)):
        compare_with_twin(move, rng.randrange(move[0].num_players), rng)


def moves_of(state: State, rng: Random) -> Iterator[list[State]]:
    """Of a random game, the positions from the start of each move to its end."""
    move = [state.copy()]
    for _ in islice(random_play(state, rng), _MOST_DECISIONS):
        if state.record.steps > move[-1].record.steps:
            move.append(state.copy())
            if state.player != move[0].player or not state.setup.game.is_mid_move(state.record):
                yield move
                move = move[-1:]


def compare_with_twin(move: list[State], seat: int, rng: Random) -> bool:
    """Tells whether a twin was found."""
    since = move[0].record.steps
    events = move[-1].events(seat, since)
    assert all(event.strip() for event in events), "an event is empty"
    for mark in (mark for event in events for mark in event.marks):
        assert 0 <= mark < move[0].setup.num_actions, "a mark is no action"
    for _ in range(_WORLDS_TRIED):
        if twin := _twin(move, seat, rng):
            true, other = (
                [(event, event.marks, event.decision) for event in told]
                for told in (events, twin.events(seat, since))
            )
            assert true == other, f"seat {seat}'s events leak a secret: {true} or {other}"
            return True
    return False


def _twin(move: list[State], seat: int, rng: Random) -> State | None:
    """The same dice and the same choices, as far as the seat saw them, in a sampled world."""
    twin = move[0].sample_world(seat, rng.getrandbits(32))
    twin.record.rng = move[0].record.rng
    for true in move[1:]:
        seen, legal = true.history(seat)[-1], twin.legal_actions()
        if not legal or seen.action not in (None, *legal):
            return None
        twin.apply(rng.choice(legal) if seen.action is None else seen.action)
        if twin.history(seat)[-1] != seen or _knowledge(twin, seat) != _knowledge(true, seat):
            return None
    return twin


def _knowledge(state: State, seat: int) -> Any:
    """A sampled world holds all that the seat knows, and by `nothing_leaks` no more."""
    return state.sample_world(seat, 0).record
