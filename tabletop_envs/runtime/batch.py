"""Many games that step together."""

import contextlib
from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_envs.core.chance import checked_seed
from tabletop_envs.core.compiler.rule import Rule
from tabletop_envs.core.header import Header, Status
from tabletop_envs.core.options import Integer, is_integer, read_option
from tabletop_envs.core.records import bytes_of, numpy_dtype
from tabletop_envs.formats.saved_state import LoggedMove
from tabletop_envs.runtime import batch_kernels as loops
from tabletop_envs.runtime.agent import Integers, Turns
from tabletop_envs.runtime.illegal import Referee, complaint
from tabletop_envs.runtime.masks import words_for
from tabletop_envs.runtime.recycling import Recycler
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State, check_position
from tabletop_envs.runtime.workers import Workers

NUM_ENVS = Integer(1, 1, 2**24, "games in a batch")
THREADS = Integer(1, 1, 1024, "threads that step a batch")
_FIRST_SLOT = Integer(0, 0, 2**62, "")
#: The byte of a state that holds its mover.
_PLAYER = Header._kind.fields["player"].offset
_STATUS = Header._kind.fields["status"].offset


class Step(NamedTuple):
    """The pending decision of each game. A game that has ended is already replaced by the next."""

    #: [envs, size], as `player` sees it.
    observation: NDArray[np.float32]
    #: [envs, actions]
    action_mask: NDArray[np.bool_]
    player: Integers
    #: [envs, seats]: what this step paid to every seat.
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    #: The indices of the games that ended. The rest is for those games only.
    finished: Integers
    #: [finished, seats, size]
    final_observation: NDArray[np.float32]
    #: [finished, seats]
    final_scores: Integers
    #: [finished, seats]: 1 for a sole winner, and a share for a shared win.
    final_win_shares: NDArray[np.float64]


class Batch:
    """See `make_batch`. Use it from one thread at a time."""

    def __init__(
        self,
        setup: Setup,
        num_envs: int,
        *,
        threads: int = 1,
        reuse_arrays: bool = False,
        keep_history: bool = False,
    ) -> None:
        self.setup = setup
        self.num_envs: int = read_option("num_envs", NUM_ENVS, num_envs)
        self.num_players = setup.num_players
        self.keep_history = keep_history
        self._workers = Workers(read_option("threads", THREADS, threads), self.num_envs)
        self._states = np.zeros((num_envs, setup.state_size), np.uint8)
        self._finals = np.zeros((num_envs, setup.state_size), np.uint8)
        self._legal = np.zeros((num_envs, words_for(setup.num_actions)), np.int64)
        self._slots = np.zeros(num_envs, numpy_dtype(loops.Slot))
        self._audiences = np.zeros(num_envs, np.uint8)
        self._everywhere = np.ones(num_envs, bool)
        self._logs: dict[int, list[LoggedMove]] = {}
        self._final_logs: dict[int, list[LoggedMove]] = {}
        self._referee = Referee(setup)
        self._loops: dict[Rule, Callable[..., int]] = {}
        self._observations = Recycler((self.num_envs, setup.observation_size), np.float32)
        self._masks = Recycler((self.num_envs, setup.num_actions), bool)
        self._reused = self._new_arrays() if reuse_arrays else None
        self._has_started = False

    def reset(self, seed: int | None = None, *, first_slot: int | None = None) -> Step:
        """Deal new games: a seed's first ones, or without a seed the next ones.

        Game i is dealt as in slot `first_slot + i`, so small batches can stand in for a large one.
        """
        start = read_option("first_slot", _FIRST_SLOT, first_slot or 0)
        is_fresh = seed is not None or not self._has_started
        if is_fresh:
            self._slots["seed"], self._slots["episode"] = checked_seed(seed), 0
        if is_fresh or first_slot is not None:
            self._slots["number"] = start + np.arange(self.num_envs)
        self._workers.run(self._loop(loops.deal), self._states, self._slots)
        self._logs.clear()
        self._has_started = True
        return self.look()

    def deal(self, index: int, seed: int | None = None, slot: int = 0) -> None:
        """Replace one game by the first of a seed in that slot, or without a seed by its next."""
        index, slot = self._index(index), read_option("slot", _FIRST_SLOT, slot)
        if seed is not None:
            self._slots[index] = 0, checked_seed(seed), slot, 0
        self._loop(loops.deal)(self._states, self._slots, index, index + 1)
        self._logs.pop(index, None)
        self._look_at(index)

    def look(self) -> Step:
        """The pending decisions, without a move. Use it after `set_state`."""
        self._require_reset()
        observation, mask, player, *rest = arrays = self._reused or self._new_arrays()
        self._workers.run(
            self._loop(loops.look), self._states, self._legal, observation, mask, player
        )
        for array in rest:
            array.fill(0)
        return self._finish_step(*arrays)

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> Step:
        """One action for each game. Games outside the boolean mask `where` stay as they are."""
        self._require_reset()
        actions = self._integers("actions", actions)
        where = self._everywhere if where is None else self._booleans(where)
        index = self._loop(loops.first_illegal)(self._legal, actions, where)
        if index != loops.ALL_LEGAL and self.setup.substitutes:
            actions = actions.copy()
            self._loop(loops.substitute)(self._states, self._legal, actions)
        elif index != loops.ALL_LEGAL:
            state = self.get_state(index)
            fault = complaint(self.setup, int(actions[index]), state.player, state.action_mask())
            self._referee.object(f"in game {index}, {fault}")
        moves = self._legal_moves(actions, where) if self.keep_history else []
        arrays = self._reused or self._new_arrays()
        kept = self._states, self._legal, self._slots, self._finals, self._audiences
        rewrite_all = self._reused is None
        self._workers.run(self._loop(loops.step), *kept, actions, where, *arrays, rewrite_all)
        step = self._finish_step(*arrays)
        for index, seat, action in moves:
            self._logs.setdefault(index, []).append((seat, action, int(self._audiences[index])))
        if self.keep_history:
            for index in step.finished.tolist():
                self._final_logs[index] = self._logs.pop(index, [])
        return step

    def random_actions(self) -> Integers:
        """A legal action for each game, drawn evenly from a stream apart from the game's dice."""
        self._require_reset()
        actions = np.empty(self.num_envs, np.int64)
        self._workers.run(self._loop(loops.random_actions), self._legal, self._slots, actions)
        return actions

    def observe(self, seats: ArrayLike) -> NDArray[np.float32]:
        """[envs, size]: each game as one seat sees it. Give a seat per game, or one for all."""
        self._require_reset()
        seats = self._integers(
            "seats", np.full(self.num_envs, seats) if np.ndim(seats) == 0 else seats
        )
        for extreme in (seats.min(), seats.max()):
            self.setup.checked_seat(int(extreme))
        observation = self._observations.take()
        self._workers.run(self._loop(loops.observe), self._states, seats, observation)
        return observation

    def scores(self) -> Integers:
        """[envs, seats]: the points if each game ended now, in the referee's view."""
        self._require_reset()
        scores = np.empty((self.num_envs, self.num_players), np.int64)
        self._workers.run(self._loop(loops.score), self._states, scores)
        return scores

    def turns(self, step: Step, games: ArrayLike | None = None) -> Turns:
        """The latest step's decisions in some games, by their indices, to hand to an agent."""
        self._require_reset()
        rows = self._rows(games)
        mask = self._pending_mask(step, rows)
        seeds = np.empty(len(rows), np.int64)
        self._loop(loops.draw_seeds)(self._slots, rows, seeds)
        return Turns(
            self.setup,
            games=rows,
            seat=step.player[rows],
            observation=step.observation[rows],
            action_mask=mask,
            seed=seeds,
            states=self._states,
            state_of=self.get_state,
        )

    def get_state(self, index: int) -> State:
        """A copy of one game. It has a history only with `keep_history`."""
        index = self._index(index)
        return State(self.setup, self._states[index].data, self._logs.get(index))

    def final_state(self, index: int) -> State:
        """A copy of the game that last ended at this index."""
        index = self._index(index)
        state = State(self.setup, self._finals[index].data, self._final_logs.get(index))
        if not state.is_over:
            raise ValueError(f"no game has ended at index {index} yet")
        return state

    def final_forfeits(self) -> NDArray[np.bool_]:
        """[envs]: whether the game that last ended at each index was forfeited."""
        return np.asarray(self._finals[:, _STATUS] == Status.FORFEITED)

    def set_state(self, index: int, state: State) -> None:
        """Replace one game by a copy of `state`, which has the same options and is not over."""
        index = self._index(index)
        state = check_position(self.setup, state)
        self._states[index] = bytes_of(state.record)
        if self.keep_history:
            self._logs[index] = list(state._log)
        self._look_at(index)

    def close(self) -> None:
        """Stop the threads. They start again if the batch is used."""
        self._workers.close()

    def __copy__(self) -> Self:
        return deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loops": {}}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Process pools may hand over arrays in read-only memory, which native code would write."""

        def writable(value: Any) -> Any:
            is_frozen = isinstance(value, np.ndarray) and not value.flags.writeable
            return np.array(value) if is_frozen else value

        vars(self).update({name: writable(value) for name, value in attributes.items()})
        self._reused = self._reused and tuple(map(writable, self._reused))

    def _look_at(self, index: int) -> None:
        rows = slice(index, index + 1)
        if self._reused:
            shown = [array[rows] for array in self._reused[:3]]
        else:
            sizes = self.setup.observation_size, self.setup.num_actions, 1
            shown = list(map(np.empty, sizes, (np.float32, bool, np.int64)))
        self._loop(loops.look)(self._states[rows], self._legal[rows], *shown, 0, 1)

    def _rows(self, games: ArrayLike | None) -> Integers:
        every = np.arange(self.num_envs)
        if games is None:
            return every
        given = np.asarray(games)
        if given.ndim == 1:
            with contextlib.suppress(IndexError):
                return every[given] if len(given) else every[:0]
        raise ValueError(
            f"games must be a list of indices below {self.num_envs}, not {games!r:.60}"
        )

    def _pending_mask(self, step: Step, rows: Integers) -> NDArray[np.bool_]:
        """Compiled agents trust a step's arrays, so they must be those of these very decisions."""
        sizes = self.setup.observation_size, self.setup.num_actions
        found = [(array.shape, array.dtype.char) for array in (step.observation, step.action_mask)]
        if found == [((self.num_envs, sizes[0]), "f"), ((self.num_envs, sizes[1]), "?")]:
            mask = step.action_mask[rows]
            offered = np.packbits(mask, axis=1, bitorder="little")
            legal = self._legal[rows].view(np.uint8)[:, : offered.shape[1]]
            if not (offered & ~legal).any() and (step.player[rows] == self._movers(rows)).all():
                return mask
        raise ValueError("that is not this batch's latest step, which look() gives")

    def _movers(self, games: Integers) -> NDArray[Any]:
        return self._states[:, _PLAYER][games]

    def _loop(self, rule: Rule) -> Callable[..., int]:
        """With its first argument, the rules, filled in."""
        if rule not in self._loops:
            self._loops[rule] = loops.PROGRAM.load(self.setup.mode)[rule].bind(self.setup.rules)
        return self._loops[rule]

    def _new_arrays(self) -> tuple[NDArray[Any], ...]:
        count = self.num_envs
        return (
            self._observations.take(),
            self._masks.take(),
            np.empty(count, np.int64),
            np.empty((count, self.num_players), np.float32),
            np.empty(count, bool),
            np.empty(count, bool),
        )

    def _finish_step(self, *arrays: NDArray[Any]) -> Step:
        *_, terminated, truncated = arrays
        finished = (terminated | truncated).nonzero()[0]
        shape = len(finished), self.num_players
        final = (
            np.empty((*shape, self.setup.observation_size), np.float32),
            np.empty(shape, np.int64),
            np.empty(shape, np.float64),
        )
        if len(finished):
            self._loop(loops.report)(self._finals, finished, *final)
        return Step._make((*arrays, finished, *final))

    def _legal_moves(self, actions: Integers, where: NDArray[np.bool_]) -> list[LoggedMove]:
        """The game, the mover and the action of each move that will not forfeit."""
        games = (where & (actions >= 0) & (actions < self.setup.num_actions)).nonzero()[0]
        word, bit = np.divmod(actions[games], 64)
        games = games[self._legal[games, word] >> bit & 1 == 1]
        movers = self._movers(games)
        return list(zip(games.tolist(), movers.tolist(), actions[games].tolist(), strict=True))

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

    def _booleans(self, where: ArrayLike) -> NDArray[np.bool_]:
        array = np.asarray(where)
        if array.shape != (self.num_envs,) or array.dtype != bool:
            raise ValueError(
                f"where must be {self.num_envs} booleans, not {array.dtype} of shape {array.shape}"
            )
        return array.copy()  # it may be one of the arrays that this step overwrites


def make_batch(
    name: str,
    num_envs: int,
    *,
    threads: int = 1,
    reuse_arrays: bool = False,
    keep_history: bool = False,
    **options: Any,
) -> Batch:
    """`num_envs` games with the same options. The results do not depend on `threads`.

    With `reuse_arrays`, each step overwrites the arrays of the step before, and skips the rows
    outside `where`. With `keep_history`, states taken from the batch have their history.
    """
    setup = Setup(name, options)
    return Batch(
        setup, num_envs, threads=threads, reuse_arrays=reuse_arrays, keep_history=keep_history
    )
