"""`on_illegal="random"` plays a legal action in the place of an illegal one."""

from collections import Counter

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_experiments.replays import Replay


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["tectonica_v0", "unearth_v0"])
def test_every_interface_plays_the_same_game_and_its_history_repeats_it(name):
    options = {"on_illegal": "random", "reward": "score"}
    state, env = te.new_game(name, 3, **options), te.make(name, **options)
    batch, actions = te.make_batch(name, 2, keep_history=True, **options), np.array([-1, 2**40])
    env.reset(3)
    batch.reset(3)
    live, paid = env.game_state, np.zeros(2)
    while not state.is_over:
        state.apply(-1)
        env.step(2**70)
        paid += batch.step(actions).rewards[0]
    assert actions.tolist() == [-1, 2**40]
    assert state.to_dict() == live.to_dict() == batch.final_state(0).to_dict()
    assert paid.tolist() == state.returns()
    assert Replay.from_dict(Replay.of(state, 3).to_dict()).final.record == state.record


def test_the_substitute_is_drawn_evenly_and_apart_from_the_next_dice():
    pairs, start = Counter(), te.new_game("tectonica_v0", 0, on_illegal="random")
    legal = start.legal_actions()
    for seed in range(150 * len(legal)):
        world = start.sample_world(0, seed)
        twin = world.copy()
        world.apply(-1)
        action = world.history(0)[-1].action
        twin.apply(action)
        assert twin.record == world.record
        pairs[action] += 1
    assert sorted(pairs) == legal
    assert 100 < min(pairs.values()) <= max(pairs.values()) < 200
