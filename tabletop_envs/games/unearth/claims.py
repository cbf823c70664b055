"""Who gets a Ruin, and what comes up in its place."""

from tabletop_envs.core import clear, compiled, finish, has, lowest_bit, seat_after
from tabletop_envs.games.unearth.components import (
    CITY_OF_ASH,
    CITY_OF_GOLD,
    DICE,
    SIZE_OF,
    SIZES,
    EndOfAge,
    Wonder,
)
from tabletop_envs.games.unearth.scoring import winners
from tabletop_envs.games.unearth.state import HOME, NO_RUIN, Contest, Site, UnearthState
from tabletop_envs.games.unearth.supply import deal, draw_cards, pick, pour

NOBODY = -1
CARDS_ON_DAY_OF_REST = 3
#: Enough to count a player's three d6.
_BITS_PER_COUNT = 2


@compiled
def strength(die: int, value: int) -> int:
    """A die outweighs any number of dice with lower values, or the same value and fewer faces.

    So sums of strengths compare just as sorted lists of dice do, item by item.
    """
    return (value > 0) << (value * SIZES + SIZE_OF[die]) * _BITS_PER_COUNT


@compiled
def set_value(s: UnearthState, seat: int, number: int, value: int) -> None:
    """Turn a die that is on a Ruin. At 0 it does not count."""
    die = s.players[seat].dice[number]
    contest = s.sites[die.site].contest
    contest.total += value - die.value
    contest.strengths[seat] += strength(number, value) - strength(number, die.value)
    die.value = value


@compiled
def send_home(s: UnearthState, seat: int, number: int) -> None:
    set_value(s, seat, number, 0)
    s.players[seat].dice[number].site = HOME


@compiled
def leader(contest: Contest) -> int:
    """The seat with the best dice, or nobody if the best are equal."""
    best, seat = 0, NOBODY
    for other, dice in enumerate(contest.strengths):
        seat = other if dice > best else NOBODY if dice == best else seat
        best = max(best, dice)
    return seat


@compiled
def open_sites(s: UnearthState) -> int:
    sites = 0
    for number, site in enumerate(s.sites):
        sites |= (site.ruin != NO_RUIN) << number
    return sites


@compiled
def check_claims(s: UnearthState) -> None:
    """In table order. The game ends as soon as no Ruin is left."""
    is_first = True
    for number, site in enumerate(s.sites):
        if site.ruin != NO_RUIN and site.contest.total >= s.numbers.claim_values[site.ruin]:
            if is_first:
                for player in s.players:
                    clear(player.returned)
                is_first = False
            claim(s, number, leader(site.contest))
            if not open_sites(s):
                finish(s, winners(s))


@compiled
def claim(s: UnearthState, number: int, claimant: int) -> None:
    """Everyone else draws a card for each die that they had there."""
    site = s.sites[number]
    if claimant == NOBODY:
        s.boxed |= 1 << site.ruin
    else:
        s.players[claimant].claimed |= 1 << site.ruin
    for places in range(s.num_players):
        seat = seat_after(s, s.active, places)
        player, dice = s.players[seat], 0
        for die in range(DICE):
            if player.dice[die].site == number:
                player.returned[die].ruin = site.ruin
                player.returned[die].value = player.dice[die].value
                send_home(s, seat, die)
                dice += 1
        if seat != claimant:
            draw_cards(s, seat, max(dice, int(has(player.wonders, Wonder.ETERNAL_FLAME))))
    pour(site.stones, s.bag)
    turn_up(s, site)


@compiled
def turn_up(s: UnearthState, site: Site) -> None:
    """The next Ruin, with new stones. Under the last one lies the End of Age card."""
    site.ruin = NO_RUIN
    if s.ruins_deck:
        site.ruin = lowest_bit(pick(s, s.ruins_deck))
        s.ruins_deck ^= 1 << site.ruin
    elif not s.age_has_ended:
        end_the_age(s, site)
    if site.ruin != NO_RUIN:
        deal(s, s.bag, site.stones, s.numbers.stones[site.ruin])


@compiled
def end_the_age(s: UnearthState, site: Site) -> None:
    s.age_has_ended = True
    match s.end_of_age:
        case EndOfAge.DAY_OF_REST:
            for places in range(s.num_players):
                draw_cards(s, seat_after(s, s.active, places), CARDS_ON_DAY_OF_REST)
        case EndOfAge.CITY_OF_GOLD:
            site.ruin = CITY_OF_GOLD
        case EndOfAge.CITY_OF_ASH:
            site.ruin = CITY_OF_ASH
