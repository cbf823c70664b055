"""The settings of self-play training. Reading them needs no torch."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from tabletop_envs.core import Choice, Custom, Integer, Number, Switch, read_option, read_options

SHAPING = Number(0.02, 0, 100, "the reward for a point of lead")


def setting(option: Any) -> Any:
    return field(default=option.default, metadata={"option": option})


def _names(value: Any) -> tuple[str, ...]:
    names = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise ValueError
    return tuple(names)


def _network(value: Any) -> str:
    name = f"{value.__module__}:{value.__qualname__}" if isinstance(value, type) else value
    if not isinstance(name, str) or not re.fullmatch(r"auto|mlp|scorer|\w[\w.]*:\w[\w.]*", name):
        raise ValueError
    return name


@dataclass(frozen=True, kw_only=True)
class Declared:
    """Settings whose fields are each a `setting`, and are checked."""

    def __post_init__(self) -> None:
        for name, option in self._options().items():
            object.__setattr__(self, name, read_option(name, option, getattr(self, name)))

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """Like `Settings(**given)`, but it explains an unknown name too."""
        return cls(**read_options("training", cls._options(), given))

    @classmethod
    def _options(cls) -> dict[str, Any]:
        return {each.name: each.metadata["option"] for each in fields(cls)}


@dataclass(frozen=True, kw_only=True)
class Settings(Declared):
    """The settings of PPO. Where Stable-Baselines3 has a name for one, it has that name here."""

    num_envs: int = setting(Integer(512, 1, 2**16, "games that are played at once"))
    n_steps: int = setting(Integer(16, 2, 2**16, "the learner's decisions per game in a rollout"))
    batch_size: int = setting(Integer(1024, 2, 2**20, "decisions in a gradient step"))
    n_epochs: int = setting(Integer(3, 1, 100, "passes over each rollout"))
    learning_rate: float = setting(Number(2e-3, 0, 1, "at the start; it falls to a tenth"))
    gamma: float = setting(Number(1.0, 0, 1, "the discount"))
    gae_lambda: float = setting(Number(0.9, 0, 1, "how far advantages look ahead"))
    ent_coef: float = setting(Number(0.01, 0, 1, "the entropy bonus at the start; it falls to 0"))
    optimizer: str = setting(Choice(("adam", "muon"), "for the hidden layers"))
    bfloat16: bool = setting(Switch(False, "quicker on a CPU that has it, and slow on others"))
    shaping: float = setting(SHAPING)
    imitation_steps: int = setting(Integer(0, 0, 10**12, "first steps that copy the heuristic"))
    network: str = setting(
        Custom(
            "auto",
            "'auto', 'mlp', 'scorer' or module:Class",
            _network,
            "auto is the scorer, if the game has an encoder",
        )
    )
    width: int = setting(Integer(128, 1, 4096, "units in a hidden layer"))
    depth: int = setting(Integer(2, 1, 8, "hidden layers"))
    action_width: int = setting(Integer(48, 1, 4096, "the scorer's units for each action"))
    snapshot_every: int = setting(Integer(4, 1, 10**6, "rollouts between snapshots"))
    latest_share: float = setting(Number(0.6, 0, 1, "of the snapshots' seats, for the latest"))
    bots: tuple[str, ...] = setting(Custom(("random",), "agents' names", _names, "other opponents"))
    bot_share: float = setting(Number(0.1, 0, 1, "of the opponents' seats, for the bots"))

    @property
    def round_steps(self) -> int:
        """The learner's decisions in a rollout."""
        return self.num_envs * self.n_steps
