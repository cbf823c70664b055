"""All that decides a training run. Checking it needs no torch."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from tabletop_agents.settings import Settings
from tabletop_envs import Setup
from tabletop_envs.core.options import Integer, read_option
from tabletop_experiments.entrants import load_agent, sources_of
from tabletop_experiments.extras import require_extra
from tabletop_experiments.match import GAMES

STEPS = Integer(1_000_000, 1, 10**12, "decisions of the learner")
SEED = Integer(0, 0, 2**32 - 1, "fixes the whole result")
THREADS = Integer(1, 1, 1024, "threads for torch")
EVAL_GAMES = 2000
SCHEMES = "latest", "uniform", "prioritised"


@dataclass(frozen=True)
class TrainingPlan:
    game: str
    options: dict[str, Any]
    #: A whole number of rollouts.
    steps: int
    seed: int
    settings: Settings
    eval_games: int
    threads: int
    #: The opponent that the learning curve is measured against.
    against: str
    #: One of `SCHEMES`, or None for the mix that the settings describe.
    scheme: str | None
    #: How many evenly spaced copies of the weights to keep.
    snapshots: int
    sources: dict[str, str]

    @classmethod
    def checked(
        cls,
        game: str,
        steps: int = STEPS.default,
        seed: int = SEED.default,
        settings: Settings | None = None,
        eval_games: int = EVAL_GAMES,
        threads: int = THREADS.default,
        options: Mapping[str, Any] | None = None,
        *,
        against: str = "random",
        scheme: str | None = None,
        snapshots: int = 0,
    ) -> Self:
        require_extra("train")
        setup, settings = Setup(game, options or {}), settings or Settings()
        rollout = settings.num_envs * settings.n_steps
        opponents = {spec: load_agent(spec, setup) for spec in (*settings.bots, against)}
        return cls(
            game,
            setup.options,
            -(-read_option("steps", STEPS, steps) // rollout) * rollout,
            read_option("seed", SEED, seed),
            settings,
            read_option("eval_games", GAMES, eval_games),
            read_option("threads", THREADS, threads),
            against,
            scheme,
            snapshots,
            sources_of(setup, opponents),
        )

    def marks(self, count: int) -> list[int]:
        """Up to `count` evenly spaced ends of rollouts, in steps. The last is the run's end."""
        rollout = self.settings.num_envs * self.settings.n_steps
        parts = range(1, count + 1)
        return sorted({-(-part * self.steps // (count * rollout)) * rollout for part in parts})

    def command(self) -> str | None:
        """What repeats these weights. A league's scheme has no flag, and so no command."""
        if self.scheme:
            return None
        words = ["tabletop", "train", self.game, f"--steps={self.steps}", f"--seed={self.seed}"]
        words += [f"--threads={self.threads}"] * (self.threads > 1)
        defaults = Setup(self.game, {}).options
        options = {key: value for key, value in self.options.items() if value != defaults[key]}
        for flag, pairs in (("-o", options), ("--set", asdict(self.settings))):
            for key, value in pairs.items():
                words += [flag, f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
        return shlex.join(words)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def snapshot_file(folder: Path, steps: int) -> Path:
    return folder / "snapshots" / f"{steps}.npz"
