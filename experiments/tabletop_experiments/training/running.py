"""A training run from its plan to its run folder."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabletop_agents.policy import WEIGHTS_FILE
from tabletop_envs.formats import reading, replacing
from tabletop_experiments import dependencies, entrants, reports, run_folder, upgrades
from tabletop_experiments.extras import require_extra
from tabletop_experiments.match import Standing
from tabletop_experiments.parallel import check_pool
from tabletop_experiments.reports.plots import render
from tabletop_experiments.reports.training import learning_curve
from tabletop_experiments.run_folder import RUN_FILE, Run
from tabletop_experiments.training.checkpoint import discard_checkpoint
from tabletop_experiments.training.learner import ALGORITHMS, LearnerSettings
from tabletop_experiments.training.plan import EVAL_GAMES, TrainingPlan, snapshot_file
from tabletop_experiments.training.session import TrainingSession, measure

KIND = "training"
CURVE_FILE = "learning-curve.png"


def train(
    name: str,
    steps: int,
    out: Path | str,
    *,
    seed: int = 0,
    algorithm: str = "ppo",
    settings: LearnerSettings | Mapping[str, Any] | None = None,
    against: str | Sequence[str] | None = None,
    eval_games: int = EVAL_GAMES,
    threads: int = 1,
    start_from: Path | str | None = None,
    device: str = "auto",
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Standing:
    """Train an agent by self-play into the folder `out`, as `tabletop train` does.

    A step is a decision of PPO, or a game of the value learner. The same call resumes.

    Gives its standing against the first opponent, which is random by default.
    """
    plan = TrainingPlan.checked(
        name,
        steps,
        seed,
        settings,
        eval_games,
        threads,
        options,
        algorithm=algorithm,
        against=against,
        start_from=start_from,
        device=device,
    )
    facts = run_training(plan, out, workers, cluster, progress).data
    return Standing(str(out), facts["win_rate"], facts["low"], facts["high"], facts["mean_score"])


def run_training(
    plan: TrainingPlan,
    out: Path | str | None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> reports.Findings:
    check_pool(workers, cluster)
    if out is not None and Path(out, RUN_FILE).exists():
        _extend(plan, Path(out))
    with run_folder.open_run(out, KIND, plan) as run:
        plan = run.plan
        run.note_inputs(dependencies.inputs_of((), entrants.files_named(plan.sources)))
        if run.record["is_complete"]:
            check_finished(run)
        else:
            if extra := ALGORITHMS[plan.algorithm].extra:
                require_extra(extra)  # a cluster's worker may lack it
            with reading(run.folder / RUN_FILE):
                _check_points(run.record.setdefault("curves", {}))
            TrainingSession(run, workers, cluster).learn(progress)
        _complete_curves(run)
        facts = _facts(run)
        with replacing(run.folder / CURVE_FILE) as file:
            label = f"{run_folder.FORMAT.name} {run_folder.FORMAT.version}"
            file.write(render(learning_curve(facts), "png", Format=label))
        findings = reports.conclude(run, facts, reports.of_training(facts))
        discard_checkpoint(run.folder)
        return findings


def _extend(plan: TrainingPlan, folder: Path) -> None:
    """Reopen a finished run that differs only by fewer steps. Its weights become a snapshot."""
    record = run_folder.read_run(folder)
    if record["kind"] != KIND or not record["is_complete"] or plan.snapshots:
        return
    with reading(folder / RUN_FILE):
        done = TrainingPlan.read(record["settings"]).steps
        if done >= plan.steps:
            return
    with run_folder.open_run(folder, KIND, replace(plan, steps=done)) as run:
        check_finished(run)
        discard_checkpoint(folder)
        (snapshot := snapshot_file(folder, done)).parent.mkdir(exist_ok=True)
        with replacing(snapshot) as file:
            file.write((folder / WEIGHTS_FILE).read_bytes())
        run.seal(snapshot)
        del run.record["checksums"][WEIGHTS_FILE]
        for key in ("curves_checksum", "findings"):
            run.record.pop(key, None)
        longer = replace(run.plan, steps=plan.steps, extended_at=[*run.plan.extended_at, done])
        run.update(settings=longer.as_json(), is_complete=False)


def check_finished(run: Run[TrainingPlan]) -> None:
    """Beyond the checksums of its files, which `open_run` has compared."""
    with reading(run.folder / RUN_FILE):
        curves = run.record["curves"]
        _check_points(curves)
        if run.record.get("curves_checksum", _checksum(curves)) != _checksum(curves):
            raise ValueError("its learning curves are not as this run wrote them")
    plan = run.plan
    files = {snapshot_file(run.folder, steps): steps for steps in plan.marks(plan.snapshots)}
    for file, steps in (files | {run.folder / WEIGHTS_FILE: plan.steps}).items():
        if file.relative_to(run.folder).as_posix() not in run.record["checksums"]:
            if fault := upgrades.fault_in_weights(file, steps, plan.as_json()):
                raise run_folder.lost(file, fault)
            run.seal(file)


def _complete_curves(run: Run[TrainingPlan]) -> None:
    """An opponent that is named after the training meets its final weights."""
    plan, curves, weights = run.plan, run.record["curves"], run.folder / WEIGHTS_FILE
    ended = {name for name, curve in curves.items() if curve and curve[-1]["steps"] == plan.steps}
    if late := [name for name in plan.against if name not in ended]:
        run.record.pop("curves_checksum", None)
        agent = entrants.load_agent(str(weights.absolute()), plan.evaluation_setup())
        measure(run, agent, late, plan.steps, None)
    run.record |= {"curves_checksum": _checksum(curves), "is_complete": True}
    run.seal(weights)


def _facts(run: Run[TrainingPlan]) -> dict[str, Any]:
    """The first opponent's figures stand at the top too."""
    plan, curves = run.plan, run.record["curves"]
    opponents = [
        {"against": name, **curves[name][-1], "curve": curves[name]} for name in plan.against
    ]
    facts = {"game": plan.game, "seats": plan.options["num_players"], "name": str(run.folder)}
    facts["unit"] = ALGORITHMS[plan.algorithm].unit
    return facts | opponents[0] | {"opponents": opponents} | conditions(plan)


def conditions(plan: TrainingPlan) -> dict[str, Any]:
    """What the win rates must be read with."""
    tested = plan.evaluation_setup()
    return {
        "revision": plan.revision,
        "trained_against": plan.trained_against,
        "trained_with": plan.trained_with,
        "measured_with": {key: tested.options[key] for key in tested.game.held_out},
    }


def _check_points(curves: Mapping[str, Any]) -> None:
    keys = "steps", "seconds", "games", "win_rate", "low", "high", "mean_score"
    for point in (point for curve in curves.values() for point in curve):
        if not all(isinstance(point[key], int | float) for key in keys) or not (
            0 <= point["low"] <= point["win_rate"] <= point["high"] <= 1
        ):
            raise ValueError("a point of a learning curve is damaged")


def _checksum(curves: Mapping[str, Any]) -> str:
    """It survives a tool that writes 1.0 as 1, or sorts the keys."""
    plain = json.loads(json.dumps(curves), parse_int=float)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]
