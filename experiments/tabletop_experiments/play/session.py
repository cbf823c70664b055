"""One game with a person in one seat."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tabletop_envs import Agent, Setup, Turns
from tabletop_envs.core import checked_seed, read_option
from tabletop_envs.formats import require_new
from tabletop_envs.runtime import (
    OPEN,
    AgentLike,
    Arena,
    as_agent,
    complaint,
    find_game,
    has_memory,
    unpaired,
)
from tabletop_experiments.match import name_of
from tabletop_experiments.replays import Replay
from tabletop_experiments.replays.page import result_of


class Session:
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
        force: bool = False,
    ) -> None:
        if save:
            require_new(save, force=force)
        self._file, self._may_replace = save, force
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
        given = (list(against) * len(others))[: len(others)]
        self.names, lineup = [*map(name_of, given)], [*range(len(given))]
        self.names.insert(seat, "human")
        lineup.insert(seat, OPEN)
        self.adviser = None if hints is None else self._adviser(hints)
        if hints is None:
            with contextlib.suppress(ValueError):  # a game from elsewhere may have no heuristic
                self.adviser = self._adviser("heuristic")
        self._seed = checked_seed(seed) % 2**64
        agents = [as_agent(agent, setup) for agent in given]
        self._arena = Arena(setup, 1, agents, keep_history=True)
        self._arena.start(unpaired(self._seed, lineup, range(1))).settle()
        #: A copy of the game, which each move replaces.
        self.state = self._arena.get_state(0)

    @property
    def is_waiting(self) -> bool:
        """Whether an agent decides next."""
        return not self.state.is_over and self.state.player != self.seat

    def legal_moves(self) -> dict[int, str]:
        legal = self.state.action_mask(self.seat).nonzero()[0].tolist()
        return {action: self.setup.action_names[action] for action in legal}

    def move(self, action: int | str) -> None:
        self._require_turn()
        number = self.setup.action_number(action)
        if number not in self.legal_moves():
            raise ValueError(complaint(self.setup, number, self.seat, self.state.action_mask()))
        self._arena.move([number])
        self._settle()

    def let_agent_move(self) -> None:
        """An error from this is the referee's view: it may name the agent's legal moves."""
        self._arena.ask_agents()
        self._settle()

    def hint(self) -> int:
        self._require_turn()
        if self.adviser is None:
            raise ValueError("nobody gives hints in this game: name an agent with --hints")
        action = int(self.adviser.act_batch(Turns.of(self.state, self._seed))[0])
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

    def _adviser(self, given: AgentLike) -> Agent:
        agent = as_agent(given, self.setup)
        if has_memory(agent):
            agent = agent.clone()
            agent.start(self.setup, self.seat)
        return agent

    def _require_turn(self) -> None:
        if self.state.player != self.seat:
            raise ValueError("the game is over" if self.state.is_over else "it is not your move")

    def _settle(self) -> None:
        """Each move is saved at once, since a closed terminal or a kill gives no later chance."""
        self._arena.settle()
        self.state = self._arena.get_state(0)
        if self._file:
            if not self._may_replace:
                require_new(self._file, force=False)  # another game may have taken the name since
            self.replay().save(self._file)
            self._may_replace = True
