"""What holds in every position."""

from tabletop_envs.core import Config, Status, require
from tabletop_envs.games.tectonica.state import DICE, Board, Phase, TectonicaState


def check(s: TectonicaState, config: Config[Board]) -> None:
    board, dice = config.tables, sum(s.dice)
    require(sum(player.has_chip for player in s.players) <= 1, "there is one volcano chip")
    require(dice <= DICE, "there are six dice")
    require(s.phase != Phase.ROLL or dice == DICE, "all six dice are rolled")
    require((s.phase == Phase.ROLL) == (s.rerolls > 0), "re-rolls are left only while rolling")
    on_board = all(0 <= player.plate < board.middle for player in s.players)
    require(on_board != (s.status == Status.FINISHED), "the game ends when a plate leaves its side")
    mover = s.players[s.player]
    if s.phase == Phase.ROLL and not mover.has_had_a_turn:
        require(mover.plate <= board.start, "a plate does not advance before its first turn")
