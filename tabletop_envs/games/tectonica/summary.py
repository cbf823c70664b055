"""Facts about a seat, for tables of results."""

from tabletop_envs.core import CompiledSummary, Record, compiled
from tabletop_envs.games.tectonica.state import Board, TectonicaState


class Facts(Record):
    plate: int
    reached_middle: bool
    fell_off: bool
    has_chip: bool


@compiled
def fill(s: TectonicaState, board: Board, seat: int, facts: Facts) -> None:
    player = s.players[seat]
    facts.plate, facts.has_chip = player.plate, player.has_chip
    facts.reached_middle, facts.fell_off = player.plate >= board.middle, player.plate < 0


SUMMARY = CompiledSummary("tectonica_v0", fill, Facts)
