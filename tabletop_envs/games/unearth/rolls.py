"""A roll, from the throw to the stone that it earns. The die's owner decides throughout."""

from tabletop_envs.core import Array, clamp, clear, compiled, has, roll, seat_after
from tabletop_envs.games.unearth.actions import Throw
from tabletop_envs.games.unearth.claims import set_value
from tabletop_envs.games.unearth.components import (
    D6,
    D8,
    DICE,
    FACES,
    Card,
    EndOfAge,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.state import HOME, SITES, Die, Phase, StoneCount, UnearthState
from tabletop_envs.games.unearth.supply import deal, pour
from tabletop_envs.games.unearth.turns import complete, free_die

EDIFICE_THROWS = 4, 5
ANCESTRAL_BONUS = 2
HIGHEST_FOR_A_STONE = 3
LIBRARY_STONES = 2


@compiled
def rolled_die(s: UnearthState) -> Die:
    return s.players[s.player].dice[s.roll.die]


@compiled
def excavate(s: UnearthState, size: int, site: int) -> None:
    begin_roll(s, s.active, free_die(s.players[s.active], size))
    s.roll.is_excavation = True
    rolled_die(s).site = site


@compiled
def begin_roll(s: UnearthState, seat: int, die: int) -> None:
    s.player, s.phase = seat, Phase.THROW_AGAIN
    clear(s.roll)
    s.roll.die, s.roll.throw = die, roll(s, FACES[die])
    rolled_die(s).awaits_reroll = False
    if rolled_die(s).site != HOME:
        set_value(s, seat, die, 0)


@compiled
def ways_to_throw(s: UnearthState) -> int:
    has_map = s.roll.is_excavation and s.in_force[Card.ANCIENT_MAP] > 0
    has_edifice = (
        has(s.players[s.player].wonders, Wonder.SHATTERED_EDIFICE)
        and s.roll.throw in EDIFICE_THROWS
        and not s.roll.has_used_edifice
    )
    return 1 << Throw.KEEP | has_map << Throw.ANCIENT_MAP | has_edifice << Throw.SHATTERED_EDIFICE


@compiled
def throw_again(s: UnearthState, choice: int) -> None:
    if choice == Throw.KEEP:
        s.phase = Phase.EXPEDITION_SITE if rolled_die(s).site == HOME else Phase.MODIFY
        return
    if choice == Throw.ANCIENT_MAP:
        s.in_force[Card.ANCIENT_MAP] -= 1
    else:
        s.roll.has_used_edifice = True
    s.roll.throw = roll(s, FACES[s.roll.die])


@compiled
def choose_site(s: UnearthState, site: int) -> None:
    rolled_die(s).site = site
    s.phase = Phase.MODIFY


@compiled
def held(die: int, value: int) -> int:
    """A value is held between 1 and the die's number of faces."""
    return clamp(value, 1, FACES[die])


@compiled
def age_modifier(s: UnearthState) -> int:
    if s.age_has_ended and s.end_of_age == EndOfAge.THE_GATHERING:
        return -1
    return int(s.age_has_ended and s.end_of_age == EndOfAge.FESTIVAL_OF_RECLAMATION)


@compiled
def shows(s: UnearthState, site: int, value: int) -> bool:
    for player in s.players[: s.num_players]:
        for die in player.dice:
            if die.site == site and die.value == value:
                return True
    return False


@compiled
def results_of(s: UnearthState, seat: int, die: int, site: int, throw: int, cards: bool) -> int:
    """The values that the modifiers can make of a throw, as a set of choices: bit 0 is a 1.

    Only an excavation roll gets those of `cards`.
    """
    wonders = s.players[seat].wonders
    sanctuary = has(wonders, Wonder.SANCTUARY_OF_THE_BUILDERS) and shows(s, site, throw)
    college = has(wonders, Wonder.COLLEGE_OF_THE_OVERSEERS) and FACES[die] == D8
    columns = has(wonders, Wonder.HARMONIOUS_COLUMNS)
    readings = s.in_force[Card.READING_THE_STONES] if cards else 0
    claims = s.in_force[Card.ANCESTRAL_CLAIM] if cards and FACES[die] == D6 else 0
    fixed = throw + age_modifier(s) + claims * ANCESTRAL_BONUS
    results = 0
    for read_up in range(readings + 1):
        value = fixed + read_up - (readings - read_up)
        for result in range(value - columns - sanctuary, value + college + sanctuary + 1):
            results |= 1 << held(die, result) - 1
    return results


@compiled
def results(s: UnearthState) -> int:
    site = rolled_die(s).site
    return results_of(s, s.player, s.roll.die, site, s.roll.throw, s.roll.is_excavation)


@compiled
def settle(s: UnearthState, value: int) -> None:
    """On 1, 2 or 3, take a stone from that Ruin or, if it has none, from the bag."""
    die = rolled_die(s)
    set_value(s, s.player, s.roll.die, value)
    if s.roll.is_excavation:
        s.in_force[Card.READING_THE_STONES] = 0
        if FACES[s.roll.die] == D6:
            s.in_force[Card.ANCESTRAL_CLAIM] = 0
    if value > HIGHEST_FOR_A_STONE:
        next_roll(s)
        return
    if not sum(s.sites[die.site].stones):
        has_library = has(s.players[s.player].wonders, Wonder.UNDERGROUND_LIBRARY)
        deal(s, s.bag, s.roll.drawn, LIBRARY_STONES if has_library else 1)
    if sum(stones_on_offer(s)):
        s.phase = Phase.TAKE_STONE
    else:
        next_roll(s)


@compiled
def stones_on_offer(s: UnearthState) -> Array[StoneCount]:
    return s.roll.drawn if sum(s.roll.drawn) else s.sites[rolled_die(s).site].stones


@compiled
def take_stone(s: UnearthState, colour: int) -> None:
    stones_on_offer(s)[colour] -= 1
    pour(s.roll.drawn, s.bag)
    s.roll.stone, s.phase = Stone(colour), Phase.PLACE_STONE


@compiled
def next_roll(s: UnearthState) -> None:
    """Re-rolls go clockwise from the active player, then in table order, small die first."""
    if not s.roll.is_excavation:
        for places in range(s.num_players):
            seat = seat_after(s, s.active, places)
            first, first_site = DICE, SITES
            for number, die in enumerate(s.players[seat].dice):
                if die.awaits_reroll and die.site < first_site:
                    first, first_site = number, die.site
            if first < DICE:
                begin_roll(s, seat, first)
                return
    complete(s)
