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
    ASH_POINTS,
    CITY_OF_ASH,
    CITY_OF_GOLD,
    CLAIM_VALUE,
    COLOURS,
    GOLD_POINTS,
    PER_COLOUR,
    TOKEN_POINTS,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.state import Player, Tables, UnearthState
from tabletop_envs.games.unearth.supply import kinds_in

SET_POINTS = 5
BUILDER_WONDERS, BUILDER_POINTS = 3, 5

_VALUES = sorted(set(CLAIM_VALUE))
#: For each claim value, lowest first, the Ruins that have it.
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
def set_points(ruins: int) -> int:
    sets = PER_COLOUR
    for colour in range(COLOURS):
        sets = min(sets, of_colour(ruins, colour))
    return sets * SET_POINTS


@compiled
def city_points(ruins: int) -> int:
    return has(ruins, CITY_OF_GOLD) * GOLD_POINTS + has(ruins, CITY_OF_ASH) * ASH_POINTS


@compiled
def ruin_points(ruins: int) -> int:
    return colour_points(ruins) + set_points(ruins) + city_points(ruins)


@compiled
def gain_of(ruins: int, ruin: int) -> int:
    """What one more Ruin adds to `ruin_points`."""
    if ruin >= CITY_OF_GOLD:
        return city_points(1 << ruin)
    cards, as_scarce = of_colour(ruins, ruin // PER_COLOUR), 0
    for colour in range(COLOURS):
        as_scarce += of_colour(ruins, colour) <= cards
    return 2 * (cards + 1) + SET_POINTS * (as_scarce == 1)


@compiled
def token_points(player: Player) -> int:
    points = 0
    for kind, count in enumerate(player.tokens):
        points += count * TOKEN_POINTS[kind]
    return points


@compiled
def points_of(wonder: int, stones: Array[int]) -> int:
    """What a Named Wonder is worth to the owner of these stones."""
    if Wonder.TEMPLE_OF_FLAMES <= wonder <= Wonder.TEMPLE_OF_FATE:
        return stones[Stone.RED + wonder - Wonder.TEMPLE_OF_FLAMES]
    match wonder:
        case Wonder.TOMB_OF_THE_LAST_AGE:
            return popcount(kinds_in(stones))
        case Wonder.FOUNTAIN_OF_REFLECTION:
            return 2 * min(stones)
        case Wonder.PALACE_OF_RELICS:
            return 6
        case Wonder.ETERNAL_FLAME:
            return 1
        case Wonder.BLACKENED_CENOTAPH | Wonder.CRUMBLING_MEMORIAL:
            return 0
    return 2


@compiled
def named_points(player: Player) -> int:
    points, wonders = 0, player.wonders
    while wonders:
        points += points_of(lowest_bit(wonders), player.tableau.stones)
        wonders &= wonders - 1
    return points


@compiled
def builder_points(player: Player) -> int:
    return BUILDER_POINTS if player.tableau.wonders_built >= BUILDER_WONDERS else 0


@compiled
def public_points(player: Player) -> int:
    """The score without secret Ruins and tokens."""
    return ruin_points(player.claimed) + named_points(player) + builder_points(player)


@compiled
def score(s: UnearthState, t: Tables, seat: int) -> int:
    return points(s.players[seat])


@compiled
def points(player: Player) -> int:
    wonders = token_points(player) + named_points(player) + builder_points(player)
    return ruin_points(ruins_of(player)) + wonders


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
        compete(best, seat, points(player), tie_break(player))
    return best.seats
