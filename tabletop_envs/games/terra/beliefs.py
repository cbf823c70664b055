"""What stands in for knowing geography: a private guess that scatters round the truth."""

from typing import Annotated

from tabletop_envs.core import Array, Chance, Record, below, compiled, uniform
from tabletop_envs.games.terra.bars import SPACES
from tabletop_envs.games.terra.spots import MAP, NUM_AREAS, reaches_into
from tabletop_envs.games.terra.state import (
    QUESTIONS,
    Noise,
    Tables,
    TerraState,
)


class Weights(Record):
    areas: Annotated[Array[float], NUM_AREAS]
    spaces: Annotated[Array[float], SPACES]


@compiled
def pick(chance: Chance, weights: Array[float]) -> int:
    """An index, in proportion to its weight. One without weight is never picked."""
    total = 0.0
    for weight in weights:
        total += weight
    left = uniform(chance) * total
    picked = 0
    for index in range(len(weights)):
        if weights[index] > 0:
            picked = index
            left -= weights[index]
            if left < 0:
                break
    return picked


@compiled
def area_chance(noise: Noise, main: int, believed: int) -> float:
    """The chance of believing in one area when another is the main one."""
    return noise.area_weights[MAP[believed].distance[main]] / noise.area_totals[main]


@compiled
def space_chance(noise: Noise, correct: int, believed: int) -> float:
    return noise.space_weights[abs(believed - correct)] / noise.space_totals[correct]


@compiled
def draw_belief(s: TerraState, t: Tables, seat: int) -> None:
    if not t.minds[seat].has_beliefs:
        return
    noise = t.minds[seat].noise[s.card.face.difficulty]
    belief, answers = s.players[seat].belief, s.card.answers
    belief.area = scattered_area(s, noise, answers.areas[0])
    for question in range(QUESTIONS):
        answer = answers.questions[question]
        correct = answer.low + below(s, answer.high - answer.low + 1)
        belief.spaces[question] = scattered_space(s, noise, correct)


@compiled
def scattered_area(chance: Chance, noise: Noise, main: int) -> int:
    """Each area comes up by its `area_chance`."""
    left = uniform(chance) * noise.area_totals[main]
    for area in range(NUM_AREAS):
        left -= noise.area_weights[MAP[main].distance[area]]
        if left < 0:
            return area
    return main


@compiled
def scattered_space(chance: Chance, noise: Noise, correct: int) -> int:
    """Each space comes up by its `space_chance`."""
    left = uniform(chance) * noise.space_totals[correct]
    for space in range(SPACES):
        left -= noise.space_weights[abs(space - correct)]
        if left < 0:
            return space
    return correct


@compiled
def weigh_areas(s: TerraState, t: Tables, seat: int, weights: Array[float]) -> None:
    """How well each area, as the main one, fits the compass and the seat's belief."""
    noise = t.minds[seat].noise[s.card.face.difficulty]
    for area in range(NUM_AREAS):
        fits = reaches_into(area, s.card.face.quarter)
        weights[area] = area_chance(noise, area, s.players[seat].belief.area) if fits else 0.0


@compiled
def weigh_spaces(s: TerraState, t: Tables, seat: int, question: int, weights: Array[float]) -> None:
    noise = t.minds[seat].noise[s.card.face.difficulty]
    for space in range(SPACES):
        weights[space] = space_chance(noise, space, s.players[seat].belief.spaces[question])
