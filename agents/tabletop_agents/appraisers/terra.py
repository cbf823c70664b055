"""Terra, between two cards."""

from enum import IntEnum

from tabletop_agents.appraiser import Appraiser, Reading
from tabletop_agents.heuristics.terra import Settings
from tabletop_envs.core import compiled
from tabletop_envs.games.terra.state import CARDS_PER_GAME, Tables, TerraState


class Sign(IntEnum):
    POINTS = 0
    MARKERS = 1
    HAS_ALL_MARKERS = 2


WORTHS = {
    Sign.POINTS: (1.009, 1.004, 1.001),
    Sign.MARKERS: (5.771, 5.985, 3.11),
    Sign.HAS_ALL_MARKERS: (-2.449, -2.417, -0.621),
}


@compiled
def stage(s: TerraState) -> int:
    return s.cards_scored


@compiled
def read(s: TerraState, t: Tables, w: Settings, seat: int, reading: Reading) -> None:
    player = s.players[seat]
    reading.progress = s.cards_scored / (CARDS_PER_GAME - 1)
    reading.signs[Sign.POINTS] = player.score
    reading.signs[Sign.MARKERS] = player.in_hand + player.placed.count
    reading.signs[Sign.HAS_ALL_MARKERS] = player.in_pool == 0


APPRAISER = Appraiser("terra_v0", read, stage, WORTHS)
