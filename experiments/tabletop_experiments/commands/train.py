"""Train an agent by self-play, and measure it against others. The same command resumes."""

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
from tabletop_experiments.reports import as_text
from tabletop_experiments.training import run_training
from tabletop_experiments.training.learner import ALGORITHMS
from tabletop_experiments.training.plan import DEVICE, EVAL_GAMES, STEPS, THREADS, TrainingPlan


def declare(parser: Parser) -> None:
    add_game(parser)
    parser.add_argument("--algorithm", choices=ALGORITHMS, default="ppo", help="what learns (ppo)")
    add_seed(parser)
    about = f"decisions of ppo ({STEPS.default:,}), or games of value (the game has a default)"
    add_count(parser, "--steps", None, about)
    add_out(parser)
    about = "start from these weights, a run folder, or the shipped ppo"
    parser.add_argument("--from", dest="start_from", metavar="WEIGHTS_OR_RUN", help=about)
    parser.add_argument("--device", choices=DEVICE.choices, default="auto", help=DEVICE.about)
    add_pairs(parser, "--set", dest="settings", about="a setting of the algorithm")
    about = "an opponent to measure it against; repeat it for several (random and heuristic)"
    parser.add_argument("--against", action="append", metavar="AGENT", help=about)
    add_count(parser, "--eval-games", EVAL_GAMES, "games against each opponent at the end")
    add_count(parser, "--threads", THREADS.default, THREADS.about)
    add_workers(parser, "processes here (one per core); ppo needs only this one")


def run(out: Path | None, workers: int | None, cluster: str | None, **plan: Any) -> Report:
    findings = run_training(TrainingPlan.checked(**plan), out, workers, cluster, progress=True)
    return Report(as_text(findings), findings.data)
