"""Tectonica in words."""

from tabletop_envs.core import Config, is_over
from tabletop_envs.core.words import counted, those_that_apply
from tabletop_envs.games.tectonica.actions import spelled
from tabletop_envs.games.tectonica.dice import faces_of
from tabletop_envs.games.tectonica.rules import is_convergent, spaces_moved
from tabletop_envs.games.tectonica.state import Board, Phase, Player, TectonicaState


def describe(s: TectonicaState, config: Config[Board], seat: int) -> str:
    board = config.tables
    lines = [f"Tectonica. A plate wins at {board.middle}, and loses below 0."]
    for other, player in enumerate(s.players):
        track = "".join("#" if space == player.plate else "." for space in range(board.middle))
        who = "(you)" if other == seat else "     "
        lines.append(f"Seat {other} {who} [{track}] {_standing(player)}")
    if not is_over(s):
        if is_convergent(s, board):
            lines.append("Convergent boundary: no plate advances until one is moved back.")
        lines.append(f"Seat {s.player} {_decision(s, board)}")
    return "\n".join(lines)


def _standing(player: Player) -> str:
    notes = {
        f"at {player.plate}": True,
        "volcano chip": player.has_chip,
        f"frozen for {counted(player.frozen, 'turn')}": player.frozen,
        "reversed": player.is_reversed,
        "first turn (cannot win)": not player.has_had_a_turn,
    }
    return those_that_apply(notes)


def _decision(s: TectonicaState, board: Board) -> str:
    if s.phase == Phase.EARTHQUAKE:
        return "may call an earthquake."
    dice = f"{spelled(faces_of(s.dice))}, which would advance {spaces_moved(s, board)}"
    if s.phase == Phase.ROLL:
        return f"has rolled {dice}. Re-rolls left: {s.rerolls}."
    return f"has still to use {dice}."
