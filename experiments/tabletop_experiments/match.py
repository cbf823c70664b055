"""Agents against each other, with seats rotated."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np
from tqdm import tqdm

from tabletop_envs import Batch, Setup
from tabletop_envs.core.options import Integer, read_option
from tabletop_envs.runtime.agent import Agent
from tabletop_envs.runtime.registry import find_game
from tabletop_envs.runtime.seating import AgentLike, Seating, as_agent
from tabletop_experiments.replays import Replay
from tabletop_experiments.run_folder import require_unused

GAMES = Integer(1000, 1, 10**12, "games in a match")
_BATCH = 1024
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Standing:
    """A shared win counts as its share. `low` and `high` bound a 95% interval."""

    name: str
    win_rate: float
    low: float
    high: float
    mean_score: float

    def __str__(self) -> str:
        return f"{self.win_rate:.1%} (95% interval {self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True)
class MatchResult:
    games: int
    agents: list[Standing]
    #: Games that were stopped at `max_steps`. Nobody wins those.
    truncated: int


def wilson_interval(rate: float, games: int) -> tuple[float, float]:
    """Shares and rotated seats only lower the variance, so it errs on the wide side."""
    weight = _Z**2 / games
    centre = (rate + weight / 2) / (1 + weight)
    reach = math.sqrt(max(weight * rate * (1 - rate), 0) + weight**2 / 4) / (1 + weight)
    return min(max(centre - reach, 0.0), rate), max(min(centre + reach, 1.0), rate)


def play_match(
    name: str,
    agents: Sequence[AgentLike],
    games: int = GAMES.default,
    seed: int = 0,
    *,
    progress: bool = False,
    replays: str | os.PathLike[str] | None = None,
    **options: Any,
) -> MatchResult:
    """One agent per seat. In game g, agent a has seat a + g, and the deal is the seed's slot g.

    With `replays`, a folder that is new or empty, each game is saved there.
    """
    games = read_option("games", GAMES, games)
    if "num_players" not in options:
        seats = find_game(name).all_options["num_players"]
        options["num_players"] = read_option("the number of agents", seats, len(agents))
    setup = Setup(name, options)
    if len(agents) != setup.num_players:
        raise ValueError(f"give one agent for each of {setup.num_players} seats, not {len(agents)}")
    seated = [as_agent(agent, setup) for agent in agents]
    names = [name_of(agent) for agent in agents]
    folder = None if replays is None else Path(replays)
    if folder:
        require_unused(folder)
        folder.mkdir(parents=True, exist_ok=True)
    totals, truncated = np.zeros((2, len(agents))), 0
    with tqdm(total=games, unit="game", leave=False, disable=None if progress else True) as bar:
        for first in range(0, games, _BATCH):
            batch = Batch(setup, min(_BATCH, games - first), reuse_arrays=True)
            batch.keep_history = folder is not None
            truncated += _play_once(batch, seated, seed, first, totals, bar)
            if folder:
                _save_replays(batch, names, seed, first, folder)
    standings = [
        Standing(agent, rate, *wilson_interval(rate, games), score)
        for agent, rate, score in zip(names, *(totals / games).tolist(), strict=True)
    ]
    return MatchResult(games, standings, truncated)


def _play_once(
    batch: Batch, agents: list[Agent], seed: int, first: int, totals: Any, bar: Any
) -> int:
    """Play only the first game of each slot, so that short games count no more than long ones."""
    seating, games = Seating(batch), np.arange(batch.num_envs)
    keys = np.array([seating.add(agent) for agent in agents])
    step = batch.reset(seed, first_slot=first)
    seated = (np.arange(len(agents)) - (first + games)[:, None]) % len(agents)
    seating.start(games, keys[seated])
    live, truncated = np.ones(batch.num_envs, bool), 0
    while live.any():
        step = batch.step(seating.actions(step, live.nonzero()[0]), live)
        np.add.at(totals[0], seated[step.finished], step.final_win_shares)
        np.add.at(totals[1], seated[step.finished], step.final_scores)
        live[step.finished] = False
        truncated += int(step.truncated.sum())
        bar.update(len(step.finished))
    return truncated


def _save_replays(batch: Batch, names: list[str], seed: int, first: int, folder: Path) -> None:
    for index in range(batch.num_envs):
        game = first + index
        seated = [names[(seat - game) % len(names)] for seat in range(len(names))]
        replay = Replay.of(batch.final_state(index), seed, slot=game, agents=seated)
        replay.save(folder / f"game-{game:04d}.json")


def name_of(agent: AgentLike) -> str:
    if isinstance(agent, Agent):
        return type(agent).__name__
    return getattr(agent, "__name__", str(agent))
