"""Agents against each other, in many games at once. Everything that seats an agent uses this."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_envs.core.chance import checked_seed
from tabletop_envs.core.records import numpy_dtype
from tabletop_envs.runtime import arena_kernels as loops
from tabletop_envs.runtime import batch_kernels
from tabletop_envs.runtime.agent import (
    Agent,
    Exchange,
    Form,
    Integers,
    ObservingForm,
    Turns,
    compiled_form_of,
    has_memory,
)
from tabletop_envs.runtime.agent_kernels import ASKED
from tabletop_envs.runtime.arena_kernels import ANSWERED, DUE, ENDED, OVER
from tabletop_envs.runtime.concurrency import map_at_once
from tabletop_envs.runtime.illegal import complaint
from tabletop_envs.runtime.kernels import REFUSED
from tabletop_envs.runtime.schedule import OPEN, Schedule
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state_array import StateArray

#: Gets the arena and the games that have just ended. It may deal and seat new ones there.
Recorder = Callable[["Arena", Integers], object]
#: Gets the arena, an agent's number and the games that wait for it, and asks it by `turns`,
#: `mover` and `fault`. Gives an action for each game, or `REFUSED` to forfeit it.
FailurePolicy = Callable[["Arena", int, Integers], Integers]


class Arena(StateArray):
    """An agent is asked for all its pending decisions at once, or plays by its compiled form.

    A game goes the same way in both cases. Without a policy for `failures`, an agent's error or
    illegal action is raised, and is never a free win for the others. A policy cannot watch a
    compiled form, so the agents with a number in `always_asked` never play by theirs.
    """

    #: With a history, and without: a `Player` for each agent, and the forms behind them.
    _choosers: dict[bool, tuple[NDArray[Any], list[Form]]]

    _KEPT = (*StateArray._KEPT, "_progress")

    def __init__(
        self,
        setup: Setup,
        size: int,
        agents: Iterable[Agent] = (),
        *,
        failures: FailurePolicy | None = None,
        always_asked: Collection[int] = (),
        keep_history: bool = False,
        threads: int = 1,
    ) -> None:
        super().__init__(setup, size, threads=threads, keep_history=keep_history)
        self._failures, self._always_asked = failures, always_asked
        #: By the numbers that they are seated by. A number is never used again.
        self.agents: dict[int, Agent] = {}
        self._next_number = 0
        #: By agent, game and seat. Those in `_started` have been told of the game that is there.
        self._clones: dict[tuple[int, int, int], Agent] = {}
        self._started: set[tuple[int, int, int]] = set()
        #: Set it to a list, and that gets what agents give to `Turn.record`.
        self.exchanges: list[Exchange] | None = None
        for agent in agents:
            self.add(agent)

    def add(self, agent: Agent) -> int:
        """Gives the number to seat it by."""
        self.keep_history |= agent.needs_history
        self.agents[self._next_number], self._choosers = agent, {}
        self._next_number += 1
        return self._next_number - 1

    def forget_all_but(self, numbers: Collection[int]) -> None:
        """Drop the other agents, except those that are seated."""
        kept = {*numbers, *np.unique(self._seated).tolist()}
        self.agents = {number: agent for number, agent in self.agents.items() if number in kept}
        self._clones = {place: clone for place, clone in self._clones.items() if place[0] in kept}
        self._started &= self._clones.keys()

    def start(self, schedule: Schedule) -> Self:
        """Deal and seat every game."""
        with self._lock:
            self._seed(..., schedule.seed, schedule.slot)
            self._deal(self._everywhere)
            if schedule.rotation is not None:
                rotations = self._integers("rotations", schedule.rotation)
                self._loop(loops.pair, loops.PROGRAM)(self._slots, rotations)
            self._has_started = True
        self.seat(np.arange(self.num_envs), schedule.seated)
        return self

    def reseed(self, game: int, seed: int, slot: int) -> None:
        """Make the next deal there the seed's first in that slot."""
        with self._lock:
            self._seed(game, checked_seed(seed), slot)

    def deal(self, games: Integers) -> None:
        """Replace these games by the next of their slots. Then `seat` them."""
        where = np.zeros(self.num_envs, bool)
        where[games] = True
        with self._lock:
            self._require_reset()
            self._replaced(games)
            self._deal(where)

    def seat(self, games: Integers, seated: Integers) -> None:
        """Put agents, as [games, seats], into games that have been dealt or set."""
        if not {*seated.ravel().tolist()} <= {*self.agents, OPEN}:
            raise ValueError("a schedule can seat only the agents of its arena")
        with self._lock:
            self._require_reset()
            self._seated[games], self._progress["moves"][games] = seated, 0
            self._replaced(games)
        for number, agent in self.agents.items():
            for row, seat in np.argwhere(seated == number).tolist() if has_memory(agent) else ():
                self._started.discard(place := (number, int(games[row]), seat))
                if self._failures is None:  # a policy waits for a decision to charge a failure to
                    self._clone(place)

    def move(self, actions: ArrayLike, where: ArrayLike | None = None) -> None:
        """Answer for open seats, as in `Batch.step`. The moves are made by `play` or `settle`."""
        with self._lock:
            self._require_reset()
            where = self._everywhere if where is None else self._where(where)
            if (self._waits_for[where] != OPEN).any():
                raise ValueError("a game takes a move only while it waits for an open seat")
            self._answer(where, self._judged(actions, where)[where])

    def play(self, *recorders: Recorder) -> Self:
        """Until each game is over or waits for an open seat."""
        self.settle(*recorders)
        while self.ask_agents():
            self.settle(*recorders)
        return self

    def settle(self, *recorders: Recorder) -> None:
        """Make the moves that have been answered, and those of compiled forms."""
        while len(ended := self._play_on()):
            for recorder in recorders:
                recorder(self, ended)
            if not (self._waits_for == DUE).any():
                return

    def ask_agents(self) -> bool:
        """Get answers in the games that wait for an agent. Gives whether there were any.

        Concurrent agents are asked when no other is waited for, so that they get many at once.
        """
        games = (self._waits_for >= 0).nonzero()[0]
        movers, answers = self._waits_for[games], self._failures or Arena._answers
        numbers = sorted({*movers.tolist()})
        for number in [n for n in numbers if self.agents[n].concurrency == 1] or numbers:
            agent, own = self.agents[number], games[movers == number]
            for part in own[:, None] if has_memory(agent) and agent.concurrency == 1 else (own,):
                actions = answers(self, number, part)
                with self._lock:
                    self._answer(part, actions)
        return len(games) > 0

    def turns(self, games: Integers) -> Turns:
        """The pending decisions. Asking again gives the same seeds."""
        with self._lock:
            return Turns(
                self.setup,
                games=games.copy(),
                seat=self._players[games],
                observation=self._observations[games],
                action_mask=self._action_masks[games],
                seed=self._progress["seed"][games],
                states=self._states,
                state_of=self.get_state,
                lock=self._lock,
                exchanges=self.exchanges,
            )

    def open_turns(self) -> Turns:
        """The decisions of open seats, with fresh seeds, to ask an agent what it would do."""
        with self._lock:
            turns = self.turns((self._waits_for == OPEN).nonzero()[0])
            self._loop(batch_kernels.draw_seeds)(self._slots, turns.games, turns.seed)
            return turns

    def mover(self, game: int) -> Agent:
        """The agent that a game waits for, or its clone there if it has a memory."""
        number, seat = int(self._waits_for[game]), int(self._players[game])
        agent = self.agents[number]
        return self._clone((number, int(game), seat)) if has_memory(agent) else agent

    def fault(self, games: Integers, actions: NDArray[Any]) -> str:
        """What is wrong with an agent's answer, or ""."""
        if actions.shape != games.shape or actions.dtype.kind not in "iu":
            return f"it must give a whole number for each decision, not {actions!r:.60}"
        known = actions.astype(np.int64) % self.setup.num_actions
        for row in ((known != actions) | ~self._action_masks[games, known]).nonzero()[0]:
            seat, mask = int(self._players[games[row]]), self._action_masks[games[row]]
            return complaint(self.setup, int(actions[row]), seat, mask)
        return ""

    def endings(self, games: Integers) -> tuple[NDArray[np.float32], Integers, NDArray[Any]]:
        """As [games, seats]: each seat's observation, its score and its share of the win."""
        with self._lock:
            self._require_reset()
            return self._endings(self._states, np.arange(self.num_envs)[games])

    @property
    def observation(self) -> NDArray[np.float32]:
        """[games, size]: as its mover sees each game that waits."""
        with self._lock:
            return self._observations.copy()

    @property
    def action_mask(self) -> NDArray[np.bool_]:
        with self._lock:
            return self._action_masks.copy()

    @property
    def seated(self) -> Integers:
        """[games, seats]: the agents' numbers, or `OPEN`."""
        return self._seated.copy()

    @property
    def moves(self) -> Integers:
        """[games, seats]: the decisions that each seat has made."""
        return self._progress["moves"][:, : self.num_players]

    def outcome(self, name: str) -> NDArray[Any]:
        """[games, seats]: the "returns", "scores" or "win_shares" of games that are over.

        An open seat's return is up to date while a game waits for it.
        """
        return self._progress["outcome"][name][:, : self.num_players]

    @property
    def records(self) -> NDArray[Any]:
        """The games by their fields' names, to read."""
        return self._records

    def __setstate__(self, saved: Any) -> None:
        super().__setstate__(saved)
        if self._has_started:
            shown = self._observations, self._action_masks, np.empty(self.num_envs, np.int64)
            self._run(batch_kernels.look, self._states, self._legal, *shown)

    def _allocate(self) -> None:
        super()._allocate()
        setup, count = self.setup, self.num_envs
        self._progress = np.zeros(count, numpy_dtype(loops.Progress))
        self._records = self._states.view(numpy_dtype(setup.game.state))[:, 0]
        self._records.flags.writeable = False
        self._seated = self._progress["seated"][:, : self.num_players]
        self._waits_for, self._players = self._progress["waits_for"], self._progress["player"]
        self._seated[:], self._waits_for[:] = OPEN, OVER
        self._observations = np.empty((count, setup.observation_size), np.float32)
        self._action_masks = np.empty((count, setup.num_actions), bool)
        self._choosers = {}

    def _replaced(self, games: Any) -> None:
        self._waits_for[games] = DUE

    def _answer(self, games: Any, actions: Integers) -> None:
        self._progress["action"][games], self._waits_for[games] = actions, ANSWERED

    def _answers(self, number: int, games: Integers) -> Integers:
        agent = self.mover(games[0])
        if len(games) > 1 and has_memory(agent):
            ask = partial(self._answers, number)
            return np.concatenate(map_at_once(ask, games[:, None], agent.concurrency))
        actions = np.asarray(agent.act_batch(self.turns(games)))
        if fault := self.fault(games, actions):
            raise ValueError(f"{type(agent).__name__.lstrip('_')}: {fault}")
        return actions

    def _clone(self, place: tuple[int, int, int]) -> Agent:
        number, _, seat = place
        if place not in self._clones:
            self._clones[place] = self.agents[number].clone()
        if place not in self._started:
            self._clones[place].start(self.setup, seat)
            self._started.add(place)
        return self._clones[place]

    def _play_on(self) -> Integers:
        """Gives the games that ended."""
        with self._lock:
            self._require_reset()
            if self.keep_history not in self._choosers:
                self._choosers[self.keep_history] = self._compiled_agents()
            logged = (self._waits_for == ANSWERED).nonzero()[0] if self.keep_history else ()
            seats = self._players[logged].tolist() if self.keep_history else ()
            choosers, forms = self._choosers[self.keep_history]
            games = self._states, self._legal, self._slots, self._progress
            arguments = choosers, *games, self._observations, self._action_masks
            room = partial(self._room, forms)
            self._workers.run(self._loop(loops.play_on, loops.PROGRAM), arguments, room)
            for game, seat in zip(logged, seats, strict=True):
                action, audience = (
                    int(self._progress[key][game]) for key in ("action", "audience")
                )
                if action != REFUSED:
                    self._logs.setdefault(int(game), []).append((seat, action, audience))
            ended: Integers = (self._waits_for == ENDED).nonzero()[0]
            self._waits_for[ended] = OVER
            return ended

    def _compiled_agents(self) -> tuple[NDArray[Any], list[Form]]:
        """The compiled loop keeps no history, so with one every agent is asked."""
        choosers, forms = [(ASKED, 0, False)] * (max([self._seated.max(), *self.agents]) + 1), []
        for number, agent in () if self.keep_history else self.agents.items():
            if number not in self._always_asked and (form := compiled_form_of(agent, self.setup)):
                choosers[number] = *form.chooser(), isinstance(form, ObservingForm)
                forms.append(form)
        return np.array(choosers, np.int64), forms

    def _room(self, forms: list[Form]) -> tuple[NDArray[Any], ...]:
        room = max((form.room for form in forms if isinstance(form, ObservingForm)), default=0)
        return (
            np.empty(self.setup.state_size, np.uint8),
            np.empty(self.setup.num_actions, bool),
            np.empty(self._legal.shape[1], np.int64),
            np.empty(self.num_players, np.float32),
            np.empty(self.setup.observation_size + room, np.float32),
            np.empty(room, np.int64),
        )
