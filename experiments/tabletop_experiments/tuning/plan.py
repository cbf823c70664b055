"""What a search for settings plays: generations of contenders, each against the whole panel."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from tabletop_agents.naming import with_settings
from tabletop_envs import Setup
from tabletop_envs.core import Integer, read_option
from tabletop_envs.runtime import Integers, Schedule
from tabletop_experiments.entrants import FILE, load_agent, sources_of
from tabletop_experiments.plans import GamePlan
from tabletop_experiments.tournament.plan import MOVE_LIMIT, SEED, Plan
from tabletop_experiments.tuning.space import Axis, axes_of

GAMES = Integer(100_000, 1, 10**9, "games for the whole search")
MOST_OPPONENTS = 16

#: The search's seeds lie this far beyond those of the confirmation, or of any match with its seed.
_SEARCH_DEALS = 10**13
_MOST_GENERATIONS = 200
_FEWEST_CONFIRMING_DEALS = 20
_CHUNKS, _LARGEST_CHUNK = 32, 1024


@dataclass(frozen=True, kw_only=True)
class Panel(Plan):
    """Each contender takes one seat, and each opponent in turn all the others."""

    #: How many of the agents, from the first. The rest are the opponents.
    contenders: int
    first_deal: int

    @cached_property
    def lineups(self) -> Integers:
        opponents = range(self.contenders, len(self.agents)) or [0]
        return np.array(
            [
                [contender, *[opponent] * (self.seats - 1)]
                for contender in range(self.contenders)
                for opponent in opponents
            ]
        )

    @property
    def total(self) -> int:
        return self.deals * len(self.lineups) * self.rotations

    @property
    def chunk(self) -> int:
        return min(-(-self.total // _CHUNKS), _LARGEST_CHUNK)

    def schedule(self, games: range) -> Schedule:
        schedule = super().schedule(games)
        return schedule._replace(seed=schedule.seed + self.first_deal)


@dataclass(frozen=True, kw_only=True)
class TuningPlan(GamePlan):
    """Make one with `checked`."""

    agent: str
    against: list[str]
    #: For each setting, the fields of an `Axis`.
    vary: dict[str, dict[str, Any]]
    games: int
    seed: int
    move_limit: float

    @classmethod
    def checked(
        cls,
        game: str,
        agent: str,
        against: str | Sequence[str] = (),
        vary: str | Sequence[str] = (),
        games: int = GAMES.default,
        seed: int = SEED.default,
        move_limit: float = MOVE_LIMIT.default,
        options: Mapping[str, Any] | None = None,
    ) -> Self:
        setup = Setup(game, options or {})
        panel, vary = ([each] if isinstance(each, str) else [*each] for each in (against, vary))
        if panel and setup.num_players == 1:
            raise ValueError("a solo game has no opponents, so leave out --against")
        if len(panel) > MOST_OPPONENTS:
            raise ValueError(f"a panel has at most {MOST_OPPONENTS} agents, not {len(panel)}")
        agents = {spec: load_agent(spec, setup) for spec in (agent, *panel)}
        axes = axes_of(agent, agents[agent], setup, vary)
        return cls(
            **setup.identity,
            is_revision_given="revision" in (options or {}),
            agent=agent,
            against=[*dict.fromkeys(panel or [agent] * (setup.num_players > 1))],
            vary={name: axis._asdict() for name, axis in axes.items()},
            games=read_option("games", GAMES, games),
            seed=read_option("seed", SEED, seed),
            move_limit=read_option("move_limit", MOVE_LIMIT, move_limit),
            sources=sources_of(setup, agents),
        )

    @property
    def axes(self) -> dict[str, Axis]:
        return {name: Axis(**axis) for name, axis in self.vary.items()}

    @property
    def population(self) -> int:
        """Twice what is usual for CMA-ES, since the results of games are noisy."""
        return 2 * (4 + int(3 * math.log(len(self.vary))))

    @property
    def generations(self) -> int:
        """More games buy both more generations, and more games in each."""
        contenders = self.games / self.population / self._games_of_a_deal
        return min(math.ceil(math.sqrt(contenders) / 2), _MOST_GENERATIONS)

    def settings_at(self, point: Sequence[float]) -> dict[str, float]:
        return {
            name: axis.value(x) for (name, axis), x in zip(self.axes.items(), point, strict=True)
        }

    def agent_at(self, point: Sequence[float]) -> str:
        return with_settings(self.agent, self.settings_at(point))

    def generation(self, number: int, points: Sequence[Sequence[float]]) -> Panel:
        """Its contenders all play the same deals, which no other generation has."""
        deals = -(-self.games // (self.generations * self.population * self._games_of_a_deal))
        specs = [*map(self.agent_at, points)]
        return self._panel(specs, specs, deals, _SEARCH_DEALS + number * deals)

    def confirmation(self, point: Sequence[float]) -> Panel:
        """The tuned agent and the given one each play a tenth as many games as the search."""
        deals = max(self.games // (10 * self._games_of_a_deal), _FEWEST_CONFIRMING_DEALS)
        return self._panel(["tuned", "as given"], [self.agent_at(point), self.agent], deals, 0)

    @property
    def _games_of_a_deal(self) -> int:
        """For one contender."""
        return int(self.options["num_players"]) * max(len(self.against), 1)

    def _panel(self, names: list[str], specs: list[str], deals: int, first_deal: int) -> Panel:
        game = {field.name: getattr(self, field.name) for field in fields(GamePlan)}
        if digest := self.sources.get(FILE + self.agent):
            game["sources"] = self.sources | {FILE + spec: digest for spec in specs}
        seats = self.options["num_players"]
        return Panel(
            **game,
            names=[*names, *self.against],
            agents=[*specs, *self.against],
            games=deals * seats,
            seed=self.seed,
            move_limit=self.move_limit,
            per_table=min(seats, 2),
            contenders=len(specs),
            first_deal=first_deal,
        )
