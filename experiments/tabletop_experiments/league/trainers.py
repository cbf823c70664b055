"""A league's training runs, shared out among the workers."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tabletop_envs.runtime import progress_bar
from tabletop_experiments import run_folder
from tabletop_experiments.parallel import Call, open_pool
from tabletop_experiments.training import TrainingPlan, run_training
from tabletop_experiments.training.running import KIND, check_finished
from tabletop_experiments.training.session import steps_so_far

_TICK_SECONDS = 0.5


def train_all(
    folder: Path,
    plans: Mapping[Path, TrainingPlan],
    workers: int | None,
    cluster: str | None,
    progress: bool,
) -> dict[str, list[dict[str, Any]]]:
    """Gives each run's learning curve, by the name of its folder."""
    curves = {out.name: _finished_curve(out, plan) for out, plan in plans.items()}
    if tasks := [(plan, out) for out, plan in plans.items() if not curves[out.name]]:
        with (
            open_pool(tasks[0][0].game, folder, workers, cluster, isolate=False) as pool,
            _showing_progress(plans, progress),
        ):
            for (_, out), curve in zip(tasks, pool.map(_train_in_worker, tasks), strict=True):
                curves[out.name] = curve
    return curves


def _finished_curve(out: Path, plan: TrainingPlan) -> Any:
    if not _is_finished(out):
        return None
    with run_folder.open_run(out, KIND, plan) as run:
        check_finished(run)
        return run.record["curves"][plan.against[0]]


def _is_finished(out: Path) -> bool:
    return (out / run_folder.RUN_FILE).exists() and run_folder.read_run(out)["is_complete"]


@contextlib.contextmanager
def _showing_progress(plans: Mapping[Path, TrainingPlan], show: bool) -> Iterator[None]:
    """A thread reads it from the runs' folders, wherever they are being trained."""
    steps, stop = dict.fromkeys(plans, 0), threading.Event()

    def count() -> int:
        for out, plan in plans.items():
            if steps[out] < plan.steps:
                now = steps_so_far(out) or plan.steps * _is_finished(out)
                steps[out] = max(steps[out], now)
        return sum(steps.values())

    def follow() -> None:
        while not stop.wait(_TICK_SECONDS):
            bar.update(count() - bar.n)
        bar.update(count() - bar.n)

    total = sum(plan.steps for plan in plans.values())
    with progress_bar(total=total, initial=count(), unit="step", unit_scale=True, show=show) as bar:
        (thread := threading.Thread(target=follow, daemon=True)).start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


def _train_in_worker(call: Call, task: tuple[TrainingPlan, Path]) -> Any:
    return call(_train_one, *task)


def _train_one(plan: TrainingPlan, out: Path) -> Any:
    if not (out.parent / run_folder.RUN_FILE).exists():
        raise ValueError(
            f"a worker cannot see {out.parent}: a league needs a folder that all share"
        )
    return run_training(plan, out, workers=1).data["curve"]
