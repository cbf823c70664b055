"""The settings of the value learner."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tabletop_agents.bundle import bundle_of
from tabletop_agents.settings import Declared, setting
from tabletop_agents.value.evaluation import MOST_WIDTH
from tabletop_agents.value.features import USUAL_GAMES
from tabletop_envs.core import Custom, Integer, Number, Switch


def _variants(value: Any) -> tuple[dict[str, Any], ...]:
    if not isinstance(value, list | tuple) or not value:
        raise ValueError
    if not all(isinstance(options, Mapping) for options in value):
        raise ValueError
    return tuple(json.loads(json.dumps(value, default=str)))


@dataclass(frozen=True, kw_only=True)
class ValueSettings(Declared):
    """A game's `ValueFeatures` may give other defaults."""

    games: int = setting(Integer(64, 1, 2**16, "games in a round, which is learned from once"))
    keep: float = setting(Number(0.4, 1e-3, 1, "the share of the positions that are learned from"))
    batch_size: int = setting(Integer(256, 1, 2**20, "positions in a gradient step"))
    learning_rate: float = setting(Number(1e-3, 0, 1, "it falls steadily over the run"))
    averaging: float = setting(Number(4.0, 1, 1e6, "rounds whose mean weights are played by"))
    td_lambda: float = setting(Number(0.9, 0, 1, "how far the targets look ahead"))
    width: int = setting(Integer(128, 1, MOST_WIDTH, "units in the first hidden layer"))
    top_width: int = setting(Integer(64, 1, MOST_WIDTH, "units in the second"))
    lead_scale: float = setting(Number(10.0, 1e-3, 1e6, "a usual final lead, in points"))
    margin: float = setting(Number(0.3, 0, 100, "the worth of that lead, beside a win"))
    temperature: float = setting(Number(0.003, 0, 100, "the noise in its choices, to explore"))
    corrects: bool = setting(Switch(False, "whether targets make up for what exploring gives away"))
    cancels_luck: bool = setting(Switch(False, "whether they count a move by its mean over worlds"))
    worlds: int = setting(Integer(6, 1, 1000, "sampled worlds in each round of halving"))
    finishes: int = setting(Integer(3, 0, 1000, "guessed moves that are finished with care"))
    longest_game: int = setting(Integer(2000, 3, 10**6, "decisions after which nobody wins"))
    variants: tuple[dict[str, Any], ...] = setting(
        Custom(({},), "a list of mappings", _variants, "changes of the options, played in turn")
    )

    @property
    def round_steps(self) -> int:
        return self.games

    @property
    def bots(self) -> tuple[str, ...]:
        """It meets nobody but itself."""
        return ()


def defaults_for(game: str) -> tuple[int, Mapping[str, Any]]:
    """The games of a run, and the settings that have other defaults in this game."""
    features = bundle_of(game).value_features
    return (features.games, features.settings) if features else (USUAL_GAMES, {})
