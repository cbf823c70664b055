"""Tectonica: dice that are kept are seen by what one more throw may make of them."""

from functools import cache
from statistics import fmean
from typing import Annotated

from tabletop_agents.encoder import Encoder, LegalAction
from tabletop_agents.games.common import add, marked
from tabletop_envs.core import Array, Float32, Record, array_of, compiled, count_up
from tabletop_envs.games.tectonica.actions import ACTIONS, KEEP, RIDGE, STOP_ROLLING
from tabletop_envs.games.tectonica.dice import RUNS, SETS, number_of, roll_of, spaces_of
from tabletop_envs.games.tectonica.observation import Observation
from tabletop_envs.games.tectonica.state import DICE, FACES, Board, Dice

#: Item i of the first half: a push of more than i. Of the second: such an advance.
Outlook = Annotated[Array[Float32], 2 * DICE]


@cache
def _outlook(dice: tuple[int, ...]) -> list[float]:
    """The chances once the other dice have been thrown."""
    if sum(dice) == DICE:
        reaches = roll_of(dice).longest_push, spaces_of(dice)  # type: ignore[arg-type]
        return [float(reach > spaces) for reach in reaches for spaces in range(DICE)]
    throws = [(*dice[:face], dice[face] + 1, *dice[face + 1 :]) for face in range(FACES)]
    return [fmean(chances) for chances in zip(*map(_outlook, throws), strict=True)]


OUTLOOKS: Array[Array[float]] = array_of(Outlook, [_outlook(tuple(dice)) for dice in SETS])


class DiceView(Record):
    """The dice that are kept, or that a ridge leaves."""

    outlook: Outlook
    wins_by_push: Float32
    wins_by_advance: Float32
    thrown: Float32
    has_face: Annotated[Array[Float32], FACES]


class Summary(Record):
    dice: DiceView
    #: For each player, item i: its plate is past space i.
    plates: Annotated[Array[Annotated[Array[Float32], 12]], 2]


class Hand(Record):
    dice: Dice


@compiled
def encode(
    board: Board,
    candidates: Array[LegalAction],
    summary: Summary,
    views: Array[DiceView],
    o: Observation,
) -> int:
    dice = Hand().dice
    for face, share in enumerate(o.dice):
        dice[face] = round(share * DICE)
    describe(o, dice, summary.dice)
    for place, player in enumerate(o.players):
        count_up(summary.plates[place], round(player.plate * board.middle))
    for index, candidate in enumerate(candidates):
        if candidate.action in KEEP:
            describe(o, SETS[candidate.action - KEEP.start], views[index])
        elif candidate.action == STOP_ROLLING:
            views[index] = summary.dice
        elif candidate.action in RIDGE:
            describe_ridge(o, dice, candidate.action - RIDGE.start, views[index])
    return len(candidates)


@compiled
def describe(o: Observation, dice: Array[int], view: DiceView) -> None:
    add(view.outlook, OUTLOOKS[number_of(dice)], 2.0)
    push, advance = marked(o.players[1].falls_to), marked(o.players[0].wins_with)
    view.wins_by_push = view.outlook[push] if push >= 0 else 0.0
    view.wins_by_advance = view.outlook[DICE + advance] if advance >= 0 else 0.0
    view.thrown = 1 - sum(dice) / DICE
    for face in range(FACES):
        view.has_face[face] = dice[face] > 0


@compiled
def describe_ridge(o: Observation, dice: Array[int], run: int, view: DiceView) -> None:
    left, (lowest, length) = Hand().dice, RUNS[run]
    for face in range(FACES):
        left[face] = max(dice[face] - (lowest <= face + 1 < lowest + length), 0)
        view.has_face[face] = left[face] > 0
    count_up(view.outlook[:DICE], length)
    count_up(view.outlook[DICE:], spaces_of(left))
    view.wins_by_push = 2 * o.players[1].falls_to[length - 1]


ENCODER = Encoder(
    "tectonica_v0", encode, summary=Summary, view=DiceView, reads=".*", kinds=ACTIONS.names
)
