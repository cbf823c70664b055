"""Terra, between two cards."""

from enum import IntEnum

from tabletop_agents.evaluator import LinearEvaluator, SeatFeatures
from tabletop_agents.games.terra.heuristic import Settings
from tabletop_envs.core import compiled
from tabletop_envs.games.terra.state import CARDS_PER_GAME, Tables, TerraState


class Feature(IntEnum):
    POINTS = 0
    MARKERS = 1
    HAS_ALL_MARKERS = 2


WEIGHTS = {
    Feature.POINTS: (1.009, 1.004, 1.001),
    Feature.MARKERS: (5.771, 5.985, 3.11),
    Feature.HAS_ALL_MARKERS: (-2.449, -2.417, -0.621),
}


@compiled
def stage(s: TerraState) -> int:
    return s.cards_scored


@compiled
def extract(s: TerraState, t: Tables, w: Settings, seat: int, out: SeatFeatures) -> None:
    player = s.players[seat]
    out.progress = s.cards_scored / (CARDS_PER_GAME - 1)
    out.features[Feature.POINTS] = player.score
    out.features[Feature.MARKERS] = player.in_hand + player.placed.count
    out.features[Feature.HAS_ALL_MARKERS] = player.in_pool == 0


EVALUATOR = LinearEvaluator("terra_v0", extract, stage, WEIGHTS)
