"""Compiled rules mean what they mean in Python."""

import gc
import math
from enum import IntEnum, IntFlag
from typing import Annotated

import pytest
from numba.core.errors import TypingError

from tabletop_envs.core import (
    Array,
    Byte,
    Chance,
    Range,
    Record,
    array_of,
    chance,
    clear,
    compiled,
    lowest_bit,
    popcount,
)
from tabletop_envs.core.compiler import Mode, Program
from tabletop_envs.core.compiler.primitives import prefetch

Small = Annotated[int, Range(-100, 100)]


class Colour(IntEnum):
    RED = 0
    BLUE = 1
    BLACK = 2


class Mark(IntFlag):
    OLD = 1
    NEW = 2


class Pair(Record):
    colour: Colour
    size: Annotated[int, Range(0, 255)]


class Table(Chance):
    round: Small
    marks: Mark
    share: Annotated[float, Range(0, 1)]
    counts: Annotated[Array[Small], 4]
    wide: Annotated[Array[Annotated[int, Range(0, 60_000)]], 2]
    grid: Annotated[Array[Annotated[Array[bool], 2]], 2]
    pairs: Annotated[Array[Pair], 3]


PRIMES = array_of(Small, [2, 3, 5, 7])
SPAN = range(10, 14)
COSTS = ((Colour.RED, 3), (Colour.BLACK, 8))


@compiled
def split(number: int, by: int = 10) -> tuple[int, bool]:
    return number // by, number % by == 0


@compiled
def last(items: Array[int]) -> int:
    return items[len(items) - 1]


@compiled
def width(span: range) -> int:
    return span.stop - span.start


@compiled
def small_integers_do_not_wrap(t: Table, n: int) -> int:
    t.round, t.pairs[0].size = 100, 200
    return t.round * 2 + t.pairs[0].size * n - 1000


@compiled
def enums_are_integers(t: Table, n: int) -> int:
    total = len(Colour)
    for colour in Colour:
        t.pairs[colour].colour = Colour(2 - colour)
    t.marks = Mark.OLD | Mark.NEW
    match t.pairs[0].colour:
        case Colour.RED | Colour.BLUE:
            total += 10
        case Colour.BLACK:
            total += 20
    for colour, cost in COSTS:
        total += 100 * cost * (colour in (Colour.BLUE, Colour.BLACK))
    return total + 1000 * (t.marks & ~Mark.OLD)


@compiled
def arrays_and_slices(t: Table, n: int) -> int:
    t.counts = PRIMES
    t.counts[1:] = t.counts[:n]
    t.wide[1] = 50_000
    t.grid[1][0] = True
    extras = (5 in t.counts) + (7 in t.counts) + any(t.grid[1]) + all(t.grid[1])
    return last(t.wide) + 1000 * sum(t.counts) + 100 * max(t.counts) + 10 * min(PRIMES) + extras


@compiled
def records_are_copied_and_cleared(t: Table, n: int) -> int:
    total = 0
    for _ in range(n):
        scratch = Pair()
        scratch.size += 4
        total += scratch.size
        t.pairs[1] = scratch
    t.pairs[2] = t.pairs[1]
    clear(t.pairs[1])
    for pair, prime in zip(t.pairs, PRIMES):  # noqa: B905
        total += 100 * pair.size * prime
    return total


@compiled
def calls_and_ranges(t: Table, n: int) -> int:
    tens, is_round = split(-25)
    thirds, _ = split(number=9, by=n)
    span = SPAN if n else PRIMES_AT
    total = 0
    for action in span:
        total += action
    return tens + is_round + thirds + SPAN[n] + (9 in SPAN) + width(SPAN) + span.start + total


PRIMES_AT = range(4)


@compiled
def bits_and_floats(t: Table, n: int) -> int:
    t.share = n / 4
    bits = popcount(-1) + lowest_bit(8) + lowest_bit(0) + abs(-n)
    return int(1000 * t.share * math.exp(1) ** 2.0) + bits + round(math.sqrt(n))


@compiled
def splitmix(t: Table, n: int) -> int:
    t.rng = 1234567
    return chance.random_bits(t)


@compiled
def index_out_of_range(t: Table, n: int) -> int:
    return t.counts[n]


@compiled
def slice_out_of_range(t: Table, n: int) -> int:
    return len(t.counts[1:n])


@compiled
def value_out_of_range(t: Table, n: int) -> int:
    t.round = 30 * n
    return 0


@compiled
def raises(t: Table, n: int) -> int:
    if n > 0:
        raise ValueError("no such card")
    return 12 // n


@compiled
def prefetching_changes_nothing(t: Table, n: int) -> int:
    prefetch(SOME_BYTES[n:])
    return sum(SOME_BYTES)


SOME_BYTES = array_of(Byte, [1, 2, 3])
RESULTS = {
    prefetching_changes_nothing: 6,
    small_integers_do_not_wrap: -200,
    enums_are_integers: 2823,
    arrays_and_slices: 62_522,
    records_are_copied_and_cleared: 2012,
    calls_and_ranges: 73,
    bits_and_floats: 5541 + 134 + 2,
    splitmix: 6457827717110365317,  # the reference implementation's first output
}
FAULTS = [
    (index_out_of_range, 4, IndexError),
    (index_out_of_range, -1, IndexError),
    (slice_out_of_range, 5, IndexError),
    (slice_out_of_range, 0, IndexError),
    (value_out_of_range, 4, OverflowError),
]
PROGRAM = Program("compiler test", *RESULTS, *(fault[0] for fault in FAULTS), raises)


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("rule", RESULTS)
def test_every_mode_gives_the_same_result(rule, mode):
    table, in_python = Table(), Table()
    assert PROGRAM.load(mode)[rule](table, 3) == rule(in_python, 3) == RESULTS[rule]
    assert table == in_python


@pytest.mark.parametrize("mode", [Mode.CHECKED, Mode.PLAIN])
@pytest.mark.parametrize(("rule", "number", "error"), FAULTS)
def test_checks_catch_faults(rule, number, error, mode):
    with pytest.raises(error):
        PROGRAM.load(mode)[rule](Table(), number)


@pytest.mark.parametrize("mode", Mode)
def test_errors_reach_python(mode):
    with pytest.raises(ValueError, match="no such card"):
        PROGRAM.load(mode)[raises](Table(), 1)
    with pytest.raises(ZeroDivisionError):
        PROGRAM.load(mode)[raises](Table(), 0)


@compiled
def divide(n: int, results: Array[int]) -> None:
    results[0], results[1], results[2], results[3] = n // 60, n % 60, n // 64, n % 64
    results[4], results[5], results[6], results[7] = n // 1, n % 1, n // -7, n % -7
    n //= 3
    results[8] = n


DIVISION = Program("division test", divide)


@pytest.mark.parametrize("n", [0, 1, 59, 60, 64, -1, -59, -60, -61, -64, 2**63 - 1, -(2**63)])
def test_division_by_a_constant_rounds_down_as_in_python(n):
    results = array_of(int, [0] * 9)
    DIVISION.load(Mode.NATIVE)[divide](n, results)
    assert list(results) == [*(x for by in (60, 64, 1, -7) for x in divmod(n, by)), n // 3]


@compiled
def stores_a_float(t: Table, n: int) -> None:
    t.round = n / 2


@compiled
def passes_a_float(t: Table, n: int) -> None:
    split(n / 2)


@compiled
def returns_a_float(t: Table, n: int) -> int:
    return n / 2


@compiled
def calls_plain_python(t: Table, n: int) -> None:
    test_errors_reach_python(n)


@pytest.mark.parametrize("rule", [stores_a_float, passes_a_float, returns_a_float])
def test_a_float_is_never_cut_down_quietly(rule):
    with pytest.raises(TypingError, match="float"):
        Program("refused", rule).load(Mode.NATIVE)
    assert gc.isenabled()


def test_an_unmarked_function_is_named():
    with pytest.raises(TypeError, match="test_errors_reach_python is not marked @compiled"):
        Program("refused", calls_plain_python).load(Mode.NATIVE)


@compiled
def has_a_comprehension(t: Table, n: int) -> int:
    return len([count for count in t.counts if count])


@compiled
def has_a_generator(t: Table, n: int) -> int:
    return any(count for count in t.counts)


@pytest.mark.parametrize("rule", [has_a_comprehension, has_a_generator])
def test_every_python_refuses_a_comprehension_alike(rule):
    with pytest.raises(TypeError, match=f"{rule.__name__}: compiled code has no comprehensions"):
        Program("refused", rule).load(Mode.NATIVE)


def test_a_record_takes_its_fields_by_name():
    table = Table(round=-3, counts=[1, 2, 3, 4], pairs=[Pair(colour=Colour.BLUE)] * 3)
    assert (table.round, list(table.counts), table.share) == (-3, [1, 2, 3, 4], 0)
    assert (table.pairs[2].colour, table.pairs[2].size) == (Colour.BLUE, 0)
    with pytest.raises(OverflowError, match=r"Pair\.size"):
        Pair(size=256)
    with pytest.raises(AttributeError, match="color"):
        Pair(color=Colour.RED)


def test_a_loop_in_python_reads_each_item_when_its_turn_comes():
    table, seen = Table(counts=[-1, 2, 3, 4]), []
    for count in table.counts:
        seen.append(count)
        table.counts[3] = -9
    assert seen == [-1, 2, 3, -9]
    assert list(table.counts[2:2]) == []
    assert [colour.name for colour in array_of(Colour, [2, 0])] == ["BLACK", "RED"]


def test_a_mistyped_field_is_an_error():
    with pytest.raises(AttributeError):
        Table().rounds = 1
