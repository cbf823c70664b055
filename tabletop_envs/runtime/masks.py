"""Action masks packed into 64-bit words, which are quick to keep and to draw from."""

from tabletop_envs.core.chance import Chance, below
from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.compiler.primitives import pack_bits, popcount, wrapping_add
from tabletop_envs.core.records import Array

_WORD = 64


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
        skipped = max(skipped, seen * (seen <= wanted))
    return index * _WORD + _nth_bit(words[index], wanted - skipped)


@compiled
def _nth_bit(bits: int, wanted: int) -> int:
    place = 0
    for step in range(1, 7):
        width = _WORD >> step
        lower = popcount(bits >> place & (1 << width) - 1)
        is_above = wanted >= lower
        place += width * is_above
        wanted -= lower * is_above
    return place
