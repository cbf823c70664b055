"""One game with a person in one seat."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from tabletop_envs import Agent, Setup, State, Turns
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
from tabletop_experiments.play.revealing import reveals
from tabletop_experiments.replays import Replay
from tabletop_experiments.replays.page import result_of

#: The person's name among a replay's agents.
HUMAN = "human"


class NotSavedError(ValueError):
    """The move was made, but its file could not be written."""


class Hint(NamedTuple):
    action: int
    #: This and the final lead, in points, are None from an agent that only names its move.
    win_chance: float | None = None
    lead: float | None = None
    #: The whole move in words, if it takes several decisions.
    plan: str = ""


class _Checkpoint(NamedTuple):
    replay: Replay
    last_seen: State


class Session:
    """`state` and `replay` are the referee's view. All else is what the person may know."""

    def __init__(
        self,
        replay: Replay,
        against: Sequence[AgentLike],
        *,
        seat: int = 0,
        hints: AgentLike | None = None,
        save: Path | None = None,
        force: bool = False,
    ) -> None:
        """Go on from the end of `replay`."""
        if replay.final.is_over:
            raise ValueError("this game is over, so it cannot be continued")
        if save:
            require_new(save, force=force)
        self.file, self._on_disk = save, _content(save)
        self.setup = setup = replay.setup
        self.seat, others = setup.checked_seat(seat), setup.num_players - 1
        if len(against) not in (1, others):
            raise ValueError(
                f"give one agent, or one for each of {others} other seats, not {len(against)}"
            )
        self.against = (list(against) * others)[:others]
        self.names, lineup = [*map(name_of, self.against)], [*range(others)]
        self.names.insert(seat, HUMAN)
        lineup.insert(seat, OPEN)
        self.replay = dataclasses.replace(replay, agents=tuple(self.names))
        self._adviser = None if hints is None else self._started(as_agent(hints, setup))
        agents = [as_agent(agent, setup) for agent in self.against]
        self._arena = Arena(setup, 1, agents, keep_history=True)
        self._arena.start(unpaired(replay.seed, lineup, range(1)))
        #: The position that the person's last decision left.
        self.last_seen, mover = replay.final, seat
        for state in replay.states():
            if mover == seat:
                self.last_seen = state
            if (mover := state.player) != seat:
                self._put_to_agent(state)
        #: It counts every change, so that it never repeats after a move is taken back.
        self.step = 0
        #: The game before each decision that can still be taken back.
        self._checkpoints: list[_Checkpoint] = []
        #: Why no earlier move can be.
        self._why_final = "there is no move to take back"

    @classmethod
    def new(
        cls,
        name: str,
        options: Mapping[str, Any],
        against: Sequence[AgentLike],
        *,
        seed: int | None = None,
        **settings: Any,
    ) -> Self:
        """Several agents set the number of players."""
        if len(against) > 1 and "num_players" not in options:
            seats = find_game(name).all_options["num_players"]
            count = read_option("you and the agents together", seats, len(against) + 1)
            options = {**options, "num_players": count}
        return cls(deal(Setup(name, {**options, "on_illegal": "raise"}), seed), against, **settings)

    @property
    def state(self) -> State:
        """Each move replaces it."""
        return self.replay.final

    @property
    def is_waiting(self) -> bool:
        """Whether an agent decides next."""
        return not self.state.is_over and self.state.player != self.seat

    @property
    def is_mid_move(self) -> bool:
        return self.state.player == self.seat and self.setup.game.is_mid_move(self.state.record)

    @property
    def why_final(self) -> str:
        """Why the person's last move cannot be taken back, or "" if it can."""
        return "" if self._checkpoints else self._why_final

    def legal_moves(self) -> dict[int, str]:
        legal = self.state.action_mask(self.seat).nonzero()[0].tolist()
        return {action: self.setup.action_names[action] for action in legal}

    def move(self, action: int | str) -> None:
        number, before = self._legal(action), self.state
        self._checkpoints.append(_Checkpoint(self.replay, self.last_seen))
        self.replay = self.replay.after(number)
        self.last_seen = self.state
        if self.state.is_over:
            self._make_final("the game is over")
        elif reveals(before, number, self.state):
            self._make_final("your move has shown you something new, such as a card or a roll")
        self._changed()

    def take_back(self) -> None:
        """All the decisions of the last move, as far as they revealed nothing."""
        if self.why_final:
            raise ValueError(self.why_final)
        self.replay, self.last_seen = self._checkpoints.pop()
        while self._checkpoints and self.is_mid_move:
            self.replay, self.last_seen = self._checkpoints.pop()
        self._changed()

    def let_agent_move(self) -> None:
        """An error from this is the referee's view: it may name the agent's legal moves."""
        arena, mover = self._arena, self.state.player
        if arena.get_state(0).record != self.state.record:
            self._put_to_agent(self.state)
        arena.ask_agents()
        arena.settle()
        self.replay = self.replay.after(arena.get_state(0).history(mover)[-1].name)
        self._make_final("another seat has moved since")
        self._changed()

    def targets(self, actions: Iterable[int]) -> dict[int, dict[int, str]]:
        """For those actions that go on with no luck in between: the next choices and labels."""
        found = {}
        for action in map(self._legal, actions):
            world = self.state.sample_world(self.seat, 0)
            dice = world.record.rng
            world.apply(action)
            if world.record.rng == dice and self.setup.game.is_mid_move(world.record):
                found[action] = world.labels(self.seat)
        return found

    def hints(self) -> list[Hint]:
        """The best few moves, or the one move of the agent that was named to give hints."""
        from tabletop_experiments.analysis import hint

        self._require_turn()
        if self._adviser is None:
            return [
                Hint(move.action, move.win_chance, move.lead, move.text * bool(move.line))
                for move in hint(self.state).moves
            ]
        action = int(self._adviser.act_batch(Turns.of(self.state, self.replay.seed))[0])
        if action not in self.legal_moves():
            raise ValueError(f"the hint was action {action}, which is not legal")
        return [Hint(action)]

    def result(self) -> list[list[str]] | None:
        """The score breakdown, once the game is over."""
        return result_of(self.state, self.names) if self.state.is_over else None

    def _started(self, agent: Agent) -> Agent:
        if has_memory(agent):
            agent = agent.clone()
            agent.start(self.setup, self.seat)
        return agent

    def _require_turn(self) -> None:
        if self.state.player != self.seat:
            raise ValueError("the game is over" if self.state.is_over else "it is not your move")

    def _legal(self, action: int | str) -> int:
        self._require_turn()
        number = self.setup.action_number(action)
        if number not in self.legal_moves():
            raise ValueError(complaint(self.setup, number, self.seat, self.state.action_mask()))
        return number

    def _make_final(self, reason: str) -> None:
        self._checkpoints, self._why_final = [], reason

    def _put_to_agent(self, state: State) -> None:
        """It draws the decision's seed. A saved game draws its old ones again, to go on alike."""
        self._arena.set_state(0, state)
        self._arena.settle()

    def _changed(self) -> None:
        """Each move is saved at once, since a closed terminal or a kill gives no later chance."""
        self.step += 1
        if not self.file:
            return
        try:
            if _content(self.file) not in (None, self._on_disk):
                raise NotSavedError(
                    f"{self.file} exists and holds another game, so this is unsaved"
                )
            self.replay.save(self.file)
            self._on_disk = _content(self.file)
        except OSError as error:
            raise NotSavedError(f"cannot save to {self.file}: {error.strerror}") from None


def deal(setup: Setup, seed: int | None = None) -> Replay:
    """A game that has had no move yet."""
    seed = checked_seed(seed) % 2**64
    return Replay.of(State.deal(setup, seed), seed)


def _content(file: Path | None) -> bytes | None:
    return file.read_bytes() if file and file.exists() else None
