"""Facts about a seat, for tables of results."""

from tabletop_envs.core import CompiledSummary, Record, compiled
from tabletop_envs.games.terra.state import Tables, TerraState


class Facts(Record):
    points: int
    correct_markers: int
    near_markers: int
    missed_markers: int


@compiled
def fill(s: TerraState, t: Tables, seat: int, facts: Facts) -> None:
    player = s.players[seat]
    facts.points, facts.correct_markers = player.score, player.correct
    facts.near_markers, facts.missed_markers = player.near, player.missed


SUMMARY = CompiledSummary("terra_v0", fill, Facts)
