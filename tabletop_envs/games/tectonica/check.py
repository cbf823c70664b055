"""What holds in every position."""

from tabletop_envs.core import Config, Status, require
from tabletop_envs.games.tectonica.rules import wins_first_turn
from tabletop_envs.games.tectonica.state import DICE, Board, Phase, TectonicaState


def check(s: TectonicaState, config: Config[Board]) -> None:
    board, dice = config.tables, sum(s.dice)
    require(sum(player.has_chip for player in s.players) <= 1, "there is one volcano chip")
    require(dice <= DICE, "there are six dice")
    require(s.phase != Phase.ROLL or dice == DICE, "all six dice are rolled")
    require((s.phase == Phase.ROLL) == (s.rerolls > 0), "re-rolls are left only while rolling")
    on_board = all(0 <= player.plate < board.middle for player in s.players)
    require(on_board != (s.status == Status.FINISHED), "the game ends when a plate leaves its side")
    if s.status == Status.FINISHED:
        return
    require(s.phase != Phase.EARTHQUAKE or dice == 0, "the dice are used before an earthquake")
    for seat, player in enumerate(s.players):
        has_moved = player.has_had_a_turn or (seat == s.player and s.phase != Phase.ROLL)
        is_back = player.plate <= board.start
        require(has_moved or is_back, "a plate does not advance before its first turn")
    if s.phase == Phase.ROLL and not s.players[s.player].has_had_a_turn:
        # Otherwise some dice could be kept with which every throw is void.
        require(not wins_first_turn(s, board), "a first turn's roll cannot win")
