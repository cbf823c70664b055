"""Random numbers that live in a record, so that a copy of a game rolls the same dice.

The generator is SplitMix64 (Steele, Lea and Flood, 2014), with Stafford's "mix 13".
"""

import secrets
from enum import IntEnum
from typing import Any, TypeVar

from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.compiler.primitives import wrapping_add, wrapping_multiply
from tabletop_envs.core.options import is_integer
from tabletop_envs.core.records import Array, Record

#: A whole number or an enum member.
Item = TypeVar("Item", bound=int)

_GAMMA = 0x9E3779B97F4A7C15 - 2**64
_FIRST_FACTOR = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_FACTOR = 0x94D049BB133111EB - 2**64


class Chance(Record):
    """A stream of random numbers. Every game's state is one."""

    rng: int


class Stream(IntEnum):
    """What a seed is used for. Each use gets numbers of its own."""

    GAME = 1
    AGENT = 2
    WORLD = 3
    SEATING = 4
    TRAINING = 5
    SUBSTITUTE = 6


@compiled
def _unsigned_shift(bits: int, places: int) -> int:
    return (bits >> places) & ((1 << (64 - places)) - 1)


@compiled
def _mix(bits: int) -> int:
    bits = wrapping_multiply(bits ^ _unsigned_shift(bits, 30), _FIRST_FACTOR)
    bits = wrapping_multiply(bits ^ _unsigned_shift(bits, 27), _SECOND_FACTOR)
    return bits ^ _unsigned_shift(bits, 31)


@compiled
def combine(key: int, number: int) -> int:
    """A hash of both, in that order."""
    return _mix(wrapping_add(_mix(wrapping_add(key, _GAMMA)), number))


@compiled
def random_bits(chance: Chance) -> int:
    """The next 64 bits of the stream."""
    chance.rng = wrapping_add(chance.rng, _GAMMA)
    return _mix(chance.rng)


@compiled
def rewound(rng: int, draws: int) -> int:
    """What a generator was that many random numbers ago."""
    return wrapping_add(rng, wrapping_multiply(-draws, _GAMMA))


@compiled
def below(chance: Chance, limit: int) -> int:
    """One of 0 to `limit` - 1, for a limit up to 2**20. Each chance is right to within 2**-42."""
    return (_unsigned_shift(random_bits(chance), 22) * limit) >> 42


@compiled
def roll(chance: Chance, faces: int) -> int:
    """A die: one of 1 to `faces`."""
    return 1 + below(chance, faces)


@compiled
def uniform(chance: Chance) -> float:
    """A random number that is at least 0 and less than 1."""
    return _unsigned_shift(random_bits(chance), 11) / (1 << 53)


@compiled
def shuffle(chance: Chance, items: Array[Item]) -> None:
    """Put the items in a random order, in place."""
    for last in range(len(items) - 1, 0, -1):
        other = below(chance, last + 1)
        items[last], items[other] = items[other], items[last]


def checked_seed(seed: Any) -> int:
    """A user's seed as a signed 64-bit number. None takes one from the operating system."""
    if seed is None:
        return secrets.randbits(63)
    if not is_integer(seed) or not 0 <= int(seed) < 2**64:
        raise ValueError(f"seed must be a whole number from 0 to 2**64 - 1, not {seed!r}")
    return wrapping_add(int(seed), 0)
