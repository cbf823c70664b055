"""What a seat sees: everything, with its own plate first."""

from typing import Annotated

from tabletop_envs.core import Array, Flag, Fraction, Record, Signed, array_of, compiled
from tabletop_envs.games.tectonica.rules import advance_of, is_convergent
from tabletop_envs.games.tectonica.state import (
    DICE,
    FACES,
    LONGEST_FREEZE,
    MOST_REROLLS,
    Board,
    Phase,
    TectonicaState,
)

_BySpaces = Annotated[Array[Flag], DICE]
#: Row n has the flags from n on.
_SET_FROM: Array[Array[float]] = array_of(
    _BySpaces, [[item >= first for item in range(DICE)] for first in range(DICE + 1)]
)


class PlayerView(Record):
    #: As a part of the way to the middle.
    plate: Fraction
    #: Item i: a push of i + 1 would put the plate out.
    falls_to: _BySpaces
    #: Item i: an advance of i + 1 would win.
    wins_with: _BySpaces
    #: Item i: frozen for more than i turns.
    frozen: Annotated[Array[Flag], LONGEST_FREEZE]
    is_reversed: Flag
    has_chip: Flag
    has_had_a_turn: Flag


class Observation(Record):
    is_my_turn: Flag
    phase: Annotated[Array[Flag], len(Phase)]
    #: Item i: more than i re-rolls are left.
    rerolls: Annotated[Array[Flag], MOST_REROLLS]
    #: For each face, the part of the six dice that shows it unused, and whether any does.
    dice: Annotated[Array[Fraction], FACES]
    has_face: Annotated[Array[Flag], FACES]
    #: How far the dice would move the mover's plate, in sixes, before any stop at 0.
    advance: Signed
    is_convergent: Flag
    players: Annotated[Array[PlayerView], 2]


@compiled
def observe(s: TectonicaState, board: Board, seat: int, o: Observation) -> None:
    o.is_my_turn = s.player == seat
    o.phase[s.phase] = 1
    for left in range(MOST_REROLLS):
        o.rerolls[left] = s.rerolls > left
    for face, count in enumerate(s.dice):
        o.dice[face] = count * (1 / DICE)
        o.has_face[face] = count > 0
    o.advance = advance_of(s, board) * (1 / DICE)
    o.is_convergent = is_convergent(s, board)
    for place, view in enumerate(o.players):
        player = s.players[seat ^ place]
        plate = player.plate
        view.plate = min(max(plate, 0), board.middle) / board.middle
        view.falls_to = _SET_FROM[min(max(plate, 0), DICE)]
        view.wins_with = _SET_FROM[min(max(board.middle - plate - 1, 0), DICE)]
        for turns in range(LONGEST_FREEZE):
            view.frozen[turns] = player.frozen > turns
        view.is_reversed = player.is_reversed
        view.has_chip = player.has_chip
        view.has_had_a_turn = player.has_had_a_turn
