"""Modern board games as reinforcement-learning environments."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tabletop_envs.adapters.aec import TabletopEnv, make
from tabletop_envs.adapters.registration import register, register_ours
from tabletop_envs.core.events import Event
from tabletop_envs.runtime.agent import Agent, Turn, Turns
from tabletop_envs.runtime.batch import Batch, Step, make_batch
from tabletop_envs.runtime.positions import load_position
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import Move, State, load_state, new_game

if TYPE_CHECKING:
    from tabletop_envs.runtime.registry import game_names as games
else:
    from tabletop_envs import games

    def __getattr__(name: str) -> object:
        """A game's module, such as `unearth_v0`, is imported when it is first asked for."""
        if name in games() and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__version__ = "0.2.0"
__all__ = [
    "Agent",
    "Batch",
    "Event",
    "Move",
    "Setup",
    "State",
    "Step",
    "TabletopEnv",
    "Turn",
    "Turns",
    "games",
    "load_position",
    "load_state",
    "make",
    "make_batch",
    "new_game",
    "register",
]

register_ours()
