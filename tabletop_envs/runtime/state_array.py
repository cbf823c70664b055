"""Many games in one array: what the batch and the arena have in common."""

import zlib
from copy import deepcopy
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_envs.core.compiler import Program
from tabletop_envs.core.compiler.rule import Rule
from tabletop_envs.core.header import Header, Status
from tabletop_envs.core.options import Integer, is_integer, read_option
from tabletop_envs.core.records import bytes_of, numpy_dtype
from tabletop_envs.formats.saved_state import LoggedMove
from tabletop_envs.runtime import batch_kernels as loops
from tabletop_envs.runtime.agent import Integers
from tabletop_envs.runtime.buffer_pool import BufferPool
from tabletop_envs.runtime.illegal import Referee, complaint
from tabletop_envs.runtime.masks import words_for
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State, check_position
from tabletop_envs.runtime.workers import Lock, Loop, Workers

NUM_ENVS = Integer(1, 1, 2**24, "games in a batch")
THREADS = Integer(1, 1, 1024, "threads that step a batch")

Booleans = NDArray[np.bool_]
#: Binding a loop to a setup's rules takes longer than a small arena's games.
_LOOPS: WeakKeyDictionary[Setup, dict[Rule, Loop]] = WeakKeyDictionary()


class StateArray:
    """Compiled code works without the GIL, so whatever reads or changes a game holds `_lock`."""

    #: The arrays that a pickle keeps. All else that `_allocate` makes is made anew.
    _KEPT: ClassVar[tuple[str, ...]] = ("_states", "_legal", "_slots")
    #: Whether a game that ends is replaced at once.
    _auto_reset = False

    def __init__(
        self, setup: Setup, num_envs: int, *, threads: int = 1, keep_history: bool = False
    ) -> None:
        self.setup, self.num_players, self.keep_history = setup, setup.num_players, keep_history
        #: The number of games.
        self.num_envs: int = read_option("num_envs", NUM_ENVS, num_envs)
        self._threads: int = read_option("threads", THREADS, threads)
        self._logs: dict[int, list[LoggedMove]] = {}
        self._referee, self._lock = Referee(setup), Lock()
        self._has_started = False
        given = {*vars(self)}
        self._allocate()
        self._allocated = vars(self).keys() - given

    def random_actions(self) -> Integers:
        """A legal action for each game, drawn evenly from a stream apart from the game's dice."""
        actions = np.empty(self.num_envs, np.int64)
        self._run(loops.random_actions, self._legal, self._slots, actions)
        if not self._auto_reset:  # where a game is over, there was nothing to draw from
            actions[self._headers["status"] != Status.RUNNING] = 0
        return actions

    def observe(self, seats: ArrayLike) -> NDArray[np.float32]:
        """[envs, size]: each game as one seat sees it. Give a seat per game, or one for all."""
        with self._lock:
            observation = self._observation_pool.take()
            self._run(loops.observe, self._states, self._seats(seats), observation)
        return observation

    def scores(self) -> Integers:
        """[envs, seats]: the points if each game ended now, in the referee's view."""
        scores = np.empty((self.num_envs, self.num_players), np.int64)
        self._run(loops.score, self._states, scores)
        return scores

    def get_state(self, index: int) -> State:
        """A copy of one game. It has a history only with `keep_history`."""
        index = self._index(index)
        with self._lock:
            return State(self.setup, self._states[index].data, self._logs.get(index)).vouched()

    def set_state(self, index: int, state: State) -> None:
        """Replace one game by a copy of `state`, which has the same options and is not over."""
        index, state = self._index(index), check_position(self.setup, state)
        words = np.zeros(self._legal.shape[1] * 64, bool)
        words[: self.setup.num_actions] = state.action_mask()
        with self._lock:
            self._legal[index] = 0
            self._states[index] = bytes_of(state.record)
            self._legal[index] = np.packbits(words, bitorder="little").view(np.int64)
            self._logs[index] = state._log if self.keep_history else []
            self._replaced(index)

    def close(self) -> None:
        """Stop the threads. They start again if the games are used."""
        with self._lock:
            self._workers.close()

    def __copy__(self) -> Self:
        return deepcopy(self)

    def __getstate__(self) -> tuple[dict[str, Any], list[NDArray[Any]], int]:
        with self._lock:
            own = {name: value for name, value in vars(self).items() if name not in self._allocated}
            return own, [getattr(self, name).copy() for name in self._KEPT], self._checksum()

    def __setstate__(self, saved: tuple[dict[str, Any], list[NDArray[Any]], int]) -> None:
        """Compiled code gets only memory of our own, filled with what compiled code wrote."""
        own, arrays, checksum = saved
        vars(self).update(own)
        self._allocate()
        for name, array in zip(self._KEPT, arrays, strict=True):
            if array.shape == getattr(self, name).shape:
                getattr(self, name)[...] = array
        if checksum != self._checksum():
            raise ValueError("these pickled games are damaged, or are from another release")

    def _allocate(self) -> None:
        """Make all that holds an address, or a size that compiled code relies on."""
        setup, count = self.setup, self.num_envs
        self._states = np.zeros((count, setup.state_size), np.uint8)
        self._headers = np.ndarray(count, numpy_dtype(Header), self._states, 0, (setup.state_size,))
        #: Legality is judged by these packed masks. They are right for their games, or empty.
        self._legal = np.zeros((count, words_for(setup.num_actions)), np.int64)
        self._slots = np.zeros(count, numpy_dtype(loops.Slot))
        self._everywhere = np.ones(count, bool)
        self._observation_pool = BufferPool((count, setup.observation_size), np.float32)
        self._workers = Workers(self._threads, count)
        self._loops = _LOOPS.setdefault(setup, {})

    def _replaced(self, games: Any) -> None:
        """Those games were changed by something other than a move."""

    def _checksum(self) -> int:
        layout = self.setup.name, self.setup.observation_size, numpy_dtype(self.setup.game.state)
        checksum = zlib.crc32(bytes_of(self.setup.config.tables), zlib.crc32(repr(layout).encode()))
        for name in self._KEPT:
            checksum = zlib.crc32(getattr(self, name), checksum)
        return checksum + self.num_players * self._has_started

    def _loop(self, rule: Rule, program: Program = loops.PROGRAM) -> Loop:
        """With its first argument, the rules, filled in."""
        if rule not in self._loops:
            self._loops[rule] = program.load(self.setup.mode)[rule].bind(self.setup.rules)
        return self._loops[rule]

    def _run(self, rule: Rule, *arguments: Any) -> None:
        with self._lock:
            self._require_reset()
            self._workers.run(self._loop(rule), arguments)

    def _seed(self, games: Any, seed: ArrayLike, slots: ArrayLike) -> None:
        """The next deal of these games is the seed's first in those slots."""
        self._slots["seed"][games], self._slots["number"][games] = seed, slots
        self._slots["episode"][games] = 0

    def _deal(self, where: Booleans) -> None:
        self._workers.run(self._loop(loops.deal), (self._states, self._legal, self._slots, where))
        if self._logs:
            for index in where.nonzero()[0].tolist():
                self._logs.pop(index, None)

    def _judged(self, actions: ArrayLike, where: Booleans) -> Integers:
        """Do as `on_illegal` says. An action that is still illegal after this forfeits."""
        actions = self._integers("actions", actions)
        index = self._loop(loops.first_illegal)(self._legal, actions, where)
        if index != loops.ALL_LEGAL and self.setup.substitutes:
            actions = actions.copy()
            self._loop(loops.substitute)(self._states, self._legal, actions)
        elif index != loops.ALL_LEGAL:
            state = self.get_state(index)
            fault = complaint(self.setup, int(actions[index]), state.player, state.action_mask())
            self._referee.object(f"in game {index}, {fault}")
        return actions

    def _endings(
        self, states: NDArray[np.uint8], games: Integers
    ) -> tuple[NDArray[np.float32], Integers, NDArray[np.float64]]:
        """As [games, seats]: each seat's last observation, its score and its share of the win."""
        shape = len(games), self.num_players
        observation = np.empty((*shape, self.setup.observation_size), np.float32)
        endings = observation, np.empty(shape, np.int64), np.empty(shape)
        if len(games):
            report = self._loop(loops.report)
            self._workers.run_here(report, (states, games, *endings), 0, len(games))
        return endings

    def _require_reset(self) -> None:
        if not self._has_started:
            raise RuntimeError("call reset() first")

    def _index(self, index: int) -> int:
        self._require_reset()
        if not is_integer(index) or not 0 <= index < self.num_envs:
            raise ValueError(f"index must be from 0 to {self.num_envs - 1}, not {index!r:.60}")
        return int(index)

    def _integers(self, name: str, values: ArrayLike) -> Integers:
        array = np.asarray(values)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            raise ValueError(
                f"{name} must be {self.num_envs} whole numbers,"
                f" not {array.dtype} of shape {array.shape}"
            )
        return np.ascontiguousarray(array, np.int64)

    def _seats(self, seats: ArrayLike) -> Integers:
        each = np.full(self.num_envs, seats) if np.ndim(seats) == 0 else np.array(seats)
        checked = self._integers("seats", each)
        for extreme in (each.min(), each.max()):
            self.setup.checked_seat(int(extreme))
        return checked

    def _where(self, where: ArrayLike) -> Booleans:
        array = np.array(where)  # a copy, as it may be one of the arrays that a step overwrites
        if array.shape != (self.num_envs,) or array.dtype != bool:
            raise ValueError(
                f"where must be {self.num_envs} booleans, not {array.dtype} of shape {array.shape}"
            )
        return array
