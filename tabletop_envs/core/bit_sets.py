"""Sets of small numbers, such as seats, as one integer with bit `1 << member` for each."""

from collections.abc import Iterable

from tabletop_envs.core.compiler import compiled


@compiled
def has(members: int, member: int) -> bool:
    """Whether a set of bits holds that member."""
    return members >> member & 1 == 1


def set_of(members: Iterable[int]) -> int:
    """The set of bits with these members. It is for use outside compiled code."""
    return sum(1 << member for member in set(members))


def are_apart(sets: Iterable[int]) -> bool:
    """Whether no member is in two of these sets of bits."""
    seen = 0
    for members in sets:
        if members & seen:
            return False
        seen |= members
    return True
