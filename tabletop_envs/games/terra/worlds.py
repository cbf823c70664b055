"""Worlds that a seat could believe in. Nothing here reads the true answers."""

from tabletop_envs.core import Array, Chance, clear, compiled
from tabletop_envs.games.terra.beliefs import Weights, draw_belief, pick, weigh_areas, weigh_spaces
from tabletop_envs.games.terra.rules import deal_cards
from tabletop_envs.games.terra.spots import MAP
from tabletop_envs.games.terra.state import CARDS_PER_GAME, QUESTIONS, Tables, TerraState


@compiled
def resample(s: TerraState, t: Tables, seat: int) -> None:
    """Imagine answers that fit what the seat knows, the others' beliefs, and the coming cards."""
    if s.cards_scored == CARDS_PER_GAME:
        return
    clear(s.card.answers)
    s.card.answers.are_imagined = True
    weights = Weights()
    weigh_areas(s, t, seat, weights.areas)
    imagine_areas(s, weights.areas)
    for question in range(QUESTIONS):
        weigh_spaces(s, t, seat, question, weights.spaces)
        imagine_space(s, question, weights.spaces)
    for other in range(s.num_players):
        if other != seat:
            draw_belief(s, t, other)
    deal_cards(s, t, s.cards_scored + 1)


@compiled
def imagine_areas(s: TerraState, weights: Array[float]) -> None:
    """The main one by these weights, and the others beside it."""
    areas = s.card.answers.areas
    areas[0] = pick(s, weights)
    for count in range(1, s.card.face.num_areas):
        areas[count] = _random_neighbour(s, areas[:count])


@compiled
def imagine_space(s: TerraState, question: int, weights: Array[float]) -> None:
    answer = s.card.answers.questions[question]
    answer.low = answer.high = pick(s, weights)


@compiled
def _random_neighbour(chance: Chance, areas: Array[int]) -> int:
    """An area that borders one of these, and is not among them."""
    weights = Weights()
    for area in areas:
        for neighbour in MAP[area].neighbours[: MAP[area].num_neighbours]:
            weights.areas[neighbour] = 1.0
    for area in areas:
        weights.areas[area] = 0.0
    return pick(chance, weights.areas)
