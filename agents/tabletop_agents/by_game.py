"""Finding what has been written for one game."""

from importlib import import_module
from typing import Any


def part_for(game: str, package: str, name: str) -> Any:
    """That global of the module in `tabletop_agents.<package>` that is named for the game."""
    module = f"tabletop_agents.{package}.{game.rpartition('_v')[0]}"
    try:
        part = getattr(import_module(module), name)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        return None
    return part if part.game == game else None
