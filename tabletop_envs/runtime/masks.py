"""Action masks packed into 64-bit words, which are quick to keep and to draw from."""

from typing import Annotated

from tabletop_envs.core.chance import Chance, below
from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.compiler.primitives import (
    pack_bits,
    popcount,
    wrapping_add,
    wrapping_multiply,
)
from tabletop_envs.core.records import Array, Byte, array_of

_WORD = 64
_EACH_BYTE = 0x0101010101010101
#: For each byte, the places of its bits, with those that are set first.
_BITS_OF: Array[Array[int]] = array_of(
    Annotated[Array[Byte], 8],
    [sorted(range(8), key=lambda bit: ~byte >> bit & 1) for byte in range(256)],
)


@compiled
def words_for(actions: int) -> int:
    return (actions + _WORD - 1) // _WORD


@compiled
def pack(mask: Array[bool], words: Array[int]) -> None:
    whole, left = len(mask) // _WORD, len(mask) % _WORD
    for index in range(whole):
        words[index] = pack_bits(mask[index * _WORD :])
    if left and whole:
        words[whole] = pack_bits(mask[len(mask) - _WORD :]) >> (_WORD - left) & ~(-1 << left)
    elif left:
        bits = 0
        for action, allowed in enumerate(mask):
            bits |= allowed << action
        words[0] = bits


@compiled
def allows(words: Array[int], action: int) -> bool:
    return 0 <= action < len(words) * _WORD and words[action // _WORD] >> action % _WORD & 1 == 1


@compiled
def forbid(words: Array[int], action: int) -> None:
    words[action // _WORD] &= ~wrapping_add(1 << action % _WORD, 0)


@compiled
def random_action(chance: Chance, words: Array[int]) -> int:
    """One of the legal actions, each as likely as any other. No branch depends on the draw."""
    count = 0
    for word in words:
        count += popcount(word)
    wanted = below(chance, count)
    index = seen = skipped = 0
    for word in words[: len(words) - 1]:
        seen += popcount(word)
        index += seen <= wanted
        skipped = seen if seen <= wanted else skipped
    return index * _WORD + _nth_bit(words[index], wanted - skipped)


@compiled
def _nth_bit(bits: int, wanted: int) -> int:
    """Each byte of `totals` counts the bits up to its own end, and all are compared at once."""
    pairs = wrapping_add(bits, -(bits >> 1 & 0x55 * _EACH_BYTE))
    fours = (pairs & 0x33 * _EACH_BYTE) + (pairs >> 2 & 0x33 * _EACH_BYTE)
    totals = wrapping_multiply(fours + (fours >> 4) & 0x0F * _EACH_BYTE, _EACH_BYTE)
    place = 8 * popcount((wanted + 64) * _EACH_BYTE - totals & 64 * (_EACH_BYTE >> 8))
    skipped = popcount(bits & (1 << place) - 1)
    return place + _BITS_OF[bits >> place & 255][wanted - skipped]
