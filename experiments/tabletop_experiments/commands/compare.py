"""Play the same deals with and without -o changes=FILE, and show what differs."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from tabletop_envs.core import read_options
from tabletop_envs.runtime import find_game
from tabletop_experiments.commands.common import (
    Parser,
    Report,
    add_count,
    add_game,
    add_seed,
    add_workers,
)
from tabletop_experiments.tables import table

if TYPE_CHECKING:
    from tabletop_experiments.comparison import Measure


def declare(parser: Parser) -> None:
    add_game(parser)
    parser.add_argument("--agent", default="heuristic", help="who plays every seat (heuristic)")
    add_count(parser, "--games", 1000, "deals, each played with and without the changes")
    add_seed(parser)
    add_workers(parser)


def run(game: str, agent: str, games: int, options: dict[str, Any], **settings: Any) -> Report:
    from tabletop_experiments.comparison import compare

    read_options(game, find_game(game).all_options, options)
    found = compare(game, agent, games, progress=True, **settings, **options)
    clear = [measure.name for measure in found.measures if measure.is_significant]
    finding = (
        f"make a clear difference (*) to {', '.join(clear)}"
        if clear
        else "make no clear difference"
    )
    heads = ["measure", "printed", "changed", "difference", "95% interval", ""]
    lines = [
        *found.changes,
        f"Over {games:,} deals of {game} with {agent} in every seat, these changes {finding}.",
        "",
        table(heads, map(_row, found.measures)),
    ]
    return Report("\n".join(lines), asdict(found))


def _row(measure: "Measure") -> list[str]:
    def cell(value: float | None, sign: str = "") -> str:
        return "" if value is None else f"{value:{sign}z{'.1%' if measure.is_share else '.2f'}}"

    ends = [cell(end, "+") for end in (measure.low, measure.high) if end is not None]
    figures = cell(measure.printed), cell(measure.changed), cell(measure.difference, "+")
    return [measure.name, *figures, " to ".join(ends), "*" * measure.is_significant]
