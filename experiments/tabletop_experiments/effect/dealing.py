"""The games of an experiment: each is given its hands, and its luck is measured as it goes."""

from typing import Any

import numpy as np

from tabletop_agents.value import ValueAgent
from tabletop_agents.value.luck import Luck
from tabletop_envs.runtime import REFUSED, Arena, Integers
from tabletop_experiments.effect.plan import EffectPlan
from tabletop_experiments.tournament.roster import Round


class DealtRound(Round):
    EXTRAS = "dealt", "luck", "luck_in_points"

    def extras(self, seat: int) -> list[list[Any]]:
        dealt = [", ".join(sorted(hands[seat])) for hands in self._hands]
        return [dealt, *(self._luck[:, seat].T.round(5) + 0.0).tolist()]

    def _start(self, arena: Arena) -> None:
        plan, setup, schedule = self.roster.plan, self.roster.setup, self.schedule
        assert isinstance(plan, EffectPlan)
        assert schedule.rotation is not None
        first, (agent,) = int(schedule.deal[0]), self.roster.agents
        hands = plan.hands(range(first, int(schedule.deal[-1]) + 1))
        places = (np.arange(plan.seats) - schedule.rotation[:, None]) % plan.rotations
        by_seat = hands[schedule.deal[:, None] - first, places]
        self._hands = np.array(plan.pool)[by_seat].tolist()
        self._luck = np.zeros((len(by_seat), plan.seats, 2))
        self._meter = Luck(agent, setup) if isinstance(agent, ValueAgent) else None
        arena.start(schedule)
        for row, own in enumerate(self._hands):
            state = arena.get_state(row)
            plan.dealt.give(state.record, setup.config, own)
            arena.set_state(row, state.vouched() if plan.dealt.is_trusted else state)

    def _ask(self, arena: Arena, number: int, rows: Integers) -> Integers:
        actions = super()._ask(arena, number, rows)
        if self._meter:
            made, states = actions != REFUSED, arena.records[:, None].view(np.uint8)
            self._luck[rows[made]] += self._meter.of(states[rows[made]], actions[made])
        return actions
