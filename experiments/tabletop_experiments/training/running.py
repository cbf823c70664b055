"""A training run from its plan to its run folder."""

from pathlib import Path
from typing import Any

from tabletop_agents.settings import Settings
from tabletop_envs.formats.files import replacing
from tabletop_experiments import reports, run_folder
from tabletop_experiments.extras import require_extra
from tabletop_experiments.match import Standing
from tabletop_experiments.reports.plots import render
from tabletop_experiments.reports.training import learning_curve
from tabletop_experiments.training.plan import EVAL_GAMES, TrainingPlan

KIND = "training"
CURVE_FILE = "learning-curve.png"


def train(
    name: str,
    steps: int,
    out: Path | str,
    *,
    seed: int = 0,
    settings: Settings | None = None,
    eval_games: int = EVAL_GAMES,
    threads: int = 1,
    progress: bool = False,
    **options: Any,
) -> Standing:
    """Train for at least `steps` of the learner's decisions. Gives its standing against random.

    The same call resumes a run that was cut short.
    """
    plan = TrainingPlan.checked(name, steps, seed, settings, eval_games, threads, options)
    facts = run_training(plan, out, progress).data
    return Standing(str(out), facts["win_rate"], facts["low"], facts["high"], facts["mean_score"])


def run_training(plan: TrainingPlan, out: Path | str | None, progress: bool) -> reports.Findings:
    require_extra("train")  # a cluster's worker may lack it
    from tabletop_experiments.training.checkpoint import discard_checkpoint
    from tabletop_experiments.training.learning import learn

    with run_folder.open_run(out, KIND, plan.as_json()) as run:
        if not run.record["is_complete"]:
            learn(plan, run, progress)
        curve = run.record["curve"]
        facts = {"game": plan.game, "seats": plan.options["num_players"], "against": plan.against}
        facts |= {"name": str(run.folder), **curve[-1], "curve": curve}
        with replacing(run.folder / CURVE_FILE) as file:
            label = f"{run_folder.FORMAT} {run_folder.FORMAT_VERSION}"
            file.write(render(learning_curve(facts), "png", Format=label))
        findings = reports.conclude(run, facts, reports.of_training(facts))
        discard_checkpoint(run.folder)
        return findings
