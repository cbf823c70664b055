"""All that agents know of one game, and how it is found."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tabletop_agents.encoder import Encoder
    from tabletop_agents.evaluator import LinearEvaluator
    from tabletop_agents.heuristic import Heuristic
    from tabletop_agents.value.features import ValueFeatures
    from tabletop_envs import Setup

#: A package offers a bundle through an entry point in this group, named for the versioned game.
GROUP = "tabletop_agents.bundles"


@dataclass(frozen=True)
class Bundle:
    """All that agents know of one game. Each part is optional."""

    game: str
    #: The agent `heuristic`, and the rollout policy of `ismcts`.
    heuristic: Heuristic | None = None
    #: What a scorer network sees of an observation.
    features: Encoder | None = None
    #: How `ismcts` judges a game that is not over. Without one, it takes the score so far.
    evaluator: LinearEvaluator | None = None
    #: What a value network sees of a position. Without them, it reads the observation.
    value_features: ValueFeatures | None = None
    #: Defaults for the settings of `ismcts`. Those of the heuristic that it rolls out with win.
    search: Mapping[str, float] = field(default_factory=dict)
    #: The folder of the agent `ppo`, with files like `<game>-2p.npz` and `<game>-4p-<label>.npz`.
    weights: Path | None = None
    #: The weights file of the agent `champion`, which is a value network, or a function that picks
    #: one for a `Setup`.
    champion: Path | Callable[[Setup], Path] | None = None

    def __post_init__(self) -> None:
        for part in (self.heuristic, self.features, self.evaluator, self.value_features):
            if part is not None and part.game != self.game:
                raise ValueError(f"{part.program.name} cannot be in the bundle of {self.game}")

    def champion_for(self, setup: Setup) -> Path | None:
        return self.champion(setup) if callable(self.champion) else self.champion


def duel_or_table(folder: Path) -> Callable[[Setup], Path]:
    """A `champion` with one file for two players, and one for more."""
    return lambda setup: folder / f"champion{'-duel' * (setup.num_players == 2)}.npz"


_bundles: dict[str, Bundle] = {}


def register_bundle(bundle: Bundle) -> None:
    """Give this process a game's bundle. It takes the place of one that is installed."""
    if not isinstance(bundle, Bundle):
        raise ValueError(f"only a Bundle can be registered, not {bundle!r:.60}")
    _bundles[bundle.game] = bundle


def bundle_of(game: str) -> Bundle:
    """The game's bundle, which is empty if none is registered or installed."""
    if game not in _bundles:
        _bundles[game] = _installed(game)
    return _bundles[game]


def has_registered_bundle(game: str) -> bool:
    """Whether this process has another bundle for the game than a new process would find."""
    return bundle_of(game) != _installed(game)


def _installed(game: str) -> Bundle:
    entries = {entry.value: entry for entry in entry_points(group=GROUP, name=game)}
    if len(entries) > 1:
        raise ValueError(f"{game} has more than one bundle: {' and '.join(sorted(entries))}")
    bundle = entries.popitem()[1].load() if entries else Bundle(game)
    if not isinstance(bundle, Bundle) or bundle.game != game:
        raise ValueError(f"the entry point {game} in {GROUP} must be a Bundle of that game")
    return bundle
