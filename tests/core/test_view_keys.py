import numpy as np
import pytest

from tabletop_envs.core import Array, Float32, compiled
from tabletop_envs.core.compiler import Mode, Program
from tabletop_envs.runtime import view_key


@compiled
def key_of(observation: Array[Float32], legal: Array[int]) -> int:
    return view_key(0, observation, legal)


PROGRAM = Program("a test of view keys", key_of)


@pytest.mark.parametrize("size", [5, 16, 1024, 2100])
def test_any_value_counts_wherever_it_is_and_however_small(size):
    run, legal = PROGRAM.load(Mode.NATIVE)[key_of], np.array([3, 0])
    background = np.random.default_rng(0).choice([0, 0, 1, -8], size).astype(np.float32)
    keys = [run(background, words) for words in (legal, legal[::-1].copy(), legal[:0])]
    for place in range(size):
        for change in (1, -1, 2**-20, 2**40):
            view = background.copy()
            view[place] += change
            keys.append(run(view, legal))
    assert len({*keys}) == len(keys)
    assert PROGRAM.load(Mode.PLAIN)[key_of](background, legal) == keys[0]
