"""A tournament's agents, and how they are asked in the arena."""

import time
from collections.abc import Collection, Mapping
from concurrent.futures import wait
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.naming import imports_code
from tabletop_envs.runtime import (
    REFUSED,
    Arena,
    Integers,
    compiled_form_of,
    concurrency,
    has_memory,
    is_batched,
    paired,
)
from tabletop_experiments.tournament.forfeits import (
    MANY,
    Cause,
    Decision,
    Forfeit,
    guarded,
    too_slow,
)
from tabletop_experiments.tournament.plan import Plan

_TRIAL_SECONDS = 0.005


class Roster:
    """A plan's game and agents, made in this process."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.setup = plan, plan.setup()
        self.agents = plan.load(plan.agents, self.setup)
        #: The numbers of users' agents, which forfeit. A fault in another is a bug, and is raised.
        self.guarded = {number for number, spec in enumerate(plan.agents) if imports_code(spec)}
        self.compiled = {
            number
            for number, agent in enumerate(self.agents)
            if number not in self.guarded and compiled_form_of(agent, self.setup)
        }
        #: Games that are played together: enough for every agent's `concurrency`.
        self.chunk = max(plan.chunk, *(agent.concurrency for agent in self.agents))
        #: An agent's first move is not timed, since it may compile or load something.
        self.has_moved: set[int] = set()

    def time_compiled_agents(self) -> NDArray[np.float64]:
        """As `Round.timing`. The compiled loop has no clock, so each plays itself for a moment."""
        timing = np.zeros((len(self.agents), 2))
        for number in self.compiled:
            games = 1
            self._time_self_play(number, games)  # compiles, or loads what was compiled
            while timing[number, 0] < _TRIAL_SECONDS:
                timing[number] = self._time_self_play(number, games := 2 * games)
        return timing

    def _time_self_play(self, number: int, games: int) -> tuple[float, int]:
        schedule = paired(self.plan.seed, [[0] * self.plan.seats], 1, range(games))
        arena, started = Arena(self.setup, games, [self.agents[number]]), time.process_time()
        moves = arena.start(schedule).play().moves.sum()
        return time.process_time() - started, moves


class Round:
    """Some of a tournament's games, side by side, and the arena's policy for their agents.

    `verdicts` has decisions that are forfeited unasked, as they killed a process before.
    """

    #: The names of the columns that `extras` adds to the results.
    EXTRAS: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        roster: Roster,
        games: range,
        verdicts: Mapping[Decision, Forfeit],
    ) -> None:
        self.roster, self.schedule, self._verdicts = roster, roster.plan.schedule(games), verdicts
        #: By the game's row. Its `player` is the seat that forfeited.
        self.forfeits: dict[int, Forfeit] = {}
        #: For each agent: the seconds that it took when it was asked, and the decisions.
        self.timing = np.zeros((len(roster.agents), 2))

    def play(self, *, keep_history: bool = False) -> Arena:
        arena = Arena(
            self.roster.setup,
            len(self.schedule.number),
            self.roster.agents,
            failures=self._ask,
            always_asked=self._always_asked(),
            keep_history=keep_history,
        )
        arena.exchanges = []
        self._start(arena)
        return arena.play()

    def extras(self, seat: int) -> list[list[Any]]:
        return []

    def _always_asked(self) -> Collection[int]:
        return self.roster.guarded

    def _start(self, arena: Arena) -> None:
        arena.start(self.schedule)

    def _ask(self, arena: Arena, number: int, rows: Integers) -> Integers:
        """If a user's agent fails on many decisions at once, each is put to it again alone."""
        has_verdicts = self._verdicts and number in self.roster.guarded
        agent = arena.agents[number]
        if (
            (at_once := agent.concurrency) > 1
            and number in self.roster.guarded
            and not has_verdicts
        ):
            groups = np.split(rows, range(at_once, len(rows), at_once))
            return np.concatenate([self._ask_at_once(arena, number, group) for group in groups])
        if len(rows) > 1 and is_batched(agent) and not has_memory(agent) and not has_verdicts:
            actions = self._decide(arena, number, rows, MANY)
            if not isinstance(actions, Forfeit):
                return actions
        return np.array([self._ask_alone(arena, number, row) for row in rows.tolist()])

    def _ask_at_once(self, arena: Arena, number: int, rows: Integers) -> list[int]:
        """Each in a thread. A call that is late goes on there, and its answer is ignored."""
        limit, act = self.roster.plan.move_limit, partial(self._act, arena, number)
        with concurrency.started(act, rows[:, None], len(rows)) as calls:
            guarded(partial(wait, calls, limit), 2 * limit, MANY)  # in case the process dies
        answers = [
            guarded(call.result, limit, MANY) if call.done() else too_slow(limit) for call in calls
        ]
        return [
            self._action(row[0], self._judged(arena, number, row, answer))
            for row, answer in zip(rows[:, None], answers, strict=True)
        ]

    def _ask_alone(self, arena: Arena, number: int, row: int) -> int:
        decision = int(self.schedule.number[row]), int(arena.records["steps"][row])
        verdict = self._verdicts.get(decision)
        return self._action(row, verdict or self._decide(arena, number, np.array([row]), decision))

    def _action(self, row: int, answer: Integers | Forfeit) -> int:
        if isinstance(answer, Forfeit):
            self.forfeits[int(row)] = answer
            return REFUSED
        return int(answer[0])

    def _decide(
        self, arena: Arena, number: int, rows: Integers, decision: Decision
    ) -> Integers | Forfeit:
        act, limit = partial(self._act, arena, number, rows), self.roster.plan.move_limit
        actions = guarded(act, limit, decision) if number in self.roster.guarded else act()
        return self._judged(arena, number, rows, actions)

    def _act(self, arena: Arena, number: int, rows: Integers) -> NDArray[Any]:
        roster, turns = self.roster, arena.turns(rows)
        # A user's agent may wait.
        clock = time.perf_counter if number in roster.guarded else time.process_time
        mover, started = arena.mover(rows[0]), clock()
        actions = np.asarray(mover.act_batch(turns))
        if number in roster.has_moved and number not in roster.compiled:
            self.timing[number] += clock() - started, len(rows)
        roster.has_moved.add(number)
        return actions

    def _judged(
        self, arena: Arena, number: int, rows: Integers, actions: NDArray[Any] | Forfeit
    ) -> Integers | Forfeit:
        if isinstance(actions, Forfeit) or not (fault := arena.fault(rows, actions)):
            return actions
        if number not in self.roster.guarded:
            raise ValueError(f"{self.roster.plan.names[number]}: {fault}")
        return Forfeit(Cause.ILLEGAL, fault)
