"""Measure what cards or factions are worth, by dealing them at random. The same command resumes."""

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
    about = "what is dealt, such as cards, corporations, preludes or clans"
    parser.add_argument("--of", required=True, metavar="KIND", help=about)
    about = "measure only this one; give it once for each (all of them)"
    parser.add_argument("--only", action="append", default=[], metavar="NAME", help=about)
    parser.add_argument("--agent", default="champion", help="who plays every seat (champion)")
    add_count(parser, "--games", 1000, "games in which each one is dealt")
    add_seed(parser)
    add_out(parser)
    add_move_limit(parser)
    add_workers(parser)


def run(out: Path | None, workers: int | None, cluster: str | None, **plan: Any) -> Report:
    from tabletop_experiments.effect.plan import effect_plan
    from tabletop_experiments.effect.running import run_effect
    from tabletop_experiments.reports import as_text

    findings = run_effect(effect_plan(**plan), out, workers, cluster, progress=True)
    return Report(as_text(findings), findings.data)
