"""What a seat sees, as numbers. The card's identity is left out, so that none is memorised."""

from typing import Annotated

from tabletop_envs.core import Array, Flag, Fraction, Record, Signed, compiled, is_over, seat_after
from tabletop_envs.games.terra.areas import Quarter
from tabletop_envs.games.terra.bars import SPACES, Bar
from tabletop_envs.games.terra.cards import MAX_CORRECT_AREAS, Difficulty
from tabletop_envs.games.terra.rules import start_player
from tabletop_envs.games.terra.spots import MAP, NUM_SPOTS, spot_on
from tabletop_envs.games.terra.state import (
    CARDS_PER_GAME,
    MARKERS,
    MOST_POINTS,
    QUESTIONS,
    Belief,
    Face,
    Tables,
    TerraState,
)


class SeenPlayer(Record):
    #: By spot: 1 for the first marker on this card, 0.8 for the second, and so on.
    markers: Annotated[Array[Fraction], NUM_SPOTS]
    score: Fraction
    #: Points ahead of the observer.
    lead: Signed
    in_hand: Fraction
    in_pool: Fraction
    has_passed: Flag
    is_to_move: Flag
    started_card: Flag
    has_beliefs: Flag
    knowledge: Fraction
    #: This seat's r for the card.
    noise: Fraction


class Observation(Record):
    card_number: Annotated[Array[Flag], CARDS_PER_GAME]
    difficulty: Annotated[Array[Flag], len(Difficulty)]
    quarter: Annotated[Array[Flag], len(Quarter)]
    bars: Annotated[Array[Flag], len(Bar)]
    num_areas: Fraction
    #: By spot: the observer's area, and its space on each of the card's bars.
    belief: Annotated[Array[Flag], NUM_SPOTS]
    #: By spot: where a marker would score, if the belief were right. It speeds up learning.
    near_belief: Annotated[Array[Flag], NUM_SPOTS]
    #: Clockwise from the observer.
    players: Array[SeenPlayer]


@compiled
def observe(s: TerraState, t: Tables, seat: int, seen: Observation) -> None:
    for places in range(s.num_players):
        other = seat_after(s, seat, places)
        _observe_player(s, t, other, seen.players[places])
        seen.players[places].lead = (s.players[other].score - s.players[seat].score) / MOST_POINTS
    if s.cards_scored == CARDS_PER_GAME:
        return
    face = s.card.face
    seen.card_number[s.cards_scored] = 1
    seen.difficulty[face.difficulty] = 1
    seen.quarter[face.quarter] = 1
    seen.num_areas = face.num_areas / MAX_CORRECT_AREAS
    for bar in face.bars:
        seen.bars[bar] = 1
    if t.minds[seat].has_beliefs:
        _observe_belief(s.players[seat].belief, face, seen)


@compiled
def _observe_belief(belief: Belief, face: Face, seen: Observation) -> None:
    seen.belief[belief.area] = seen.near_belief[belief.area] = 1
    for area in MAP[belief.area].neighbours[: MAP[belief.area].num_neighbours]:
        seen.near_belief[area] = 1
    for question in range(QUESTIONS):
        bar, believed = face.bars[question], belief.spaces[question]
        seen.belief[spot_on(bar, believed)] = 1
        for space in range(max(0, believed - 1), min(SPACES, believed + 2)):
            seen.near_belief[spot_on(bar, space)] = 1


@compiled
def _observe_player(s: TerraState, t: Tables, seat: int, seen: SeenPlayer) -> None:
    player, mind = s.players[seat], t.minds[seat]
    for order in range(player.placed.count):
        seen.markers[player.placed.spots[order]] = (MARKERS - order) / MARKERS
    seen.score = player.score / MOST_POINTS
    seen.in_hand = player.in_hand / MARKERS
    seen.in_pool = player.in_pool / MARKERS
    seen.has_passed = player.has_passed
    seen.has_beliefs = mind.has_beliefs
    seen.knowledge = mind.knowledge
    if not is_over(s):
        seen.is_to_move = seat == s.player
        seen.started_card = seat == start_player(s)
        seen.noise = mind.noise[s.card.face.difficulty].r
