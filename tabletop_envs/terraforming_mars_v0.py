"""Terraforming Mars under PettingZoo's usual names."""

from functools import partial

from tabletop_envs.adapters.aec import make
from tabletop_envs.games.terraforming_mars import GAME

env = raw_env = partial(make, GAME.name)

__all__ = ["GAME", "env", "raw_env"]
