"""The PettingZoo AEC environment."""

import sys
from collections.abc import Iterator
from copy import deepcopy
from operator import index
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from tabletop_envs.adapters.rendering import (
    RENDER_FPS,
    RENDER_MODES,
    Frame,
    checked_render_mode,
    close_window,
    render,
)
from tabletop_envs.core.chance import checked_seed
from tabletop_envs.core.header import EVERYONE, MAX_SEATS
from tabletop_envs.core.options import unknown
from tabletop_envs.core.records import bytes_of
from tabletop_envs.runtime import kernels
from tabletop_envs.runtime.kernels import NOBODY, REFUSED
from tabletop_envs.runtime.log import Log
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State, check_position, given_position

_INTEGERS = {int, np.int64, np.int32}

Observation = dict[str, NDArray[Any]]


class TabletopEnv(AECEnv[str, Observation, int | None]):  # type: ignore[misc]
    """The PettingZoo AEC environment that `make` gives.

    Seat i is the agent "player_i". It checks its own use, so it needs no wrappers.
    """

    def __init__(self, setup: Setup, render_mode: str | None = None) -> None:
        #: The game and its options.
        self.setup = setup
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {
            "name": setup.name,
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(setup.num_players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: setup.action_space() for agent in self._seats}
        self.observation_spaces = {agent: self._new_space() for agent in self._seats}
        box = setup.observation_space()
        low, high = (np.tile(bound, setup.num_players) for bound in (box.low, box.high))
        self.state_space = spaces.Box(low, high, dtype=np.float32)
        self._seed: int | None = None
        self._episode = 0
        self._state = State(setup)
        # `_mask` and `_observation` belong to the pending decision. They can be trusted only
        # while nobody else holds the state, and so could have changed it.
        self._is_shared = False
        # While it is shared: how many moves the environment knows of.
        self._moves = 0
        self._mover = NOBODY
        self._bind()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    @property
    def game_state(self) -> State:
        """The game itself, as the referee sees it. Move with `step`, and look ahead in a copy."""
        self._require_reset()
        if not self._is_shared:
            self._is_shared, self._moves = True, len(self._state._log)
            self._state.vouched()
        return self._state

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the next game of this seed, or a copy of `options["state"]` under its revision."""
        position, setup = given_position(options), self.setup
        if position is not None:
            if isinstance(position, State) and position.setup.name == setup.name:
                setup = setup.under(position.setup.revision)
            position = check_position(setup, position)
        if seed is not None or self._seed is None:
            self._seed, self._episode = checked_seed(seed), 0
        if position or self._is_shared or self._state.setup is not setup:
            self._state, self._is_shared = position or State(setup), False
            self._bind()
        if position is None:
            self._mover, self._state._log = self._deal_and_look(self._seed, self._episode), Log()
            self._episode += 1
        else:
            self._mover = self._look()
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._mover]
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        """Take an action, by its number or its name. A finished agent takes None."""
        mover = self._mover
        if mover == NOBODY:
            self._dismiss(action)
            return
        number = index(action) if type(action) in _INTEGERS else self.setup.action_number(action)
        if self._is_shared:
            self._look_again()
        answer = self._move_and_look(number) if -1 < number < 2**31 else REFUSED
        if answer == REFUSED:
            self._paid[:] = self._state._move(number)
            self._moves = len(self._state._log)
            self._mover = mover = self._look()
        else:
            self._state._log.append((mover, number, answer & EVERYONE))
            self._moves += 1
            self._mover = mover = (answer >> MAX_SEATS) - 1
        if mover == NOBODY or self.setup.pays_score:
            self._pay()
        if mover != NOBODY:
            self.agent_selection = self.possible_agents[mover]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """The agent's "observation" and "action_mask". A waiting agent's mask is all zeros."""
        seat = self._seats.get(agent)
        if seat == self._mover:
            if self._is_shared:
                self._look_again()
            return {"observation": self._observation.copy(), "action_mask": self._mask.copy()}
        if seat is None:
            raise ValueError(unknown("agent", agent, self._seats))
        self._require_reset()
        self._observe(seat)
        return {
            "observation": self._other.copy(),
            "action_mask": np.zeros(len(self._mask), np.int8),
        }

    def last(
        self, observe: bool = True
    ) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        """The selected agent's observation, reward, `terminated`, `truncated` and info."""
        if self._mover == NOBODY:
            self._require_agent()
        agent = self.agent_selection
        return (
            self.observe(agent) if observe else None,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """The agent that is to act, again and again until all have left the game."""
        self._require_reset()
        for _ in range(min(max_iter, sys.maxsize)):
            if not self.agents:
                return
            yield self.agent_selection

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask of the selected agent, as booleans."""
        self._require_reset()
        return self._state.action_mask()

    def state(self) -> NDArray[np.float32]:
        """Every seat's observation, one after another, for a central critic."""
        self._require_reset()
        return np.concatenate([self._state.observe(seat) for seat in self._seats.values()])

    def render(self) -> Frame:
        """The game as the selected agent sees it."""
        self._require_reset()
        return render(self.render_mode, self._state, self._seats[self.agent_selection])

    def close(self) -> None:
        close_window(self.render_mode)

    def __copy__(self) -> Self:
        return deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not callable(value)}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        self.__dict__.update(attributes)
        self._bind()
        if self._mover != NOBODY:
            self._look()

    def _new_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self.setup.num_actions,), np.int8)
        return spaces.Dict({"observation": self.setup.observation_space(), "action_mask": mask})

    def _bind(self) -> None:
        """Each state gets a mask of its own, so no thread can judge a move by another's."""
        kernel, rules, record = self.setup.kernel, self._state.setup.rules, self._state.record
        self._mask = np.zeros(self.setup.num_actions, np.int8)
        self._observation = np.zeros(self.setup.observation_size, np.float32)
        self._paid = np.zeros(self.setup.num_players, np.float32)
        decision = rules, record, self._mask, self._observation
        memory = np.frombuffer(bytes_of(record), np.uint8)
        self._other = np.zeros_like(self._observation)
        self._deal_and_look = kernel(kernels.deal_and_look).bind(rules, memory, *decision[2:])
        self._look = kernel(kernels.look).bind(*decision)
        self._move_and_look = kernel(kernels.move_and_look).bind(*decision, self._paid)
        self._observe = kernel(kernels.observe).bind(rules, record, self._other)

    def _require_reset(self) -> None:
        if self._seed is None:
            raise RuntimeError("call reset() first")

    def _require_agent(self) -> None:
        self._require_reset()
        if not self.agents:
            raise RuntimeError("the game is over and every agent has left: call reset()")

    def _look_again(self) -> None:
        if len(self._state._log) != self._moves or self._look() != self._mover:
            raise RuntimeError(
                "game_state was moved on behind the environment's back. Look ahead in"
                ' game_state.copy(), or start from a position with reset(options={"state": ...})'
            )

    def _pay(self) -> None:
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict(zip(self.agents, self._paid.tolist(), strict=True))
        self._accumulate_rewards()
        if self._mover == NOBODY:
            ending = "truncations" if self._state.is_truncated else "terminations"
            setattr(self, ending, dict.fromkeys(self.agents, True))
            self.agent_selection = self.agents[0]

    def _dismiss(self, action: Any) -> None:
        self._require_agent()
        if action is not None:
            raise ValueError(f"action {action!r} is not legal: a finished agent must step None")
        agent = self.agents.pop(0)
        del self.terminations[agent], self.truncations[agent], self.infos[agent]
        del self._cumulative_rewards[agent]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self.agent_selection = self.agents[0] if self.agents else agent


def make(name: str, *, render_mode: str | None = None, **options: Any) -> TabletopEnv:
    """A PettingZoo AEC environment of the game with that name and those options."""
    return TabletopEnv(Setup(name, options), render_mode)
