"""Agents whose choice is one compiled function with named settings."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from tabletop_agents.bundle import bundle_of
from tabletop_envs.core import Array, Byte, Header, Record, compiled
from tabletop_envs.core.compiler import Program
from tabletop_envs.core.compiler.primitives import call, view_as
from tabletop_envs.core.options import unknown
from tabletop_envs.formats import record_json
from tabletop_envs.runtime.agent import Agent, Integers, Turns
from tabletop_envs.runtime.kernels import Rules
from tabletop_envs.runtime.setup import Setup


class Heuristic:
    """A game's `choose(s, tables, settings, mask) -> action`, and its settings' defaults.

    `choose` gets a sampled world, so it cannot cheat. It may draw random numbers from `s`, and
    changes nothing else there.

    `search` has the defaults of an `ismcts` that rolls out with it. For that search,
    `infer(s, tables, settings)` may draw the secrets of a sampled world once more, by what the
    others' moves tell the mover.
    """

    def __init__(
        self,
        game: str,
        choose: Callable[[Any, Any, Any, Array[bool]], int],
        settings: type[Record],
        /,
        *,
        infer: Callable[[Any, Any, Any], None] | None = None,
        search: Mapping[str, float] | None = None,
        **defaults: float,
    ) -> None:
        self.game, self.choose, self.defaults = game, choose, defaults
        self._settings, self.infer, self.search = settings, infer, search or {}
        self.program = Program(f"the heuristic of {game}", choose, infer or choose)

    def settings(self, given: Mapping[str, Any]) -> Record:
        for name, value in given.items():
            if name not in self.defaults:
                raise ValueError(unknown(f"setting of {self.program.name}", name, self.defaults))
            if not isinstance(value, int | float) or not math.isfinite(value):
                raise ValueError(f"the setting {name} must be a number, not {value!r}")
        record = self._settings()
        record_json.load(record, {**self.defaults, **given}, "heuristic")
        return record


@compiled
def _choose_each(
    rules: Rules,
    choose: int,
    settings: Record,
    worlds: Array[Byte],
    masks: Array[bool],
    actions: Array[int],
) -> None:
    for row in range(len(actions)):
        world = view_as(Header, worlds[row * rules.state_size :])
        mask = masks[row * rules.num_actions : (row + 1) * rules.num_actions]
        actions[row] = call(choose, world, rules.tables, settings, mask)


PROGRAM = Program("the loop for heuristics", _choose_each)


class HeuristicAgent(Agent):
    """A game's heuristic, with some of its settings changed."""

    needs_history = False

    def __init__(self, game: str, /, **settings: float) -> None:
        heuristic = bundle_of(game).heuristic
        if heuristic is None:
            raise ValueError(f"{game} has no heuristic agent")
        self._game, self._given = game, settings
        self.heuristic, self.settings = heuristic, heuristic.settings(settings)

    def check(self, setup: Setup) -> None:
        if setup.name != self._game:
            raise ValueError(f"this heuristic plays {self._game}, not {setup.name}")

    def act_batch(self, turns: Turns) -> Integers:
        setup = turns.setup
        self.check(setup)
        choose = self.heuristic.program.load(setup.mode)[self.heuristic.choose].address
        actions = np.empty(len(turns), np.int64)
        choose_each = PROGRAM.load(setup.mode)[_choose_each]
        choose_each(setup.rules, choose, self.settings, turns.worlds(), turns.action_mask, actions)
        return actions

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(HeuristicAgent, self._game, **self._given), ()
