from typing import Annotated

import numpy as np
import pytest

from tabletop_envs.core import Array, Fraction, array_of

Rows = Annotated[Array[Annotated[Array[Fraction], 3]], 2]
VALUES = np.linspace(0, 1, 24).reshape(4, 2, 3)


def test_numpy_floats_are_stored_as_a_list_of_them_is():
    array = array_of(Rows, VALUES)
    assert repr(array) == repr(array_of(Rows, VALUES.tolist()))
    array[1:3] = VALUES[::-3]
    assert repr(array) == repr(array_of(Rows, VALUES[[0, 3, 0, 3]].tolist()))


@pytest.mark.parametrize("wrong", [1.5, -0.5, np.nan])
def test_numpy_floats_are_held_to_the_range(wrong):
    with pytest.raises(OverflowError, match="outside the range"):
        array_of(Rows, np.where(VALUES == 1, wrong, VALUES))


def test_numpy_floats_are_not_broadcast():
    with pytest.raises(ValueError, match="cannot put 1 items into 3 places"):
        array_of(Rows, VALUES[..., :1])
