"""The ways in which users may give an agent."""

import os
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Any

from tabletop_envs.runtime.agent import Agent, Turn
from tabletop_envs.runtime.setup import Setup

#: An agent, its name, or a function from an observation and a mask to an action.
AgentLike = Agent | str | os.PathLike[str] | Callable[[Any, Any], int]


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
