"""A tournament's speed, scaling and memory: `python -m tabletop_experiments.tournament.bench`."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from statistics import median

import tabletop_envs as te
from tabletop_experiments.bench.loops import Work, playout_loop, rate
from tabletop_experiments.commands.common import table
from tabletop_experiments.tournament.hall import Field, Hall
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.running import play

_RAW_GAMES = 256
_MEMORY_GAMES = 100_000, 1_000_000
#: Runs a command, and prints the peak memory of the largest of its processes.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True,"
    " capture_output=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def raw_loop(field: Field) -> Work:
    """The same agents' games in compiled code, with nothing written down."""
    firsts = count(0, _RAW_GAMES)
    if set(field.plan.agents) == {"random"}:
        return playout_loop(field.setup)

    def play_some() -> int:
        first = next(firsts)
        return int(Hall(field, range(first, first + _RAW_GAMES), {}).play().tables["moves"].sum())

    return play_some


def speed(plan: Plan, workers: int, clock: Callable[[], float]) -> tuple[float, float]:
    """Decisions and games a second, from starting the workers to the finished results.csv."""
    with tempfile.TemporaryDirectory() as folder:
        started = clock()
        tally = play(plan, Path(folder), workers, None, progress=False)
        spent = clock() - started
    return tally.arrays["decisions"].sum() / spent, tally.games / spent


def sized(game: str, agent: str, seconds: float) -> Plan:
    """A tournament that takes one core about that long."""
    plan = Plan.checked(game, [agent, agent], 16)
    speed(plan, 1, time.process_time)  # compiles
    while (spent := plan.total / speed(plan, 1, time.process_time)[1]) < seconds / 4:
        plan = replace(plan, games=3 * plan.games)
    return replace(plan, games=int(plan.games * seconds / spent) + 1)


def against_playouts(games: list[str], seconds: float, rounds: int) -> str:
    rows = []
    for game in games:
        for agent in ("random", "heuristic"):
            plan = sized(game, agent, seconds)
            field = Field.of(plan)  # compiled loops hold only the addresses of its tables
            raw = raw_loop(field)
            pairs = [
                (rate(raw, seconds / 4), speed(plan, 1, time.process_time)[0])
                for _ in range(rounds)
            ]
            medians = (f"{median(rates):,.0f}" for rates in zip(*pairs, strict=True))
            rows.append([game, agent, *medians, _spread([own / raw for raw, own in pairs])])
    return table(["game", "agents", "raw decisions/s", "tournament", "ratio (range)"], rows)


def scaling(game: str, seconds: float, rounds: int) -> str:
    plan = sized(game, "heuristic", seconds)
    ratios = [
        speed(plan, 2, time.perf_counter)[1] / speed(plan, 1, time.perf_counter)[1]
        for _ in range(rounds)
    ]
    return f"Two workers against one, {plan.total:,} games of {game}: {_spread(ratios)}"


def memory(game: str) -> str:
    peaks = []
    for games in _MEMORY_GAMES:
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "tabletop_experiments", "tournament", game]
            command += ["random", "heuristic", f"--games={games}", f"--out={folder}"]
            peak = int(subprocess.check_output([sys.executable, "-c", _PEAK, *command]))
        peaks.append(
            f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MiB for {games:,}"
        )
    return f"Peak memory of the whole command's largest process: {', '.join(peaks)} games"


def _spread(ratios: list[float]) -> str:
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main() -> None:
    parts = "speed", "scaling", "memory"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="all by default; the first is used for the rest")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--seconds", type=float, default=3.0, help="a run; ten times it in scaling")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    games = given.games or te.games()
    if given.only in (None, "speed"):
        print(against_playouts(games, given.seconds, given.rounds), flush=True)
    if given.only in (None, "scaling"):
        print(scaling(games[0], 10 * given.seconds, given.rounds), flush=True)
    if given.only in (None, "memory"):
        print(memory(games[0]))


if __name__ == "__main__":
    main()
