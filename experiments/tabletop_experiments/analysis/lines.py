"""How a move goes on: the mover's next decisions, up to the first that must wait to be known."""

import re

import numpy as np

from tabletop_agents import bundle_of
from tabletop_envs import Agent, State
from tabletop_envs.core import bytes_of

_LONGEST = 40
#: In a game that does not say where its moves end, luck shows as a difference between these.
_WORLDS = 48
#: These show whether a move's story tells of a card that was only sampled.
_STORIES = 4


def line_of(agent: Agent, state: State, action: int, seed: int) -> tuple[tuple[str, ...], str]:
    """The names of the decisions that follow `action`, and the whole move in words."""
    seat, features = state.player, bundle_of(state.setup.name).value_features
    is_mid_move = features.is_mid_move if features else None
    state = State(state.setup, bytes_of(state.record))  # neither its past nor its deal is told
    state.record.steps = max(state.record.steps, 1)
    state.vouched()
    worlds = [
        state.sample_world(seat, seed + n) for n in range(_STORIES if is_mid_move else _WORLDS)
    ]
    first, before, names, labels = worlds[0], worlds[0].copy(), [], []
    while True:
        names.append(first.action_name(action))
        labels.append(short_label(first.labels()[action]))
        for world in worlds:
            world.apply(action)
        if len(names) > _LONGEST or any(world.player != seat for world in worlds):
            break
        if not (is_mid_move(first.record, before.record) if is_mid_move else _agree(worlds)):
            break
        action = agent.choose(first, seed)
        if not all(world.action_mask()[action] for world in worlds):
            break
    story = _story(before, worlds[:_STORIES], len(names))
    return tuple(names[1:]), story or " ".join(labels)


def short_label(label: str) -> str:
    """What a choice is, without the details that follow a colon or a bracket."""
    return re.split(r": | \(|\.$|\. ", label)[0] + "."


def _agree(worlds: list[State]) -> bool:
    first, *others = (np.append(w.observe(w.player), w.action_mask()) for w in worlds)
    return all(np.array_equal(first, other) for other in others)


def _story(before: State, worlds: list[State], decisions: int) -> str:
    """The move's events, if they tell all of it and nothing that luck or a secret decides."""
    seat, first = before.player, worlds[0]
    if first.record.rng != before.record.rng or (first.is_over and first.setup.game.has_secrets):
        return ""
    told, *others = (world.events(seat) for world in worlds)
    is_whole = told and told[-1].decision >= decisions - 1
    return " ".join(told) if is_whole and all(other == told for other in others) else ""
