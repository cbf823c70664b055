"""The earlier revisions of the rules, under which the files that they made still open."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.core import Config
from tabletop_envs.games.tectonica.config import configure
from tabletop_envs.games.tectonica.state import Board


def revision_1(options: Mapping[str, Any]) -> Config[Board]:
    """In a first turn, a normal fault or a reversed advance could still lose the game."""
    config = configure(options)
    config.tables.has_safe_opening = False
    return config
