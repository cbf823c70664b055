"""Tectonica's rules, in the order of a turn."""

from tabletop_envs.core import Array, below, clear, compiled, finish, is_over, roll
from tabletop_envs.games.tectonica.actions import (
    ADVANCE,
    EARTHQUAKE,
    EARTHQUAKE_NUMBERS,
    KEEP,
    NO_EARTHQUAKE,
    RIDGE,
    STOP_ROLLING,
    VOLCANO,
    VOLCANO_FACES,
)
from tabletop_envs.games.tectonica.dice import RUNS, SETS, has_run, roll_of, spaces_of
from tabletop_envs.games.tectonica.state import (
    BOUNDARY,
    DICE,
    FACES,
    LONGEST_FREEZE,
    MOST_REROLLS,
    Board,
    Phase,
    TectonicaState,
)

NORMAL_FAULT = 2
NORMAL_FAULT_SETBACK = 2


@compiled
def start(s: TectonicaState, board: Board) -> None:
    for player in s.players:
        player.plate = board.start
    begin_turn(s, board)


@compiled
def legal(s: TectonicaState, board: Board, mask: Array[bool]) -> None:
    if s.phase == Phase.ROLL:
        mask[KEEP.start : KEEP.stop] = roll_of(s.dice).can_keep
        mask[STOP_ROLLING] = True
    elif s.phase == Phase.USE:
        for run, (lowest, length) in enumerate(RUNS):
            mask[RIDGE[run]] = has_run(s.dice, lowest, length)
        for choice, face in enumerate(VOLCANO_FACES):
            mask[VOLCANO[choice]] = s.dice[face - 1] > 0
        mask[ADVANCE] = True
    else:
        for action in EARTHQUAKE:
            mask[action] = True
        mask[NO_EARTHQUAKE] = True


@compiled
def apply(s: TectonicaState, board: Board, action: int) -> None:
    if action in KEEP:
        reroll(s, board, SETS[action - KEEP.start])
    elif action == STOP_ROLLING:
        offer_uses(s, board)
    elif action in RIDGE:
        lowest, length = RUNS[action - RIDGE.start]
        ridge(s, board, lowest, length)
    elif action in VOLCANO:
        volcano(s, board, VOLCANO_FACES[action - VOLCANO.start])
    elif action == ADVANCE:
        advance(s, board)
    elif action in EARTHQUAKE:
        earthquake(s, board, EARTHQUAKE_NUMBERS[action - EARTHQUAKE.start])
    else:
        end_turn(s, board)


@compiled
def score(s: TectonicaState, board: Board, seat: int) -> int:
    return s.players[seat].plate


@compiled
def begin_turn(s: TectonicaState, board: Board) -> None:
    """Roll all six dice. The volcano chip gives a third re-roll."""
    s.phase = Phase.ROLL
    s.rerolls = MOST_REROLLS if s.players[s.player].has_chip else MOST_REROLLS - 1
    throw(s, board, SETS[0])


@compiled
def throw(s: TectonicaState, board: Board, kept: Array[int]) -> None:
    """Throw the dice that are not kept. In a first turn, a throw that could win is void."""
    while True:
        s.dice = kept
        for _ in range(DICE - sum(kept)):
            s.dice[below(s, FACES)] += 1
        if s.players[s.player].has_had_a_turn or not wins_first_turn(s, board):
            return


@compiled
def wins_first_turn(s: TectonicaState, board: Board) -> bool:
    """A plate starts too far back for a boundary, so no ridge can help it to advance."""
    if roll_of(s.dice).longest_push > s.players[1 - s.player].plate:
        return True
    return s.players[s.player].plate + advance_of(s, board) >= board.middle


@compiled
def reroll(s: TectonicaState, board: Board, kept: Array[int]) -> None:
    throw(s, board, kept)
    s.rerolls -= 1
    if s.rerolls == 0:
        offer_uses(s, board)


@compiled
def offer_uses(s: TectonicaState, board: Board) -> None:
    """Without a 4, a 5 or the run 1 2 3 there is no use for the dice but to advance."""
    s.phase = Phase.USE
    s.rerolls = 0
    if not (has_run(s.dice, 4, 1) | has_run(s.dice, 5, 1) | has_run(s.dice, 1, 3)):
        advance(s, board)


@compiled
def ridge(s: TectonicaState, board: Board, lowest: int, length: int) -> None:
    """A run pushes the other plate back by its length."""
    for face in range(lowest, lowest + length):
        s.dice[face - 1] -= 1
    move_plate(s, board, 1 - s.player, -length)
    if not is_over(s):
        offer_uses(s, board)


@compiled
def volcano(s: TectonicaState, board: Board, face: int) -> None:
    """Spend a 4 or a 5 for one chance in six to take the chip."""
    s.dice[face - 1] -= 1
    if below(s, FACES) == 0:
        s.players[s.player].has_chip = True
        s.players[1 - s.player].has_chip = False
    offer_uses(s, board)


@compiled
def is_convergent(s: TectonicaState, board: Board) -> bool:
    return board.middle - min(s.players[0].plate, s.players[1].plate) <= BOUNDARY


@compiled
def advance_of(s: TectonicaState, board: Board) -> int:
    """How far the dice that are left would move the mover's plate."""
    player = s.players[s.player]
    is_stuck = (player.frozen > 0) | is_convergent(s, board)
    return spaces_of(s.dice) * (-1 if player.is_reversed else 1) * (not is_stuck)


@compiled
def is_safe(s: TectonicaState, board: Board) -> bool:
    """In its owner's first turn, a plate cannot fall."""
    return board.has_safe_opening and not s.players[s.player].has_had_a_turn


@compiled
def spaces_moved(s: TectonicaState, board: Board) -> int:
    """In a first turn, a reversed advance stops at 0."""
    spaces = advance_of(s, board)
    return max(spaces, -s.players[s.player].plate) if is_safe(s, board) else spaces


@compiled
def advance(s: TectonicaState, board: Board) -> None:
    move_plate(s, board, s.player, spaces_moved(s, board))
    clear(s.dice)
    if is_over(s):
        return
    if s.players[s.player].has_chip:
        end_turn(s, board)
    else:
        s.phase = Phase.EARTHQUAKE


@compiled
def earthquake(s: TectonicaState, board: Board, named: int) -> None:
    """Two dice: a 2 is a normal fault; the named number, or one off, freezes the other plate.

    In a first turn, a roll that would put the caller's plate out is rolled again.
    """
    other = s.players[1 - s.player]
    would_fall = s.players[s.player].plate < NORMAL_FAULT_SETBACK
    total = roll(s, FACES) + roll(s, FACES)
    while total == NORMAL_FAULT and would_fall and is_safe(s, board):
        total = roll(s, FACES) + roll(s, FACES)
    if total == NORMAL_FAULT:
        other.is_reversed = True
        move_plate(s, board, s.player, -NORMAL_FAULT_SETBACK)
    else:
        other.frozen = max(other.frozen, LONGEST_FREEZE - abs(total - named))
    if not is_over(s):
        end_turn(s, board)


@compiled
def end_turn(s: TectonicaState, board: Board) -> None:
    player = s.players[s.player]
    player.frozen = max(player.frozen - 1, 0)
    player.is_reversed = False
    player.has_had_a_turn = True
    s.player = 1 - s.player
    begin_turn(s, board)


@compiled
def move_plate(s: TectonicaState, board: Board, seat: int, spaces: int) -> None:
    """A plate wins at the middle, and loses behind its last line."""
    s.players[seat].plate += spaces
    if s.players[seat].plate >= board.middle:
        finish(s, 1 << seat)
    elif s.players[seat].plate < 0:
        finish(s, 1 << (1 - seat))
