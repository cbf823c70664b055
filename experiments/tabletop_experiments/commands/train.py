"""Train MaskablePPO by self-play, and then play it against random. The same command resumes."""

from pathlib import Path
from typing import Any

from tabletop_agents.settings import Settings
from tabletop_experiments.commands.common import (
    Parser,
    Report,
    add_count,
    add_game,
    add_out,
    add_pairs,
    add_seed,
)
from tabletop_experiments.reports import as_text
from tabletop_experiments.training import run_training
from tabletop_experiments.training.plan import EVAL_GAMES, STEPS, THREADS, TrainingPlan


def declare(parser: Parser) -> None:
    add_game(parser)
    add_seed(parser)
    add_count(parser, "--steps", STEPS.default, STEPS.about)
    add_out(parser)
    add_pairs(parser, "--set", dest="settings", about="a setting of PPO or of self-play")
    add_count(parser, "--eval-games", EVAL_GAMES, "games against random at the end")
    add_count(parser, "--threads", THREADS.default, THREADS.about)


def run(settings: dict[str, Any], out: Path | None, **rest: Any) -> Report:
    plan = TrainingPlan.checked(settings=Settings.read(settings), **rest)
    findings = run_training(plan, out, progress=True)
    return Report(as_text(findings), findings.data)
