"""Agents in the seats of a batch's games."""

import os
from collections.abc import Callable, Sequence
from importlib.metadata import entry_points
from typing import Any

import numpy as np

from tabletop_envs.runtime.agent import Agent, Integers, Turn, has_memory
from tabletop_envs.runtime.batch import Batch, Step
from tabletop_envs.runtime.illegal import complaint
from tabletop_envs.runtime.setup import Setup

#: An agent, its name, or a function from an observation and a mask to an action.
AgentLike = Agent | str | os.PathLike[str] | Callable[[Any, Any], int]
#: In `Seating.table`: a seat that the caller plays.
VACANT = -1


class _FunctionAgent(Agent):
    needs_history = False

    def __init__(self, function: Callable[[Any, Any], int]) -> None:
        self._function = function

    def act(self, turn: Turn) -> int:
        return self._function(turn.observation, turn.action_mask)


def as_agent(given: AgentLike, setup: Setup) -> Agent:
    """Names are looked up through the entry points in the group "tabletop_envs.agents"."""
    if isinstance(given, str | os.PathLike):
        errors = {}
        for entry in entry_points(group="tabletop_envs.agents"):
            try:
                agent: Agent = entry.load()(given, setup)
            except ValueError as error:
                errors[str(error)] = error
            else:
                return agent
        if len(errors) == 1:
            raise errors.popitem()[1]  # with its traceback
        raise ValueError(" ".join(errors) or "install tabletop-envs to name agents")
    if isinstance(given, Agent):
        given.check(setup)
        return given
    if callable(given) and not isinstance(given, type):
        return _FunctionAgent(given)
    raise ValueError(f"an opponent is an Agent, a name or a function, not {given!r:.60}")


class Seating:
    """Knows who sits where, and asks each agent for all its decisions at once."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        #: [envs, seats]: keys of `agents`.
        self.table = np.full((batch.num_envs, batch.num_players), VACANT)
        self.agents: dict[int, Agent] = {}
        self._next_key = 0
        self._clones: dict[tuple[int, int, int], Agent] = {}

    def add(self, agent: Agent) -> int:
        """Gives the key to seat this agent by."""
        self._batch.keep_history |= agent.needs_history
        self.agents[self._next_key] = agent
        self._next_key += 1
        return self._next_key - 1

    def forget_all_but(self, keys: Sequence[int]) -> None:
        """Drop the other agents, except those that are in the middle of a game."""
        kept = {*keys, *np.unique(self.table).tolist()}
        self.agents = {key: agent for key, agent in self.agents.items() if key in kept}
        self._clones = {place: clone for place, clone in self._clones.items() if place[0] in kept}

    def start(self, games: Integers, keys: Integers) -> None:
        """Seat agents, as [games, seats], for games that have just been dealt."""
        self.table[games] = keys
        for key, agent in self.agents.items():
            if has_memory(agent):
                for row, seat in np.argwhere(keys == key).tolist():
                    place = key, int(games[row]), seat
                    if place not in self._clones:
                        self._clones[place] = agent.clone()
                    self._clones[place].start(self._batch.setup, seat)

    def actions(self, step: Step, games: Integers) -> Integers:
        """[envs]: the seated agents' actions in these games, and 0 elsewhere."""
        actions = np.zeros(self._batch.num_envs, np.int64)
        movers = self.table[games, step.player[games]]
        for key in np.unique(movers).tolist():
            agent, own = self.agents[key], games[movers == key]
            if has_memory(agent):
                for game in own.tolist():
                    clone = self._clones[key, game, int(step.player[game])]
                    actions[[game]] = self._ask(clone, step, np.array([game]))
            else:
                actions[own] = self._ask(agent, step, own)
        return actions

    def _ask(self, agent: Agent, step: Step, games: Integers) -> Integers:
        """An agent's illegal action is an error, never a free win for the others."""
        actions = np.asarray(agent.act_batch(self._batch.turns(step, games)))
        who = type(agent).__name__.lstrip("_")
        if actions.shape != games.shape or actions.dtype.kind not in "iu":
            raise ValueError(f"{who} must give {len(games)} whole numbers, not {actions!r:.60}")
        known = actions.clip(0, self._batch.setup.num_actions - 1)
        for row in np.flatnonzero((known != actions) | ~step.action_mask[games, known])[:1]:
            seat, mask = int(step.player[games[row]]), step.action_mask[games[row]]
            raise ValueError(
                f"{who}: {complaint(self._batch.setup, int(actions[row]), seat, mask)}"
            )
        return actions
