"""Events are the same however a game came about, and say only what can be known of its past."""

import json
import pickle
from itertools import islice
from random import Random

import pytest

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker as kuhn
from tabletop_envs.core import bytes_of
from tabletop_envs.testing.events import compare_with_twin, moves_of
from tabletop_envs.testing.sampling import random_play
from tests.every_game import every_game


def played(name, decisions=60, seed=3, **options):
    state = te.new_game(name, seed, **options)
    return [*islice(random_play(state, Random(seed)), decisions + 1)][-1]


def actions_of(state):
    return [state.history(move.seat)[place].action for place, move in enumerate(state.history(0))]


def in_full(events):
    return [(event, event.seat, event.decision, event.marks) for event in events]


def is_by_name(event):
    return ' chose "' in event or event.endswith(" made a secret move.")


@every_game
def test_events_are_sentences_and_only_grow(name):
    earlier = []
    for state in islice(random_play(te.new_game(name, 1), Random(1)), 100):
        events = state.events(0)
        assert in_full(events[: len(earlier)]) == in_full(earlier)
        assert list(state.labels()) == state.legal_actions()
        earlier = events
    assert len(events) > 10
    assert all(event[0].isupper() and event.endswith(".") for event in events)
    assert not any(is_by_name(event) or "eat 0" in event for event in events)
    fresh = te.load_state(state.to_dict())
    assert fresh.events(0, since=20) == [event for event in events if event.decision >= 20]
    assert fresh.events(0) == events


@every_game
def test_every_way_into_a_game_tells_it_alike(name):
    state = played(name, 40, max_steps=41)
    env, batch = (
        te.make(name, max_steps=41),
        te.make_batch(name, 1, keep_history=True, auto_reset=False, max_steps=41),
    )
    env.reset(3)
    batch.reset(3)
    resumed = te.new_game(name, 3, max_steps=41)
    for action in actions_of(state):
        env.step(action)
        batch.step([action])
        resumed = te.State(resumed.setup, bytes_of(resumed.record), list(resumed._log))
        resumed.apply(action)
    others = [
        env.game_state,
        batch.get_state(0),
        resumed,
        state.sample_world(1, 0),
        pickle.loads(pickle.dumps(state)),
        te.load_state(json.loads(json.dumps(state.to_dict()))),
    ]
    for other in others:
        assert in_full(other.events(1)) == in_full(state.events(1))


@every_game
def test_a_position_without_a_history_is_told_from_there_on(name):
    state = played(name, 30)
    while state.setup.game.is_mid_move(state.record):
        state.apply(state.legal_actions()[0])
    since, bare = state.record.steps, te.load_state(state.to_dict() | {"history": []})
    assert bare.events(0) == []
    batch = te.make_batch(name, 1, keep_history=True, auto_reset=False)
    batch.reset(0)
    batch.set_state(0, bare)
    for _ in islice(random_play(state, Random(0)), 9):
        pass
    for action in actions_of(state)[since:]:
        bare.apply(action)
        batch.step([action])
    assert bare.events(0) == batch.get_state(0).events(0) == state.events(0, since) != []


def test_an_edit_keeps_what_was_told_and_a_false_history_is_only_named():
    state = played("tectonica_v0", 6)
    before = state.events(0)
    state.record.players[0].plate += 1
    assert state.events(0) == before
    state.apply(state.legal_actions()[0])
    assert state.events(0)[: len(before)] == before
    assert not any(map(is_by_name, state.events(0)))
    loaded = te.load_state(state.to_dict())
    assert [*map(is_by_name, loaded.events(0))] == [True] * 7


def test_a_world_tells_its_past_only_to_its_seat_and_never_stores_it():
    state = played("terraforming_mars_v0")
    world = state.sample_world(0, 1)
    assert "You bought" in " ".join(state.events(1))
    assert all(map(is_by_name, world.events(1) + world.sample_world(1, 1).events(1)))
    assert "You made a secret move." in world.events(1)
    assert bytes_of(state.record).tobytes() not in pickle.dumps(world)
    assert all(map(is_by_name, pickle.loads(pickle.dumps(world)).events(0)))


@every_game
def test_the_check_for_leaks_finds_twins_for_most_moves(name):
    rng = Random(0)
    moves = rng.sample([*moves_of(te.new_game(name, 0), rng)], 12)
    assert sum(compare_with_twin(move, 0, rng) for move in moves) >= 7


@pytest.mark.filterwarnings("ignore")
def test_a_game_without_hooks_names_its_moves(add_game):
    state = te.new_game(add_game(kuhn.GAME), 0, on_illegal="forfeit")
    assert (state.question(), state.labels()) == ("What is your move?", {0: "pass", 1: "bet"})
    assert (state.question(1), state.labels(1)) == ("", {})
    state.apply("bet")
    state.apply(-1)
    assert in_full(state.events(0)) == [
        ('You chose "bet".', 0, 0, ()),
        ("Seat 1 forfeited the game, so you won.", None, 1, ()),
    ]
    assert (state.question(), state.labels()) == ("", {})


@pytest.mark.parametrize("arguments", [(2,), (None,), (0, -1), (0, "1")])
def test_a_wrong_seat_or_start_is_refused(arguments):
    with pytest.raises(ValueError, match=r"seat must|since"):
        te.new_game("tectonica_v0").events(*arguments)
