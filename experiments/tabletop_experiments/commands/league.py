"""Compare self-play schemes over several seeds, or train a best response to an agent."""

from pathlib import Path
from typing import Any

from tabletop_experiments.commands.common import (
    Parser,
    Report,
    add_count,
    add_game,
    add_out,
    add_pairs,
    add_seed,
    add_workers,
)


def declare(parser: Parser) -> None:
    add_game(parser)
    about = "latest, uniform or prioritised; repeat it for several (all three)"
    parser.add_argument("--scheme", dest="schemes", action="append", metavar="NAME", help=about)
    parser.add_argument("--against", metavar="AGENT", help="train a best response to this agent")
    add_count(parser, "--steps", 1_000_000, "decisions of each learner")
    add_count(parser, "--seeds", 3, "runs of each scheme")
    add_seed(parser)
    add_count(parser, "--snapshots", None, "rated for each run (5)")
    about = "for each pair of snapshots (100), or to measure the best response (10,000)"
    add_count(parser, "--games", None, about)
    add_pairs(parser, "--set", dest="settings", about="a setting of PPO or of self-play")
    parser.add_argument("--device", default="auto", help="auto, cpu or cuda, as for train")
    add_out(parser)
    add_workers(parser)


def run(out: Path | None, workers: int | None, cluster: str | None, **league: Any) -> Report:
    from tabletop_experiments.league import League
    from tabletop_experiments.reports import as_text

    findings = League.checked(**league).run(out, workers, cluster, progress=True)
    return Report(as_text(findings), findings.data)
