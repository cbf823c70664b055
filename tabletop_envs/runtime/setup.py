"""A game with its options fixed: its spaces, its tables and its compiled rules."""

from __future__ import annotations

import hashlib
import operator
from collections.abc import Collection, Mapping
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import gymnasium
import numpy as np

from tabletop_envs.core.changes import Changes
from tabletop_envs.core.compiler import Function, current_mode
from tabletop_envs.core.compiler.primitives import address_of
from tabletop_envs.core.compiler.rule import Rule
from tabletop_envs.core.observations import ObservationLayout
from tabletop_envs.core.options import FilePath, Integer, is_integer, read_options, unknown
from tabletop_envs.core.records import allocate, bytes_of
from tabletop_envs.formats.exact_json import integer
from tabletop_envs.formats.identity import packed, unpacked
from tabletop_envs.runtime import kernels
from tabletop_envs.runtime.registry import find_game

_MOST_ACTIONS = 2**16 - 1


class Setup:
    """A game with its options fixed: its spaces, its tables and the names of its actions.

    It never changes, and many states can share it. Making one compiles nothing.
    """

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        revision: int | None = None,
        files: Mapping[str, str] | None = None,
    ) -> None:
        """`revision`, which may also be among the options, and `files` are as in `identity`."""
        options = dict(options)
        if "revision" not in find_game(name).options:
            revision = options.pop("revision", revision)
        #: The `Game`, with its `rules_text` for these options.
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
        #: The number of seats.
        self.num_players: int = self._options["num_players"]
        self.pays_score: bool = self._options["reward"] == "score"
        self.forfeits: bool = self._options["on_illegal"] == "forfeit"
        self.substitutes: bool = self._options["on_illegal"] == "random"
        paths = {
            key: self._options[key]
            for key, option in self.game.options.items()
            if isinstance(option, FilePath) and self._options[key]
        }
        self._files = {key: text for key, text in (files or {}).items() if key in paths}
        with unpacked(self.options, self._files) as usable:
            self.config = configures[self.revision](usable)
        for key, path in paths.items():
            if key not in self._files and Path(path).is_file():
                self._files[key] = packed(path)
        self.game = self.game.under(self.options)
        self.config.tables._memory = self.config.tables._memory.toreadonly()
        #: The name of each action, by its number.
        self.action_names = tuple(self.config.action_names or self.game.actions.names)
        #: The length of a mask.
        self.num_actions = len(self.action_names)
        if self.num_actions > _MOST_ACTIONS:
            raise ValueError(f"a game can have at most {_MOST_ACTIONS} actions")
        self.layout = ObservationLayout(self.game.observation, self.config.sections)
        #: The length of an observation.
        self.observation_size = self.layout.size
        self.state_size: int = self.game.state._kind.size
        self.mode = current_mode()

    @classmethod
    def from_identity(cls, parts: Mapping[str, Any], /, **options: Any) -> Self:
        """The setup that a stored file of any version names. `options` replace the file's."""
        name, files = parts["game"], parts.get("files", {})
        if not isinstance(files, dict):
            raise ValueError(f"files must be an object, not {files!r:.60}")
        declared = find_game(name).all_options
        stored = {
            key: integer(value) if isinstance(declared.get(key), Integer) else value
            for key, value in parts["options"].items()
        }
        for key, value in stored.items():
            if isinstance(declared.get(key), Changes) and isinstance(value, str):
                raise ValueError(f"{key} must hold the changes themselves, not {value!r:.60}")
        kept = {key: text for key, text in files.items() if key not in options}
        setup = cls(name, stored | options, parts.get("revision", 1), kept)
        if "tables" in parts and parts["tables"] != setup.tables_hash:
            raise ValueError(f"this {name} game was saved with other cards or boards than it has")
        return setup

    def under(self, revision: int) -> Setup:
        """The same game under a given revision of its rules."""
        if revision == self.revision:
            return self
        return Setup(self.name, self._options, revision, self._files)

    @property
    def identity(self) -> dict[str, Any]:
        """What a stored file says of its game. A user's files, such as a deck, are inside it."""
        options = {
            key: value
            for key, value in self.options.items()
            if value or not isinstance(self.game.options.get(key), Changes)
        }
        parts = {"game": self.name, "options": options, "revision": self.revision}
        return parts | ({"files": dict(self._files)} if self._files else {})

    @property
    def options(self) -> dict[str, Any]:
        """Every option, defaults included."""
        return deepcopy(self._options)

    @property
    def observation_slices(self) -> dict[str, slice]:
        """Where each named part of the observation lies in its vector."""
        return dict(self.layout.slices)

    @property
    def action_ranges(self) -> dict[str, range]:
        """The numbers of each named group of actions."""
        every = range(self.num_actions)
        ranges = (self.config.action_ranges or self.game.actions.ranges).items()
        return {name: every[span.start : span.stop] for name, span in ranges if span.start in every}

    def observation_space(self) -> gymnasium.spaces.Box[np.float32]:
        """The bounds of one seat's observation."""
        low, high = self.layout.bounds
        return gymnasium.spaces.Box(low, high, dtype=np.float32)

    def action_space(self) -> gymnasium.spaces.Discrete[np.int64]:
        """All the game's actions, legal or not."""
        return gymnasium.spaces.Discrete(self.num_actions)

    @cached_property
    def tables_hash(self) -> str:
        """What the first release stored in place of a revision. No file is written with it now."""
        tables = self.game.saving.tables_v1(self._options, self.config)
        return hashlib.sha256(tables).hexdigest()[:16]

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
        rules.hot_size = min(self.config.hot_size, self.state_size)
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

    def differences(self, identity: Mapping[str, Any], free: Collection[str] = ()) -> str:
        """How the game that an `identity` names differs from this one, or "".

        Revisions, rewards and limits do not count. Nor do the options in `free`, those that are
        inert in this game, or other ways to say the same.
        """
        if identity["game"] != self.name:
            return f"it is for {identity['game']}, not {self.name}"
        ignored, files = {*free, *self.game.inert_options(self._options)}, identity.get("files", {})
        changed = {}
        for key in ("num_players", *self.game.options):
            theirs = identity["options"].get(key, self.game.all_options[key].default)
            is_same = theirs == self._options[key] and files.get(key) == self._files.get(key)
            if not is_same and key not in ignored:
                changed[key] = theirs
        if not changed or self._is_same_with(changed, files):
            return ""
        culprits = (key for key in changed if not self._is_same_with({key: changed[key]}, files))
        key = next(culprits, next(iter(changed)))
        if changed[key] == self._options[key]:
            return f"it was made with other cards or boards: its {key} file has changed since"
        return f"it has {key}={changed[key]!r}, not {self._options[key]!r}"

    def _is_same_with(self, changed: Mapping[str, Any], files: Mapping[str, str]) -> bool:
        """Options reach the rules only through what `configure` makes of them."""
        both = {key: text for key, text in self._files.items() if key not in changed}
        both |= {key: text for key, text in files.items() if key in changed}
        try:
            other = Setup(self.name, {**self._options, **changed}, self.revision, both)
        except ValueError:
            return False
        made = operator.attrgetter("num_players", "config.tables", "layout.extents", "action_names")
        return made(other) == made(self)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.action_names)}

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Setup, (self.name, self._options, self.revision, self._files)

    def __repr__(self) -> str:
        return f"Setup({self.name!r}, {self._options})"
