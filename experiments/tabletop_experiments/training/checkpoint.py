"""All of a training run between two rounds, as plain arrays, so that it goes on exactly."""

import shutil
import uuid
from pathlib import Path
from typing import Any, cast

from tabletop_agents import make_agent
from tabletop_envs import Agent, Setup
from tabletop_envs.formats import Format, reading
from tabletop_experiments import upgrades
from tabletop_experiments.run_folder import load_arrays, save_arrays
from tabletop_experiments.training.learner import Learner, Trained

FOLDER = "checkpoint"
FILE = "learner.npz"
FORMAT = Format("tabletop-envs checkpoint", {"learner": dict}, [upgrades.checkpoint_from_v1])


class Checkpoint:
    """Each frozen opponent is a weights file that is written once. `learner.npz` has the rest."""

    def __init__(self, run_folder: Path, learner: Learner, setup: Setup) -> None:
        self._folder, self._learner, self._setup = run_folder / FOLDER, learner, setup
        self._files: dict[Agent, str] = {}

    def save(self) -> None:
        self._folder.mkdir(exist_ok=True)
        in_use: dict[Agent, str] = {}

        def store(agent: Agent) -> str:
            if agent not in self._files:
                cast(Trained, agent).save(self._folder / (name := f"{uuid.uuid4().hex}.npz"))
                self._files[agent] = name
            return in_use.setdefault(agent, self._files[agent])

        about, arrays = self._learner.save(store)
        save_arrays(self._folder / FILE, FORMAT, {"learner": about}, arrays)
        self._files = in_use
        for file in self._folder.iterdir():
            if file.name != FILE and file.name not in in_use.values():
                file.unlink()

    def restore(self) -> None:
        """If there is a checkpoint."""
        file = self._folder / FILE
        if file.exists():
            about, arrays = load_arrays(file, FORMAT)
            with reading(file):
                try:
                    self._learner.restore(about["learner"], arrays, self._fetch)
                except (ValueError, RuntimeError) as error:
                    raise ValueError(f"it does not fit this run: {error}") from None

    def _fetch(self, name: Any) -> Agent:
        if not (file := self._folder / Path(name).name).is_file():
            raise ValueError(f"{file} is gone")
        agent = make_agent(file, self._setup)
        self._files[agent] = name
        return agent


def discard_checkpoint(run_folder: Path) -> None:
    shutil.rmtree(run_folder / FOLDER, ignore_errors=True)
