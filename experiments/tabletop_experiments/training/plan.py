"""All that decides a training run. Checking it needs no torch."""

import contextlib
import json
import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self, cast

from tabletop_agents import Policy
from tabletop_agents.networks import own
from tabletop_agents.settings import Settings
from tabletop_agents.value import ValueAgent
from tabletop_envs import Agent, Setup
from tabletop_envs.core import Choice, Integer, read_option, unknown
from tabletop_experiments.entrants import load_agent, sources_of
from tabletop_experiments.extras import require_extra
from tabletop_experiments.match import GAMES
from tabletop_experiments.plans import UNSTORED, GamePlan
from tabletop_experiments.training.learner import ALGORITHMS, LearnerSettings

STEPS = Integer(1_000_000, 1, 10**12, "decisions of the learner")
SEED = Integer(0, 0, 2**32 - 1, "fixes the whole result")
THREADS = Integer(1, 1, 1024, "threads for torch")
DEVICE = Choice(("auto", "cpu", "cuda"), "where torch learns; auto is a GPU if there is one")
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
    against: list[str] = field(default_factory=list, metadata=UNSTORED)
    #: Options that were not given, and have the value that the game declares for training.
    implied: tuple[str, ...] = field(default=(), metadata=UNSTORED)
    #: The weights that it starts from, as `_past` gives them.
    start: dict[str, Any] = field(default_factory=dict)
    #: The steps at which it had ended, before it was given more.
    extended_at: list[int] = field(default_factory=list)
    device: str = field(default=DEVICE.default, metadata=UNSTORED)

    @classmethod
    def checked(
        cls,
        game: str,
        steps: int | None = None,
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
        start_from: str | os.PathLike[str] | None = None,
        device: str = DEVICE.default,
    ) -> Self:
        if algorithm not in ALGORITHMS:
            raise ValueError(unknown("algorithm", algorithm, ALGORITHMS))
        if extra := ALGORITHMS[algorithm].extra:
            require_extra(extra)
        kind = ALGORITHMS[algorithm].settings
        given, (usual_steps, usual) = settings, ALGORITHMS[algorithm].defaults(game)
        steps = usual_steps if steps is None else steps
        if settings is None or isinstance(settings, Mapping):
            settings = kind.read({**usual, **(settings or {})})
        elif not isinstance(settings, kind):
            raise ValueError(f"{algorithm} takes {kind.__name__}, not {settings!r:.60}")
        setup, eval_options = _split(Setup(game, options or {}), options or {})
        opponents = _opponents(against, Setup(game, setup.options | eval_options, setup.revision))
        bots = {spec: load_agent(spec, setup) for spec in settings.bots}
        start: dict[str, Any] = {}
        if start_from is not None:
            spec = os.fspath(start_from)
            bots[spec] = load_agent(spec, setup)
            settings, start = (
                _fitted(settings, given, bots[spec], spec),
                _past(bots[spec], spec, setup),
            )
        if ":" in (network := getattr(settings, "network", "")):
            own.try_out(network, setup)
        rounds = -(-read_option("steps", STEPS, steps) // settings.round_steps)
        return cls(
            **setup.identity,
            sources=sources_of(setup, opponents | bots, network),
            is_revision_given="revision" in (options or {}),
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
            start=start,
            device=_checked_device(device, algorithm),
        )

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Self:
        checked = ALGORITHMS[settings["algorithm"]].settings.read(settings["settings"])
        return super().read({**settings, "settings": checked})

    def as_json(self) -> dict[str, Any]:
        unused = [key for key in ("start", "extended_at") if not getattr(self, key)]
        return {key: value for key, value in super().as_json().items() if key not in unused}

    def like(self, stored: Self) -> Self:
        """The first release held nothing out, and its runs go on as they began."""
        plan = self
        if stored.eval_options is None:
            declared = self.setup().game.options
            options = self.options | {key: declared[key].default for key in self.implied}
            is_same = options == stored.options
            plan = replace(self, options=options if is_same else self.options, eval_options=None)
        return GamePlan.like(replace(plan, extended_at=stored.extended_at), stored)

    @property
    def trained_against(self) -> list[str]:
        return [*dict.fromkeys([*self.settings.bots, *self.start.get("trained_against", [])])]

    @property
    def trained_with(self) -> dict[str, Any]:
        """The options that hold cards out. The weights that it starts from may have seen more."""
        own_values = {key: self.options[key] for key in self.setup().game.held_out}
        return own_values | dict(self.start.get("trained_with", {}))

    def evaluation_setup(self) -> Setup:
        return self.setup(**self.eval_options or {})

    def marks(self, count: int) -> list[int]:
        """Up to `count` evenly spaced ends of rounds, in steps. The last is the run's end."""
        size, parts = self.settings.round_steps, range(1, count + 1)
        return sorted({-(-part * self.steps // (count * size)) * size for part in parts})

    def command(self) -> str | None:
        """What repeats these weights. No flag gives a scheme or an extension."""
        usual = Setup(self.game, {})
        if self.scheme or self.extended_at:
            return None
        words = ["tabletop", "train", self.game, f"--steps={self.steps}", f"--seed={self.seed}"]
        words += [f"--algorithm={self.algorithm}"] * (self.algorithm != "ppo")
        words += [f"--threads={self.threads}"] * (self.threads > 1)
        words += [f"--from={self.start['agent']}"] if self.start else []
        options = {
            key: value
            for key, value in self.options.items()
            if value != usual.options[key] or key in usual.game.held_out
        }
        options |= {"revision": self.revision} if self.revision != usual.revision else {}
        for flag, pairs in (("-o", options), ("--set", asdict(cast(Any, self.settings)))):
            for key, value in pairs.items():
                words += [flag, f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
        return shlex.join(words)


def snapshot_file(folder: Path, steps: int) -> Path:
    return folder / "snapshots" / f"{steps}.npz"


def _fitted(settings: Any, given: object, agent: Agent, spec: str) -> Any:
    """The settings with the shape of the network that the run starts from.

    A value network may be given more units than it has.
    """
    kind = Policy if isinstance(settings, Settings) else ValueAgent
    if not isinstance(agent, kind):
        raise ValueError(f"--from takes weights or a run of the same algorithm, unlike {spec}")
    shape, usual = {}, type(settings)
    can_grow = ("width", "top_width") if kind is ValueAgent else ()
    for key, value in agent.shape.items():
        chosen = getattr(settings, key)
        is_given = key in given if isinstance(given, Mapping) else chosen != getattr(usual, key)
        if not is_given or chosen in (value, "auto"):
            shape[key] = value
        elif key not in can_grow or chosen < value:
            raise ValueError(f"{spec} has {key}={value}, so a run from it cannot have {chosen}")
    return replace(settings, **shape)


def _past(agent: Agent, spec: str, setup: Setup) -> dict[str, Any]:
    """What the report must still say of the weights that a run starts from.

    They are among its opponents, since self-play begins against them.
    """
    about = getattr(agent, "about", {})
    bots = about.get("trained_against", about.get("settings", {}).get("bots", []))
    seen = about.get("options", {}) | about.get("trained_with", {})
    held_out = setup.game.held_out.items()
    more = {key: seen[key] for key, (train, _) in held_out if seen.get(key, train) != train}
    return {"agent": spec, "trained_against": [*bots, spec], "trained_with": more}


def _checked_device(device: str, algorithm: str) -> str:
    if read_option("device", DEVICE, device) == "cuda":
        if ALGORITHMS[algorithm].extra is None:
            raise ValueError(f"{algorithm} learns on the CPU, so its device cannot be cuda")
        import torch

        if not torch.cuda.is_available():
            raise ValueError("device is cuda, but torch finds no GPU here: use auto or cpu")
    return device


def _split(setup: Setup, given: Mapping[str, Any]) -> tuple[Setup, dict[str, Any]]:
    """The game to train in, and the options that differ in its test. See `Game.held_out`."""
    held_out = {
        key: (train, test)
        for key, (train, test) in setup.game.held_out.items()
        if key not in given or setup.options[key] == train
    }
    train, test = ({key: values[part] for key, values in held_out.items()} for part in (0, 1))
    with contextlib.suppress(ValueError):  # a user's deck may be too small to have both parts
        Setup(setup.name, setup.options | test, setup.revision)
        return Setup(setup.name, setup.options | train, setup.revision), test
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
