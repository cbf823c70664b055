"""Terakh under PettingZoo's usual names."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.adapters.aec import make
from tabletop_envs.games.terakh import GAME
from tabletop_envs.games.terakh.board import neighbours, tile_count
from tabletop_envs.runtime.state import State

env = raw_env = partial(make, GAME.name)

__all__ = ["GAME", "adjacency", "env", "raw_env"]


def adjacency(state: State) -> NDArray[np.bool_]:
    """Which tiles are adjacent, portals included, as a symmetric matrix. It holds all game."""
    if not isinstance(state, State) or state.setup.name != GAME.name:
        raise ValueError(f"expected a State of {GAME.name}, not {state!r:.60}")
    s = state.record
    matrix = np.zeros((tile_count(s), tile_count(s)), bool)
    for tile, row in enumerate(matrix):
        row[list(neighbours(state.setup.config.tables.boards[s.board], tile))] = True
    return matrix
