"""Who plays which game. A game's number fixes its seed and its seats."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np

import tabletop_envs as te
from tabletop_envs.core import Integer, Number, read_option
from tabletop_envs.runtime import Integers, Schedule, paired
from tabletop_experiments.entrants import load_agent, sources_of
from tabletop_experiments.plans import GamePlan

GAMES = Integer(1000, 1, 10**9, "games for each line-up")
SEED = Integer(0, 0, 2**63 - 1, "fixes the whole result")
MOVE_LIMIT = Number(60.0, 0.001, 10**6, "seconds that a user's agent has for a move")
MOST_AGENTS = 128
MOST_LINEUPS = 20_000

_CHUNKS, _LARGEST_CHUNK = 128, 4096

#: Agents by their names on the command line, or labels with such a name for each.
Entrants = Sequence[str] | Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Plan(GamePlan):
    """All that decides a tournament's results, as JSON values. Make one with `checked`."""

    names: list[str]
    agents: list[str]
    games: int
    seed: int
    move_limit: float
    #: The most different agents at one table.
    per_table: int

    @classmethod
    def checked(
        cls,
        game: str,
        agents: Entrants,
        games: int = GAMES.default,
        seed: int = SEED.default,
        move_limit: float = MOVE_LIMIT.default,
        options: Mapping[str, Any] | None = None,
        per_table: int | None = None,
    ) -> Self:
        setup, named = te.Setup(game, options or {}), _labelled(agents)
        per_table = min(per_table or setup.num_players, len(named))
        if (lineups := _count_lineups(len(named), setup.num_players, per_table)) > MOST_LINEUPS:
            raise ValueError(
                f"{len(named)} agents in {setup.num_players} seats make {lineups:,} line-ups,"
                f" and the limit is {MOST_LINEUPS:,}"
            )
        return cls(
            **setup.identity,
            is_revision_given="revision" in (options or {}),
            names=[*named],
            agents=[*named.values()],
            games=read_option("games", GAMES, games),
            seed=read_option("seed", SEED, seed),
            move_limit=read_option("move_limit", MOVE_LIMIT, move_limit),
            per_table=per_table,
            sources=sources_of(setup, {spec: load_agent(spec, setup) for spec in named.values()}),
        )

    @property
    def seats(self) -> int:
        return int(self.options["num_players"])

    @property
    def rotations(self) -> int:
        return self.seats if self.per_table > 1 else 1

    @property
    def deals(self) -> int:
        """How many seeds every line-up plays."""
        return -(-self.games // self.rotations)

    @property
    def total(self) -> int:
        lineups = _count_lineups(len(self.agents), self.seats, self.per_table)
        return self.deals * lineups * self.rotations

    @property
    def chunk(self) -> int:
        """Games that are played together.

        A network's rounding can depend on the size of its batch, so this must not depend on
        the workers, or on where a run was interrupted.
        """
        return min(-(-self.total // _CHUNKS), _LARGEST_CHUNK)

    @cached_property
    def lineups(self) -> Integers:
        """[line-ups, seats]. Where agents repeat, they take the odd seats in turn."""
        repeats, odd = divmod(self.seats, self.per_table)
        groups = combinations(range(len(self.agents)), self.per_table)
        return np.array(
            [group * repeats + extra for group in groups for extra in combinations(group, odd)]
        )

    def schedule(self, games: range) -> Schedule:
        return paired(self.seed, self.lineups, self.rotations, games)


def _count_lineups(agents: int, seats: int, per_table: int) -> int:
    return math.comb(agents, per_table) * math.comb(per_table, seats % per_table)


def _labelled(agents: Entrants) -> dict[str, str]:
    if isinstance(agents, str) or not 1 <= len(agents) <= MOST_AGENTS:
        raise ValueError(f"give a list of 1 to {MOST_AGENTS} agents, not {agents!r:.60}")
    if isinstance(agents, Mapping):
        if not all(isinstance(name, str) and name.strip() for name in agents):
            raise ValueError("an agent's label must be text, and not empty")
        return dict(agents)
    named, seen = {}, Counter[str]()
    for spec in agents:
        name = str(spec)
        while name in named:
            seen[spec] += 1
            name = f"{spec} #{seen[spec] + 1}"
        named[name] = spec
    return named
