"""What happened, what the mover is asked, and what each choice does."""

from collections.abc import Iterator, Sequence
from copy import copy

from tabletop_envs.core import Config, Decision, Status, roll
from tabletop_envs.core.words import counted, sentence, their, who, whose
from tabletop_envs.games.tectonica import actions, rules
from tabletop_envs.games.tectonica.actions import spelled
from tabletop_envs.games.tectonica.dice import RUNS, SETS, faces_of
from tabletop_envs.games.tectonica.state import DICE, FACES, Board, Phase, TectonicaState


def narrate(
    move: Sequence[Decision[TectonicaState]], config: Config[Board], seat: int
) -> Iterator[str]:
    ((before, action, after, _),) = move
    if before.steps == 0 and before.phase == Phase.ROLL:
        yield _roll(before, seat)
    if action in actions.EARTHQUAKE:
        yield _earthquake(before, action, after, seat)
    elif action == actions.NO_EARTHQUAKE:
        yield sentence(f"{who(before.player, seat)} called no earthquake")
    else:
        yield from _dice(before, config.tables, action, after, seat)
        is_done = after.phase == Phase.EARTHQUAKE or after.player != before.player
        has_ended = after.status == Status.FINISHED and after.players[1 - before.player].plate >= 0
        if is_done or has_ended:
            yield _advance(before, config.tables, after, seat)
    if after.player != before.player:
        yield _roll(after, seat)


def _roll(s: TectonicaState, seat: int) -> str:
    return sentence(f"{who(s.player, seat)} rolled {spelled(faces_of(s.dice))}")


def _fate(plate: int) -> str:
    return f"to {plate}" if plate >= 0 else "behind its last line"


def _dice(
    before: TectonicaState, board: Board, action: int, after: TectonicaState, seat: int
) -> Iterator[str]:
    mover, other = who(before.player, seat), 1 - before.player
    if action in actions.KEEP:
        kept, thrown = SETS[action - actions.KEEP.start], copy(before)
        rules.throw(thrown, board, kept)  # the dice may have been used up since
        deed = (
            f"kept {spelled(faces_of(kept))} and rolled the rest" if any(kept) else "rolled all six"
        )
        yield sentence(f"{mover} {deed} again", [f"the dice show {spelled(faces_of(thrown.dice))}"])
    elif action == actions.STOP_ROLLING:
        yield sentence(f"{mover} stopped rolling")
    elif action in actions.RIDGE:
        lowest, length = RUNS[action - actions.RIDGE.start]
        fate = _fate(after.players[other].plate)
        push = f"{whose(other, seat)} plate was pushed back {length}, {fate}"
        run = spelled(range(lowest, lowest + length))
        yield sentence(f"{mover} made a ridge of {run}", [push])
    elif action in actions.VOLCANO:
        deed = (
            f"{mover} spent a {actions.VOLCANO_FACES[action - actions.VOLCANO.start]} on a volcano"
        )
        if before.players[before.player].has_chip:
            yield sentence(f"{deed}, and already had the chip")
        elif after.players[before.player].has_chip:
            loser = f" from {who(other, seat)}" * before.players[other].has_chip
            gain = f"{deed}, and took the volcano chip{loser}, which gives a third re-roll"
            yield sentence(gain)
        else:
            yield sentence(f"{deed}, which did not erupt")


def _advance(before: TectonicaState, board: Board, after: TectonicaState, seat: int) -> str:
    mover, player = before.player, before.players[before.player]
    plate, name = after.players[mover].plate, f"{whose(mover, seat)} plate"
    spaces = plate - player.plate
    if spaces > 0:
        fate = "to the middle" if plate >= board.middle else _fate(plate)
        return sentence(f"{name} advanced {spaces}, {fate}")
    if spaces < 0:
        fall = f"{name} was reversed, so it went back {-spaces}, {_fate(plate)}"
        return sentence(fall)
    reason = ", held by the convergent boundary" * rules.is_convergent(after, board)
    return sentence(f"{name} stayed at {plate}{', as it was frozen' if player.frozen else reason}")


def _earthquake(before: TectonicaState, action: int, after: TectonicaState, seat: int) -> str:
    mover, other, dice = before.player, 1 - before.player, copy(before)
    named = actions.EARTHQUAKE_NUMBERS[action - actions.EARTHQUAKE.start]
    is_fault = after.players[mover].plate < before.players[mover].plate
    total = roll(dice, FACES) + roll(dice, FACES)
    while total == rules.NORMAL_FAULT and not is_fault:  # which a first turn rolls again
        total = roll(dice, FACES) + roll(dice, FACES)
    call = f"{who(mover, seat)} called an earthquake on {named}, and rolled {total}"
    if is_fault:
        fate = _fate(after.players[mover].plate)
        effects = [
            f"{their(mover, seat)} own plate fell back {rules.NORMAL_FAULT_SETBACK}, {fate}",
            f"{whose(other, seat)} next advance is reversed",
        ]
        return sentence(call, effects)
    if (turns := after.players[other].frozen) > before.players[other].frozen:
        freeze = f"{whose(other, seat)} plate is frozen for {counted(turns, 'turn')}"
        return sentence(call, [freeze])
    return sentence(call, ["nothing changed"])


def question(s: TectonicaState, config: Config[Board]) -> str:
    dice = spelled(faces_of(s.dice))
    if s.phase == Phase.ROLL:
        return f"You have {dice}, and {counted(s.rerolls, 're-roll')} left. Which will you keep?"
    if s.phase == Phase.USE:
        return f"How will you use {dice}?"
    return (
        "Will you call an earthquake? Two dice are rolled, and a 2 sets you back"
        f" {rules.NORMAL_FAULT_SETBACK} and reverses the other plate."
    )


def label(s: TectonicaState, config: Config[Board], action: int) -> str:
    board, left = config.tables, copy(s)
    if action in actions.KEEP:
        kept = SETS[action - actions.KEEP.start]
        again = f"roll {DICE - sum(kept)} {'die' if sum(kept) == DICE - 1 else 'dice'} again"
        return sentence(f"keep {spelled(faces_of(kept))}, and {again}" if any(kept) else again)
    if action in actions.RIDGE:
        lowest, length = RUNS[action - actions.RIDGE.start]
        run, other = range(lowest, lowest + length), left.players[1 - s.player]
        for face in run:
            left.dice[face - 1] -= 1
        other.plate -= length
        push = f"Spend {spelled(run)} to push the other plate back {length}, {_fate(other.plate)}"
        if other.plate < 0:
            return f"{push}, and win."
        return f"{push}. The dice that are left would {_progress(left, board)}."
    if action in actions.VOLCANO:
        face = actions.VOLCANO_FACES[action - actions.VOLCANO.start]
        if s.players[s.player].has_chip:
            return f"Spend a {face} on a volcano, though you have the chip already."
        return f"Spend a {face} for one chance in six at the chip, which gives a third re-roll."
    if action in actions.EARTHQUAKE:
        named = actions.EARTHQUAKE_NUMBERS[action - actions.EARTHQUAKE.start]
        return (
            f"Call {named}: of 36 rolls, {_ways(named)} freeze the other plate for two turns, and"
            f" {_ways(named - 1) + _ways(named + 1)} for one."
        )
    if action == actions.NO_EARTHQUAKE:
        return "End your turn without an earthquake."
    if action == actions.STOP_ROLLING:
        return f"Stop rolling, and use these dice. As they are, they would {_progress(s, board)}."
    return f"Use the dice that are left, which {_progress(s, board)}."


def _progress(s: TectonicaState, board: Board) -> str:
    spaces = rules.spaces_moved(s, board)
    plate = s.players[s.player].plate + spaces
    if plate >= board.middle:
        return "take you to the middle, and win"
    if spaces == 0:
        return f"leave you at {plate}"
    return f"move you {'forward' if spaces > 0 else 'back'} {abs(spaces)}, {_fate(plate)}"


def _ways(total: int) -> int:
    """The rolls of two dice that give this total, and can freeze a plate."""
    return 0 if total == rules.NORMAL_FAULT else max(0, FACES - abs(total - FACES - 1))
