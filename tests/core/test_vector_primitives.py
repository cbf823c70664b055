import numpy as np
import pytest

from tabletop_envs.core import Array, compiled
from tabletop_envs.core.compiler import Mode, Program
from tabletop_envs.core.compiler.primitives import LANES, add_rows, bits_above
from tabletop_envs.core.records import Float32


@compiled
def add_and_compare(
    total: Array[Float32], matrix: Array[Float32], starts: Array[int], factors: Array[Float32]
) -> int:
    add_rows(total, matrix, starts, factors)
    return bits_above(total, matrix)


PROGRAM = Program("vector primitives", add_and_compare)


@pytest.mark.parametrize("mode", Mode)
def test_they_agree_with_numpy(mode):
    rng = np.random.default_rng(0)
    total, matrix = (rng.integers(-9, 9, size).astype(np.float32) for size in (LANES + 1, 200))
    expected = total.copy()
    expected[:LANES] += 2 * matrix[3 : 3 + LANES] - 0.5 * matrix[-LANES:]
    starts, factors = np.array([3, 200 - LANES]), np.array([2, -0.5], np.float32)
    bits = PROGRAM.load(mode)[add_and_compare](total, matrix, starts, factors)
    assert total.tolist() == expected.tolist()
    assert [bits >> lane & 1 for lane in range(LANES)] == (total > matrix[:65])[:LANES].tolist()


@pytest.mark.parametrize("mode", [Mode.CHECKED, Mode.PLAIN])
@pytest.mark.parametrize("start", [-1, 200 - LANES + 1])
def test_checks_catch_a_row_outside_the_matrix(mode, start):
    total, matrix, factors = (np.zeros(size, np.float32) for size in (LANES, 200, 1))
    with pytest.raises(IndexError):
        PROGRAM.load(mode)[add_and_compare](total, matrix, np.array([start]), factors)
