"""One process's turn at a training run: the learner is measured and saved as it goes."""

import contextlib
import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from tabletop_agents.policy import WEIGHTS_FILE
from tabletop_envs import Agent
from tabletop_envs.runtime import progress_bar
from tabletop_experiments import dependencies, entrants
from tabletop_experiments.parallel import Pool, open_pool
from tabletop_experiments.run_folder import Run
from tabletop_experiments.training.board import open_board
from tabletop_experiments.training.checkpoint import Checkpoint
from tabletop_experiments.training.evaluation import Point, evaluate
from tabletop_experiments.training.learner import ALGORITHMS
from tabletop_experiments.training.plan import TrainingPlan, snapshot_file

CHECKPOINT_SECONDS = 60.0
#: While a run is going, its steps so far, for a league's progress bar.
STEPS_FILE = ".steps"

#: A checkpoint of large games takes seconds, so unless it is quick it gets this part of the time.
_SAVING_SHARE, _QUICK_SECONDS = 0.03, 0.25
_CURVE_POINTS = 10


class TrainingSession:
    """It goes on from the run's checkpoint, if there is one. See `learner.Session`."""

    def __init__(self, run: Run[TrainingPlan], workers: int | None, cluster: str | None) -> None:
        self._run, self._plan, self._pool = run, run.plan, (workers, cluster)
        self._learner = ALGORITHMS[run.plan.algorithm].start(run.plan)
        if run.plan.extended_at or run.plan.start:
            steps = max(run.plan.extended_at, default=0)
            spec = (
                str(snapshot_file(run.folder, steps).absolute())
                if steps
                else run.plan.start["agent"]
            )
            self._learner.start_from(run.plan.load([spec], run.plan.setup())[0], steps)
        self._checkpoint = Checkpoint(run.folder, self._learner, run.plan.setup())
        self._checkpoint.restore()
        done = self._learner.steps
        run.record["curves"] = {
            name: [point for point in curve if done and point["steps"] <= done]
            for name, curve in run.record.get("curves", {}).items()
        }
        self._snapshots = run.plan.marks(run.plan.snapshots)
        marks = {0, *run.plan.marks(_CURVE_POINTS), *self._snapshots}
        self._due = {steps for steps in marks if steps > done or not done}
        self._saved, self._saving_cost = time.monotonic(), 0.0
        self._started = self._saved - seconds_so_far(run)

    def learn(self, progress: bool) -> None:
        folder, done = self._run.folder, self._learner.steps
        with (
            open_board(folder, done) as self._board,
            progress_bar(
                total=self._plan.steps, initial=done, unit="step", unit_scale=True, show=progress
            ) as self._bar,
        ):
            self._learner.learn(self)
            self._bar.update(self._learner.steps - self._bar.n)
            self._record()
        (folder / STEPS_FILE).unlink(missing_ok=True)

    def between_rounds(self) -> None:
        steps = self._learner.steps
        self._bar.update(steps - self._bar.n)
        (self._run.folder / STEPS_FILE).write_text(str(steps))
        if steps in self._due:
            self._record()
        waited = time.monotonic() - self._saved
        is_affordable = self._saving_cost <= max(_QUICK_SECONDS, waited * _SAVING_SHARE)
        if steps and is_affordable and (steps in self._due or waited >= CHECKPOINT_SECONDS):
            note_inputs(self._run)
            started = time.process_time()
            self._checkpoint.save()
            self._saved, self._saving_cost = time.monotonic(), time.process_time() - started

    def log(self, scalars: Mapping[str, float]) -> None:
        self._board(self._learner.steps, scalars)

    def open_pool(self) -> contextlib.AbstractContextManager[Pool]:
        return open_pool(self._plan.game, self._run.folder, *self._pool, isolate=False)

    def _record(self) -> None:
        """The weights so far, and a point of each learning curve."""
        plan, run, steps = self._plan, self._run, self._learner.steps
        notes = {"steps": steps, "seed": plan.seed, "settings": asdict(cast(Any, plan.settings))}
        if plan.start:
            notes |= {"trained_against": plan.trained_against, "trained_with": plan.trained_with}
        agent = self._learner.agent(
            **notes, command=plan.command() if steps == plan.steps else None
        )
        agent.save(run.folder / WEIGHTS_FILE)
        if steps in self._snapshots:
            file = snapshot_file(run.folder, steps)
            file.parent.mkdir(exist_ok=True)
            agent.save(file)
            run.seal(file)
        points = measure(run, cast(Agent, agent), plan.against, steps, self._started)
        for number, (name, point) in enumerate(points.items()):
            suffix = f"_against_{name}" if number else ""
            self.log({f"eval/{key}{suffix}": point[key] for key in ("win_rate", "mean_score")})
        wins = (f"{point['win_rate']:.0%} against {name}" for name, point in points.items())
        self._bar.set_postfix_str(f"wins {', '.join(wins)}")


def measure(
    run: Run[TrainingPlan], agent: Agent, against: list[str], steps: int, started: float | None
) -> dict[str, Point]:
    """Add a point to the curve of each opponent. `started` is None once the training is over."""
    plan, points = run.plan, {}
    setup = plan.evaluation_setup()
    games = plan.eval_games
    if steps < plan.steps:
        games = min(games, ALGORITHMS[plan.algorithm].curve_games)
    for name, opponent in zip(against, plan.load(against, setup), strict=True):
        points[name] = evaluate(setup, agent, opponent, games, plan.seed)
    seconds = seconds_so_far(run) if started is None else round(time.monotonic() - started, 1)
    curves = run.record["curves"]
    note_inputs(run)
    for name, point in points.items():
        curves.setdefault(name, []).append({"steps": steps, "seconds": seconds, **point})
    run.update()
    return points


def note_inputs(run: Run[TrainingPlan]) -> None:
    run.note_inputs(dependencies.inputs_of(entrants.modules_in(run.plan.sources)))


def seconds_so_far(run: Run[TrainingPlan]) -> float:
    points = (point for curve in run.record["curves"].values() for point in curve)
    return float(max((point["seconds"] for point in points), default=0))


def steps_so_far(folder: Path) -> int:
    """Of a run that is going on, perhaps in another process."""
    with contextlib.suppress(OSError, ValueError):
        return int((folder / STEPS_FILE).read_text())
    return 0
