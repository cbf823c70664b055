"""Agents whose choice is one compiled function with named settings."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tabletop_agents.bundle import bundle_of
from tabletop_envs import Agent, Setup, Turns
from tabletop_envs.core import Array, Record, unknown
from tabletop_envs.core.compiler import Program
from tabletop_envs.formats import load_record
from tabletop_envs.runtime import CompiledForm, Integers

#: So that no product of settings and game values overflows.
LARGEST_SETTING = 1e12


class Heuristic:
    """A game's `choose(s, tables, settings, mask) -> action`, and its settings' defaults.

    `choose` gets a sampled world, so it cannot cheat. It may draw random numbers from `s`, and
    changes nothing else there. `mask` may allow only some of the legal actions; if `choose` then
    gives another, one of those is played at random.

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
            if not isinstance(value, int | float) or not abs(value) <= LARGEST_SETTING:
                raise ValueError(
                    f"the setting {name} must be a number from -1e12 to 1e12, not {value!r:.60}"
                )
        record = self._settings()
        load_record(record, {**self.defaults, **given}, "heuristic")
        return record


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

    def compiled_form(self, setup: Setup) -> CompiledForm:
        self.check(setup)
        choose = self.heuristic.program.load(setup.mode)[self.heuristic.choose]
        return CompiledForm(choose, self.settings)

    def act_batch(self, turns: Turns) -> Integers:
        return self.compiled_form(turns.setup).act_batch(turns)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(HeuristicAgent, self._game, **self._given), ()
