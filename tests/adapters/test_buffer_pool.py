import pickle

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.runtime.buffer_pool import BufferPool

SHAPE = 1024, 1024


def test_memory_that_nothing_refers_to_is_used_again():
    pool = BufferPool(SHAPE, np.float32)
    held = pool.take()
    held.fill(7)
    held = pool.take()
    held.fill(8)
    assert (pool.take() == 7).all()


@pytest.mark.parametrize(
    "keep",
    [
        lambda array: array,
        lambda array: array[3, 1:],
        lambda array: array.T[1:].view(np.int32)[8],
        lambda array: memoryview(array[1]),
        lambda array: np.from_dlpack(array[1]),
        lambda array: np.broadcast_to(array[0], (2, 57)),
        pickle.PickleBuffer,
    ],
)
def test_any_view_keeps_its_memory_from_later_steps(keep):
    batch = te.make_batch("tectonica_v0", 5000)
    kept = keep(batch.reset(seed=0).observation)
    before = np.array(kept)
    for _ in range(5):
        batch.step(batch.random_actions())
    assert (np.array(kept) == before).all()
