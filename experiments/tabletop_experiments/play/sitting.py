"""One game with a person in one seat."""

import contextlib
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tabletop_envs import Agent, Setup, State
from tabletop_envs.core.options import read_option
from tabletop_envs.runtime.agent import has_memory
from tabletop_envs.runtime.opponents import AgentLike, as_agent
from tabletop_envs.runtime.registry import find_game
from tabletop_experiments.match import name_of
from tabletop_experiments.replay_export import result_of
from tabletop_experiments.replays import Replay


class Sitting:
    """`state` and `replay` are the referee's view. All else is what the person may know."""

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        against: Sequence[AgentLike],
        *,
        seat: int = 0,
        hints: AgentLike | None = None,
        seed: int | None = None,
        save: Path | None = None,
    ) -> None:
        if save and save.exists():
            raise ValueError(f"{save} exists, and a game never overwrites: choose another name")
        if len(against) > 1 and "num_players" not in options:
            seats = find_game(name).all_options["num_players"]
            count = read_option("you and the agents together", seats, len(against) + 1)
            options = {**options, "num_players": count}
        self.setup = setup = Setup(name, {**options, "on_illegal": "raise"})
        self.seat = setup.checked_seat(seat)
        others = [other for other in range(setup.num_players) if other != seat]
        if len(against) not in (1, len(others)):
            raise ValueError(
                f"give one agent, or one for each of {len(others)} other seats, not {len(against)}"
            )
        given = dict(zip(others, list(against) * len(others), strict=False))
        self.names = [name_of(given.get(place, "human")) for place in range(setup.num_players)]
        self._agents = {other: self._seated(agent, other) for other, agent in given.items()}
        self.adviser = None if hints is None else self._seated(hints, seat)
        if hints is None:
            with contextlib.suppress(ValueError):  # a game from elsewhere may have no heuristic
                self.adviser = self._seated("heuristic", seat)
        self._seed = secrets.randbits(63) if seed is None else seed
        self.state = State.deal(setup, self._seed)
        self._file = save
        if save:  # find out now, and not after an hour's play, if it cannot be written
            self.replay().save(save)
            save.unlink()

    @property
    def is_waiting(self) -> bool:
        """Whether an agent decides next."""
        return self.state.player in self._agents

    def legal_moves(self) -> dict[int, str]:
        legal = self.state.action_mask(self.seat).nonzero()[0].tolist()
        return {action: self.setup.action_names[action] for action in legal}

    def move(self, action: int | str) -> None:
        self._require_turn()
        self._apply(action)

    def let_agent_move(self) -> None:
        """An error from this is the referee's view: it may name the agent's legal moves."""
        self._apply(self._agents[self.state.player].choose(self.state, self._seed))

    def hint(self) -> int:
        self._require_turn()
        if self.adviser is None:
            raise ValueError("nobody gives hints in this game: name an agent with --hints")
        action = self.adviser.choose(self.state, self._seed)
        if action not in self.legal_moves():
            raise ValueError(f"the hint was action {action}, which is not legal")
        return action

    def log(self) -> list[tuple[int, str]]:
        moves = self.state.history(self.seat)
        return [
            (move.seat, "a secret move" if move.action is None else move.name) for move in moves
        ]

    def result(self) -> list[list[str]] | None:
        """The score breakdown, once the game is over."""
        return result_of(self.state, self.names) if self.state.is_over else None

    def replay(self) -> Replay:
        return Replay.of(self.state, self._seed, agents=self.names)

    def save(self) -> None:
        if self._file and self.state.record.steps:
            self.replay().save(self._file)

    def _seated(self, given: AgentLike, seat: int) -> Agent:
        agent = as_agent(given, self.setup)
        if has_memory(agent):
            agent = agent.clone()
            agent.start(self.setup, seat)
        return agent

    def _require_turn(self) -> None:
        if self.state.player != self.seat:
            raise ValueError("the game is over" if self.state.is_over else "it is not your move")

    def _apply(self, action: int | str) -> None:
        self.state.apply(action)
        if self.state.is_over:
            self.save()
