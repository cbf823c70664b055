"""Unearth: a choice about a die is seen by what it would do to the contest for its Ruin."""

from enum import IntEnum
from typing import Annotated

from tabletop_agents.encoder import Candidate, Encoder
from tabletop_agents.encoders.common import add, marked
from tabletop_envs.core import Array, Record, array_of, compiled, count_up
from tabletop_envs.core.records import Float32
from tabletop_envs.games.unearth.actions import ACTIONS, FIRST_ACTION, Throw
from tabletop_envs.games.unearth.cards import SHIFT
from tabletop_envs.games.unearth.claims import NOBODY, leader, strength
from tabletop_envs.games.unearth.components import (
    D8,
    DICE,
    FACES,
    MOST_PLAYERS,
    PER_COLOUR,
    RUINS,
    SIZE_OF,
    Card,
    Stone,
)
from tabletop_envs.games.unearth.grid import INNER_HEXES, SIDES
from tabletop_envs.games.unearth.observation import (
    GAIN_UNIT,
    HIGHEST_CLAIM,
    POINTS_UNIT,
    Observation,
)
from tabletop_envs.games.unearth.rolls import HIGHEST_FOR_A_STONE, held
from tabletop_envs.games.unearth.state import HOME, SITES, Contest, Phase, Tables

#: What 1 stands for: in a Ruin's points, and in a lead.
STAKE_UNIT, LEAD_UNIT = 4, 15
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


class Colour(Record):
    """How much the observer has of a stone's colour."""

    stones: Float32
    in_fullest_ring: Float32
    in_own_ring: Float32
    is_best: Float32


class ChoiceView(Record):
    #: The mean over the throws. For a card, or a die with no site yet, that of its best use.
    change: Stakes
    gain: Float32
    #: The die's part in it now, if it is to be lifted.
    lost: Stakes
    points: Float32
    missing: Float32
    my_dice: Float32
    their_dice: Float32
    stones: Float32
    colour: Colour
    in_force: Float32
    in_hand: Float32
    ring: Annotated[Array[Float32], SIDES + 1]
    greater: Annotated[Array[Float32], SIDES]
    named: Annotated[Array[Float32], SIDES]
    spoils: Annotated[Array[Float32], SIDES]
    hex_number: Float32


class Side(Record):
    """The observer, or the mean of the others."""

    free_dice: Annotated[Array[Float32], DICE]
    ring: Annotated[Array[Float32], SIDES]
    of_colour: Annotated[Array[Float32], SIDES]
    #: How many colours of Ruin it has at least 1, 2, ... of.
    colours: Annotated[Array[Float32], PER_COLOUR]
    hand_size: Float32
    wonders_built: Float32
    lesser_tokens: Float32
    greater_tokens: Float32


class Summary(Record):
    lead: Float32
    lead_on_best: Float32
    ruins_left: Annotated[Array[Float32], 8]
    stakes: Stakes
    #: What the pending throw does if it stands.
    throw: Stakes
    sides: Annotated[Array[Side], 2]


@compiled
def encode(
    t: Tables,
    candidates: Array[Candidate],
    summary: Summary,
    views: Array[ChoiceView],
    o: Observation,
) -> int:
    table, phase = Table(), max(marked(o.phase), 0)
    lay_table(o, phase, table)
    summarise(o, table, summary)
    for index, candidate in enumerate(candidates):
        choice = candidate.action - FIRST_ACTION[phase]
        describe(o, table, phase, choice, views[index])
        views[index].gain = gain_of(views[index].change)
        if phase == Phase.EXCAVATE:
            candidate.kind -= choice % SITES
        elif phase in (Phase.PLACE_STONE, Phase.EXPEDITION_SITE, Phase.TAKE_RUIN):
            candidate.kind -= choice
    return len(candidates)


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
def describe_card(o: Observation, table: Table, card: int, view: ChoiceView) -> None:
    view.in_force, view.in_hand = 5 * o.in_force[card], 2 * o.hand[card]
    if card in (Card.A_NEW_DISCOVERY, Card.FORLORN, Card.LOST_IN_THE_RUINS):
        for die in range(len(o.players) * DICE):
            trial = Change().stakes
            add_card(o, table, card, die, trial)
            keep_better(view.change, trial, False)
    elif card == Card.FORGOTTEN_SONG:
        for value in range(1, D8 + 1):
            trial = Change().stakes
            add_song(o, table, value, trial)
            keep_better(view.change, trial, False)
    elif card == Card.RESTORATION:
        for die in range(DICE):
            add_card(o, table, card, die, view.change)


@compiled
def free_die(table: Table, size: int) -> int:
    for die in range(DICE):
        if SIZE_OF[die] == size and not table.values[die]:
            return die
    return 0


@compiled
def describe(o: Observation, table: Table, phase: int, choice: int, view: ChoiceView) -> None:
    place, throw = marked(o.roll.site), marked(o.roll.throw) + 1
    if phase == Phase.PLAY_CARD and choice < len(Card):
        describe_card(o, table, choice, view)
    elif phase == Phase.TARGET_DIE:
        for card in (Card.A_NEW_DISCOVERY, Card.FORLORN, Card.LOST_IN_THE_RUINS):
            if o.in_force[card] == 1:
                add_card(o, table, card, choice, view.change)
        place = table.places[choice]
    elif phase == Phase.NAME_VALUE:
        add_song(o, table, choice + 1, view.change)
    elif phase == Phase.LIFT_DIE:
        place = table.places[choice]
        add_move(o, table, choice, max(place, 0), 0, 1.0, view.lost)
        best_site(o, table, choice, 0, view.change)
    elif phase == Phase.EXCAVATE:
        place = choice % SITES
        add_roll(o, table, free_die(table, choice // SITES), place, view.change)
    elif phase == Phase.EXPEDITION_DIE:
        best_site(o, table, free_die(table, choice), 0, view.change)
    elif phase == Phase.THROW_AGAIN:
        describe_throw(o, table, place, throw if choice == Throw.KEEP else 0, view.change)
    elif phase == Phase.EXPEDITION_SITE:
        place = choice
        describe_throw(o, table, place, throw, view.change)
    elif phase == Phase.MODIFY:
        describe_throw(o, table, place, choice + 1, view.change)
    else:
        describe_building(o, phase, choice, view)
        return
    if place != HOME:
        describe_site(o, table.sites[place], place, view)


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


@compiled
def describe_site(o: Observation, site: Site, place: int, view: ChoiceView) -> None:
    view.points, view.missing = site.points[0] / STAKE_UNIT, 2 * o.sites[place].missing
    view.my_dice, view.their_dice = site.dice[0] / 2, sum(site.dice[1:]) / 2
    view.stones = 2 * sum(o.sites[place].stones)
    for colour in Stone:
        if o.sites[place].stones[colour]:
            add_colour(o, colour, view.colour)


@compiled
def add_colour(o: Observation, colour: int, view: Colour) -> None:
    me = o.players[0]
    view.stones = max(view.stones, 3 * me.stones[colour])
    view.in_fullest_ring = max(view.in_fullest_ring, 2 * me.fullest_ring[colour])
    view.in_own_ring = max(view.in_own_ring, 2 * me.fullest_of_colour[colour])
    if 0 < me.fullest_of_colour[colour] == max(me.fullest_of_colour):
        view.is_best = 1


@compiled
def describe_building(o: Observation, phase: int, choice: int, view: ChoiceView) -> None:
    if phase == Phase.TAKE_STONE:
        add_colour(o, choice, view.colour)
    elif phase == Phase.PLACE_STONE:
        count_up(view.ring, round(o.offer.ring[choice] * SIDES))
        count_up(view.greater, round(o.offer.greater[choice] * SIDES))
        count_up(view.named, round(o.offer.named[choice] * SIDES))
        view.hex_number = choice / INNER_HEXES
        if choice < INNER_HEXES:
            count_up(view.spoils, round(o.offer.spoils[choice] * SIDES))
    elif phase == Phase.TAKE_RUIN and choice < RUINS:
        view.points = 2 * (o.players[0].colours[choice // PER_COLOUR] * PER_COLOUR + 1) / STAKE_UNIT


@compiled
def summarise(o: Observation, table: Table, summary: Summary) -> None:
    summary.lead_on_best, open_sites = 9.0, 0
    for owner, player in enumerate(o.players):
        side, part = summary.sides[owner > 0], 1 / (len(o.players) - 1) if owner else 1.0
        if owner:
            lead = (o.players[0].points - player.points) * (POINTS_UNIT / LEAD_UNIT)
            summary.lead += part * lead
            summary.lead_on_best = min(summary.lead_on_best, lead)
        for die in range(DICE):
            side.free_dice[die] += part * (table.values[owner * DICE + die] == 0)
        ring, of_colour = sum(player.fullest_ring), max(player.fullest_of_colour)
        for stones in range(SIDES):
            side.ring[stones] += part * (round(ring * SIDES) > stones)
            side.of_colour[stones] += part * (round(of_colour * SIDES) > stones)
        for held_of_colour in player.colours:
            for count in range(round(held_of_colour * PER_COLOUR)):
                side.colours[count] += part / 3
        side.hand_size += part * 2 * player.hand_size
        side.wonders_built += part * player.wonders_built
        side.lesser_tokens += part * player.lesser_tokens
        side.greater_tokens += part * player.greater_tokens
    for site in table.sites:
        add(summary.stakes, site.stakes, 0.5)
        open_sites += site.is_open
    count_up(summary.ruins_left, open_sites + round(o.ruins_deck * RUINS))
    if o.phase[Phase.THROW_AGAIN] or o.phase[Phase.EXPEDITION_SITE] or o.phase[Phase.MODIFY]:
        describe_throw(o, table, marked(o.roll.site), marked(o.roll.throw) + 1, summary.throw)


ENCODER = Encoder(
    "unearth_v0",
    encode,
    summary=Summary,
    view=ChoiceView,
    reads=r"phase|in_force|hand|bag|display|ruins_deck|end_of_age|roll\.(?!site).*"
    r"|players\[0\]\.(is_active|stones|fullest_.*|wonders)",
    kinds=len(ACTIONS.names),
)
