"""The contests for the Ruins, and how a die would change what each side has in them."""

from enum import IntEnum
from typing import Annotated

from tabletop_agents.games.common import add, marked
from tabletop_envs.core import Array, Float32, Record, array_of, compiled
from tabletop_envs.games.unearth.cards import SHIFT
from tabletop_envs.games.unearth.claims import NOBODY, leader, strength
from tabletop_envs.games.unearth.components import D8, DICE, FACES, MOST_PLAYERS, PER_COLOUR, Card
from tabletop_envs.games.unearth.observation import GAIN_UNIT, HIGHEST_CLAIM, Observation
from tabletop_envs.games.unearth.rolls import HIGHEST_FOR_A_STONE, held
from tabletop_envs.games.unearth.state import HOME, SITES, Contest, Phase

#: What 1 stands for in a Ruin's points.
STAKE_UNIT = 4
#: By the leading die and the pips that are missing: roughly, the chance that it stays ahead.
HOLDS: Array[Array[float]] = array_of(
    Annotated[Array[float], HIGHEST_CLAIM + 1],
    [[(top / 9) ** (pips / 7) for pips in range(HIGHEST_CLAIM + 1)] for top in range(D8 + 1)],
)


class Stake(IntEnum):
    """What a side has in a Ruin. The observer's stakes come first, and then all the others'."""

    CLAIMED = 0
    CLAIMED_POINTS = 1
    LIKELY = 2
    LIKELY_POINTS = 3
    LEADING_POINTS = 4
    #: Dice that would draw a card, and those that do so now.
    BEATEN_DICE = 5
    CARDS = 6
    STONES = 7


Stakes = Annotated[Array[Float32], 2 * len(Stake)]


class Change(Record):
    stakes: Stakes


class Site(Record):
    contest: Contest
    is_open: bool
    claim_value: int
    #: For each player: the Ruin's points, and how many dice it has there.
    points: Annotated[Array[float], MOST_PLAYERS]
    dice: Annotated[Array[int], MOST_PLAYERS]
    stakes: Stakes


class Table(Record):
    sites: Annotated[Array[Site], SITES]
    #: For each player's dice in turn.
    places: Annotated[Array[int], MOST_PLAYERS * DICE]
    values: Annotated[Array[int], MOST_PLAYERS * DICE]
    #: The die that has been thrown, which is not yet counted.
    thrown: int


@compiled
def lay_table(o: Observation, phase: int, table: Table) -> None:
    table.thrown = max(marked(o.roll.die), 0) if phase >= Phase.THROW_AGAIN else -1
    for die in range(len(o.players) * DICE):
        seen = o.players[die // DICE].dice[die % DICE]
        table.places[die], table.values[die] = marked(seen.site), round(seen.value * D8)
        if table.values[die] and table.places[die] != HOME:
            site = table.sites[table.places[die]]
            site.contest.total += table.values[die]
            site.contest.strengths[die // DICE] += strength(die % DICE, table.values[die])
            site.dice[die // DICE] += 1
    for number, site in enumerate(table.sites):
        site.claim_value = round(o.sites[number].claim_value * HIGHEST_CLAIM)
        site.is_open, colour = site.claim_value > 0, marked(o.sites[number].colour)
        for owner, player in enumerate(o.players):
            site.points[owner] = o.sites[number].gain * GAIN_UNIT
            if owner and colour >= 0:
                site.points[owner] = 2 * (player.colours[colour] * PER_COLOUR + 1)
        add_stakes(o, site, 1.0, site.stakes)


@compiled
def add_stakes(o: Observation, site: Site, weight: float, stakes: Array[float]) -> None:
    first, share = leader(site.contest), weight / (len(o.players) - 1)
    missing = max(site.claim_value - site.contest.total, 0)
    for owner in range(len(o.players)):
        own, part = stakes[len(Stake) * (owner > 0) :], share if owner else weight
        if owner == first:
            holds = HOLDS[top_die(site.contest.strengths[owner])][missing]
            points = part * site.points[owner] / STAKE_UNIT
            own[Stake.CLAIMED] += part * (missing == 0)
            own[Stake.CLAIMED_POINTS] += points * (missing == 0)
            own[Stake.LIKELY] += part * holds
            own[Stake.LIKELY_POINTS] += points * holds
            own[Stake.LEADING_POINTS] += points
        else:
            own[Stake.BEATEN_DICE] += part * site.dice[owner]
            own[Stake.CARDS] += part * site.dice[owner] * (missing == 0 and first != NOBODY)


@compiled
def top_die(strengths: int) -> int:
    value = D8
    while strengths < strength(0, value):
        value -= 1
    return value


@compiled
def gain_of(change: Array[float]) -> float:
    """A rough sum, by which the best use of a card is picked."""
    gain = 0.0
    for side, sign in enumerate((1, -1)):
        own = change[len(Stake) * side :]
        gain += sign * (own[Stake.LIKELY_POINTS] + 0.25 * own[Stake.LIKELY])
        gain += sign * (0.15 * own[Stake.BEATEN_DICE] + 0.4 * own[Stake.STONES])
    return gain


@compiled
def add_move(
    o: Observation,
    table: Table,
    die: int,
    place: int,
    value: int,
    weight: float,
    change: Array[float],
) -> None:
    """Were the die to show `value` at that site, or with 0 to leave it."""
    site, owner = Site(), die // DICE
    site.contest, site.claim_value = table.sites[place].contest, table.sites[place].claim_value
    site.points, site.dice = table.sites[place].points, table.sites[place].dice
    now = table.values[die] * (table.places[die] == place)
    site.contest.total += value - now
    site.contest.strengths[owner] += strength(die % DICE, value) - strength(die % DICE, now)
    site.dice[owner] += int(value > 0) - int(now > 0)
    add_stakes(o, site, weight, change)
    add(change, table.sites[place].stakes, -weight)


@compiled
def add_result(
    o: Observation,
    table: Table,
    die: int,
    place: int,
    value: int,
    weight: float,
    change: Array[float],
) -> None:
    add_move(o, table, die, place, value, weight, change)
    if value <= HIGHEST_FOR_A_STONE:
        part = weight if die < DICE else weight / (len(o.players) - 1)
        change[len(Stake) * (die >= DICE) + Stake.STONES] += part


@compiled
def add_roll(o: Observation, table: Table, die: int, place: int, change: Array[float]) -> None:
    faces = FACES[die % DICE]
    for value in range(1, faces + 1):
        add_result(o, table, die, place, value, 1 / faces, change)


@compiled
def keep_better(change: Array[float], other: Array[float], is_first: bool) -> None:
    if is_first or gain_of(other) > gain_of(change):
        for index in range(len(change)):
            change[index] = other[index]


@compiled
def best_site(o: Observation, table: Table, die: int, value: int, change: Array[float]) -> None:
    """For a die that shows `value`, or with 0 is still to be thrown."""
    is_first = True
    for place, site in enumerate(table.sites):
        if site.is_open:
            trial = Change().stakes
            if value:
                add_result(o, table, die, place, value, 1.0, trial)
            else:
                add_roll(o, table, die, place, trial)
            keep_better(change, trial, is_first)
            is_first = False


@compiled
def add_card(o: Observation, table: Table, card: int, die: int, change: Array[float]) -> None:
    """Of a card that shifts or re-rolls this die."""
    if not table.values[die] or table.places[die] == HOME:
        return
    if card in (Card.A_NEW_DISCOVERY, Card.FORLORN):
        value = held(die % DICE, table.values[die] + (-SHIFT if card == Card.FORLORN else SHIFT))
        add_move(o, table, die, table.places[die], value, 1.0, change)
    else:
        add_roll(o, table, die, table.places[die], change)


@compiled
def add_song(o: Observation, table: Table, value: int, change: Array[float]) -> None:
    for die in range(len(o.players) * DICE):
        if table.values[die] == value:
            add_card(o, table, Card.FORGOTTEN_SONG, die, change)


@compiled
def describe_throw(
    o: Observation, table: Table, place: int, value: int, change: Array[float]
) -> None:
    if place == HOME:
        best_site(o, table, table.thrown, value, change)
    elif value:
        add_result(o, table, table.thrown, place, value, 1.0, change)
    else:
        add_roll(o, table, table.thrown, place, change)
