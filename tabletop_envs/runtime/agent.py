"""The agent interface. It lives here so that an environment can seat opponents."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.chance import Stream, checked_seed, combine
from tabletop_envs.core.compiler import Function
from tabletop_envs.core.compiler.primitives import address_of
from tabletop_envs.core.compiler.rule import Rule
from tabletop_envs.core.events import Event
from tabletop_envs.core.records import Record, bytes_of
from tabletop_envs.runtime import agent_kernels
from tabletop_envs.runtime.concurrency import map_at_once
from tabletop_envs.runtime.masks import words_for
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import Move, State

Integers = NDArray[np.int64]
#: Compiled code comes back after this many decisions, so that Ctrl-C gets through.
DECISIONS_AT_ONCE = 512


class CompiledForm(NamedTuple):
    """An agent as a compiled `choose(world, tables, settings, mask) -> action`.

    `world` is sampled for the mover, and is the function's to change or to draw numbers from.
    Threads share `settings`, so it only reads those. With no function, each legal action is as
    likely as any other.
    """

    choose: Function | None = None
    settings: Record | None = None

    def chooser(self) -> tuple[int, int]:
        """The fields of a `Chooser`. They hold in this process, for as long as the form is kept."""
        choose = agent_kernels.UNIFORM if self.choose is None else self.choose.address
        return choose, 0 if self.settings is None else address_of(self.settings)

    def act_batch(self, turns: "Turns") -> Integers:
        """The same actions that it takes inside the arena."""
        setup, actions = turns.setup, np.empty(len(turns), np.int64)
        room = np.empty(setup.state_size, np.uint8), np.empty(words_for(setup.num_actions), "i8")
        turns._run(agent_kernels.choose_each, np.array(self.chooser()), *room, actions)
        return actions


class ObservingForm(NamedTuple):
    """An agent as a compiled `choose(rules, settings, observation, mask, seed, floats, integers)`.

    It sees what `act_batch` would, and no world. Threads share `settings`, so it works in the last
    two, which have at least `room` items each.
    """

    choose: Function
    settings: Record
    room: int
    #: Keeps alive the memory that `settings` has addresses of.
    owner: object = None

    def chooser(self) -> tuple[int, int]:
        return self.choose.address, address_of(self.settings)


Form = CompiledForm | ObservingForm


class Exchange(NamedTuple):
    """A prompt to a language model, and its reply."""

    #: The place of the game in its batch.
    game: int
    seat: int
    #: How many decisions came before this one.
    decision: int
    #: The whole text that the model was given.
    prompt: str
    #: The whole text that it gave back.
    reply: str
    #: None if the reply named no legal move.
    move: str | None


class Turns:
    """Decisions that wait in several games, a row each, as their movers see them."""

    def __init__(
        self,
        setup: Setup,
        *,
        games: Integers,
        seat: Integers,
        observation: NDArray[np.float32],
        action_mask: NDArray[np.bool_],
        seed: Integers,
        states: NDArray[np.uint8],
        state_of: Callable[[int], State],
        lock: AbstractContextManager[Any] | None = None,
        exchanges: list[Exchange] | None = None,
    ) -> None:
        self.setup = setup
        #: The place of each game in its batch.
        self.games = games
        #: [decisions]: the seat that decides.
        self.seat = seat
        #: [decisions, size]
        self.observation = observation
        #: [decisions, actions]
        self.action_mask = action_mask
        #: A fresh seed for each decision, from a stream that is apart from the game's dice.
        self.seed = seed
        self._states, self._state_of, self._lock = states, state_of, lock or nullcontext()
        self._exchanges = exchanges

    @classmethod
    def of(cls, state: State, seed: int | None = None) -> Self:
        """The pending decision of one state, as a batch of one."""
        if state.is_over:
            raise ValueError("the game is over, so there is nothing to decide")
        key = combine(combine(checked_seed(seed), Stream.AGENT), state.record.steps)
        return cls(
            state.setup,
            games=np.zeros(1, np.int64),
            seat=np.array([state.player]),
            observation=state.observe(state.player)[None],
            action_mask=state.action_mask()[None],
            seed=np.array([key & (2**63 - 1)]),
            states=np.frombuffer(bytes_of(state.record), np.uint8)[None],
            state_of=lambda _: state,
        )

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, row: int) -> "Turn":
        return Turn(self, range(len(self))[row])

    def uniform(self) -> NDArray[np.float64]:
        """A number for each decision, at least 0 and less than 1, taken from its seed."""
        return (self.seed >> 10) / 2.0**53

    def worlds(self) -> NDArray[np.uint8]:
        """The bytes of one sampled world for each decision, for compiled agents.

        After this, compiled code can trust `action_mask` and `seed`.
        """
        return self._run(agent_kernels.resample_each)

    def _run(self, loop: Rule, *arguments: Any) -> NDArray[np.uint8]:
        """Run it on copies of the games. Agents may have edited or replaced any of the arrays."""
        setup, count = self.setup, len(self)
        seats, self.seed = (np.ascontiguousarray(row, np.int64) for row in (self.seat, self.seed))
        self.action_mask = np.ascontiguousarray(self.action_mask, bool)
        with self._lock:
            states = self._states.take(self.games, axis=0)
        given = states, seats, self.action_mask, self.seed
        shapes = [(count, setup.state_size), (count,), (count, setup.num_actions), (count,)]
        if [array.shape for array in given] != shapes:
            raise ValueError(f"the arrays of these turns must keep their shapes, of {count} rows")
        run, legal = agent_kernels.PROGRAM.load(setup.mode)[loop], np.empty(setup.num_actions, bool)
        for first in range(0, count, DECISIONS_AT_ONCE):
            run(
                setup.rules, *given, legal, *arguments, first, min(first + DECISIONS_AT_ONCE, count)
            )
        return states


class Turn:
    """One decision, as its mover sees it. It is valid until the game moves on."""

    def __init__(self, turns: Turns, row: int) -> None:
        self._turns, self._row = turns, row
        #: The game and its options.
        self.setup = turns.setup
        #: The seat that decides.
        self.seat = int(turns.seat[row])
        #: What that seat knows, as a vector.
        self.observation: NDArray[np.float32] = turns.observation[row]
        #: Whether each action is legal.
        self.action_mask: NDArray[np.bool_] = turns.action_mask[row]

    @property
    def legal_actions(self) -> list[int]:
        """The numbers of the actions that the seat may take."""
        return self.action_mask.nonzero()[0].tolist()

    @cached_property
    def rng(self) -> np.random.Generator:
        """A generator for this decision. Draw from it, and a match repeats from its seed."""
        return np.random.default_rng(self._turns.seed[self._row])

    def sample_world(self, seed: int | None = None) -> State:
        """A game that fits all that this seat knows, to look ahead in."""
        seed = int(self.rng.integers(2**63)) if seed is None else seed
        return self._state().sample_world(self.seat, seed)

    def describe(self) -> str:
        """The position as text, with the legal moves."""
        return self._state().describe(self.seat)

    def history(self) -> list[Move]:
        """The moves so far, as this seat saw them."""
        return self._state().history(self.seat)

    def events(self, since: int = 0) -> list[Event]:
        """What happened, in sentences, from `history()[since]` on."""
        return self._state().events(self.seat, since)

    def question(self) -> str:
        """What this seat is asked."""
        return self._state().question(self.seat)

    def labels(self) -> dict[int, str]:
        """What each legal action does and costs."""
        return self._state().labels(self.seat)

    def record(self, prompt: str, reply: str, move: str | None) -> Exchange:
        """Tell the match or tournament of a model's reply, for its transcript and its counts."""
        game = int(self._turns.games[self._row])
        exchange = Exchange(game, self.seat, self._state().record.steps, prompt, reply, move)
        if self._turns._exchanges is not None:
            self._turns._exchanges.append(exchange)
        return exchange

    def _state(self) -> State:
        return self._turns._state_of(int(self._turns.games[self._row]))


class Agent:
    """The base class of all agents. Override `act`, or `act_batch` for many games at once."""

    #: Whether batches must record moves for `Turn.history`, which slows them down.
    needs_history = True
    #: How many decisions it may be asked for at once, each in a thread, if it mostly waits.
    concurrency = 1

    def check(self, setup: Setup) -> None:
        """Raise a `ValueError` if this agent cannot play that game."""

    def start(self, setup: Setup, seat: int) -> None:
        """A game starts. An agent that overrides this gets a `clone` for each of its seats."""

    def clone(self) -> Self:
        """A copy with a memory of its own. Override it to share what is large."""
        return deepcopy(self)

    def act(self, turn: Turn) -> int | str:
        """An action, by its number or its name."""
        raise NotImplementedError(f"{type(self).__name__} must override act or act_batch")

    def act_batch(self, turns: Turns) -> Integers | Sequence[int]:
        """An action's number for each decision. By default it calls `act` for each."""

        def act(row: int) -> int:
            return turns.setup.action_number(self.act(turns[row]))

        return map_at_once(act, range(len(turns)), self.concurrency)

    def compiled_form(self, setup: Setup) -> Form | None:
        """What the arena may run in place of `act_batch`, and that gives the same actions."""
        return None

    def probabilities(self, turns: Turns) -> NDArray[Any] | None:
        """The chance of each action, as [decisions, actions], if the agent can tell."""
        return None

    def choose(self, state: State, seed: int | None = None) -> int:
        """The agent's action in one game that you run yourself. One seed serves a whole game.

        It calls `start` at the seat's first decision in the state's history.
        """
        self.check(state.setup)
        turns, seat = Turns.of(state, seed), state.player
        if all(mover != seat for mover, _, _ in state._log):
            self.start(state.setup, seat)
        return int(self.act_batch(turns)[0])


def has_memory(agent: Agent) -> bool:
    return type(agent).start is not Agent.start


def is_batched(agent: Agent) -> bool:
    return type(agent).act_batch is not Agent.act_batch


def compiled_form_of(agent: Agent, setup: Setup) -> Form | None:
    """A subclass that changes how an agent decides does not inherit the compiled form."""
    for owner in (agent, *type(agent).__mro__):
        if "compiled_form" in vars(owner):
            return agent.compiled_form(setup)
        if vars(owner).keys() & {"act", "act_batch", "start"}:
            break
    return None
