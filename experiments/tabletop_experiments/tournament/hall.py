"""Some of a tournament's games, played side by side."""

import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tabletop_agents import RandomAgent
from tabletop_agents.heuristic import HeuristicAgent
from tabletop_envs import Agent, Setup, State, Turns
from tabletop_envs.core.compiler.primitives import address_of
from tabletop_envs.core.records import numpy_dtype
from tabletop_envs.formats.saved_state import LoggedMove
from tabletop_envs.runtime.agent import Integers, has_memory
from tabletop_envs.runtime.illegal import complaint
from tabletop_envs.runtime.kernels import NOBODY, REFUSED
from tabletop_envs.runtime.masks import words_for
from tabletop_experiments.entrants import is_ours
from tabletop_experiments.tournament import kernels
from tabletop_experiments.tournament.forfeits import MANY, Cause, Decision, Forfeit, guarded
from tabletop_experiments.tournament.plan import Plan

_TRIAL_SECONDS = 0.005


@dataclass(frozen=True)
class Field:
    """A plan's game and agents, made in this process."""

    plan: Plan
    setup: Setup
    agents: list[Agent]
    #: An agent's first move is not timed, since it may compile or load something.
    has_moved: set[int]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        setup = plan.setup()
        return cls(plan, setup, plan.load_agents(setup), set())

    def choosers(self) -> Integers:
        return np.array([self._chooser(agent) for agent in self.agents])

    def time_compiled_agents(self) -> NDArray[np.float64]:
        """As `Hall.timing`. The compiled loop has no clock, so each plays itself for a moment."""
        timing = np.zeros((len(self.agents), 2))
        for number in np.flatnonzero(self.choosers()[:, 0] != kernels.ASKED).tolist():
            plan = replace(self.plan, agents=[self.plan.agents[number]], per_table=1)
            alone, games = Field(plan, self.setup, [self.agents[number]], set()), 1
            Hall(alone, range(games), {}).play()  # compiles, or loads what was compiled
            while timing[number, 0] < _TRIAL_SECONDS:
                hall, started = Hall(alone, range(games := 2 * games), {}), time.process_time()
                moves = hall.play().tables["moves"].sum()
                timing[number] = time.process_time() - started, moves
        return timing

    def _chooser(self, agent: Agent) -> tuple[int, int]:
        if type(agent) is HeuristicAgent:
            choose = agent.heuristic.program.load(self.setup.mode)[agent.heuristic.choose]
            return choose.address, address_of(agent.settings)
        return kernels.RANDOM if type(agent) is RandomAgent else kernels.ASKED, 0


class Hall:
    """`verdicts` has decisions that are forfeited unasked, as they killed a process before."""

    def __init__(
        self,
        field: Field,
        games: range,
        verdicts: Mapping[Decision, Forfeit],
        *,
        keep_history: bool = False,
    ) -> None:
        self.field, self.setup, self._verdicts = field, field.setup, verdicts
        self.fixtures = field.plan.fixtures(games)
        self.states = np.empty((len(games), self.setup.state_size), np.uint8)
        self.tables = np.zeros(len(games), numpy_dtype(kernels.Table))
        self.tables["seed"], self.tables["rotation"] = self.fixtures.seed, self.fixtures.rotation
        self.tables["agents"][:, : field.plan.seats] = self.fixtures.seated
        #: By the game's row. Its `player` is the seat that forfeited.
        self.forfeits: dict[int, Forfeit] = {}
        #: For each agent: the seconds that it took when it was asked, and the decisions.
        self.timing = np.zeros((len(field.agents), 2))
        self._keeps_history = keep_history or any(agent.needs_history for agent in field.agents)
        self._choosers = field.choosers()
        self._is_compiled = self._choosers[:, 0] != kernels.ASKED
        if self._keeps_history:
            self._choosers[:] = kernels.ASKED
        self._logs: dict[int, list[LoggedMove]] = defaultdict(list)
        self._clones: dict[tuple[int, int], Agent] = {}

    def play(self) -> Self:
        setup, tables = self.setup, self.tables
        scratch = (
            np.empty(setup.state_size, np.uint8),
            np.empty(setup.num_actions, bool),
            np.empty(words_for(setup.num_actions), np.int64),
        )
        self._run(kernels.deal, self.states, tables)
        live = np.arange(len(tables))
        while True:
            self._run(kernels.play_on, self._choosers, self.states, tables, live, *scratch)
            live = live[tables["player"][live] != NOBODY]
            if not len(live):
                return self
            movers = self.fixtures.seated[live, tables["player"][live]]
            for number in np.unique(movers).tolist():
                self._ask(number, live[movers == number])
            self._run(kernels.answer, self.states, tables, live, np.empty(setup.num_players, "f4"))
            if self._keeps_history:
                moves = tables[["player", "action", "audience"]][live].tolist()
                for row, move in zip(live.tolist(), moves, strict=True):
                    if row not in self.forfeits:
                        self._logs[row].append(move)

    @property
    def records(self) -> NDArray[Any]:
        """The states by their fields' names."""
        return self.states.view(numpy_dtype(self.setup.game.state))[:, 0]

    def state(self, row: int) -> State:
        return State(self.setup, self.states[row].data, self._logs.get(row))

    def _run(self, kernel: Any, *arguments: Any) -> None:
        kernels.PROGRAM.load(self.setup.mode)[kernel](self.setup.rules, *arguments)

    def _ask(self, number: int, rows: Integers) -> None:
        """If a user's agent fails on many decisions at once, each is put to it again alone."""
        agent = self.field.agents[number]
        takes_many = type(agent).act_batch is not Agent.act_batch and not has_memory(agent)
        if takes_many and len(rows) > 1 and (is_ours(agent) or not self._verdicts):
            actions = self._decide(number, rows, MANY)
            if not isinstance(actions, Forfeit):
                self.tables["action"][rows] = actions
                return
        for row in rows.tolist():
            decision = int(self.fixtures.number[row]), int(self.tables["moves"][row].sum())
            actions = self._verdicts.get(decision) or self._decide(
                number, np.array([row]), decision
            )
            if isinstance(actions, Forfeit):
                self.forfeits[row], actions = actions, np.array([REFUSED])
            self.tables["action"][row] = actions[0]

    def _decide(self, number: int, rows: Integers, decision: Decision) -> Integers | Forfeit:
        """A fault in one of our own agents is a bug, and stops the run."""
        agent, turns = self.field.agents[number], self._turns(rows)
        legal = turns.action_mask.copy()  # the agent may write in its own
        clock = time.process_time if is_ours(agent) else time.perf_counter  # theirs may wait

        def act() -> NDArray[Any]:
            mover = self._clone(agent, int(rows[0])) if has_memory(agent) else agent
            started = clock()
            actions = np.asarray(mover.act_batch(turns))
            if number in self.field.has_moved and not self._is_compiled[number]:
                self.timing[number] += clock() - started, len(rows)
            self.field.has_moved.add(number)
            return actions

        actions = act() if is_ours(agent) else guarded(act, self.field.plan.move_limit, decision)
        if isinstance(actions, Forfeit) or not (fault := self._fault(actions, rows, legal)):
            return actions
        if is_ours(agent):
            raise ValueError(f"{self.field.plan.names[number]}: {fault}")
        return Forfeit(Cause.ILLEGAL, fault)

    def _turns(self, rows: Integers) -> Turns:
        masks = np.empty((len(rows), self.setup.num_actions), bool)
        observations = np.empty((len(rows), self.setup.observation_size), np.float32)
        self._run(kernels.show, self.states, rows, masks, observations)
        return Turns(
            self.setup,
            games=rows.copy(),
            seat=self.tables["player"][rows],
            observation=observations,
            action_mask=masks,
            seed=self.tables["turn_seed"][rows],
            states=self.states,
            state_of=self.state,
        )

    def _clone(self, agent: Agent, row: int) -> Agent:
        """It is told of the game at its first decision, when a failure can be charged to it."""
        place = row, int(self.tables["player"][row])
        if place not in self._clones:
            self._clones[place] = agent.clone()
            self._clones[place].start(self.setup, place[1])
        return self._clones[place]

    def _fault(self, actions: NDArray[Any], rows: Integers, legal: NDArray[np.bool_]) -> str:
        if actions.shape != rows.shape or actions.dtype.kind not in "iu":
            return f"it must give a whole number for each decision, not {actions!r:.60}"
        known = actions.astype(np.int64).clip(0, self.setup.num_actions - 1)
        for index in np.flatnonzero((known != actions) | ~legal[np.arange(len(rows)), known]):
            seat = int(self.tables["player"][rows[index]])
            return complaint(self.setup, int(actions[index]), seat, legal[index])
        return ""
