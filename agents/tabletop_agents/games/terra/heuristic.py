"""Terra: work out where the answers probably lie, and place wherever a marker is worth its risk."""

from statistics import fmean
from typing import Annotated

from tabletop_agents.heuristic import Heuristic
from tabletop_envs.core import Array, Range, Record, array_of, compiled
from tabletop_envs.games.terra.areas import Quarter
from tabletop_envs.games.terra.bars import SPACES, Bar
from tabletop_envs.games.terra.beliefs import (
    Weights,
    area_chance,
    draw_belief,
    space_chance,
    weigh_areas,
    weigh_spaces,
)
from tabletop_envs.games.terra.cards import split_of
from tabletop_envs.games.terra.revisions import first_deck
from tabletop_envs.games.terra.spots import (
    MAP,
    NUM_AREAS,
    NUM_SPOTS,
    PASS,
    space_of,
    spot_on,
)
from tabletop_envs.games.terra.state import (
    CARDS_PER_GAME,
    CORRECT_POINTS,
    FEWEST_MARKERS,
    MARKERS,
    NEAR_POINTS,
    QUESTIONS,
    Placed,
    Player,
    Tables,
    TerraState,
)
from tabletop_envs.games.terra.worlds import imagine_areas, imagine_space

NOWHERE = -1


def _usual(answers: list[int], choices: int) -> list[float]:
    """How often each choice is the answer, where 1 is the mean. None is ruled out."""
    counts = [answers.count(choice) + 0.5 for choice in range(choices)]
    return [count / fmean(counts) for count in counts]


# The heuristic is a yardstick, so correcting a card does not change how it plays.
_CARDS = split_of(first_deck(), "train")
_FIGURES = [question.answer for card in _CARDS for question in card.questions]
#: For each quarter, where the training cards have their main area.
USUAL_AREAS: Array[Array[float]] = array_of(
    Annotated[Array[float], NUM_AREAS],
    [_usual([c.areas[0] for c in _CARDS if c.quarter == part], NUM_AREAS) for part in Quarter],
)
USUAL_SPACES: Array[Array[float]] = array_of(
    Annotated[Array[float], SPACES],
    [_usual([f.spaces("metric")[0] for f in _FIGURES if f.bar == bar], SPACES) for bar in Bar],
)


class Settings(Record):
    #: The chance that another seat's first marker on the map, or on a bar, shows its belief.
    trust: Annotated[float, Range(0, 1)]
    #: The points that it costs to start the next card with one marker fewer.
    marker: float
    #: How far to expect answers where the training cards have theirs, and not just anywhere.
    experience: Annotated[float, Range(0, 1)]


class Odds(Record):
    """For each spot, the chances that it is correct, and that it is only next to a correct one."""

    correct: Annotated[Array[float], NUM_SPOTS]
    near: Annotated[Array[float], NUM_SPOTS]


class Pool(Record):
    #: By the number of markers in the pool after this card.
    chances: Annotated[Array[float], MARKERS + 1]


@compiled
def choose(s: TerraState, t: Tables, w: Settings, mask: Array[bool]) -> int:
    odds = Odds()
    weigh_map(s, t, w, odds)
    for question in range(QUESTIONS):
        weigh_bar(s, t, w, question, odds)
    cost = w.marker * chance_that_a_miss_hurts(s, odds)
    best, choice = 0.0, PASS if mask[PASS] else NOWHERE
    for spot in range(NUM_SPOTS):
        value = CORRECT_POINTS * odds.correct[spot] + NEAR_POINTS * odds.near[spot]
        value -= cost * chance_of_miss(odds, spot)
        if mask[spot] and (value > best or choice == NOWHERE):
            best, choice = value, spot
    return choice


@compiled
def infer(s: TerraState, t: Tables, w: Settings) -> None:
    """Imagine the answers anew, and take each other seat's first markers for its belief."""
    weights = Weights()
    reckon_areas(s, t, w, weights.areas)
    imagine_areas(s, weights.areas)
    for question in range(QUESTIONS):
        reckon_spaces(s, t, w, question, weights.spaces)
        imagine_space(s, question, weights.spaces)
    for seat, player in enumerate(s.players[: s.num_players]):
        if seat == s.player or not t.minds[seat].has_beliefs:
            continue
        draw_belief(s, t, seat)
        marked = first_marker(player.placed, 0, NUM_AREAS)
        if marked != NOWHERE:
            player.belief.area = marked
        for question, bar in enumerate(s.card.face.bars):
            marked = first_marker(player.placed, spot_on(bar, 0), spot_on(bar, 0) + SPACES)
            if marked != NOWHERE:
                player.belief.spaces[question] = space_of(marked)


@compiled
def reckon_areas(s: TerraState, t: Tables, w: Settings, weights: Array[float]) -> None:
    """The compass, the agent's own belief, and the others' markers."""
    weigh_areas(s, t, s.player, weights)
    add_experience(w, weights, USUAL_AREAS[s.card.face.quarter])
    for seat in range(s.num_players):
        marked = first_marker(s.players[seat].placed, 0, NUM_AREAS)
        if seat != s.player and marked != NOWHERE:
            noise = t.minds[seat].noise[s.card.face.difficulty]
            for area in range(NUM_AREAS):
                weights[area] *= trusted(w, area_chance(noise, area, marked), NUM_AREAS)


@compiled
def weigh_map(s: TerraState, t: Tables, w: Settings, odds: Odds) -> None:
    weights = Weights().areas
    reckon_areas(s, t, w, weights)
    total = sum(weights)
    for main in range(NUM_AREAS):
        if weights[main] > 0:
            spread_from(main, s.card.face.num_areas, weights[main] / total, odds)


@compiled
def spread_from(main: int, num_areas: int, chance: float, odds: Odds) -> None:
    """A card's other correct areas are taken to be neighbours of its main one."""
    also_correct = min(1.0, (num_areas - 1) / MAP[main].num_neighbours)
    odds.correct[main] += chance
    for area in MAP[main].neighbours[: MAP[main].num_neighbours]:
        odds.correct[area] += chance * also_correct
        odds.near[area] += chance * (1 - also_correct)
    if num_areas > 1:
        for area in range(NUM_AREAS):
            if MAP[main].distance[area] == 2:
                odds.near[area] += chance * also_correct


@compiled
def reckon_spaces(
    s: TerraState, t: Tables, w: Settings, question: int, weights: Array[float]
) -> None:
    first = spot_on(s.card.face.bars[question], 0)
    weigh_spaces(s, t, s.player, question, weights)
    add_experience(w, weights, USUAL_SPACES[s.card.face.bars[question]])
    for seat in range(s.num_players):
        marked = first_marker(s.players[seat].placed, first, first + SPACES)
        if seat != s.player and marked != NOWHERE:
            noise = t.minds[seat].noise[s.card.face.difficulty]
            for space in range(SPACES):
                weights[space] *= trusted(w, space_chance(noise, space, space_of(marked)), SPACES)


@compiled
def weigh_bar(s: TerraState, t: Tables, w: Settings, question: int, odds: Odds) -> None:
    first, weights = spot_on(s.card.face.bars[question], 0), Weights().spaces
    reckon_spaces(s, t, w, question, weights)
    total = sum(weights)
    for space in range(SPACES):
        spread_on_bar(first, space, weights[space] / total, odds)


@compiled
def spread_on_bar(first: int, space: int, chance: float, odds: Odds) -> None:
    odds.correct[first + space] += chance
    if space > 0:
        odds.near[first + space - 1] += chance
    if space < SPACES - 1:
        odds.near[first + space + 1] += chance


@compiled
def add_experience(w: Settings, weights: Array[float], usual: Array[float]) -> None:
    for index in range(len(weights)):
        weights[index] *= w.experience * usual[index] + 1 - w.experience


@compiled
def first_marker(placed: Placed, start: int, stop: int) -> int:
    for spot in placed.spots[: placed.count]:
        if start <= spot < stop:
            return spot
    return NOWHERE


@compiled
def trusted(w: Settings, chance: float, choices: int) -> float:
    """The chance of a marker that shows a belief, or else lies anywhere. It is never quite 0."""
    return w.trust * chance + (1 - w.trust) / choices + 1e-9


@compiled
def chance_of_miss(odds: Odds, spot: int) -> float:
    return 1 - odds.correct[spot] - odds.near[spot]


@compiled
def chance_that_a_miss_hurts(s: TerraState, odds: Odds) -> float:
    """The first marker in the pool comes back for free, and so do those needed to hold 3."""
    if s.cards_scored == CARDS_PER_GAME - 1:
        return 0.0
    chances = Pool().chances
    weigh_pool(s.players[s.player], odds, chances)
    return sum(chances[1 : MARKERS - FEWEST_MARKERS + 1])


@compiled
def weigh_pool(player: Player, odds: Odds, chances: Array[float]) -> None:
    chances[player.in_pool] = 1.0
    for spot in player.placed.spots[: player.placed.count]:
        for lost in range(MARKERS - 1, -1, -1):
            moved = chances[lost] * chance_of_miss(odds, spot)
            chances[lost] -= moved
            chances[lost + 1] += moved


HEURISTIC = Heuristic(
    "terra_v0",
    choose,
    Settings,
    infer=infer,
    search={"width": 4, "scale": 12},
    trust=0.9,
    marker=2.0,
    experience=1.0,
)
