"""All that decides a training run. Checking it needs no torch."""

import contextlib
import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self, cast

from tabletop_envs import Agent, Setup
from tabletop_envs.core.options import Integer, read_option, unknown
from tabletop_experiments.entrants import load_agent, sources_of
from tabletop_experiments.extras import require_extra
from tabletop_experiments.match import GAMES
from tabletop_experiments.plans import GamePlan
from tabletop_experiments.training.learner import ALGORITHMS, LearnerSettings

STEPS = Integer(1_000_000, 1, 10**12, "decisions of the learner")
SEED = Integer(0, 0, 2**32 - 1, "fixes the whole result")
THREADS = Integer(1, 1, 1024, "threads for torch")
EVAL_GAMES = 2000
SCHEMES = "latest", "uniform", "prioritised"


@dataclass(frozen=True, kw_only=True)
class TrainingPlan(GamePlan):
    algorithm: str
    #: A whole number of rounds.
    steps: int
    seed: int
    settings: LearnerSettings
    eval_games: int
    #: What differs in the games that measure it, such as a test deck. None in the first release.
    eval_options: dict[str, Any] | None
    threads: int
    #: One of `SCHEMES`, or None for the mix that the settings describe.
    scheme: str | None
    #: How many evenly spaced copies of the weights to keep.
    snapshots: int
    #: The opponents that it is measured against. They do not make it another run.
    against: list[str] = field(default_factory=list)
    #: Options that were not given, and have the value that the game declares for training.
    implied: tuple[str, ...] = ()

    @classmethod
    def checked(
        cls,
        game: str,
        steps: int = STEPS.default,
        seed: int = SEED.default,
        settings: LearnerSettings | Mapping[str, Any] | None = None,
        eval_games: int = EVAL_GAMES,
        threads: int = THREADS.default,
        options: Mapping[str, Any] | None = None,
        *,
        algorithm: str = "ppo",
        against: str | Sequence[str] | None = None,
        scheme: str | None = None,
        snapshots: int = 0,
    ) -> Self:
        if algorithm not in ALGORITHMS:
            raise ValueError(unknown("algorithm", algorithm, ALGORITHMS))
        if extra := ALGORITHMS[algorithm].extra:
            require_extra(extra)
        kind = ALGORITHMS[algorithm].settings
        if settings is None or isinstance(settings, Mapping):
            settings = kind.read(settings or {})
        elif not isinstance(settings, kind):
            raise ValueError(f"{algorithm} takes {kind.__name__}, not {settings!r:.60}")
        setup, eval_options = _split(Setup(game, options or {}), options or {})
        opponents = _opponents(against, Setup(game, setup.options | eval_options))
        bots = {spec: load_agent(spec, setup) for spec in settings.bots}
        rounds = -(-read_option("steps", STEPS, steps) // settings.round_steps)
        return cls(
            **setup.identity,
            sources=sources_of(setup, opponents | bots),
            algorithm=algorithm,
            steps=rounds * settings.round_steps,
            seed=read_option("seed", SEED, seed),
            settings=settings,
            eval_games=read_option("eval_games", GAMES, eval_games),
            eval_options=eval_options,
            threads=read_option("threads", THREADS, threads),
            scheme=scheme,
            snapshots=snapshots,
            against=[*opponents],
            implied=tuple(key for key in eval_options if key not in (options or {})),
        )

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Self:
        own = ALGORITHMS[settings["algorithm"]].settings.read(settings["settings"])
        return super().read({**settings, "settings": own})

    def as_json(self) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k not in ("against", "implied")}

    def like(self, stored: Self) -> Self:
        """The first release held nothing out, and its runs go on as they began."""
        plan = self
        if stored.eval_options is None:
            declared = self.setup().game.options
            options = self.options | {key: declared[key].default for key in self.implied}
            is_same = options == stored.options
            plan = replace(self, options=options if is_same else self.options, eval_options=None)
        return GamePlan.like(plan, stored)

    def evaluation_setup(self) -> Setup:
        return self.setup(**self.eval_options or {})

    def marks(self, count: int) -> list[int]:
        """Up to `count` evenly spaced ends of rounds, in steps. The last is the run's end."""
        size, parts = self.settings.round_steps, range(1, count + 1)
        return sorted({-(-part * self.steps // (count * size)) * size for part in parts})

    def command(self) -> str | None:
        """What repeats these weights. No flag gives a league's scheme, or older rules."""
        usual = Setup(self.game, {})
        if self.scheme or self.revision != usual.revision:
            return None
        words = ["tabletop", "train", self.game, f"--steps={self.steps}", f"--seed={self.seed}"]
        words += [f"--algorithm={self.algorithm}"] * (self.algorithm != "ppo")
        words += [f"--threads={self.threads}"] * (self.threads > 1)
        options = {
            key: value
            for key, value in self.options.items()
            if value != usual.options[key] or key in usual.game.held_out
        }
        for flag, pairs in (("-o", options), ("--set", asdict(cast(Any, self.settings)))):
            for key, value in pairs.items():
                words += [flag, f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
        return shlex.join(words)


def snapshot_file(folder: Path, steps: int) -> Path:
    return folder / "snapshots" / f"{steps}.npz"


def _split(setup: Setup, given: Mapping[str, Any]) -> tuple[Setup, dict[str, Any]]:
    """The game to train in, and the options that differ in its test. See `Game.held_out`."""
    held_out = {
        key: (train, test)
        for key, (train, test) in setup.game.held_out.items()
        if key not in given or setup.options[key] == train
    }
    train, test = ({key: values[part] for key, values in held_out.items()} for part in (0, 1))
    with contextlib.suppress(ValueError):  # a user's deck may be too small to have both parts
        Setup(setup.name, setup.options | test)
        return Setup(setup.name, setup.options | train), test
    return setup, {}


def _opponents(against: str | Sequence[str] | None, setup: Setup) -> dict[str, Agent]:
    """By default random, and the heuristic if the game has one. A solo game needs just a name."""
    if against is None:
        usual = {"random": load_agent("random", setup)}
        with contextlib.suppress(ValueError):
            usual |= {"heuristic": load_agent("heuristic", setup)} if setup.num_players > 1 else {}
        return usual
    specs = [against] if isinstance(against, str) else against
    if not specs or setup.num_players == 1:
        raise ValueError("against takes at least one agent, in a game that has opponents")
    agents = [load_agent(spec, setup) for spec in specs]
    return dict(zip(specs, agents, strict=True))
