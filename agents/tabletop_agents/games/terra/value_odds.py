"""Where one seat should expect the answers, and what a rival's next marker is likely to take.

A part is the map, or one of the card's bars. Its places are numbered from 0.
"""

from typing import Annotated, Any

import numpy as np
from scipy.ndimage import gaussian_filter1d

from tabletop_agents.games.terra.heuristic import (
    NOWHERE,
    USUAL_SPACES,
    Odds,
    first_marker,
    spread_from,
    spread_on_bar,
)
from tabletop_envs.core import (
    MAX_SEATS,
    Array,
    Record,
    array_of,
    clear,
    combine,
    compiled,
    seat_after,
    uniform,
)
from tabletop_envs.games.terra.areas import AREAS, Area
from tabletop_envs.games.terra.bars import SPACES
from tabletop_envs.games.terra.beliefs import area_chance, draw_belief, space_chance
from tabletop_envs.games.terra.spots import MAP, NUM_AREAS, reaches_into, spot_on
from tabletop_envs.games.terra.state import (
    CORRECT_POINTS,
    NEAR_POINTS,
    QUESTIONS,
    Mind,
    Noise,
    Tables,
    TerraState,
)
from tabletop_envs.games.terra.worlds import imagine_areas, imagine_space

PARTS = 1 + QUESTIONS
#: The chance that a seat's first marker in a part shows its belief, and does not lie just anywhere.
_TRUST = 0.92
#: A rival's belief that is less likely than this is not thought through.
_UNLIKELY = 0.012
_REMEMBERED = 64
ByPlace = Annotated[Array[float], NUM_AREAS]


def _fame(area: Area) -> float:
    """Cards ask more about land, and about areas with many countries."""
    land = 0.4 if area.is_sea else 1.0
    countries: float = (1 + len(area.countries)) ** 0.8 * (1 + len(area.parts_of)) ** 0.6
    return land * countries / len(area.quarters)


# Both are kept coarse, so that they tell little of the cards that they were fitted to.
_AREA_PRIOR: Array[float] = array_of(float, [_fame(area) for area in AREAS])
_SPACE_PRIOR: Array[Array[float]] = array_of(
    Annotated[Array[float], SPACES],
    gaussian_filter1d(np.array([[*usual] for usual in USUAL_SPACES]), 2.4),
)


class Forecast(Record):
    """The points of the next rival's first marker in a part, and of the best two spots after it."""

    claim: float
    replies: Annotated[Array[float], 2]


class Reckoning(Record):
    """One part. The weights are of each place being the answer."""

    part: int
    first_spot: int
    size: int
    #: By all that the seat knows, and by what everyone does.
    own: ByPlace
    public: ByPlace
    taken: Annotated[Array[bool], NUM_AREAS]
    forecast: Forecast
    #: A hash of all that it follows from.
    key: int


class Notes(Record):
    """The moves that are compared change one part each, so the others need no new reckoning."""

    minds: Annotated[Array[Mind], MAX_SEATS]
    recent: Annotated[Array[Annotated[Array[Reckoning], _REMEMBERED]], PARTS]


def notes_for(config: Any) -> Notes:
    notes = Notes()
    notes.minds = config.tables.minds
    return notes


class _Room(Record):
    weights: ByPlace
    points: ByPlace


@compiled
def spots_of(s: TerraState, part: int) -> tuple[int, int]:
    """Its first spot, and the one after its last."""
    first = spot_on(s.card.face.bars[part - 1], 0) if part else 0
    return first, first + (SPACES if part else NUM_AREAS)


@compiled
def reckoning_of(s: TerraState, t: Notes, observer: int, part: int) -> Reckoning:
    key = _key_of(s, observer, part)
    r = t.recent[part][key >> 1 & _REMEMBERED - 1]
    if r.key != key:
        clear(r)
        r.key = key
        _reckon(s, t, observer, part, r)
        _foresee(s, t, observer, r)
    return r


@compiled
def _key_of(s: TerraState, observer: int, part: int) -> int:
    face, belief = s.card.face, s.players[observer].belief
    first, stop = spots_of(s, part)
    key = combine(belief.spaces[part - 1] if part else belief.area, first)
    key = combine(combine(combine(key, face.difficulty), face.quarter), face.num_areas)
    key = combine(combine(key, observer), _next_to_show(s, observer, first, stop))
    for seat, player in enumerate(s.players[: s.num_players]):
        for spot in player.placed.spots[: player.placed.count]:
            if first <= spot < stop:
                key = combine(combine(key, seat), spot)
    return key | 1


@compiled
def _reckon(s: TerraState, t: Notes, observer: int, part: int, r: Reckoning) -> None:
    """From the compass, the seat's belief, and the first marker of each seat."""
    first, stop = spots_of(s, part)
    r.part, r.first_spot, r.size = part, first, stop - first
    belief, noise = s.players[observer].belief, _noise_of(s, t, observer)
    believed = belief.spaces[part - 1] if part else belief.area
    for place in range(r.size):
        if part:
            r.public[place] = _SPACE_PRIOR[s.card.face.bars[part - 1]][place]
        else:
            r.public[place] = _AREA_PRIOR[place] * reaches_into(place, s.card.face.quarter)
        r.own[place] = r.public[place] * _chance(r, noise, place, believed)
    for seat, player in enumerate(s.players[: s.num_players]):
        for spot in player.placed.spots[: player.placed.count]:
            if first <= spot < stop:
                r.taken[spot - first] = True
        marked = first_marker(player.placed, first, stop)
        for place in range(r.size if marked != NOWHERE else 0):
            fit = _TRUST * _chance(r, _noise_of(s, t, seat), place, marked - first)
            r.public[place] *= fit + (1 - _TRUST) / r.size
            r.own[place] *= fit + (1 - _TRUST) / r.size if seat != observer else 1.0
    total = sum(r.own)
    for place in range(r.size):
        r.own[place] /= total


@compiled
def add_odds(s: TerraState, r: Reckoning, odds: Odds) -> None:
    for place, chance in enumerate(r.own[: r.size]):
        if r.part:
            spread_on_bar(r.first_spot, place, chance, odds)
        elif chance > 0:
            spread_from(place, s.card.face.num_areas, chance, odds)


@compiled
def infer(s: TerraState, t: Tables, notes: Notes) -> None:
    imagine_areas(s, reckoning_of(s, notes, s.player, 0).own)
    for question in range(QUESTIONS):
        imagine_space(s, question, reckoning_of(s, notes, s.player, 1 + question).own[:SPACES])
    for seat in range(s.num_players):
        if seat != s.player and t.minds[seat].has_beliefs:
            draw_belief(s, t, seat)
            for part in range(PARTS):
                _read_marker(s, notes, seat, reckoning_of(s, notes, s.player, part))


@compiled
def _read_marker(s: TerraState, t: Notes, seat: int, r: Reckoning) -> None:
    """It becomes the seat's belief, by the chance that it is, given the imagined answer."""
    player, answers = s.players[seat], s.card.answers
    marked = first_marker(player.placed, r.first_spot, r.first_spot + r.size)
    if marked == NOWHERE:
        return
    answer = answers.questions[r.part - 1].low if r.part else answers.areas[0]
    fit = _TRUST * _chance(r, _noise_of(s, t, seat), answer, marked - r.first_spot)
    if uniform(s) * (fit + (1 - _TRUST) / r.size) < fit:
        if r.part:
            player.belief.spaces[r.part - 1] = marked - r.first_spot
        else:
            player.belief.area = marked


@compiled
def _foresee(s: TerraState, t: Notes, observer: int, r: Reckoning) -> None:
    """Over the beliefs that the rival may have. It stays zero if every rival has shown its own."""
    rival = _next_to_show(s, observer, r.first_spot, r.first_spot + r.size)
    forecast, room, covered = r.forecast, _Room(), 1e-9
    if rival == NOWHERE:
        return
    noise = _noise_of(s, t, rival)
    for believed in range(r.size):
        chance = _weigh(r, r.own, noise, believed, room.weights)
        if chance > _UNLIKELY:
            _rate(s, r, room.weights, room.points)
            claimed = _choice(s, r, noise, believed)
            forecast.claim += room.points[claimed]
            for rank in range(len(forecast.replies)):
                room.points[claimed] = 0
                claimed = _best_free(r, room.points)
                forecast.replies[rank] += room.points[claimed]
            covered += chance
    forecast.claim /= covered
    for rank in range(len(forecast.replies)):
        forecast.replies[rank] /= covered


@compiled
def _next_to_show(s: TerraState, observer: int, first: int, stop: int) -> int:
    for places in range(1, s.num_players):
        seat = seat_after(s, observer, places)
        marked = first_marker(s.players[seat].placed, first, stop)
        if marked == NOWHERE and not s.players[seat].has_passed:
            return seat
    return NOWHERE


@compiled
def _noise_of(s: TerraState, t: Notes, seat: int) -> Noise:
    return t.minds[seat].noise[s.card.face.difficulty]


@compiled
def _chance(r: Reckoning, noise: Noise, answer: int, believed: int) -> float:
    return space_chance(noise, answer, believed) if r.part else area_chance(noise, answer, believed)


@compiled
def _choice(s: TerraState, r: Reckoning, noise: Noise, believed: int) -> int:
    """The best free place for a rival with this belief."""
    room = _Room()
    _weigh(r, r.public, noise, believed, room.weights)
    _rate(s, r, room.weights, room.points)
    return _best_free(r, room.points)


@compiled
def _weigh(
    r: Reckoning, prior: Array[float], noise: Noise, believed: int, weights: Array[float]
) -> float:
    total = 0.0
    for place, weight in enumerate(prior[: r.size]):
        weights[place] = weight * _chance(r, noise, place, believed) if weight else 0.0
        total += weights[place]
    return total


@compiled
def _rate(s: TerraState, r: Reckoning, weights: Array[float], points: Array[float]) -> None:
    """What a marker on each place would score, in proportion to the weights."""
    clear(points[: r.size])
    for place, weight in enumerate(weights[: r.size]):
        points[place] += CORRECT_POINTS * weight
        if r.part:
            points[place] += NEAR_POINTS * (weights[place - 1] if place else 0.0)
            points[place] += NEAR_POINTS * (weights[place + 1] if place < SPACES - 1 else 0.0)
        elif weight:
            area = MAP[place]
            also_correct = min(1.0, (s.card.face.num_areas - 1) / area.num_neighbours)
            beside = weight * (NEAR_POINTS + (CORRECT_POINTS - NEAR_POINTS) * also_correct)
            for other in area.neighbours[: area.num_neighbours]:
                points[other] += beside


@compiled
def _best_free(r: Reckoning, points: Array[float]) -> int:
    chosen, best = 0, -1.0
    for place, worth in enumerate(points[: r.size]):
        if worth > best and not r.taken[place]:
            chosen, best = place, worth
    return chosen
