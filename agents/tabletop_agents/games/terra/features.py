"""Terra: each spot is seen by how well it fits the seat's belief and the others' markers."""

import math
from typing import Annotated

from tabletop_agents.encoder import Encoder, LegalAction
from tabletop_agents.games.common import mark, marked
from tabletop_envs.core import MAX_SEATS, Array, Byte, Float32, Record, array_of, compiled, count_up
from tabletop_envs.games.terra.bars import SPACES, Bar
from tabletop_envs.games.terra.cards import MAX_CORRECT_AREAS
from tabletop_envs.games.terra.observation import Observation, SeenPlayer
from tabletop_envs.games.terra.spots import (
    MAP,
    NUM_AREAS,
    NUM_SPOTS,
    PASS,
    reaches_into,
    space_of,
    spot_on,
)
from tabletop_envs.games.terra.state import MARKERS, MOST_POINTS, Tables

#: Only the free spots that are likeliest to score are scored.
SHORTLIST = 14
#: Another seat's marker may be a bluff, so it never makes a spot less likely than this.
DOUBT = 0.02
CHANCE_UNIT, LEAD_UNIT = 0.25, 20


class Chances(Record):
    """That a spot is the answer, and that a neighbour is."""

    here: Float32
    near: Float32


class SpotView(Record):
    is_area: Float32
    is_pass: Float32
    is_in_quarter: Float32
    neighbours: Float32
    by_belief: Chances
    with_markers: Chances
    #: On a map, the same two chances count for more the more areas are correct.
    spread: Chances
    two_away: Float32
    from_belief: Annotated[Array[Float32], 5]
    from_first_marker: Annotated[Array[Float32], 4]
    others_near: Float32
    own_near: Float32
    #: The markers on the same map or bar.
    others_here: Float32
    own_here: Float32


class Stock(Record):
    in_hand: Annotated[Array[Float32], MARKERS]
    in_pool: Annotated[Array[Float32], MARKERS]


class Summary(Record):
    lead: Float32
    mine: Stock
    others: Stock
    others_passed: Float32
    #: Summed over the markers on this card.
    my_markers: Chances
    their_markers: Chances
    my_risk: Float32
    #: The chance to score of the best free spots.
    best_free: Annotated[Array[Float32], 4]


class Region(Record):
    """The map, or a bar."""

    #: The spots of the seat's belief and of each other seat's first marker, or -1.
    believed: int
    firsts: Annotated[Array[int], MAX_SEATS]
    #: How many markers are there.
    own: float
    others: float


class Odds(Record):
    """By spot."""

    by_belief: Annotated[Array[Float32], NUM_SPOTS]
    with_markers: Annotated[Array[Float32], NUM_SPOTS]
    near: Annotated[Array[Float32], NUM_SPOTS]
    own: Annotated[Array[Float32], NUM_SPOTS]
    others: Annotated[Array[Float32], NUM_SPOTS]
    appeal: Annotated[Array[Float32], NUM_SPOTS + 1]
    regions: Annotated[Array[Region], 1 + len(Bar)]


class Falloff(Record):
    by_distance: Annotated[Array[float], NUM_AREAS]


class Appeals(Record):
    by_candidate: Annotated[Array[Float32], NUM_SPOTS + 1]


class Areas(Record):
    count: int
    areas: Annotated[Array[Byte], NUM_AREAS]


def _two_away(area: int) -> Areas:
    found = [other for other in range(NUM_AREAS) if MAP[area].distance[other] == 2]
    return Areas(count=len(found), areas=found + [0] * (NUM_AREAS - len(found)))


TWO_AWAY: Array[Areas] = array_of(Areas, [_two_away(area) for area in range(NUM_AREAS)])


@compiled
def encode(
    t: Tables,
    candidates: Array[LegalAction],
    summary: Summary,
    views: Array[SpotView],
    o: Observation,
) -> int:
    odds = Odds()
    weigh(o, 0, NUM_AREAS, odds)
    for bar in Bar:
        if o.bars[bar]:
            weigh(o, spot_on(bar, 0), spot_on(bar, SPACES), odds)
    summarise(o, odds, summary)
    odds.appeal[PASS] = math.inf
    count, appeals = min(len(candidates), SHORTLIST), Appeals().by_candidate[: len(candidates)]
    for place, candidate in enumerate(candidates):
        appeals[place] = odds.appeal[candidate.action]
    for place in range(count):
        best, most = place, -1.0
        for other in range(place, len(appeals)):
            if appeals[other] > most:
                best, most = other, appeals[other]
        spot = candidates[best].action
        candidates[best] = candidates[place]
        appeals[best] = appeals[place]
        candidates[place].action, candidates[place].kind = spot, kind_of(spot)
        views[place].is_pass = spot == PASS
        if spot != PASS:
            describe(o, odds, spot, views[place])
    return count


@compiled
def kind_of(spot: int) -> int:
    """The map, a bar or a pass. A network that could tell spots apart would learn the answers."""
    return 0 if spot < NUM_AREAS else 1 + (spot - NUM_AREAS) // SPACES


@compiled
def steps(spot: int, other: int) -> int:
    """Between two spots of the map, or of one bar."""
    return MAP[spot].distance[other] if spot < NUM_AREAS else abs(spot - other)


@compiled
def around(values: Array[float], spot: int) -> float:
    """The sum over its neighbours."""
    total = 0.0
    if spot < NUM_AREAS:
        for area in MAP[spot].neighbours[: MAP[spot].num_neighbours]:
            total += values[area]
        return total
    total += values[spot - 1] if space_of(spot) > 0 else 0.0
    return total + (values[spot + 1] if space_of(spot) < SPACES - 1 else 0.0)


@compiled
def first_marker(player: SeenPlayer, start: int, stop: int) -> int:
    first, highest = -1, 0.0
    for spot in range(start, stop):
        if player.markers[spot] > highest:
            first, highest = spot, player.markers[spot]
    return first


@compiled
def scatter(chances: Array[float], start: int, stop: int, at: int, r: float, least: float) -> None:
    """Take in a guess that scatters round the truth. The chances then sum to 1."""
    falloff, total = Falloff().by_distance, 0.0
    falloff[0], ratio = 1.0, r if start == 0 else math.sqrt(r)
    for distance in range(1, stop - start):
        falloff[distance] = falloff[distance - 1] * ratio
    for spot in range(start, stop):
        chances[spot] *= 1.0 if at < 0 else falloff[steps(at, spot)] + least
        total += chances[spot]
    for spot in range(start, stop):
        chances[spot] *= 1 / total


@compiled
def weigh(o: Observation, start: int, stop: int, odds: Odds) -> None:
    """The map, or one bar."""
    quarter, believed = max(marked(o.quarter), 0), marked(o.belief[start:stop])
    for spot in range(start, stop):
        odds.by_belief[spot] = start > 0 or reaches_into(spot, quarter)
        odds.own[spot] = o.players[0].markers[spot]
    region = odds.regions[kind_of(start)]
    region.believed = start + believed if believed >= 0 else -1
    scatter(odds.by_belief, start, stop, region.believed, o.players[0].noise, 1e-9)
    odds.with_markers[start:stop] = odds.by_belief[start:stop]
    for seat, player in enumerate(o.players[1:]):
        first = region.firsts[seat] = first_marker(player, start, stop)
        if first >= 0:
            scatter(odds.with_markers, start, stop, first, player.noise, DOUBT)
            for spot in range(start, stop):
                odds.others[spot] += player.markers[spot]
    for spot in range(start, stop):
        odds.near[spot] = around(odds.with_markers, spot)
        odds.appeal[spot] = 2 * odds.with_markers[spot] + odds.near[spot]
    region.own, region.others = sum(odds.own[start:stop]), sum(odds.others[start:stop])


@compiled
def summarise(o: Observation, odds: Odds, summary: Summary) -> None:
    me, share = o.players[0], 1 / (len(o.players) - 1)
    count_up(summary.mine.in_hand, round(me.in_hand * MARKERS))
    count_up(summary.mine.in_pool, round(me.in_pool * MARKERS))
    for player in o.players[1:]:
        summary.lead -= share * player.lead * (MOST_POINTS / LEAD_UNIT)
        summary.others_passed += share * player.has_passed
        for count in range(MARKERS):
            summary.others.in_hand[count] += share * (round(player.in_hand * MARKERS) > count)
            summary.others.in_pool[count] += share * (round(player.in_pool * MARKERS) > count)
    for spot in range(NUM_SPOTS):
        here, near = odds.with_markers[spot], odds.near[spot]
        if odds.own[spot]:
            summary.my_markers.here += here
            summary.my_markers.near += near
            summary.my_risk += 1 - here - near
        elif odds.others[spot]:
            summary.their_markers.here += share * here
            summary.their_markers.near += share * near
        elif odds.appeal[spot] > summary.best_free[len(summary.best_free) - 1]:
            carried = odds.appeal[spot]
            for rank, held in enumerate(summary.best_free):
                summary.best_free[rank], carried = max(held, carried), min(held, carried)


@compiled
def describe(o: Observation, odds: Odds, spot: int, view: SpotView) -> None:
    region = odds.regions[kind_of(spot)]
    view.by_belief.here = odds.by_belief[spot] / CHANCE_UNIT
    view.by_belief.near = around(odds.by_belief, spot) / CHANCE_UNIT
    view.with_markers.here = odds.with_markers[spot] / CHANCE_UNIT
    view.with_markers.near = odds.near[spot] / CHANCE_UNIT
    view.others_near, view.own_near = around(odds.others, spot), around(odds.own, spot)
    view.others_here, view.own_here = region.others, region.own
    if region.believed >= 0:
        mark(view.from_belief, steps(region.believed, spot))
    for first in region.firsts[: len(o.players) - 1]:
        if first >= 0:
            mark(view.from_first_marker, steps(first, spot) - 1)
    if spot < NUM_AREAS:
        more = max(o.num_areas * MAX_CORRECT_AREAS - 1, 0)
        view.is_area, view.neighbours = 1, MAP[spot].num_neighbours / 6
        view.is_in_quarter = reaches_into(spot, max(marked(o.quarter), 0))
        view.spread.here = view.with_markers.here * more / 2
        for area in MAP[spot].neighbours[: MAP[spot].num_neighbours]:
            also_correct = min(1.0, more / MAP[area].num_neighbours)
            view.spread.near += odds.with_markers[area] * also_correct / CHANCE_UNIT
        for area in TWO_AWAY[spot].areas[: TWO_AWAY[spot].count]:
            also_correct = min(1.0, more / MAP[area].num_neighbours)
            view.two_away += odds.with_markers[area] * also_correct / CHANCE_UNIT


ENCODER = Encoder(
    "terra_v0",
    encode,
    summary=Summary,
    view=SpotView,
    reads=r"card_number|difficulty|num_areas|players\[0\]\.(noise|started_card)",
    kinds=("area", *(f"{bar.name.lower()} bar" for bar in Bar), "pass"),
)
