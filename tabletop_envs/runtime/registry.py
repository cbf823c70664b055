"""The games, by name. A game is imported when it is first asked for."""

import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from tabletop_envs.core.game import Game
from tabletop_envs.core.options import unknown

#: Other packages offer games through entry points in this group.
GROUP = "tabletop_envs.games"
_OURS = "tectonica_v0", "unearth_v0", "terra_v0", "terakh_v0", "terraforming_mars_v0"
_NAME = re.compile(r"[a-z][a-z0-9_]*_v\d+")
_added: dict[str, Game[Any, Any]] = {}


@cache
def _installed() -> dict[str, EntryPoint]:
    found = {name: EntryPoint(name, f"tabletop_envs.{name}:GAME", GROUP) for name in _OURS}
    for entry in entry_points(group=GROUP):
        if _NAME.fullmatch(entry.name):
            found.setdefault(entry.name, entry)
    return found


def game_names() -> list[str]:
    return [*_installed(), *_added]


def is_registered(name: str) -> bool:
    """Whether the game was added to this process, so that no other process knows it."""
    return name in _added


def find_game(name: str) -> Game[Any, Any]:
    if not isinstance(name, str) or name not in game_names():
        raise ValueError(unknown("game", name, game_names()))
    game = _added.get(name) or _installed()[name].load()
    if not isinstance(game, Game) or game.name != name:
        raise ValueError(f"the entry point {name} must be a Game of that name")
    return game


def add_game(game: Game[Any, Any]) -> None:
    if not _NAME.fullmatch(game.name):
        raise ValueError(f"a game's name must look like 'my_game_v0', unlike {game.name!r}")
    if game.name in game_names():
        raise ValueError(f"there is already a game called {game.name}")
    _added[game.name] = game
