from enum import IntEnum

import pytest

from tabletop_envs.core import (
    Fraction,
    Header,
    Leaders,
    are_apart,
    array_of,
    clamp,
    compete,
    count_up,
    finish,
    has,
    is_deciding,
    set_of,
)
from tabletop_envs.core.words import counted, listed, seat_name, those_that_apply, title


@pytest.mark.parametrize(
    ("results", "seats"),
    [
        ([(3, 0), (5, 0), (4, 9)], [1]),
        ([(5, 1), (5, 2), (5, 2), (2, 7)], [1, 2]),
        ([(-4, 0), (-2, -1), (-2, -3)], [1]),
        ([(0, 0), (0, 0)], [0, 1]),
    ],
)
def test_points_lead_and_then_the_tie_break(results, seats):
    best = Leaders()
    for seat, result in enumerate(results):
        compete(best, seat, *result)
    assert best.seats == set_of(seats)


def test_sets_of_bits():
    assert set_of([0, 2, 2]) == 0b101
    assert [has(0b101, member) for member in range(4)] == [True, False, True, False]
    assert are_apart([0b001, 0b110, 0])
    assert not are_apart([0b001, 0b010, 0b101])


def test_a_count_is_held_to_its_flags():
    flags = array_of(Fraction, [1, 1, 1])
    for count, expected in ((2, [1, 1, 0]), (-1, [0, 0, 0]), (9, [1, 1, 1])):
        count_up(flags, count)
        assert list(flags) == expected
    assert [clamp(value, -1, 3) for value in (-2, 2, 4)] == [-1, 2, 3]


def test_nobody_decides_once_the_game_is_over():
    s = Header(num_players=2, player=1)
    assert [is_deciding(s, seat) for seat in range(2)] == [False, True]
    finish(s, 0)
    assert not is_deciding(s, 1)


def test_words():
    cards = IntEnum("Card", ["THE_GATHERING", "LOST_IN_THE_RUINS"])
    assert listed(map(title, cards)) == "The Gathering, Lost in the Ruins"
    assert title(IntEnum("Clan", ["FIRE"]).FIRE) == "Fire"  # it equals THE_GATHERING
    assert listed([], "none") == "none"
    assert [counted(count, "step") for count in range(3)] == ["0 steps", "1 step", "2 steps"]
    assert those_that_apply({"passed": True, "frozen": 0, "first": 2}) == "passed, first"
    assert [seat_name(seat, 1) for seat in range(2)] == ["Seat 0", "Seat 1 (you)"]
