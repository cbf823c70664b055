"""Points, and who wins."""

from tabletop_envs.core import (
    Array,
    Leaders,
    array_of,
    compete,
    compiled,
    has,
    lowest_bit,
    popcount,
    set_of,
)
from tabletop_envs.games.unearth.components import (
    BUILDER_WONDERS,
    CITY_OF_ASH,
    CITY_OF_GOLD,
    CLAIM_VALUE,
    COLOURS,
    PER_COLOUR,
    TOKEN_COPIES,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.state import Numbers, Player, Tables, UnearthState
from tabletop_envs.games.unearth.supply import kinds_in

_VALUES = sorted(set(CLAIM_VALUE))
#: For each printed claim value, lowest first, the Ruins that have it.
RUINS_OF_VALUE: Array[int] = array_of(
    int, [set_of(ruin for ruin, v in enumerate(CLAIM_VALUE) if v == value) for value in _VALUES]
)
_BITS_PER_COUNT = 3


@compiled
def ruins_of(player: Player) -> int:
    return player.claimed | player.dealt | player.from_cenotaph | player.from_memorial


@compiled
def of_colour(ruins: int, colour: int) -> int:
    return popcount(ruins & ((1 << PER_COLOUR) - 1) << colour * PER_COLOUR)


@compiled
def colour_points(ruins: int) -> int:
    """1, 2, 3, 4 and 5 cards of a colour give 2, 6, 12, 20 and 30."""
    points = 0
    for colour in range(COLOURS):
        cards = of_colour(ruins, colour)
        points += cards * (cards + 1)
    return points


@compiled
def set_points(numbers: Numbers, ruins: int) -> int:
    sets = PER_COLOUR
    for colour in range(COLOURS):
        sets = min(sets, of_colour(ruins, colour))
    return sets * numbers.set_points


@compiled
def city_points(numbers: Numbers, ruins: int) -> int:
    gold, ash = numbers.city_points[0], numbers.city_points[1]
    return has(ruins, CITY_OF_GOLD) * gold + has(ruins, CITY_OF_ASH) * ash


@compiled
def ruin_points(numbers: Numbers, ruins: int) -> int:
    return colour_points(ruins) + set_points(numbers, ruins) + city_points(numbers, ruins)


@compiled
def gain_of(numbers: Numbers, ruins: int, ruin: int) -> int:
    """What one more Ruin adds to `ruin_points`."""
    if ruin >= CITY_OF_GOLD:
        return city_points(numbers, 1 << ruin)
    cards, as_scarce = of_colour(ruins, ruin // PER_COLOUR), 0
    for colour in range(COLOURS):
        as_scarce += of_colour(ruins, colour) <= cards
    return 2 * (cards + 1) + numbers.set_points * (as_scarce == 1)


@compiled
def token_points(numbers: Numbers, player: Player) -> int:
    points = 0
    for kind, count in enumerate(player.tokens):
        points += count * numbers.token_points[kind]
    return points


@compiled
def points_of(numbers: Numbers, wonder: int, stones: Array[int]) -> int:
    """What a Named Wonder is worth to the owner of these stones."""
    each = numbers.wonder_points[wonder]
    if Wonder.TEMPLE_OF_FLAMES <= wonder <= Wonder.TEMPLE_OF_FATE:
        return each * stones[Stone.RED + wonder - Wonder.TEMPLE_OF_FLAMES]
    if wonder == Wonder.TOMB_OF_THE_LAST_AGE:
        return each * popcount(kinds_in(stones))
    return each * min(stones) if wonder == Wonder.FOUNTAIN_OF_REFLECTION else each


@compiled
def mean_token(numbers: Numbers, kinds: range) -> float:
    """The points of a Lesser or of a Greater token, on average."""
    points = tokens = 0
    for kind in kinds:
        points += TOKEN_COPIES[kind] * numbers.token_points[kind]
        tokens += TOKEN_COPIES[kind]
    return points / tokens


@compiled
def named_points(numbers: Numbers, player: Player) -> int:
    points, wonders = 0, player.wonders
    while wonders:
        points += points_of(numbers, lowest_bit(wonders), player.tableau.stones)
        wonders &= wonders - 1
    return points


@compiled
def builder_points(numbers: Numbers, player: Player) -> int:
    return numbers.builder_points if player.tableau.wonders_built >= BUILDER_WONDERS else 0


@compiled
def public_points(numbers: Numbers, player: Player) -> int:
    """The score without secret Ruins and tokens."""
    return (
        ruin_points(numbers, player.claimed)
        + named_points(numbers, player)
        + builder_points(numbers, player)
    )


@compiled
def score(s: UnearthState, t: Tables, seat: int) -> int:
    return points(s.numbers, s.players[seat])


@compiled
def points(numbers: Numbers, player: Player) -> int:
    wonders = (
        token_points(numbers, player)
        + named_points(numbers, player)
        + builder_points(numbers, player)
    )
    return ruin_points(numbers, ruins_of(player)) + wonders


@compiled
def tie_break(player: Player) -> int:
    """A number that orders players as their lists of claim values do, highest first."""
    order = 0
    for rank, ruins in enumerate(RUINS_OF_VALUE):
        order += popcount(ruins_of(player) & ruins) << rank * _BITS_PER_COUNT
    return order


@compiled
def winners(s: UnearthState) -> int:
    """Most points win, then the best claim values. If all is equal the win is shared."""
    best = Leaders()
    for seat, player in enumerate(s.players[: s.num_players]):
        compete(best, seat, points(s.numbers, player), tie_break(player))
    return best.seats
