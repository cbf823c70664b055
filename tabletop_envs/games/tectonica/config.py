"""The board that the options make."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.core import Config
from tabletop_envs.games.tectonica.state import BOUNDARY, Board


def configure(options: Mapping[str, Any]) -> Config[Board]:
    board = Board(middle=options["middle"], start=options["start"], has_safe_opening=True)
    if board.start > (latest := board.middle - BOUNDARY - 1):
        raise ValueError(
            f"start must be from 0 to {latest} with middle={board.middle}, not {board.start}"
        )
    return Config(tables=board)
