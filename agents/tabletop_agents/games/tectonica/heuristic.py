"""Tectonica: keep the dice that promise most, then push before advancing."""

from tabletop_agents.heuristic import Heuristic
from tabletop_envs.core import Array, Record, compiled
from tabletop_envs.games.tectonica.actions import (
    ADVANCE,
    EARTHQUAKE,
    EARTHQUAKE_NUMBERS,
    KEEP,
    NO_EARTHQUAKE,
    RIDGE,
    STOP_ROLLING,
    VOLCANO,
)
from tabletop_envs.games.tectonica.dice import RUNS, SETS, has_run, roll_of, spaces_of
from tabletop_envs.games.tectonica.rules import NORMAL_FAULT_SETBACK
from tabletop_envs.games.tectonica.state import (
    BOUNDARY,
    DICE,
    FACES,
    Board,
    Dice,
    Phase,
    TectonicaState,
)

WIN = 100.0
#: With 6 and 8, the number that the two dice hit or miss by one most often.
CALL = EARTHQUAKE[EARTHQUAKE_NUMBERS.index(6)]


class Settings(Record):
    #: A space pushed, where a space advanced is worth 1.
    push: float
    #: A die that is thrown again.
    reroll: float
    #: A try for the volcano chip, which gives a re-roll but rules out earthquakes.
    volcano: float


class Scratch(Record):
    dice: Dice


@compiled
def choose(s: TectonicaState, board: Board, w: Settings, mask: Array[bool]) -> int:
    if s.phase == Phase.ROLL:
        return choose_dice(s, board, w)
    if s.phase == Phase.EARTHQUAKE:
        return CALL if s.players[s.player].plate >= NORMAL_FAULT_SETBACK else NO_EARTHQUAKE
    _, action = best_use(s, board, w, s.dice)
    if action == ADVANCE and w.volcano > 0:
        for volcano in VOLCANO:
            if mask[volcano]:
                return volcano
    return action


@compiled
def choose_dice(s: TectonicaState, board: Board, w: Settings) -> int:
    best, _ = best_use(s, board, w, s.dice)
    choice = STOP_ROLLING
    rolled = roll_of(s.dice)
    for kept in rolled.keeps[: rolled.choices]:
        value, _ = best_use(s, board, w, SETS[kept])
        value += w.reroll * (DICE - sum(SETS[kept]))
        if value > best:
            best, choice = value, KEEP[kept]
    return choice


@compiled
def best_use(s: TectonicaState, board: Board, w: Settings, dice: Array[int]) -> tuple[float, int]:
    """The best of advancing at once and of each ridge, with its value."""
    best, choice = value_of(s, board, w, dice, 0), ADVANCE
    left = Scratch()
    for run, (lowest, length) in enumerate(RUNS):
        if has_run(dice, lowest, length):
            for face in range(FACES):
                left.dice[face] = dice[face] - (lowest <= face + 1 < lowest + length)
            value = value_of(s, board, w, left.dice, length)
            if value > best:
                best, choice = value, RIDGE[run]
    return best, choice


@compiled
def value_of(s: TectonicaState, board: Board, w: Settings, dice: Array[int], push: int) -> float:
    me, other = s.players[s.player], s.players[1 - s.player].plate - push
    if other < 0:
        return WIN
    is_stuck = me.frozen > 0 or board.middle - min(me.plate, other) <= BOUNDARY
    spaces = 0 if is_stuck else spaces_of(dice) * (-1 if me.is_reversed else 1)
    if not 0 <= me.plate + spaces < board.middle:
        return WIN if spaces > 0 else -WIN
    return spaces + w.push * push + w.volcano * (dice[3] + dice[4])


HEURISTIC = Heuristic("tectonica_v0", choose, Settings, push=2.0, reroll=0.9, volcano=0.0)
