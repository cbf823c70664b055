"""Unearth, between two turns."""

from enum import IntEnum

from tabletop_agents.evaluator import LinearEvaluator, SeatFeatures
from tabletop_agents.games.unearth.heuristic import (
    PIPS_TO_BE_BEATEN,
    Settings,
    ring_value,
    ruins_left,
)
from tabletop_envs.core import Array, compiled, has, popcount
from tabletop_envs.games.unearth import claims, scoring
from tabletop_envs.games.unearth.components import COLOURS, D8, FACES, Wonder
from tabletop_envs.games.unearth.grid import INNER_HEXES
from tabletop_envs.games.unearth.rings import RINGS
from tabletop_envs.games.unearth.state import HOME, Tables, UnearthState

#: Ruins that come into play, at most.
RUINS = 16


class Feature(IntEnum):
    POINTS = 0
    RUINS = 1
    #: Pairs of Ruins in one colour, and colours that are held.
    PAIRS = 2
    COLOURS = 3
    #: The points of the Ruins where it leads: in full, and by the chance that the lead holds.
    LEADS = 4
    SURE_LEADS = 5
    SURE_RUINS = 6
    DICE_BEHIND = 7
    FREE_FACES = 8
    HAS_FREE_DIE = 9
    CARDS = 10
    STONES = 11
    BEST_RING = 12
    SECOND_RING = 13
    ALL_RINGS = 14
    ONE_WONDER = 15
    TWO_WONDERS = 16
    #: Named Wonders that score by stones, and the others.
    TEMPLES = 17
    POWERS = 18
    TO_MOVE = 19


WEIGHTS = {
    Feature.POINTS: (0.041, 0.737, 1.019),
    Feature.RUINS: (5.302, 2.187, -0.28),
    Feature.PAIRS: (1.291, -0.194, 0.067),
    Feature.COLOURS: (0.425, 0.771, 0.015),
    Feature.LEADS: (-0.311, 0.075, -0.06),
    Feature.SURE_LEADS: (0.657, 0.468, 1.018),
    Feature.SURE_RUINS: (0.921, -0.517, -1.596),
    Feature.DICE_BEHIND: (-0.124, 0.332, -0.001),
    Feature.FREE_FACES: (-0.104, -0.012, -0.054),
    Feature.HAS_FREE_DIE: (0.18, -0.091, -0.143),
    Feature.CARDS: (1.274, 0.606, 0.493),
    Feature.STONES: (2.288, 0.126, 0.178),
    Feature.BEST_RING: (-0.256, 0.689, 0.625),
    Feature.SECOND_RING: (-1.602, 1.072, 0.379),
    Feature.ALL_RINGS: (0.703, 0.786, -0.125),
    Feature.ONE_WONDER: (-2.136, 2.099, 1.649),
    Feature.TWO_WONDERS: (-2.02, 3.019, 3.181),
    Feature.TEMPLES: (3.933, 2.455, -0.028),
    Feature.POWERS: (2.492, 0.865, -0.402),
    Feature.TO_MOVE: (0.958, 0.948, 1.028),
}


@compiled
def stage(s: UnearthState) -> int:
    return s.active


@compiled
def extract(s: UnearthState, t: Tables, w: Settings, seat: int, out: SeatFeatures) -> None:
    player, features = s.players[seat], out.features
    out.progress = max(0.0, 1 - ruins_left(s) / RUINS)
    features[Feature.POINTS] = scoring.points(s.numbers, player)
    features[Feature.TO_MOVE] = s.active == seat
    features[Feature.CARDS] = sum(player.hand)
    for colour in range(COLOURS):
        held = scoring.of_colour(scoring.ruins_of(player), colour)
        features[Feature.RUINS] += held
        features[Feature.PAIRS] += held * (held - 1) // 2
        features[Feature.COLOURS] += held > 0
    _extract_dice(s, seat, features)
    _extract_tableau(s, seat, features)


@compiled
def _extract_dice(s: UnearthState, seat: int, features: Array[float]) -> None:
    player = s.players[seat]
    for number, die in enumerate(player.dice):
        if die.site == HOME:
            features[Feature.FREE_FACES] += FACES[number]
            features[Feature.HAS_FREE_DIE] = 1
        else:
            features[Feature.DICE_BEHIND] += claims.leader(s.sites[die.site].contest) != seat
    for number, site in enumerate(s.sites):
        if claims.leader(site.contest) == seat:
            top = 0
            for die in player.dice:
                top = max(top, die.value * (die.site == number))
            missing = max(s.numbers.claim_values[site.ruin] - site.contest.total, 0)
            holds = (top / (D8 + 1)) ** (missing / PIPS_TO_BE_BEATEN)
            gain = scoring.gain_of(s.numbers, scoring.ruins_of(player), site.ruin)
            features[Feature.LEADS] += gain
            features[Feature.SURE_LEADS] += holds * gain
            features[Feature.SURE_RUINS] += holds


@compiled
def _extract_tableau(s: UnearthState, seat: int, features: Array[float]) -> None:
    player = s.players[seat]
    tableau = player.tableau
    features[Feature.STONES] = sum(tableau.stones)
    features[Feature.ONE_WONDER] = tableau.wonders_built == 1
    features[Feature.TWO_WONDERS] = tableau.wonders_built == 2
    for wonder in range(Wonder.TEMPLE_OF_FLAMES, Wonder.FOUNTAIN_OF_REFLECTION + 1):
        features[Feature.TEMPLES] += has(player.wonders, wonder)
    features[Feature.POWERS] = popcount(player.wonders) - features[Feature.TEMPLES]
    mover, s.player = s.player, seat  # the heuristic rates rings for the mover
    for spot in tableau.edge[: tableau.edge_length]:
        if spot < INNER_HEXES:
            value = ring_value(s, RINGS[tableau.rings[spot]])
            features[Feature.ALL_RINGS] += value
            features[Feature.SECOND_RING] = max(
                features[Feature.SECOND_RING], min(value, features[Feature.BEST_RING])
            )
            features[Feature.BEST_RING] = max(features[Feature.BEST_RING], value)
    s.player = mover


EVALUATOR = LinearEvaluator("unearth_v0", extract, stage, WEIGHTS)
