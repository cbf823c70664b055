"""Tectonica, as its value network sees it. A throw is shown by its odds, and not by its dice."""

from copy import copy
from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.value.features import NO_MOVE, Input, ValueFeatures, never
from tabletop_envs.core import Array, Record, compiled, count_up, has, is_over
from tabletop_envs.games.tectonica.actions import EARTHQUAKE, KEEP, VOLCANO, VOLCANO_FACES
from tabletop_envs.games.tectonica.dice import FIRST_ROLL, RUNS, SETS, number_of, roll_of, spaces_of
from tabletop_envs.games.tectonica.state import (
    BOUNDARY,
    DICE,
    FACES,
    LONGEST_FREEZE,
    MOST_REROLLS,
    Board,
    Phase,
    Player,
    TectonicaState,
)

#: Plates are told apart within this many spaces of either end.
_NEAR = DICE
_REACHES = DICE + 1
ByPlate = Annotated[Array[Input], 2 * _NEAR]
#: By the mover's plate, and then the other.
ByPlates = Annotated[Array[ByPlate], 2 * _NEAR]
#: Item i of the first half: a push of more than i. Of the second: such an advance.
Goals = Annotated[Array[Input], 2 * DICE]

_SETS = [tuple(dice) for dice in SETS]
_NUMBERS = {dice: number for number, dice in enumerate(_SETS)}


@cache
def _best_use(dice: tuple[int, ...]) -> tuple[int, int, int]:
    """The longest push, the advance that it leaves, and the dice left for volcanoes."""
    spare = sum(dice[face - 1] for face in VOLCANO_FACES)
    uses = [(0, spaces_of(dice), spare)]  # type: ignore[arg-type]
    for lowest, length in RUNS:
        left = tuple(n - (lowest <= face < lowest + length) for face, n in enumerate(dice, 1))
        if min(left) >= 0:
            push, advance, spare = _best_use(left)
            uses.append((length + push, advance, spare))
    return max(uses)


def _thrown(by_roll: NDArray[Any]) -> NDArray[Any]:
    """For each set of dice, the mean over all throws of the others."""
    means = np.concatenate([np.zeros((FIRST_ROLL, by_roll.shape[1])), by_roll])
    for number in reversed(range(FIRST_ROLL)):
        dice = _SETS[number]
        more = [_NUMBERS[*dice[:n], dice[n] + 1, *dice[n + 1 :]] for n in range(FACES)]
        means[number] = means[more].mean(axis=0)
    return means


def _goals() -> list[NDArray[Any]]:
    """By the re-rolls that will be left: the chance of each goal, if all is staked on it."""
    rolls = SETS[FIRST_ROLL:]
    reaches = np.array([(roll_of(dice).longest_push, spaces_of(dice)) for dice in rolls])
    keeps = [
        [*roll.keeps[: roll.choices], number]
        for number, roll in enumerate(map(roll_of, rolls), FIRST_ROLL)
    ]
    goals = [_thrown((reaches[:, :, None] > np.arange(DICE)).reshape(len(rolls), -1))]
    while len(goals) <= MOST_REROLLS:
        goals.append(_thrown(np.array([goals[-1][kept].max(axis=0) for kept in keeps])))
    return goals


class Odds(Record):
    board: Board
    #: For each set of dice: the longest push, and the advance that it leaves, as one number.
    uses: Annotated[Array[int], len(SETS)]
    #: For the dice that are kept: the chance of each of those uses after one throw.
    outcomes: Annotated[Array[Annotated[Array[Input], _REACHES**2]], FIRST_ROLL]
    #: For each set of dice: the volcanoes that it leaves, and their mean after a throw of the rest.
    volcanoes: Annotated[Array[Annotated[Array[Input], 2]], len(SETS)]
    goals: Annotated[Array[Goals], (MOST_REROLLS + 1) * len(SETS)]


def _odds_on(config: Any) -> Odds:
    odds = copy(_odds())
    odds.board = config.tables
    return odds


@cache
def _odds() -> Odds:
    pushes, advances, spare = np.array([_best_use(dice) for dice in _SETS]).T
    odds, uses = Odds(), pushes * _REACHES + advances
    odds.uses[:] = uses.tolist()
    odds.volcanoes[:] = np.column_stack([spare, _thrown(spare[FIRST_ROLL:, None])])
    odds.outcomes[:] = _thrown(np.eye(_REACHES**2)[uses[FIRST_ROLL:]])[:FIRST_ROLL]
    odds.goals[:] = np.concatenate(_goals())
    return odds


class PlayerFeatures(Record):
    plate: ByPlate
    progress: Input
    frozen: Annotated[Array[Input], LONGEST_FREEZE]
    is_reversed: Input
    has_chip: Input
    is_first_turn: Input


class TurnFeatures(Record):
    #: The mover first.
    players: Annotated[Array[PlayerFeatures], 2]
    plates: ByPlates
    #: Where the plates end, if the dice are used after this throw. The second counts only when they
    #: could be thrown again. The first always does, so that all choices are judged on one scale.
    outcomes: Annotated[Array[ByPlates], 2]
    wins: Annotated[Array[Input], 2]
    #: The chances that the mover's plate ends past each place, and the other's.
    past: Annotated[Array[ByPlate], 2]
    falls: Input
    goals: Goals
    winning_push: Input
    winning_advance: Input
    phase: Annotated[Array[Input], len(Phase)]
    rerolls: Annotated[Array[Input], MOST_REROLLS]
    thrown: Annotated[Array[Input], DICE]
    volcano_dice: Input
    tries_volcano: Input
    #: The chance that volcanoes take the chip: from nobody, and from the other player.
    takes_chip: Annotated[Array[Input], 2]
    earthquake: Annotated[Array[Input], len(EARTHQUAKE)]
    calls_earthquake: Input


class Features(Record):
    has_won: Input
    has_lost: Input
    length: Input
    #: The observer's turn, and the other's.
    turns: Annotated[Array[TurnFeatures], 2]


class _Copy(Record):
    state: TectonicaState


@compiled
def write(
    s: TectonicaState, before: TectonicaState, action: int, t: Odds, seat: int, x: Features
) -> None:
    held, x.length = _Copy(), (t.board.middle - 2 * _NEAR) / 8
    held.state = before if action in KEEP or action in VOLCANO or action in EARTHQUAKE else s
    shown = held.state
    if is_over(shown):
        x.has_won, x.has_lost = has(s.winners, seat), has(s.winners, 1 - seat)
        return
    turn = x.turns[int(shown.player != seat)]
    if action in KEEP:
        shown.dice, shown.rerolls = SETS[action - KEEP.start], shown.rerolls - 1
    elif action in VOLCANO:
        shown.dice[VOLCANO_FACES[action - VOLCANO.start] - 1] -= 1
        turn.tries_volcano = 1
    elif action in EARTHQUAKE:
        turn.earthquake[action - EARTHQUAKE.start] = turn.calls_earthquake = 1
    elif action != NO_MOVE and s.player != before.player:
        shown.dice = SETS[0]
    _write_turn(shown, t, turn)


@compiled
def _place(board: Board, plate: int) -> int:
    return max(min(plate, _NEAR - 1), 2 * _NEAR - (board.middle - plate))


@compiled
def _write_turn(s: TectonicaState, t: Odds, x: TurnFeatures) -> None:
    board = t.board
    mover, other, dice = s.players[s.player], s.players[1 - s.player], number_of(s.dice)
    _write_player(board, mover, x.players[0])
    _write_player(board, other, x.players[1])
    x.plates[_place(board, mover.plate)][_place(board, other.plate)] = x.phase[s.phase] = 1
    count_up(x.rerolls, s.rerolls)
    if s.phase == Phase.ROLL and dice < FIRST_ROLL:
        for use, chance in enumerate(t.outcomes[dice]):
            if chance > 0:
                _add_outcome(s, board, use, chance, x)
    else:
        _add_outcome(s, board, t.uses[dice], 1.0, x)
    for past in x.past:
        for place in range(len(past) - 1, 0, -1):
            past[place - 1] += past[place]
    for face in VOLCANO_FACES:
        x.volcano_dice += s.dice[face - 1] * (not mover.has_chip) / 2
    if not mover.has_chip:
        tries = t.volcanoes[dice][int(s.phase == Phase.ROLL)] + x.tries_volcano
        x.takes_chip[int(other.has_chip)] = 4 * (1 - (1 - 1 / FACES) ** tries)
    if s.phase == Phase.ROLL:
        count_up(x.thrown, DICE - sum(s.dice))
        x.goals, gap = t.goals[s.rerolls * len(SETS) + dice], board.middle - mover.plate
        x.winning_push = x.goals[other.plate] if other.plate < DICE else 0.0
        if gap <= DICE and _direction(s, board, 0) > 0:
            x.winning_advance = x.goals[DICE + gap - 1]


@compiled
def _write_player(board: Board, player: Player, x: PlayerFeatures) -> None:
    count_up(x.plate, _place(board, player.plate) + 1)
    count_up(x.frozen, player.frozen)
    x.progress, x.is_reversed = player.plate / board.middle, player.is_reversed
    x.has_chip, x.is_first_turn = player.has_chip, not player.has_had_a_turn


@compiled
def _direction(s: TectonicaState, board: Board, push: int) -> int:
    """That of the mover's advance after a push."""
    mover = s.players[s.player]
    hindmost = min(mover.plate, s.players[1 - s.player].plate - push)
    if mover.frozen or board.middle - hindmost <= BOUNDARY:
        return 0
    return -1 if mover.is_reversed else 1


@compiled
def _add_outcome(s: TectonicaState, board: Board, use: int, chance: float, x: TurnFeatures) -> None:
    push, again = use // _REACHES, chance * (s.rerolls > 0)
    plate = s.players[s.player].plate + use % _REACHES * _direction(s, board, push)
    other = s.players[1 - s.player].plate - push
    if other < 0 or plate >= board.middle:
        x.wins[0] += chance
        x.wins[1] += again
    elif plate < 0:
        x.falls += chance
    else:
        plate, other = _place(board, plate), _place(board, other)
        x.outcomes[0][plate][other] += chance
        x.outcomes[1][plate][other] += again
        x.past[0][plate] += chance
        x.past[1][other] += chance


VALUE_FEATURES = ValueFeatures(
    game="tectonica_v0",
    version=2,
    record=Features,
    tables=_odds_on,
    write=write,
    has_luck=never,
    judges_endings=True,
    games=100_000,
    settings={
        "games": 256,
        "keep": 1,
        "batch_size": 512,
        "td_lambda": 0.2,
        "margin": 0,
        "temperature": 0.02,
        "corrects": True,
    },
)
