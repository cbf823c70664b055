"""Fit an agent's settings against others, and confirm them on fresh seeds. It resumes."""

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
    parser.add_argument("agent", metavar="AGENT", help="with the settings to start from")
    many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    parser.add_argument("--against", metavar="AGENT", help="the panel (the agent as given)", **many)
    about = "the settings to fit, each perhaps with a range (all that are real numbers)"
    parser.add_argument("--vary", metavar="NAME[=LOW:HIGH]", help=about, **many)
    add_count(parser, "--games", 100_000, "games for the whole search")
    add_seed(parser)
    add_out(parser)
    add_move_limit(parser)
    add_workers(parser)


def run(out: Path | None, workers: int | None, cluster: str | None, **plan: Any) -> Report:
    from tabletop_experiments.reports import as_text
    from tabletop_experiments.tuning.plan import TuningPlan
    from tabletop_experiments.tuning.running import run_tuning

    findings = run_tuning(TuningPlan.checked(**plan), out, workers, cluster, progress=True)
    return Report(as_text(findings), findings.data)
