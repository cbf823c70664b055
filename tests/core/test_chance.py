from collections import Counter
from typing import Annotated

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core import Chance, Range, array_of, below, shuffle, uniform
from tabletop_envs.runtime import masks


def test_every_order_is_as_likely():
    chance, orders = Chance(), Counter()
    for _ in range(6000):
        items = array_of(Annotated[int, Range(0, 2)], [0, 1, 2])
        shuffle(chance, items)
        orders[tuple(items)] += 1
    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())


def test_uniform_fills_its_interval():
    chance = Chance()
    counts, _ = np.histogram([uniform(chance) for _ in range(4000)], bins=4, range=(0, 1))
    assert counts.sum() == 4000
    assert (abs(counts - 1000) < 110).all()


@pytest.mark.parametrize("size", [1, 5, 63, 64, 65, 128, 200])
def test_a_packed_mask_gives_each_legal_action_evenly(size):
    legal = {0, size // 2, min(63, size - 1), size - 1}
    words, chance = array_of(int, [0] * masks.words_for(size)), Chance()
    masks.pack(array_of(bool, [action in legal for action in range(size)]), words)
    assert {action for action in range(-70, size + 70) if masks.allows(words, action)} == legal
    drawn = Counter(masks.random_action(chance, words) for _ in range(200 * len(legal)))
    assert drawn.keys() == legal
    assert all(150 < count < 250 for count in drawn.values())
    for action in legal:
        masks.forbid(words, action)
    assert not any(words)


@pytest.mark.parametrize("share", [0.01, 0.5, 1])
def test_a_packed_mask_gives_the_legal_action_of_the_rank_that_is_drawn(share):
    mask = np.random.default_rng(0).random(192) < share
    words, legal = array_of(int, np.packbits(mask, bitorder="little").view(int)), mask.nonzero()[0]
    chance, twin = Chance(), Chance()
    for _ in range(10 * len(legal)):
        assert masks.random_action(chance, words) == legal[below(twin, len(legal))]


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "1", True])
def test_a_wrong_seed_is_refused(seed):
    with pytest.raises(ValueError, match="seed must be a whole number"):
        te.new_game("tectonica_v0", seed=seed)


def test_large_numpy_and_absent_seeds_give_games_of_their_own():
    seeds = [0, 2**63, 2**64 - 1, np.uint32(5), None, None]
    assert len({te.new_game("tectonica_v0", seed).record.rng for seed in seeds}) == len(seeds)
