"""Rate agents by playing every line-up on the same seeds. The same command resumes."""

from pathlib import Path
from typing import Any

from tabletop_experiments.commands.common import (
    Parser,
    Report,
    add_count,
    add_game,
    add_move_limit,
    add_out,
    add_seed,
    add_workers,
)


def declare(parser: Parser) -> None:
    add_game(parser)
    parser.add_argument("agents", nargs="+", metavar="AGENT", help="as many as you like")
    add_count(parser, "--games", 1000, "games for each line-up")
    add_seed(parser)
    add_out(parser)
    parser.add_argument("--by", metavar="COLUMN", help="also give win rates by this column")
    add_move_limit(parser)
    add_workers(parser)


def run(
    out: Path | None, by: str | None, workers: int | None, cluster: str | None, **plan: Any
) -> Report:
    from tabletop_experiments.reports import as_text
    from tabletop_experiments.tournament.plan import Plan
    from tabletop_experiments.tournament.running import Tournament

    findings = Tournament(Plan.checked(**plan), by).run(out, workers, cluster, progress=True)
    return Report(as_text(findings), findings.data)
