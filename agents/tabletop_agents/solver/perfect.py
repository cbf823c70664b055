"""The agent that plays the solution."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.solver import turn
from tabletop_agents.solver.chances import move_chances
from tabletop_agents.solver.positions import Chip, Stage, require_tectonica
from tabletop_agents.solver.solution import solved_board
from tabletop_envs import Agent, Setup, State, Turns
from tabletop_envs.core import numpy_dtype
from tabletop_envs.games.tectonica.actions import KEEP, NO_EARTHQUAKE, STOP_ROLLING
from tabletop_envs.games.tectonica.dice import FIRST_ROLL, SETS
from tabletop_envs.games.tectonica.state import DICE, FACES, MOST_REROLLS, Phase, TectonicaState
from tabletop_envs.runtime import Integers

_DIGITS = (DICE + 1) ** np.arange(FACES)
_NUMBER_BY_CODE = np.zeros((DICE + 1) ** FACES, np.int16)
_NUMBER_BY_CODE[np.array([list(dice) for dice in SETS]) @ _DIGITS] = range(len(SETS))
#: The layer of a table of choices for an earthquake. The others are by the re-rolls left.
_QUAKE = MOST_REROLLS + 1


@lru_cache(maxsize=len(Stage))
def _choices(middle: int, is_safe: bool, stage: Stage) -> NDArray[np.int16]:
    """The best action, as [layer, dice, position]."""
    stages, values = solved_board(middle, is_safe)
    positions = stages[stage]
    choices = np.zeros((_QUAKE + 1, len(SETS), positions.count), np.int16)
    quakes = turn.quake_values(positions, 1 - values[max(stage - 1, Stage.LATER)])
    choices[_QUAKE, 0] = np.take(turn.QUAKES, quakes.argmax(axis=0))
    choices[_QUAKE, 0, positions.chip == Chip.MOVER] = NO_EARTHQUAKE

    def decide(dice: int, options: list[turn.Values]) -> turn.Values:
        choices[0, dice] = np.take(turn.USE_ACTIONS[dice], np.argmax(options, axis=0))
        return turn.best(dice, options)

    held = turn.use_values(positions, quakes.max(axis=0), decide)
    allowed = None if stage == Stage.LATER else turn.allowed_rolls(positions)
    throws = turn.best_throws(held[FIRST_ROLL:], allowed)
    for rerolls, thrown in enumerate(throws[:MOST_REROLLS], 1):
        for roll, keeps in turn.KEEPS.items():
            options = np.vstack([held[roll], thrown[keeps]])
            names = [STOP_ROLLING, *(KEEP[kept] for kept in keeps)]
            choices[rerolls, roll] = np.take(names, options.argmax(axis=0))
    return choices


class PerfectAgent(Agent):
    """The agent `perfect`, for Tectonica. It solves the board at its first move."""

    needs_history = False

    def check(self, setup: Setup) -> None:
        require_tectonica(setup)

    def exact_chances(self, state: State) -> NDArray[np.float64]:
        """[legal moves, seats]: each seat's chance of winning after each move."""
        own = np.array([chance for _, chance in sorted(move_chances(state).items())])
        return np.roll(np.column_stack([own, 1 - own]), state.player, axis=1)

    def act_batch(self, turns: Turns) -> Integers:
        self.check(turns.setup)
        tables = turns.setup.config.tables
        board = tables.middle, tables.has_safe_opening
        s = turns.worlds().view(numpy_dtype(TectonicaState))[:, 0]
        rows = np.arange(len(turns))
        me, other = s["players"][rows, turns.seat], s["players"][rows, 1 - turns.seat]
        chip = Chip.MOVER * me["has_chip"] + Chip.OTHER * other["has_chip"]
        rest = me["frozen"], other["frozen"], me["is_reversed"]
        positions = solved_board(*board)[0][Stage.LATER]
        position = positions.number(me["plate"], other["plate"], chip, *rest)
        layer = np.where(s["phase"] == Phase.EARTHQUAKE, _QUAKE, s["rerolls"])
        dice = _NUMBER_BY_CODE[s["dice"] @ _DIGITS]
        stages = ~me["has_had_a_turn"] * (2 - other["has_had_a_turn"])
        actions = np.empty(len(turns), np.int64)
        for stage in np.unique(stages):
            at = stages == stage
            actions[at] = _choices(*board, Stage(stage))[layer[at], dice[at], position[at]]
        return actions
