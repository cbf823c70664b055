"""Measure the speed of games beside PettingZoo's connect_four."""

from dataclasses import asdict
from typing import Any

import tabletop_envs as te
from tabletop_envs.core.options import Integer, Number, read_option
from tabletop_experiments import bench as benchmark
from tabletop_experiments.commands.common import (
    Parser,
    Report,
    add_count,
    add_games,
    add_options,
    table,
)


def declare(parser: Parser) -> None:
    add_games(parser)
    add_options(parser)
    parser.add_argument("--seconds", type=float, default=0.5, help="for each measurement (0.5)")
    add_count(parser, "--rounds", 5, "measurements of each figure")


def run(games: list[str], options: dict[str, Any], seconds: float, rounds: int) -> Report:
    setups = [te.Setup(name, options) for name in games or te.games()]
    speeds = benchmark.bench(
        setups,
        seconds=read_option("seconds", Number(0.5, 0.01, 60, ""), seconds),
        rounds=read_option("rounds", Integer(5, 1, 1000, ""), rounds),
    )
    rows = (
        [
            *(s.game, s.observation_size, s.layer, f"{s.per_second:,.0f}"),
            *(f"{s.peer_per_second:,.0f}", f"{s.ratio:.1f} ({s.low:.1f} to {s.high:.1f})"),
        ]
        for s in speeds
    )
    heads = ["game", "observed", "layer", "decisions/s", benchmark.PEER, "ratio (range)"]
    return Report(table(heads, rows), {"speeds": [asdict(speed) for speed in speeds]})
