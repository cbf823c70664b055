"""Unearth under PettingZoo's usual names."""

from functools import partial

from tabletop_envs.adapters.aec import make
from tabletop_envs.games.unearth import GAME

#: The same as `tabletop_envs.make("unearth_v0")`. Each game has such a module.
env = raw_env = partial(make, GAME.name)

__all__ = ["GAME", "env", "raw_env"]
