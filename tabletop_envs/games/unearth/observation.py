"""What a seat sees. Players are listed clockwise from the observer."""

from typing import Annotated

from tabletop_envs.core import (
    Array,
    Flag,
    Fraction,
    Range,
    Record,
    Signed,
    array_of,
    compiled,
    has,
    lowest_bit,
    popcount,
    seat_after,
    seats_from,
)
from tabletop_envs.games.unearth.claims import NOBODY, leader
from tabletop_envs.games.unearth.components import (
    BUILDER_WONDERS,
    CARD_COPIES,
    CITY_OF_GOLD,
    CLAIM_VALUE,
    COLOURS,
    D8,
    DICE,
    GREATER,
    LESSER,
    PER_COLOUR,
    RUINS,
    STONES_ON,
    STONES_PER_COLOUR,
    TOKEN_COPIES,
    Card,
    EndOfAge,
    Stone,
    Wonder,
)
from tabletop_envs.games.unearth.grid import HEXES, INNER_HEXES, NEIGHBOURS, OFF_GRID, SIDES
from tabletop_envs.games.unearth.hidden import seen_among_removed, unseen_ruins
from tabletop_envs.games.unearth.rings import RINGS
from tabletop_envs.games.unearth.rolls import rolled_die, stones_on_offer
from tabletop_envs.games.unearth.scoring import (
    RUINS_OF_VALUE,
    gain_of,
    of_colour,
    points,
    public_points,
    ruins_of,
)
from tabletop_envs.games.unearth.state import (
    HOME,
    NO_RUIN,
    SITES,
    Content,
    Numbers,
    Phase,
    Player,
    Tableau,
    Tables,
    UnearthState,
)
from tabletop_envs.games.unearth.supply import kinds_in
from tabletop_envs.games.unearth.tableau import chosen_ring, hexes_on_offer, tokens_of

# What an observed 1 stands for.
POINTS_UNIT = 50
GAIN_UNIT = 10
HAND_UNIT = 10
MOST_UNITS = 8
MOST_COPIES = max(CARD_COPIES)
MOST_TOKENS = max(TOKEN_COPIES)
MOST_STONES = max(STONES_ON)
HIGHEST_CLAIM = max(CLAIM_VALUE)

#: A scaled count that passes 1 only in an unusual game.
Amount = Annotated[float, Range(-1, MOST_UNITS)]
PerStone = Annotated[Array[Fraction], len(Stone)]
PerCard = Annotated[Array[Fraction], len(Card)]
PerHex = Annotated[Array[Fraction], HEXES]

# Looking a value up is quicker than making a float of it.
_SIXTHS: Array[float] = array_of(Fraction, [sides / SIDES for sides in range(SIDES + 1)])
_EIGHTHS: Array[float] = array_of(Fraction, [value / D8 for value in range(D8 + 1)])
_RED_OR_YELLOW: Array[float] = array_of(
    Signed, [(content == Content.RED) - (content == Content.YELLOW) for content in Content]
)
_BLUE_OR_BLACK: Array[float] = array_of(
    Signed, [(content == Content.BLUE) - (content == Content.BLACK) for content in Content]
)


class RollView(Record):
    is_excavation: Flag
    has_used_edifice: Flag
    die: Annotated[Array[Flag], DICE]
    site: Annotated[Array[Flag], SITES]
    throw: Annotated[Array[Flag], D8]
    #: The colours to choose from, or the one to be placed.
    stone: Annotated[Array[Flag], len(Stone)]
    #: The ring that is being filled.
    ring: PerStone


class SiteView(Record):
    colour: Annotated[Array[Flag], COLOURS]
    claim_value: Fraction
    #: How far the dice are from it.
    missing: Fraction
    #: The points that the Ruin would add to the observer's score.
    gain: Amount
    stones: PerStone


class OfferView(Record):
    """What the observer's stone would do on each hex on offer. Rings are measured in sixths."""

    #: The fullest ring that it would join. Each closed ring after the first adds a sixth.
    ring: Annotated[Array[Amount], HEXES]
    #: The fullest that would be of one colour.
    greater: PerHex
    #: The fullest that could still make a Named Wonder on display.
    named: PerHex
    #: The ring around this hex, which could no longer be closed.
    spoils: Annotated[Array[Fraction], INNER_HEXES]


class DieView(Record):
    site: Annotated[Array[Flag], SITES]
    value: Fraction
    awaits_reroll: Flag


class PlayerView(Record):
    """Secret Ruins and tokens count in the observer's own `points`, `colours` and `values` only."""

    is_active: Flag
    is_deciding: Flag
    points: Amount
    hand_size: Amount
    colours: Annotated[Array[Fraction], COLOURS]
    #: How many Ruins have each claim value, for the tie-break.
    values: Annotated[Array[Amount], len(RUINS_OF_VALUE)]
    dice: Annotated[Array[DieView], DICE]
    #: At each site: the value of the best die, and whether the Ruin would go to this player.
    best_die: Annotated[Array[Fraction], SITES]
    leads: Annotated[Array[Flag], SITES]
    stones: PerStone
    fullest_ring: PerStone
    fullest_of_colour: PerStone
    wonders_built: Fraction
    lesser_tokens: Amount
    greater_tokens: Amount
    wonders: Annotated[Array[Flag], len(Wonder)]


class TableauView(Record):
    """Each hex is 1 for the first colour, -1 for the second, and 0 otherwise."""

    red_or_yellow: Annotated[Array[Signed], HEXES]
    blue_or_black: Annotated[Array[Signed], HEXES]


class Observation(Record):
    phase: Annotated[Array[Flag], len(Phase)]
    #: This turn's unused effects, and the card that is waiting for its target.
    in_force: PerCard
    roll: RollView
    hand: PerCard
    discards: PerCard
    deck: Fraction
    tokens: Annotated[Array[Fraction], len(TOKEN_COPIES)]
    bag: PerStone
    display: Annotated[Array[Flag], len(Wonder)]
    ruins_deck: Fraction
    #: 1 for a Ruin that the observer has not seen, and -1 for one that the Memorial showed it.
    unseen_ruins: Annotated[Array[Signed], RUINS]
    end_of_age: Annotated[Array[Flag], len(EndOfAge)]
    sites: Annotated[Array[SiteView], SITES]
    offer: OfferView
    players: Array[PlayerView]
    tableaus: Array[TableauView]


class Outlooks(Record):
    """For each ring, with the new stone in it: its size, and again if it is of one colour, or can
    be Named. Each takes a byte, as that many bits, so `|` gives the greatest of all three at once.
    """

    at: Annotated[Array[Annotated[int, Range(0, 2**24)]], OFF_GRID + 1]


@compiled
def observe(s: UnearthState, t: Tables, seat: int, o: Observation) -> None:
    me = s.players[seat]
    observe_decision(s, o)
    observe_supply(s, o)
    scale(me.hand, MOST_COPIES, o.hand)
    scale(me.tokens, MOST_TOKENS, o.tokens)
    unseen, seen = unseen_ruins(s, seat), seen_among_removed(s, seat)
    mark(unseen, o.unseen_ruins)
    while seen:
        o.unseen_ruins[lowest_bit(seen)] = -1
        seen &= seen - 1
    observe_sites(s, ruins_of(me), o.sites)
    if s.phase == Phase.PLACE_STONE and s.player == seat:
        observe_offer(s, me.tableau, o.offer)
    for places, view in enumerate(o.players):
        other = seat_after(s, seat, places)
        view.is_active, view.is_deciding = other == s.active, other == s.player
        observe_player(s.numbers, s.players[other], other == seat, view)
    for number, site in enumerate(s.sites):
        first = leader(site.contest)
        o.players[seats_from(s, seat, max(first, 0))].leads[number] = first != NOBODY
    for places, planes in enumerate(o.tableaus):
        observe_tableau(s.players[seat_after(s, seat, places)].tableau, planes)


@compiled
def scale(counts: Array[int], unit: int, values: Array[float]) -> None:
    for kind, count in enumerate(counts):
        values[kind] = count * (1 / unit)


@compiled
def mark(members: int, flags: Array[float]) -> None:
    for member in range(len(flags)):
        flags[member] = members >> member & 1


@compiled
def observe_decision(s: UnearthState, o: Observation) -> None:
    o.phase[s.phase] = 1
    for card, copies in enumerate(s.in_force):
        o.in_force[card] = min(copies, MOST_COPIES) * (1 / MOST_COPIES)
    if s.phase == Phase.TARGET_DIE:
        o.in_force[s.card] = 1
    if s.phase < Phase.THROW_AGAIN:
        return
    view = o.roll
    view.is_excavation, view.has_used_edifice = s.roll.is_excavation, s.roll.has_used_edifice
    view.die[s.roll.die] = view.throw[s.roll.throw - 1] = 1
    if rolled_die(s).site != HOME:
        view.site[rolled_die(s).site] = 1
    if s.phase == Phase.TAKE_STONE:
        mark(kinds_in(stones_on_offer(s)), view.stone)
    elif s.phase == Phase.PLACE_STONE:
        view.stone[s.roll.stone] = 1
    elif s.phase == Phase.BUILD_WONDER:
        scale(chosen_ring(s).stones, SIDES, view.ring)


@compiled
def observe_supply(s: UnearthState, o: Observation) -> None:
    scale(s.discards, MOST_COPIES, o.discards)
    o.deck = sum(s.deck) * (1 / max(1, sum(s.numbers.copies)))
    scale(s.bag, STONES_PER_COLOUR, o.bag)
    mark(s.display, o.display)
    o.ruins_deck = popcount(s.ruins_deck) * (1 / RUINS)
    o.end_of_age[s.end_of_age] = s.age_has_ended


@compiled
def observe_sites(s: UnearthState, mine: int, views: Array[SiteView]) -> None:
    for number, site in enumerate(s.sites):
        view, ruin = views[number], site.ruin
        if ruin == NO_RUIN:
            continue
        if ruin < CITY_OF_GOLD:
            view.colour[ruin // PER_COLOUR] = 1
        view.claim_value = s.numbers.claim_values[ruin] * (1 / HIGHEST_CLAIM)
        missing = max(s.numbers.claim_values[ruin] - site.contest.total, 0)
        view.missing = missing * (1 / HIGHEST_CLAIM)
        view.gain = gain_of(s.numbers, mine, ruin) * (1 / GAIN_UNIT)
        scale(site.stones, MOST_STONES, view.stones)


@compiled
def observe_offer(s: UnearthState, tableau: Tableau, view: OfferView) -> None:
    outlooks = Outlooks()
    for centre in hexes_on_offer(tableau):
        ring = RINGS[RINGS[tableau.rings[centre]].plus[s.roll.stone]]
        size = (1 << ring.size * (centre < INNER_HEXES)) - 1
        can_be_named = ring.wonders & s.display != 0
        outlooks.at[centre] = size * (1 | ring.is_one_colour << 8 | can_be_named << 16)
    for spot in hexes_on_offer(tableau):
        best = closed = 0
        for centre in NEIGHBOURS[spot]:
            best |= outlooks.at[centre]
            closed += has(outlooks.at[centre], SIDES - 1)
        view.ring[spot] = (popcount(best & 255) + max(closed - 1, 0)) * (1 / SIDES)
        view.greater[spot] = _SIXTHS[popcount(best >> 8 & 255)]
        view.named[spot] = _SIXTHS[popcount(best >> 16)]
        if spot < INNER_HEXES:
            view.spoils[spot] = _SIXTHS[RINGS[tableau.rings[spot]].size]


@compiled
def observe_player(numbers: Numbers, player: Player, is_me: bool, view: PlayerView) -> None:
    ruins, tableau = ruins_of(player) if is_me else player.claimed, player.tableau
    known = points(numbers, player) if is_me else public_points(numbers, player)
    view.points = min(known, MOST_UNITS * POINTS_UNIT) * (1 / POINTS_UNIT)
    view.hand_size = sum(player.hand) * (1 / HAND_UNIT)
    for colour in range(COLOURS):
        view.colours[colour] = of_colour(ruins, colour) * (1 / PER_COLOUR)
    for rank, of_value in enumerate(RUINS_OF_VALUE):
        view.values[rank] = popcount(ruins & of_value) * (1 / COLOURS)
    for number, die in enumerate(player.dice):
        site, value = max(die.site, 0), _EIGHTHS[die.value]
        view.dice[number].site[site] = die.site != HOME
        view.dice[number].value = value
        view.dice[number].awaits_reroll = die.awaits_reroll
        view.best_die[site] = max(view.best_die[site], value)
    scale(tableau.stones, STONES_PER_COLOUR, view.stones)
    scale(RINGS[tableau.fullest_ring].stones, SIDES, view.fullest_ring)
    scale(tableau.fullest_of_colour, SIDES, view.fullest_of_colour)
    view.wonders_built = min(tableau.wonders_built, BUILDER_WONDERS) * (1 / BUILDER_WONDERS)
    view.lesser_tokens = sum(tokens_of(player.tokens, LESSER)) * (1 / BUILDER_WONDERS)
    view.greater_tokens = sum(tokens_of(player.tokens, GREATER)) * (1 / BUILDER_WONDERS)
    mark(player.wonders, view.wonders)


@compiled
def observe_tableau(tableau: Tableau, view: TableauView) -> None:
    for spot in tableau.placed[: sum(tableau.stones)]:
        content = tableau.hexes[spot]
        view.red_or_yellow[spot] = _RED_OR_YELLOW[content]
        view.blue_or_black[spot] = _BLUE_OR_BLACK[content]
