"""Every mix of up to six stones around a hex, and the formulas that it meets."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Annotated

from tabletop_envs.core import Array, Byte, Range, Record, array_of, set_of
from tabletop_envs.games.unearth.components import ALL_WONDERS, Stone, Wonder
from tabletop_envs.games.unearth.grid import SIDES

#: How many stones there are of each colour.
_Mix = tuple[int, ...]
_Formula = tuple[str, Callable[[_Mix], bool]]


def _at_least(count: int, colour: Stone) -> _Formula:
    return f"{count} {colour.name.lower()}", lambda mix: mix[colour] >= count


def _split(words: str, *counts: int) -> _Formula:
    return words, lambda mix: tuple(filter(None, mix)) == counts


_ALL_COLOURS: _Formula = "all four colours", all
_ANY: _Formula = "any stones", any

#: In words, and as a test of six stones.
FORMULAS: dict[Wonder, _Formula] = {
    Wonder.COLLEGE_OF_THE_OVERSEERS: _at_least(3, Stone.BLUE),
    Wonder.HARMONIOUS_COLUMNS: _at_least(3, Stone.RED),
    Wonder.SHATTERED_EDIFICE: _at_least(3, Stone.BLACK),
    Wonder.ETERNAL_FLAME: _at_least(3, Stone.YELLOW),
    Wonder.TEMPLE_OF_FLAMES: _at_least(4, Stone.RED),
    Wonder.TEMPLE_OF_PROSPERITY: _at_least(4, Stone.YELLOW),
    Wonder.TEMPLE_OF_CLARITY: _at_least(4, Stone.BLUE),
    Wonder.TEMPLE_OF_FATE: _at_least(4, Stone.BLACK),
    Wonder.TOMB_OF_THE_LAST_AGE: _ALL_COLOURS,
    Wonder.FOUNTAIN_OF_REFLECTION: _ALL_COLOURS,
    Wonder.PALACE_OF_RELICS: _split("3 each of two colours", 3, 3),
    Wonder.BLACKENED_CENOTAPH: _split("2 each of three colours", 2, 2, 2),
    Wonder.CRUMBLING_MEMORIAL: _split("6 of one colour", 6),
    Wonder.UNDERGROUND_LIBRARY: _ANY,
    Wonder.SANCTUARY_OF_THE_BUILDERS: _ANY,
}

_Count = Annotated[int, Range(0, SIDES)]


class Ring(Record):
    """The stones around one hex. Six close it."""

    size: _Count
    stones: Annotated[Array[_Count], len(Stone)]
    is_one_colour: bool
    #: If so, a bit for each stone, among six bits for its colour. An OR then keeps the fullest.
    one_colour_bits: Annotated[int, Range(0, (1 << SIDES * len(Stone)) - 1)]
    #: The Named Wonders whose formulas it meets, or still can if it is not closed.
    wonders: Annotated[int, Range(0, ALL_WONDERS)]
    #: The ring that one more stone of each colour makes of it. A closed ring has none.
    plus: Annotated[Array[Byte], len(Stone)]


def _plus(mix: _Mix, colour: Stone) -> _Mix:
    return tuple(count + (other == colour) for other, count in enumerate(mix))


@cache
def _wonders(mix: _Mix) -> frozenset[Wonder]:
    if sum(mix) == SIDES:
        return frozenset(wonder for wonder, (_, is_met) in FORMULAS.items() if is_met(mix))
    return frozenset().union(*(_wonders(_plus(mix, colour)) for colour in Stone))


def _ring(mix: _Mix) -> Ring:
    ring = Ring()
    ring.size, ring.stones[:] = sum(mix), mix
    ring.is_one_colour = max(mix) == sum(mix)
    if ring.is_one_colour:
        ring.one_colour_bits = (1 << ring.size) - 1 << mix.index(ring.size) * SIDES
    ring.wonders = set_of(_wonders(mix))
    if ring.size < SIDES:
        ring.plus[:] = [RING_NUMBERS[_plus(mix, colour)] for colour in Stone]
    return ring


_MIXES = sorted(
    (m for m in product(range(SIDES + 1), repeat=len(Stone)) if sum(m) <= SIDES), key=sum
)
#: A fuller ring has a higher number.
RING_NUMBERS = {mix: number for number, mix in enumerate(_MIXES)}
RINGS: Array[Ring] = array_of(Ring, [_ring(mix) for mix in _MIXES])
NO_STONES = 0
RingNumber = Annotated[int, Range(0, len(RINGS) - 1)]
