"""A game with its options fixed: its spaces, its tables and its compiled rules."""

from __future__ import annotations

import hashlib
import operator
from collections.abc import Collection, Mapping
from copy import deepcopy
from functools import cached_property
from typing import Any, Self

import gymnasium
import numpy as np

from tabletop_envs.core.compiler import Function, current_mode
from tabletop_envs.core.compiler.primitives import address_of
from tabletop_envs.core.compiler.rule import Rule
from tabletop_envs.core.observations import ObservationLayout
from tabletop_envs.core.options import is_integer, read_options, unknown
from tabletop_envs.core.records import allocate, bytes_of
from tabletop_envs.runtime import kernels
from tabletop_envs.runtime.registry import find_game

_MOST_ACTIONS = 2**16 - 1


class Setup:
    """It never changes, and many states can share it. Making one compiles nothing."""

    def __init__(self, name: str, options: Mapping[str, Any], revision: int | None = None) -> None:
        self.game = find_game(name)
        self.name = name
        #: The rules revision. It is the newest, except for a game from an older file.
        self.revision = self.game.revision if revision is None else revision
        configures = {**self.game.earlier_revisions, self.game.revision: self.game.configure}
        if not is_integer(self.revision) or self.revision not in configures:
            raise ValueError(
                f"{name} has no rules revision {revision!r:.40}: its newest is {self.game.revision}"
            )
        self._options = read_options(name, self.game.all_options, options)
        self.num_players: int = self._options["num_players"]
        self.pays_score: bool = self._options["reward"] == "score"
        self.forfeits: bool = self._options["on_illegal"] == "forfeit"
        self.substitutes: bool = self._options["on_illegal"] == "random"
        self.config = configures[self.revision](self.options)
        self.config.tables._memory = self.config.tables._memory.toreadonly()
        self.action_names = tuple(self.config.action_names or self.game.actions.names)
        self.num_actions = len(self.action_names)
        if self.num_actions > _MOST_ACTIONS:
            raise ValueError(f"a game can have at most {_MOST_ACTIONS} actions")
        self.layout = ObservationLayout(self.game.observation, self.config.sections)
        self.observation_size = self.layout.size
        self.state_size: int = self.game.state._kind.size
        self.mode = current_mode()

    @property
    def options(self) -> dict[str, Any]:
        """Every option, defaults included."""
        return deepcopy(self._options)

    @property
    def observation_slices(self) -> dict[str, slice]:
        return dict(self.layout.slices)

    @property
    def action_ranges(self) -> dict[str, range]:
        every = range(self.num_actions)
        ranges = self.game.actions.ranges.items()
        return {name: every[span.start : span.stop] for name, span in ranges if span.start in every}

    def observation_space(self) -> gymnasium.spaces.Box[np.float32]:
        low, high = self.layout.bounds
        return gymnasium.spaces.Box(low, high, dtype=np.float32)

    def action_space(self) -> gymnasium.spaces.Discrete[np.int64]:
        return gymnasium.spaces.Discrete(self.num_actions)

    @cached_property
    def tables_hash(self) -> str:
        return hashlib.sha256(bytes_of(self.config.tables)).hexdigest()[:16]

    @cached_property
    def rules(self) -> kernels.Rules:
        """It has its own copy of the tables behind it, so it can outlive this setup."""
        game, size, tables = self.game, kernels.Rules._kind.size, bytes_of(self.config.tables)
        memory = allocate(size + len(tables) + 1)
        memory[size:-1] = tables
        rules: kernels.Rules = kernels.Rules._kind.get(memory, 0)
        functions = game.program.load(self.mode)
        for name in ("start", "legal", "apply", "observe", "score", "resample", "audience"):
            setattr(rules, name, functions[getattr(game, name)].address)
        rules.known_score = functions[game.known_score or game.score].address
        rules.tables = address_of(rules) + size
        rules.extents[: len(self.layout.extents)] = self.layout.extents
        rules.state_size, rules.observation_size = self.state_size, self.observation_size
        rules.num_actions, rules.num_players = self.num_actions, self.num_players
        rules.max_steps = self._options["max_steps"]
        rules.pays_score = self.pays_score
        return rules

    def kernel(self, rule: Rule) -> Function:
        """One of the entry points in `kernels`."""
        return kernels.PROGRAM.load(self.mode)[rule]

    def action_number(self, action: Any) -> int:
        """The number of an action that is given by number or by name. It may be out of range."""
        if isinstance(action, str):
            if action not in self._numbers:
                raise ValueError(unknown(f"action of {self.name}", action, self._numbers, most=8))
            return self._numbers[action]
        try:
            if not isinstance(action, bool):
                return operator.index(action)
        except TypeError:
            pass
        raise ValueError(f"an action is a whole number or a name, not {action!r:.60}")

    def checked_seat(self, seat: Any) -> int:
        if not is_integer(seat) or not 0 <= seat < self.num_players:
            raise ValueError(f"seat must be from 0 to {self.num_players - 1}, not {seat!r:.60}")
        return int(seat)

    def differences(
        self, name: str, options: Mapping[str, Any], tables_hash: str, free: Collection[str] = ()
    ) -> str:
        """How another setup's rules differ from these, or "". Rewards and limits do not count.

        Nor do the options in `free`, or the tables once one of those differs.
        """
        if name != self.name:
            return f"it is for {name}, not {self.name}"
        tables_fit = tables_hash == self.tables_hash
        for key in ("num_players", *self.game.options):
            theirs = options.get(key, self.game.all_options[key].default)
            if theirs != self._options[key]:
                if key not in free:
                    return f"it has {key}={theirs!r}, not {self._options[key]!r}"
                tables_fit = True
        return "" if tables_fit else "it was made with other cards or boards"

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.action_names)}

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_setup, (self.name, self._options, self.tables_hash, self.revision)

    def __repr__(self) -> str:
        return f"Setup({self.name!r}, {self._options})"


def restore_setup(
    name: str, options: Mapping[str, Any], tables_hash: str, revision: int = 1
) -> Setup:
    setup = Setup(name, options, revision)
    if setup.tables_hash != tables_hash:
        raise ValueError(f"this {name} game was saved with other cards or boards than it has now")
    return setup
