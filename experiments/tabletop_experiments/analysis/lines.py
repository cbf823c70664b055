"""How a move goes on: the mover's next decisions, up to the first that must wait to be known."""

import numpy as np

from tabletop_agents import bundle_of
from tabletop_envs import Agent, State

_LONGEST = 40
#: In a game that does not say where its moves end, luck shows as a difference between these.
_WORLDS = 48


def line_of(agent: Agent, state: State, action: int, seed: int) -> tuple[tuple[str, ...], str]:
    """The names of the decisions that follow `action`, and all of them in words."""
    seat, features = state.player, bundle_of(state.setup.name).value_features
    worlds = [state.sample_world(seat, seed + n) for n in range(1 if features else _WORLDS)]
    first, before, names = worlds[0], worlds[0].copy(), []
    while True:
        names.append(first.action_name(action))
        for world in worlds:
            world.apply(action)
        if len(names) > _LONGEST or any(world.player != seat for world in worlds):
            break
        if not (features.is_mid_move(first.record, before.record) if features else _agree(worlds)):
            break
        action = agent.choose(first, seed)
    return tuple(names[1:]), ", ".join(names)


def _agree(worlds: list[State]) -> bool:
    first, *others = (np.append(w.observe(w.player), w.action_mask()) for w in worlds)
    return all(np.array_equal(first, other) for other in others)
