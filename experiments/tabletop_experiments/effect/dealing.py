"""The games of an experiment: each is given its hands, and its luck is measured as it goes."""

import json
from collections.abc import Collection
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.value import ValueAgent
from tabletop_agents.value.luck import Luck
from tabletop_envs import State
from tabletop_envs.core import Hands
from tabletop_envs.runtime import REFUSED, Arena, Integers
from tabletop_experiments.effect.plan import EffectPlan
from tabletop_experiments.resampling import Floats
from tabletop_experiments.tournament.roster import Round

#: Columns of the results.
LUCK, LATER = ("luck", "luck_in_points"), "dealt_later"


class DealtRound(Round):
    EXTRAS: ClassVar[tuple[str, ...]] = "dealt", *LUCK

    @property
    def plan(self) -> EffectPlan:
        assert isinstance(self.roster.plan, EffectPlan)
        return self.roster.plan

    def extras(self, seat: int) -> list[list[Any]]:
        dealt = [", ".join(sorted(hands[seat])) for hands in self.hands]
        return [dealt, *(self._luck[:, seat].T.round(5) + 0.0).tolist()]

    def _start(self, arena: Arena) -> None:
        plan, setup, schedule = self.plan, self.roster.setup, self.schedule
        assert schedule.rotation is not None
        first, (agent,) = int(schedule.deal[0]), self.roster.agents
        hands = plan.hands(range(first, int(schedule.deal[-1]) + 1))
        places = (np.arange(plan.seats) - schedule.rotation[:, None]) % plan.rotations
        by_seat = hands[schedule.deal[:, None] - first, places]
        #: [games, seats, each]: the names.
        self.hands: list[list[list[str]]] = np.array(plan.pool)[by_seat].tolist()
        self._luck = np.zeros((len(by_seat), plan.seats, 2))
        self._meter = Luck(agent, setup) if isinstance(agent, ValueAgent) else None
        arena.start(schedule)
        for row, own in enumerate(self.hands):
            state = arena.get_state(row)
            plan.dealt.give(state.record, setup.config, own)
            arena.set_state(row, state.vouched() if plan.dealt.is_trusted else state)

    def _ask(self, arena: Arena, number: int, rows: Integers) -> Integers:
        actions = super()._ask(arena, number, rows)
        if self._meter:
            made = actions != REFUSED
            self._luck[rows[made]] += self._meter.of(_memory(arena)[rows[made]], actions[made])
        return actions


class RedealtRound(DealtRound):
    """It also notes the hands that the game itself deals later on."""

    EXTRAS = *DealtRound.EXTRAS, LATER

    def extras(self, seat: int) -> list[list[Any]]:
        """Each later hand has its names, and its control variates as in `totals.OUTCOMES`."""

        def cell(row: int) -> str:
            hands = []
            for names, luck, before in self._later[row]:
                controls = np.append(self._luck[row, seat] - luck[seat], before[seat])
                hands.append([names[seat], (controls.round(3) + 0.0).tolist()])
            return json.dumps(hands, ensure_ascii=False, separators=(",", ":"))

        return [*super().extras(seat), [*map(cell, range(len(self._later)))]]

    def _always_asked(self) -> Collection[int]:
        return range(len(self.roster.agents))

    def _start(self, arena: Arena) -> None:
        super()._start(arena)
        assert self.plan.dealt.later
        self._redeal = self.plan.dealt.later
        #: For each game's later deals: the hands, the luck up to them, and the values before them.
        self._later: list[list[tuple[Hands, Floats, Floats]]] = [[] for _ in self.hands]
        #: At each game's last decision.
        self._counts = arena.records[self._redeal.counter].copy()
        self._before = _memory(arena).copy()

    def _ask(self, arena: Arena, number: int, rows: Integers) -> Integers:
        counts, config = arena.records[self._redeal.counter][rows], arena.setup.config
        for row in rows[counts != self._counts[rows]].tolist():
            if hands := self._redeal.hands(arena.get_state(row).record, config):
                self._later[row].append((hands, self._luck[row].copy(), self._values_before(row)))
        self._counts[rows] = counts
        if self._meter:
            self._before[rows] = _memory(arena)[rows]
        return super()._ask(arena, number, rows)

    def _values_before(self, row: int) -> Floats:
        """[seats, 2]: each seat's chance and lead, in its own view."""
        (agent,), seats = self.roster.agents, range(self.plan.seats)
        if not isinstance(agent, ValueAgent):
            return np.zeros((len(seats), 2))
        state = State(self.roster.setup, self._before[row].data).vouched()
        return np.array([agent.position_values(state, seat)[:, seat] for seat in seats])


def _memory(arena: Arena) -> NDArray[np.uint8]:
    """[games, bytes]"""
    return arena.records[:, None].view(np.uint8)
