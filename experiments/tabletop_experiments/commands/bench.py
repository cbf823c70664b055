"""Measure the speed of games beside PettingZoo, Pgx, EnvPool and OpenSpiel."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tabletop_envs as te
from tabletop_envs.core import Integer, Number, read_option
from tabletop_envs.formats import require_new
from tabletop_experiments.commands.common import (
    Parser,
    Report,
    add_count,
    add_force,
    add_games,
    add_options,
)
from tabletop_experiments.extras import require_extra
from tabletop_experiments.tables import table


def declare(parser: Parser) -> None:
    add_games(parser)
    add_options(parser)
    parser.add_argument(
        "--part", choices=list(_PARTS), default="layers", help="what to measure (layers)"
    )
    about = "for each measurement (0.3; 3 for self-play and the tournament, and 30 for its workers)"
    parser.add_argument("--seconds", type=float, help=about)
    add_count(parser, "--rounds", 5, "measurements of each figure")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the layers' speeds")
    add_force(parser)


def run(
    games: list[str],
    options: dict[str, Any],
    part: str,
    seconds: float | None,
    rounds: int,
    plot: Path | None,
    force: bool,
) -> Report:
    if seconds is None:
        seconds = _SECONDS.get(part, 0.3)
    seconds = read_option("seconds", Number(0.3, 0.01, 60, ""), seconds)
    rounds = read_option("rounds", Integer(5, 1, 1000, ""), rounds)
    setups = [te.Setup(name, options) for name in games or te.games()]
    if plot is None:
        return _PARTS[part](setups, seconds, rounds)
    if part != "layers" or plot.suffix not in (".png", ".svg", ".pdf") or not plot.parent.is_dir():
        raise ValueError(
            "--plot draws the layers, into a .png, .svg or .pdf in a folder that exists"
        )
    require_new(plot, force=force)
    return _layers(setups, seconds, rounds, plot)


def _layers(
    setups: list[te.Setup], seconds: float, rounds: int, plot: Path | None = None
) -> Report:
    from tabletop_experiments.bench.layers import measure_layers

    if plot:
        from tabletop_experiments.bench.plot import draw_speeds
    speeds = measure_layers(setups, seconds, rounds)
    if plot:
        draw_speeds(speeds, plot)
    rows = (
        [
            *(s.game, s.observation_size, s.layer, f"{s.per_second:,.0f}"),
            *(_millions(s.values_per_second), s.peer, f"{s.peer_per_second:,.0f}"),
            *(_millions(s.peer_values_per_second), _ratio(s)),
        ]
        for s in speeds
    )
    rates = "per second", "million values"
    heads = ["game", "observed", "layer", *rates, "peer", *rates, "ratio (range)"]
    return Report(table(heads, rows), {"speeds": [asdict(speed) for speed in speeds]})


def _scaling(setups: list[te.Setup], seconds: float, rounds: int) -> Report:
    from tabletop_experiments.bench.scaling import measure_scaling

    found = [measure_scaling(setup, seconds, rounds) for setup in setups]
    rows = (
        [
            *(s.game, f"{s.two_threads:.2f}", f"{s.large_batch:.2f}"),
            f"{s.bytes_per_game:,.0f} ({s.bytes_needed:,})",
            *(f"{s.first_use:.1f} s", f"{s.warm_start:.2f} s"),
        ]
        for s in found
    )
    heads = ["game", "2 threads / 1", "time, 65,536 / 1,024", "bytes a game (needed)"]
    text = table([*heads, "first use", "warm start"], rows)
    return Report(text, {"scaling": [asdict(scaling) for scaling in found]})


def _worlds(setups: list[te.Setup], seconds: float, rounds: int) -> Report:
    from tabletop_experiments.bench.worlds import measure_worlds

    found = [measure_worlds(setup, seconds, rounds) for setup in setups]
    rows = (
        [s.game, f"{s.per_second:,.0f}", f"{s.state_per_second:,.0f}", _ratio(s)] for s in found
    )
    heads = ["game", "worlds a second, in the batch", "through State", "ratio (range)"]
    return Report(table(heads, rows), {"worlds": [asdict(speed) for speed in found]})


def _search(setups: list[te.Setup], seconds: float, rounds: int) -> Report:
    require_extra("train")
    from tabletop_experiments.bench.search import measure_search

    found = [measure_search(setup, rounds) for setup in setups]
    rows = ([s.game, f"{s.leaves_per_second:,.0f}", f"{s.own_share:.0%}"] for s in found)
    heads = ["game", "leaves a second", "the search's own share of the time"]
    return Report(table(heads, rows), {"search": [asdict(speed) for speed in found]})


def _training(setups: list[te.Setup], seconds: float, rounds: int) -> Report:
    require_extra("train")
    from tabletop_experiments.bench.training import measure_training

    found = [measure_training(setup, rounds=rounds) for setup in setups]
    rows = (
        [
            *(s.game, f"{s.per_second:,.0f}", f"{s.environment_share:.0%}"),
            *(f"{s.usual_per_second:,.0f}", _ratio(s)),
        ]
        for s in found
    )
    heads = ["game", "steps a second", "in games and opponents", "usual route", "ratio (range)"]
    return Report(table(heads, rows), {"training": [asdict(speed) for speed in found]})


def _self_play(setups: list[te.Setup], seconds: float, rounds: int) -> Report:
    from tabletop_experiments.bench.self_play import measure_self_play

    found = [measure_self_play(setup, seconds, rounds) for setup in setups]
    rows = (
        [
            s.game,
            f"{s.per_second:,.1f} ({s.low:,.1f} to {s.high:,.1f})",
            f"{s.decisions_per_game:.0f}",
        ]
        for s in found
    )
    heads = ["game", "games a second (range)", "decisions a game"]
    return Report(table(heads, rows), {"self_play": [asdict(speed) for speed in found]})


def _tournament(setups: list[te.Setup], seconds: float, rounds: int) -> Report:
    from tabletop_experiments.bench.tournament import against_playouts

    found = [
        against_playouts(setup, agent, seconds, rounds)
        for setup in setups
        for agent in ("random", "heuristic")
    ]
    rows = (
        [s.game, s.agent, f"{s.per_second:,.0f}", f"{s.peer_per_second:,.0f}", _ratio(s)]
        for s in found
    )
    heads = ["game", "agents", "decisions a second", "in bare playouts", "ratio (range)"]
    return Report(table(heads, rows), {"tournament": [asdict(speed) for speed in found]})


def _tournament_workers(setups: list[te.Setup], seconds: float, rounds: int) -> Report:
    from tabletop_experiments.bench.tournament import two_workers

    found = [two_workers(setup, seconds, rounds) for setup in setups]
    rows = ([s.game, f"{s.per_second:,.0f}", f"{s.peer_per_second:,.0f}", _ratio(s)] for s in found)
    heads = ["game", "decisions a second, 2 workers", "1 worker", "ratio (range)"]
    return Report(table(heads, rows), {"tournament_workers": [asdict(speed) for speed in found]})


def _tournament_memory(setups: list[te.Setup], seconds: float, rounds: int) -> Report:
    from tabletop_experiments.bench.tournament import MEMORY_GAMES, peak_memory

    peaks = [(s.name, games, peak_memory(s, games)) for s in setups for games in MEMORY_GAMES]
    rows = ([game, f"{games:,}", f"{peak / 2**20:.0f} MiB"] for game, games, peak in peaks)
    found = [{"game": game, "games": games, "bytes": peak} for game, games, peak in peaks]
    return Report(table(["game", "games", "largest process"], rows), {"tournament_memory": found})


def _millions(values: float) -> str:
    return f"{values / 1e6:,.1f}" if values else ""


def _ratio(speed: Any) -> str:
    return f"{speed.ratio:.2f} ({speed.low:.2f} to {speed.high:.2f})"


_PARTS: dict[str, Callable[[list[te.Setup], float, int], Report]] = {
    "layers": _layers,
    "scaling": _scaling,
    "worlds": _worlds,
    "search": _search,
    "training": _training,
    "self-play": _self_play,
    "tournament": _tournament,
    "tournament-workers": _tournament_workers,
    "tournament-memory": _tournament_memory,
}
#: Parts that need longer measurements, as they take a moment to start or to play a game.
_SECONDS = {"self-play": 3.0, "tournament": 3.0, "tournament-workers": 30.0}
