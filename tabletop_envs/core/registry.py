"""The games, by name. A game is imported when it is first asked for."""

import re
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from tabletop_envs.core.game import Game
from tabletop_envs.core.options import unknown

#: Each has a module of its name in `tabletop_envs`, which holds it as `GAME`.
_OURS = "tectonica_v0", "unearth_v0", "terra_v0", "terakh_v0", "terraforming_mars_v0"
_added: dict[str, Game[Any, Any]] = {}


def game_names() -> list[str]:
    return [name for name in _OURS if find_spec(f"tabletop_envs.{name}")] + list(_added)


def find_game(name: str) -> Game[Any, Any]:
    if not isinstance(name, str) or name not in game_names():
        raise ValueError(unknown("game", name, game_names()))
    return _added.get(name) or import_module(f"tabletop_envs.{name}").GAME


def add_game(game: Game[Any, Any]) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]*_v\d+", game.name):
        raise ValueError(f"a game's name must look like 'my_game_v0', unlike {game.name!r}")
    if game.name in game_names():
        raise ValueError(f"there is already a game called {game.name}")
    _added[game.name] = game
