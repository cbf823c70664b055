"""Makes the games known to `pettingzoo.make` and `gymnasium.make`."""

from typing import Any

import gymnasium
import pettingzoo

from tabletop_envs.core.game import Game
from tabletop_envs.runtime.registry import add_game, game_names


def register(game: Game[Any, Any]) -> None:
    """Add a game of your own, under `game.name`."""
    add_game(game)
    _announce(game.name)


def register_ours() -> None:
    for name in game_names():
        _announce(name)


def environment_id(name: str) -> str:
    """A game's id in Gymnasium and PettingZoo, such as "tabletop/TerraformingMars-v0"."""
    *words, version = name.split("_")
    return f"tabletop/{''.join(word.capitalize() for word in words)}-{version}"


def _announce(name: str) -> None:
    adapters = "tabletop_envs.adapters"
    pettingzoo.register("aec", environment_id(name), f"{adapters}.aec:make", kwargs={"name": name})
    gymnasium.register(
        environment_id(name),
        f"{adapters}.gym:OneSeatEnv",
        vector_entry_point=f"{adapters}.gym:OneSeatVectorEnv",
        kwargs={"name": name},
        # The environment checks itself, and a wrapper would hide `action_masks`.
        order_enforce=False,
        disable_env_checker=True,
    )
