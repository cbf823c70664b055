"""The exact chance of each move in one position."""

from functools import lru_cache

import numpy as np

from tabletop_agents.solver import turn
from tabletop_agents.solver.positions import Chip, Stage, require_tectonica
from tabletop_agents.solver.solution import solved_board
from tabletop_agents.solver.turn import Values
from tabletop_envs import State
from tabletop_envs.games.tectonica.actions import KEEP, STOP_ROLLING
from tabletop_envs.games.tectonica.dice import FIRST_ROLL
from tabletop_envs.games.tectonica.state import Phase


def move_chances(state: State) -> dict[int, float]:
    """The mover's chance to win after each legal action, if both sides then play perfectly."""
    require_tectonica(state.setup)
    s, tables = state.record, state.setup.config.tables
    board: tuple[int, bool] = tables.middle, tables.has_safe_opening
    me, other = s.players[s.player], s.players[1 - s.player]
    stage = Stage.LATER if me.has_had_a_turn else Stage(2 - other.has_had_a_turn)
    positions, (quakes, held, _) = solved_board(*board)[0][stage], _tables(*board, stage)
    chip = Chip.MOVER * me.has_chip + Chip.OTHER * other.has_chip
    at = int(positions.number(me.plate, other.plate, chip, me.frozen, other.frozen, me.is_reversed))
    dice = turn.NUMBER[tuple(s.dice)]
    if s.phase == Phase.EARTHQUAKE:
        return dict(zip(turn.QUAKES, quakes[:, at].tolist(), strict=True))
    if s.phase == Phase.USE:
        advanced = np.append(quakes.max(axis=0), (1.0, 0.0))[positions.advanced]
        options = turn.use_options(positions, held, advanced, dice)
        return {a: float(v[at]) for a, v in zip(turn.USE_ACTIONS[dice], options, strict=True)}
    thrown = _throws(*board, stage, at)[s.rerolls - 1]
    keeps = {KEEP[kept]: float(thrown[kept, 0]) for kept in turn.KEEPS[dice]}
    return keeps | {STOP_ROLLING: float(held[dice, at])}


@lru_cache(maxsize=256)
def _throws(middle: int, is_safe: bool, stage: Stage, at: int) -> list[Values]:
    _, held, allowed = _tables(middle, is_safe, stage)
    return turn.best_throws(held[FIRST_ROLL:, [at]], None if allowed is None else allowed[:, [at]])


@lru_cache(maxsize=2)
def _tables(middle: int, is_safe: bool, stage: Stage) -> tuple[Values, Values, turn.Rolls | None]:
    """The values of the earthquakes and of held dice, and in a first turn the rolls that stand."""
    stages, values = solved_board(middle, is_safe)
    positions = stages[stage]
    quakes = turn.quake_values(positions, 1 - values[max(stage - 1, Stage.LATER)])
    held = turn.use_values(positions, quakes.max(axis=0))
    held = np.hstack([held, np.broadcast_to((1.0, 0.0), (len(held), 2))])
    return quakes, held, turn.allowed_rolls(positions) if positions.is_first else None
