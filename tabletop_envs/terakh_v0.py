"""Terakh under PettingZoo's usual names."""

from functools import partial

from tabletop_envs.adapters.aec import make
from tabletop_envs.games.terakh import GAME, adjacency

env = raw_env = partial(make, GAME.name)

__all__ = ["GAME", "adjacency", "env", "raw_env"]
