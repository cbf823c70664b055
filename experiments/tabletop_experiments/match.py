"""Agents against each other: every deal is played once in each rotation of the seats."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs import Agent, Setup
from tabletop_envs.core import Integer, Status, checked_seed, read_option
from tabletop_envs.runtime import (
    AgentLike,
    Arena,
    Schedule,
    as_agent,
    find_game,
    paired,
    progress_bar,
)
from tabletop_experiments import transcripts
from tabletop_experiments.replays import Replay
from tabletop_experiments.run_folder import require_unused

GAMES = Integer(1000, 1, 10**12, "games in a match")
#: Games at once. Every number of seats divides it, so no deal is split.
_BATCH = 1020
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Standing:
    """One agent's result. `low` and `high` bound a 95% interval of its share of the wins."""

    name: str
    win_rate: float
    low: float
    high: float
    mean_score: float

    def __str__(self) -> str:
        return f"{self.win_rate:.1%} (95% interval {self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True)
class ModelStanding(Standing):
    """The standing of a language model, which also counts its replies."""

    replies: int
    #: The share of them that named no legal move.
    failed_replies: float

    def __str__(self) -> str:
        failed = f"{self.failed_replies:.1%} of {self.replies:,} replies failed"
        return f"{super().__str__()}; {failed}"


@dataclass(frozen=True)
class MatchResult:
    """What `play_match` gives: a standing for each agent, in the order of the call."""

    games: int
    agents: list[Standing]
    #: Games that were stopped at `max_steps`. Nobody wins those.
    truncated: int


class WinRate:
    """One agent's wins, by deal: games of the same deal are not independent."""

    def __init__(self) -> None:
        #: Over the deals, the sums of the products of any two of 1, its games and its wins.
        self._sums = np.zeros((3, 3))

    def add(self, games: NDArray[Any], wins: NDArray[Any]) -> None:
        columns = np.array([np.ones(len(games)), games, wins])
        self._sums += columns @ columns.T

    def estimate(self) -> tuple[float, float, float]:
        """The rate and its 95% interval. For deals of one game that is Wilson's.

        As in Wilson's, each end is judged by the variance that there would be if it were the truth:
        that of the deals so far, mixed with enough deals that are all won, or all lost.
        """
        (_, games, wins), (_, games_squared, product), (*_, wins_squared) = self._sums.tolist()
        rate, weight = min(wins / games, 1.0), _Z**2 * games_squared / games**2
        variance = max((wins_squared - 2 * rate * product) / games_squared + rate**2, 0.0)

        def reach(room: float) -> float:
            if room <= 0:
                return 0.0
            half = weight * (room - variance / room) / 2
            root = math.sqrt(half**2 + (1 + weight) * weight * variance)
            return min((half + root) / (1 + weight), room)

        return rate, rate - reach(rate), rate + reach(1 - rate)


class Lineup:
    """One agent for each seat of a game."""

    def __init__(self, name: str, agents: Sequence[AgentLike], options: Mapping[str, Any]) -> None:
        if "num_players" not in options:
            seats = find_game(name).all_options["num_players"]
            count = read_option("the number of agents", seats, len(agents))
            options = {**options, "num_players": count}
        self.setup = setup = Setup(name, options)
        if len(agents) != setup.num_players:
            raise ValueError(
                f"give one agent for each of {setup.num_players} seats, not {len(agents)}"
            )
        self.agents = [as_agent(agent, setup) for agent in agents]
        self.names = [name_of(agent) for agent in agents]
        #: Language models' replies, by the agent's number and whether they failed.
        self.replies: Counter[tuple[int, bool]] = Counter()

    def play(
        self,
        schedule_of: Callable[[range], Schedule],
        games: int,
        *,
        keep_history: bool = False,
        progress: bool = False,
        transcript: Path | None = None,
    ) -> Iterator[tuple[Schedule, Arena]]:
        """The first games of a schedule, in parts that have been played to their end."""
        every = range(read_option("games", GAMES, games))
        with progress_bar(total=games, unit="game", leave=False, show=progress) as bar:
            for first in every[::_BATCH]:
                schedule = schedule_of(part := every[first : first + _BATCH])
                arena = Arena(self.setup, len(part), self.agents, keep_history=keep_history)
                arena.start(schedule).exchanges = []
                is_playing = True
                while is_playing:
                    arena.settle(lambda _, ended: bar.update(len(ended)))
                    try:
                        is_playing = arena.ask_agents()
                    finally:  # replies cost money, so they are kept after an error or Ctrl-C
                        self._transcribe(schedule, arena, transcript)
                yield schedule, arena

    def _transcribe(self, schedule: Schedule, arena: Arena, file: Path | None) -> None:
        if arena.exchanges:
            rows = transcripts.take_rows(arena.exchanges, schedule, self.names)
            for row in rows:
                agent = schedule.seated[row["game"] - schedule.number[0], row["seat"]]
                self.replies[int(agent), row["move"] is None] += 1
            if file:
                transcripts.append(file, rows)

    def replays(self, schedule: Schedule, arena: Arena) -> Iterator[Replay]:
        for row, seated in enumerate(schedule.seated.tolist()):
            seed, slot = int(schedule.seed[row]) % 2**64, int(schedule.slot[row])
            names = [self.names[number] for number in seated]
            yield Replay.of(arena.get_state(row), seed, slot=slot, agents=names)


def play_match(
    name: str,
    agents: Sequence[AgentLike],
    games: int = GAMES.default,
    seed: int = 0,
    *,
    progress: bool = False,
    replays: str | os.PathLike[str] | None = None,
    transcript: str | os.PathLike[str] | None = None,
    **options: Any,
) -> MatchResult:
    """Play agents against each other, one for each seat, with the seats rotated.

    The games are the first of a tournament of these agents and this seed.

    With `replays`, a folder that is new or empty, each game is saved there. With `transcript`, a
    new file, language models' prompts and replies are.
    """
    games, lineup = read_option("games", GAMES, games), Lineup(name, agents, options)
    seats = range(len(agents))
    schedule_of = partial(paired, checked_seed(seed) % 2**64, [seats], len(seats))
    folder = None if replays is None else Path(replays)
    file = None if transcript is None else Path(transcript)
    if file and file.exists():
        raise ValueError(f"{file} exists, and a transcript never replaces a file")
    if folder:
        require_unused(folder)
        folder.mkdir(parents=True, exist_ok=True)
    rates, scores, truncated = [WinRate() for _ in seats], np.zeros(len(seats)), 0
    played = lineup.play(
        schedule_of, games, keep_history=bool(folder), progress=progress, transcript=file
    )
    for schedule, arena in played:
        deal = schedule.deal - schedule.deal[0]
        for agent, rate in enumerate(rates):
            own = schedule.seated == agent
            rate.add(np.bincount(deal), np.bincount(deal, arena.outcome("win_shares")[own]))
            scores[agent] += arena.outcome("scores")[own].sum()
        truncated += int((arena.records["status"] == Status.TRUNCATED).sum())
        if folder:
            for game, replay in zip(schedule.number, lineup.replays(schedule, arena), strict=True):
                replay.save(folder / f"game-{game:04d}.json")
    standings = [
        Standing(agent, *rate.estimate(), score / games)
        for agent, rate, score in zip(lineup.names, rates, scores.tolist(), strict=True)
    ]
    for agent, standing in enumerate(standings):
        if any(counts := [lineup.replies[agent, failed] for failed in (False, True)]):
            standings[agent] = ModelStanding(**vars(standing), **transcripts.failed_share(*counts))
    return MatchResult(games, standings, truncated)


def name_of(agent: AgentLike) -> str:
    if isinstance(agent, Agent):
        return type(agent).__name__
    return getattr(agent, "__name__", str(agent))
