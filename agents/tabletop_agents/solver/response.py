"""The exact best response to a fixed agent, and so its true exploitability."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.solver import turn
from tabletop_agents.solver.positions import (
    Chip,
    Indices,
    Positions,
    Stage,
    positions_by_stage,
    require_tectonica,
)
from tabletop_agents.solver.solution import fixed_point
from tabletop_agents.solver.turn import Values
from tabletop_envs import Agent, Setup, State, Turns
from tabletop_envs.core import numpy_dtype
from tabletop_envs.games.tectonica.actions import KEEP, STOP_ROLLING
from tabletop_envs.games.tectonica.dice import FIRST_ROLL, SETS
from tabletop_envs.games.tectonica.state import MOST_REROLLS, Phase, TectonicaState
from tabletop_envs.runtime import (
    AgentLike,
    as_agent,
    batch_kernels,
    has_memory,
    progress_bar,
    words_for,
)

#: Decisions that are asked twice, with other seeds, of an agent that gives no probabilities.
_ASKED_TWICE = 64


@dataclass(frozen=True)
class BestResponse:
    """The best responder's chance to win from each seat."""

    as_first: float
    as_second: float

    @property
    def win_rate(self) -> float:
        """With seats rotated."""
        return (self.as_first + self.as_second) / 2

    @property
    def exploitability(self) -> float:
        """The win rate over one half. It is 0 only for perfect play."""
        return self.win_rate - 0.5


def best_response(agent: AgentLike, setup: Setup, *, progress: bool = False) -> BestResponse:
    """How often the best possible opponent beats this agent in Tectonica.

    The agent must give its probabilities or be deterministic, and play both seats alike.

    It is asked about every decision of the game, some ten million on the default board.
    """
    require_tectonica(setup)
    agent, board = as_agent(agent, setup), setup.config.tables
    positions, first, _ = stages = positions_by_stage(board.middle, board.has_safe_opening)
    if has_memory(agent):
        raise ValueError("there is no exact best response to an agent that keeps a memory")
    start = setup.options["start"]
    later, reply, opening = (
        _Habits(_Interview(agent, setup, stages[stage], stage), start, progress) for stage in Stage
    )

    def sweep(own: Values) -> Values:
        return turn.best_turn(positions, 1 - later.turn_values(1 - own))

    own = fixed_point(sweep, np.zeros(positions.count))
    as_first = turn.best_turn(first, 1 - reply.turn_values(1 - own))
    replying = turn.best_turn(first, 1 - later.turn_values(1 - own))
    as_second = 1 - opening.turn_values(1 - replying)
    return BestResponse(
        *(float(value[positions.opening(start)]) for value in (as_first, as_second))
    )


class _Interview:
    """Asks an agent about one decision in many positions."""

    def __init__(self, agent: Agent, setup: Setup, positions: Positions, stage: Stage) -> None:
        self.positions, self.stage = positions, stage
        self._agent, self._setup = agent, setup
        self._seat = int(stage == Stage.REPLY)
        self._states = s = np.zeros(positions.count, numpy_dtype(TectonicaState))
        s["num_players"], s["player"] = 2, self._seat
        me, other = s["players"][:, self._seat], s["players"][:, 1 - self._seat]
        me["plate"], me["frozen"] = positions.plate, positions.frozen
        other["plate"], other["frozen"] = positions.other, positions.other_frozen
        me["has_chip"], other["has_chip"] = (
            positions.chip == Chip.MOVER,
            positions.chip == Chip.OTHER,
        )
        me["is_reversed"] = positions.is_reversed
        me["has_had_a_turn"], other["has_had_a_turn"] = stage == Stage.LATER, stage != Stage.OPENING
        self._rng = np.random.default_rng(0)

    def ask(
        self, at: Indices, actions: list[int], phase: Phase, dice: int, rerolls: int = 0
    ) -> Values:
        """The chance of each action, as [actions, positions]. It is 0 outside `at`."""
        chances = np.zeros((len(actions), self.positions.count))
        s = self._states[at]
        s["phase"], s["dice"], s["rerolls"] = phase, list(SETS[dice]), rerolls
        turns = self._turns(s)
        probabilities = self._agent.probabilities(turns)
        if probabilities is not None:
            chances[:, at] = np.asarray(probabilities)[:, actions].T
        else:
            chosen = np.asarray(self._agent.act_batch(turns))
            if np.any(
                self._agent.act_batch(self._turns(s[:_ASKED_TWICE])) != chosen[:_ASKED_TWICE]
            ):
                raise ValueError("an agent that plays at random must give its probabilities")
            chances[:, at] = np.array(actions)[:, None] == chosen
        totals = chances[:, at].sum(axis=0)
        if not np.allclose(totals, 1, atol=1e-4):
            raise ValueError("the agent's chances for the legal actions do not sum to 1")
        chances[:, at] /= totals
        return chances

    def _turns(self, s: NDArray[Any]) -> Turns:
        setup, count = self._setup, len(s)
        states = s.view(np.uint8).reshape(count, setup.state_size)
        observation = np.empty((count, setup.observation_size), np.float32)
        mask, seat = np.empty((count, setup.num_actions), bool), np.empty(count, np.int64)
        packed = np.empty((count, words_for(setup.num_actions)), np.int64)
        look = batch_kernels.PROGRAM.load(setup.mode)[batch_kernels.look]
        look(setup.rules, states, packed, observation, mask, seat, 0, count)
        return Turns(
            setup,
            games=np.arange(count),
            seat=seat,
            observation=observation,
            action_mask=mask,
            seed=self._rng.integers(2**63, size=count),
            states=states,
            state_of=lambda row: State(setup, states[row].data),
        )


class _Habits:
    """An agent's whole turn as fixed odds."""

    def __init__(self, interview: _Interview, start: int, progress: bool) -> None:
        self._positions = positions = interview.positions
        is_first = positions.is_first
        every = np.arange(positions.count)
        at = every[positions.plate <= start] if is_first else every
        self._quakes = interview.ask(
            every[positions.chip != Chip.MOVER], turn.QUAKES, Phase.EARTHQUAKE, 0
        )
        self._quakes[-1, positions.chip == Chip.MOVER] = 1
        self._uses = {
            dice: interview.ask(at, actions, Phase.USE, dice).astype(np.float32)
            for dice, actions in enumerate(turn.USE_ACTIONS)
            if len(actions) > 1
        }
        for chances in self._uses.values():
            chances[0] = 0  # advancing takes the rest, so that no rounding is lost
        self._stops = self._final_rolls(interview, at, is_first, progress and not is_first)

    def turn_values(self, afterwards: Values) -> Values:
        def decide(dice: int, options: list[Values]) -> Values:
            value = advance = options[0]
            for index, option in enumerate(options[1:], 1):
                value = value + self._uses[dice][index] * (option - advance)
            return value

        quaked = (self._quakes * turn.quake_values(self._positions, afterwards)).sum(axis=0)
        held = turn.use_values(self._positions, quaked, decide)
        return np.asarray(np.einsum("rp,rp->p", self._stops, held[FIRST_ROLL:]))

    def _final_rolls(
        self, interview: _Interview, at: Indices, is_first: bool, progress: bool
    ) -> Values:
        """The chance that the rolling ends with each roll, as [rolls, positions]."""
        positions = self._positions
        odds = turn.throw_values(np.eye(len(turn.ROLLS)))  # [kept, roll]
        allowed = turn.allowed_rolls(positions) if is_first else np.ones((len(odds.T), 1))
        valid = np.maximum(odds @ allowed, np.finfo(float).tiny)
        stops = np.zeros((len(turn.ROLLS), positions.count))
        kept = np.zeros((FIRST_ROLL, positions.count))
        has_chip = positions.chip == Chip.MOVER
        for rerolls in progress_bar(range(MOST_REROLLS, 0, -1), leave=False, show=progress):
            kept[0] += (
                has_chip if rerolls == MOST_REROLLS else ~has_chip * (rerolls == MOST_REROLLS - 1)
            )
            rolled, kept = allowed * (odds.T @ (kept / valid)), np.zeros_like(kept)
            asked = at[has_chip[at]] if rerolls == MOST_REROLLS else at
            for row, (roll, keeps) in enumerate(turn.KEEPS.items()):
                actions = [STOP_ROLLING, *(KEEP[dice] for dice in keeps)]
                # An agent that tried a keep of a void roll would throw the dice for ever.
                possible = asked[allowed[row, asked] > 0] if is_first else asked
                chances = rolled[row] * interview.ask(possible, actions, Phase.ROLL, roll, rerolls)
                stops[row] += chances[0]
                kept[keeps] += chances[1:]
        return np.asarray(stops + allowed * (odds.T @ (kept / valid)))
