"""Running games: a setup, a state, a batch of states, and the agents that play in them."""

from tabletop_envs.runtime import (
    agent_kernels,
    arena_kernels,
    batch_kernels,
    concurrency,
    kernels,
    masks,
    playout,
)
from tabletop_envs.runtime.agent import (
    DECISIONS_AT_ONCE,
    CompiledForm,
    Exchange,
    Integers,
    ObservingForm,
    compiled_form_of,
    has_memory,
    is_batched,
)
from tabletop_envs.runtime.arena import Arena
from tabletop_envs.runtime.batch import usual_length
from tabletop_envs.runtime.illegal import complaint
from tabletop_envs.runtime.kernels import REFUSED, Rules
from tabletop_envs.runtime.masks import words_for
from tabletop_envs.runtime.one_seat import OneSeatBatch, Opponents
from tabletop_envs.runtime.opponents import AgentLike, as_agent
from tabletop_envs.runtime.playout import random_move
from tabletop_envs.runtime.progress import progress_bar
from tabletop_envs.runtime.registry import find_game, game_names, is_registered
from tabletop_envs.runtime.schedule import OPEN, Schedule, paired, unpaired
from tabletop_envs.runtime.state import given_position
from tabletop_envs.runtime.view_keys import view_key

#: The compiled loops that serve every game.
PROGRAMS = [part.PROGRAM for part in (kernels, batch_kernels, agent_kernels, arena_kernels)]

__all__ = [
    "DECISIONS_AT_ONCE",
    "OPEN",
    "PROGRAMS",
    "REFUSED",
    "AgentLike",
    "Arena",
    "CompiledForm",
    "Exchange",
    "Integers",
    "ObservingForm",
    "OneSeatBatch",
    "Opponents",
    "Rules",
    "Schedule",
    "as_agent",
    "batch_kernels",
    "compiled_form_of",
    "complaint",
    "concurrency",
    "find_game",
    "game_names",
    "given_position",
    "has_memory",
    "is_batched",
    "is_registered",
    "kernels",
    "masks",
    "paired",
    "playout",
    "progress_bar",
    "random_move",
    "unpaired",
    "usual_length",
    "view_key",
    "words_for",
]
