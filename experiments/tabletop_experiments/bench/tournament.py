"""What a tournament adds to its games: its speed, its gain from a second worker, and its memory."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from statistics import median

from tabletop_envs import Setup
from tabletop_experiments.bench.loops import Work, playout_loop, rate
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.roster import Roster, Round
from tabletop_experiments.tournament.running import play

MEMORY_GAMES = 100_000, 1_000_000
_RAW_GAMES = 256
_TOURNAMENT = """
import json, sys
from tabletop_experiments.tournament import run_tournament
game, games, folder, options = json.loads(sys.argv[1])
run_tournament(game, ["random", "heuristic"], games, folder, **options)
"""
#: Runs a command, and prints the peak memory of the largest of its processes.
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class TournamentSpeed:
    """Medians over the rounds. `low` and `high` are the lowest and highest ratio in a round."""

    game: str
    #: It has every seat.
    agent: str
    #: Decisions a second: of the tournament that is measured, and of what it is compared with.
    per_second: float
    peer_per_second: float
    ratio: float
    low: float
    high: float


def against_playouts(setup: Setup, agent: str, seconds: float, rounds: int) -> TournamentSpeed:
    """By CPU time, beside the same agent's games in compiled code with nothing written down."""
    plan = _sized(setup, agent, seconds)
    roster = Roster(plan)
    raw = playout_loop(roster.setup) if agent == "random" else _raw_loop(roster)
    rates = [(rate(raw, seconds / 4), _speed(plan, 1, time.process_time)) for _ in range(rounds)]
    return _compared(plan, rates)


def two_workers(setup: Setup, seconds: float, rounds: int) -> TournamentSpeed:
    """By the clock on the wall, beside one worker."""
    plan, clock = _sized(setup, "heuristic", seconds), time.perf_counter
    return _compared(
        plan, [(_speed(plan, 1, clock), _speed(plan, 2, clock)) for _ in range(rounds)]
    )


def peak_memory(setup: Setup, games: int) -> int:
    """The bytes of the largest process of a whole tournament, its report included."""
    with tempfile.TemporaryDirectory() as folder:
        task = json.dumps([setup.name, games, folder, setup.options])
        command = [sys.executable, "-c", _PEAK, sys.executable, "-c", _TOURNAMENT, task]
        return int(subprocess.check_output(command)) * (1 if sys.platform == "darwin" else 1024)


def _raw_loop(roster: Roster) -> Work:
    firsts = count(0, _RAW_GAMES)

    def play_some() -> int:
        first = next(firsts)
        return int(Round(roster, range(first, first + _RAW_GAMES), {}).play().moves.sum())

    return play_some


def _timed(plan: Plan, workers: int, clock: Callable[[], float]) -> tuple[float, float]:
    """Its decisions, and the seconds from starting the workers to the finished results.csv."""
    with tempfile.TemporaryDirectory() as folder:
        started = clock()
        tally = play(plan, Path(folder), workers, None, progress=False)
        return float(tally.arrays["decisions"].sum()), clock() - started


def _speed(plan: Plan, workers: int, clock: Callable[[], float]) -> float:
    decisions, spent = _timed(plan, workers, clock)
    return decisions / spent


def _sized(setup: Setup, agent: str, seconds: float) -> Plan:
    """A tournament that takes one core about that long."""
    plan = Plan.checked(setup.name, [agent, agent], 16, options=setup.options)
    _timed(plan, 1, time.process_time)  # compiles
    while (spent := _timed(plan, 1, time.process_time)[1]) < seconds / 4:
        plan = replace(plan, games=3 * plan.games)
    return replace(plan, games=int(plan.games * seconds / spent) + 1)


def _compared(plan: Plan, rates: Sequence[tuple[float, float]]) -> TournamentSpeed:
    """From the peer's rate and ours in each round."""
    peer, own = map(median, zip(*rates, strict=True))
    ratios = [ours / theirs for theirs, ours in rates]
    spread = median(ratios), min(ratios), max(ratios)
    return TournamentSpeed(plan.game, plan.agents[0], own, peer, *spread)
