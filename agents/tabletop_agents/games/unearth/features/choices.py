"""The view of one choice, phase by phase."""

from typing import Annotated

from tabletop_agents.games.common import marked
from tabletop_agents.games.unearth.features.contests import (
    STAKE_UNIT,
    Change,
    Site,
    Stakes,
    Table,
    add_card,
    add_move,
    add_roll,
    add_song,
    best_site,
    describe_throw,
    keep_better,
)
from tabletop_envs.core import Array, Float32, Record, compiled, count_up
from tabletop_envs.games.unearth.actions import Throw
from tabletop_envs.games.unearth.components import D8, DICE, PER_COLOUR, RUINS, SIZE_OF, Card, Stone
from tabletop_envs.games.unearth.grid import INNER_HEXES, SIDES
from tabletop_envs.games.unearth.observation import Observation
from tabletop_envs.games.unearth.state import HOME, SITES, Phase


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
