"""What a training run needs of an algorithm. The folder, the curve and the report are the run's."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Protocol, Self

from tabletop_agents.settings import Settings
from tabletop_agents.value.settings import ValueSettings, defaults_for
from tabletop_envs import Agent
from tabletop_envs.formats import Arrays
from tabletop_experiments.parallel import Pool


class LearnerSettings(Protocol):
    """A frozen dataclass of JSON values. Reading one needs none of the algorithm's libraries."""

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self: ...

    @property
    def round_steps(self) -> int:
        """The steps between two calls of `Session.between_rounds`."""

    @property
    def bots(self) -> tuple[str, ...]:
        """The agents that it trains against, besides itself."""


class Session(Protocol):
    """What a run does for its learner."""

    def between_rounds(self) -> None:
        """Call it before each round. It may measure the learner, and save it."""

    def log(self, scalars: Mapping[str, float]) -> None:
        """For TensorBoard."""

    def open_pool(self) -> AbstractContextManager[Pool]:
        """The run's `--workers` or `--cluster`. The results must not depend on them."""


class Trained(Protocol):
    """An `Agent` that `make_agent` can load again."""

    def save(self, path: str | os.PathLike[str]) -> None: ...


class Learner(Protocol):
    """Its class is called with a `TrainingPlan`, and gives the same untrained learner each time."""

    @property
    def steps(self) -> int:
        """Those done so far: a whole number of rounds."""

    def start_from(self, agent: Agent, steps: int) -> None:
        """Before anything else: take these weights, as if `steps` had been done, in new games."""

    def learn(self, session: Session) -> None:
        """Go on to the plan's last step."""

    def agent(self, **notes: Any) -> Trained:
        """A frozen copy. `notes` are saved in its weights file, and come back in its `about`."""

    def save(self, store: Callable[[Agent], str]) -> tuple[dict[str, Any], Arrays]:
        """All that `restore` needs to go on exactly. `store` keeps an `agent`, and names it."""

    def restore(self, about: dict[str, Any], arrays: Arrays, fetch: Callable[[str], Agent]) -> None:
        """Raise any ordinary error if they do not fit. Integers above 2**53 come back as text."""


@dataclass(frozen=True)
class Algorithm:
    settings: type[LearnerSettings]
    #: As module:Class. It is imported only to train.
    learner: str
    #: What must be installed for it.
    extra: str | None = None
    #: What its steps count.
    unit: str = "decisions"
    #: The most games for a point of a learning curve, before the last.
    curve_games: int = 400
    #: For a game: the steps of a run, and the settings that have other defaults there.
    defaults: Callable[[str], tuple[int, Mapping[str, Any]]] = lambda game: (1_000_000, {})

    def start(self, plan: Any) -> Learner:
        learner: Learner = resolve_name(self.learner)(plan)
        return learner


ALGORITHMS = {
    "ppo": Algorithm(Settings, "tabletop_experiments.training.ppo:PPOLearner", "train"),
    "value": Algorithm(
        ValueSettings,
        "tabletop_experiments.training.value:ValueLearner",
        unit="games",
        curve_games=100,  # such a game costs more than one of training
        defaults=defaults_for,
    ),
}
