"""Entry points as built-in functions."""

import gc
import weakref

import numpy as np
import pytest

from tabletop_envs.core import Array, Chance, compiled
from tabletop_envs.core.compiler import Mode, Program


@compiled
def add_to_each(offset: Chance, numbers: Array[int], amount: int) -> int:
    if amount == 13:
        raise OverflowError("unlucky")
    for index in range(len(numbers)):
        numbers[index] += amount + offset.rng
    return -len(numbers)


PROGRAM = Program("a test of bound calls", add_to_each)


def bound(mode=Mode.NATIVE, *more):
    return PROGRAM.load(mode)[add_to_each].bind(Chance(rng=100), *more)


@pytest.mark.parametrize("mode", Mode)
def test_arrays_and_integers_arrive_and_errors_come_back(mode):
    add, numbers = bound(mode), np.arange(3)
    assert add(numbers, np.int32(-1)) == -3
    assert add(numbers[:0], 0) == 0
    assert add(numbers[2:], 2**40) == -1
    with pytest.raises(OverflowError, match="unlucky"):
        add(numbers, 13)
    assert numbers.tolist() == [99, 100, 2**40 + 201]


@pytest.mark.parametrize(
    ("rest", "error"),
    [((), TypeError), ((1, 2), TypeError), ((0.5,), TypeError), ((2**63,), OverflowError)],
)
def test_wrong_integers_are_refused(rest, error):
    numbers = np.arange(3)
    with pytest.raises(error):
        bound()(numbers, *rest)
    assert numbers.tolist() == [0, 1, 2]


def test_only_a_contiguous_array_is_taken():
    with pytest.raises(ValueError, match="contiguous"):
        bound()(np.arange(4)[::2], 1)
    with pytest.raises(TypeError):
        bound()(None, 1)


def test_it_keeps_its_fixed_arguments_alive_and_no_others():
    fixed, passed = np.arange(3), np.arange(3)
    add, watched = bound(Mode.NATIVE, fixed), [weakref.ref(fixed), weakref.ref(passed)]
    bound()(passed, 1)
    del fixed, passed
    gc.collect()
    assert [array() is None for array in watched] == [False, True]
    del add
    assert watched[0]() is None
