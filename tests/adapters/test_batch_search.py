"""What a search needs of a batch: copies, sampled worlds, keys, and games that stay as they end."""

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core.chance import combine
from tests.every_game import every_game

GAME = "tectonica_v0"


def staggered(name=GAME, count=12, **arguments):
    batch = te.make_batch(name, count, keep_history=True, **arguments)
    batch.reset(seed=1)
    batch.stagger()
    return batch


def states_of(batch):
    return [batch.get_state(index) for index in range(batch.num_envs)]


def saved(batch):
    return [(state.record, state.history(0), state.history(1)) for state in states_of(batch)]


def test_staggered_games_are_spread_over_a_games_length():
    steps = [state.record.steps for state in states_of(staggered("unearth_v0"))]
    assert steps == sorted({*steps})
    assert steps[0] == 0
    assert 100 < steps[-1] < 400


@pytest.mark.parametrize("arguments", [{}, {"threads": 2, "reuse_arrays": True}])
def test_copies_play_on_as_their_originals_do(arguments):
    source, indices = staggered(), np.array([11, 3, 3, 0])
    before, batch = saved(source), te.make_batch(GAME, 4, keep_history=True, **arguments)
    batch.copy_from(source, indices)
    assert saved(batch) == [before[index] for index in indices]
    expected, where = states_of(batch), np.array([True, True, False, True])
    step = batch.step(actions := batch.random_actions(), where)
    for index, state in enumerate(expected):
        if where[index]:
            state.apply(actions[index])
        assert np.array_equal(step.observation[index], state.observe(state.player))
    assert saved(source) == before


def test_a_batch_can_be_its_own_source():
    batch = staggered()
    before = saved(batch)
    batch.copy_from(batch, np.arange(12)[::-1])
    assert saved(batch) == before[::-1]


@every_game
def test_a_sampled_world_keeps_what_its_seat_sees_and_owes_nothing_to_the_secrets(name):
    batch, twin = staggered(name, num_players=2), te.make_batch(name, 12, keep_history=True)
    seats, true = np.arange(12) % 2, states_of(batch)
    seen, keys = batch.observe(seats), batch.keys(seats)
    twin.copy_from(batch, np.arange(12))
    twin.sample_worlds(seats, seed=99)
    for each in (batch, twin):
        each.sample_worlds(seats, seed=5)
        assert np.array_equal(each.observe(seats), seen)
        assert np.array_equal(each.keys(seats), keys)
    assert saved(batch) == saved(twin)
    for index, world in enumerate(states_of(batch)):
        expected = true[index].sample_world(index % 2, combine(5, index) % 2**64)
        assert world.to_dict() == expected.to_dict()
    batch.step(actions := batch.random_actions())  # by the masks of the worlds
    assert all(a in s.legal_actions() for a, s in zip(actions, states_of(twin), strict=True))


def test_each_copy_gets_a_world_of_its_own_which_another_seat_can_tell_apart():
    batch = staggered("unearth_v0")
    batch.copy_from(batch, np.full(12, 5))
    assert len({*batch.keys(1)}) == 1
    batch.sample_worlds(0, seed=0)
    assert len({state.record.rng for state in states_of(batch)}) == 12
    assert len({*batch.keys(0)}) == 1
    assert len({*batch.keys(1)}) == len(np.unique(batch.observe(1), axis=0)) > 1


def test_keys_differ_wherever_observations_do():
    batch = staggered(count=3000)
    keys, seen = batch.keys(0), batch.observe(0)
    assert keys.dtype == np.uint64
    assert len({*keys}) == len({(key, row.tobytes()) for key, row in zip(keys, seen, strict=True)})
    assert len({*keys}) > 1000


@pytest.mark.parametrize("reuse_arrays", [False, True])
def test_without_auto_reset_a_game_stays_as_it_ended_and_is_paid_once(reuse_arrays):
    arguments = {"reuse_arrays": reuse_arrays, "keep_history": True, "max_steps": 40}
    batch = te.make_batch(GAME, 30, auto_reset=False, **arguments)
    batch.reset(seed=0)
    paid, finished = np.zeros((30, 2)), []
    for _ in range(45):
        step = batch.step(batch.random_actions())
        paid += step.rewards
        finished += step.finished.tolist()
        assert step.final_scores.tolist() == batch.scores()[step.finished].tolist()
    states = states_of(batch)
    assert not batch.random_actions().any()
    assert sorted(finished) == [*range(30)]
    assert paid.tolist() == [state.returns() for state in states]
    for shown in (step, batch.step(np.full(30, -7)), batch.look()):
        assert shown.truncated.tolist() == [state.is_truncated for state in states]
        assert (shown.terminated == ~shown.truncated).all()
        assert (shown.player == -1).all()
        assert not any(map(np.any, (shown.action_mask, shown.observation, len(shown.finished))))
    assert 0 < step.truncated.sum() < 30
    assert batch.final_state(3).history(0) == states[3].history(0) != []
    with pytest.raises(ValueError, match="nothing to decide"):
        batch.turns(step)
    with pytest.raises(ValueError, match="auto_reset=False"):
        te.make_batch(GAME, 1).copy_from(batch, [0])


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda b: b.copy_from(b, [0, 1, 3]), "index must be from 0 to 2, not 3"),
        (lambda b: b.copy_from(b, [0, -1, 2]), "index must be from 0 to 2, not -1"),
        (lambda b: b.copy_from(b, np.full(3, 2**63, np.uint64)), "index must be"),
        (lambda b: b.copy_from(b, [0, 1]), "indices must be 3 whole numbers"),
        (lambda b: b.copy_from(b, [True] * 3), "not bool"),
        (lambda b: b.copy_from(b.get_state(0), [0] * 3), "must be a batch"),
        (lambda b: b.copy_from(staggered(middle=9), [0] * 3), "middle=9"),
        (lambda b: b.copy_from(te.make_batch("terra_v0", 3), [0] * 3), "it is for terra_v0"),
        (lambda b: b.sample_worlds(2, 0), "seat must be from 0 to 1"),
        (lambda b: b.sample_worlds(0, -1), "seed must be"),
        (lambda b: b.keys([0, -1, 0]), "seat must be from 0 to 1"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, complaint):
    batch = staggered(count=3)
    before = saved(batch)
    with pytest.raises(ValueError, match=complaint):
        mistake(batch)
    assert saved(batch) == before
