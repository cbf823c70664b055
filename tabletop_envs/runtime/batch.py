"""Many games that step together."""

import contextlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_envs.core.chance import Stream, checked_seed, combine
from tabletop_envs.core.header import Status
from tabletop_envs.core.options import Integer, read_option
from tabletop_envs.formats.saved_state import LoggedMove
from tabletop_envs.runtime import batch_kernels as loops
from tabletop_envs.runtime import streaming
from tabletop_envs.runtime.agent import Integers, Turns
from tabletop_envs.runtime.buffer_pool import BufferPool
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State, as_seen_by
from tabletop_envs.runtime.state_array import Booleans, StateArray

_FIRST_SLOT = Integer(0, 0, 2**62, "")
_TRIAL_GAMES = 16
#: Fewer observed values than this are left in the cache, where their reader gains more by it.
_STREAMED = 2**21
#: In decisions of each seat.
_LONGEST_STAGGER = 400


class Step(NamedTuple):
    """The pending decision of each game. With `auto_reset`, one that ended is already replaced."""

    #: [envs, size], as `player` sees it.
    observation: NDArray[np.float32]
    #: [envs, actions]
    action_mask: NDArray[np.bool_]
    #: [envs]: the seat that decides.
    player: Integers
    #: [envs, seats]: what this step paid to every seat.
    rewards: NDArray[np.float32]
    #: [envs]: whether this step ended the game by its rules.
    terminated: NDArray[np.bool_]
    #: [envs]: whether this step stopped the game at `max_steps`.
    truncated: NDArray[np.bool_]
    #: The indices of the games that this step ended. The rest is for those games only.
    finished: Integers
    #: [finished, seats, size]
    final_observation: NDArray[np.float32]
    #: [finished, seats]
    final_scores: Integers
    #: [finished, seats]: 1 for a sole winner, and a share for a shared win.
    final_win_shares: NDArray[np.float64]


class Batch(StateArray):
    """Many games with the same options, which step together. Make one with `make_batch`."""

    #: The setup of the last source that `copy_from` found to fit.
    _fitting_setup: Setup

    _KEPT = (*StateArray._KEPT, "_finals")

    def __init__(
        self,
        setup: Setup,
        num_envs: int,
        *,
        threads: int = 1,
        reuse_arrays: bool = False,
        keep_history: bool = False,
        auto_reset: bool = True,
    ) -> None:
        self._reuses_arrays, self._auto_reset = reuse_arrays, bool(auto_reset)
        self._final_logs: dict[int, list[LoggedMove]] = {}
        super().__init__(setup, num_envs, threads=threads, keep_history=keep_history)

    def reset(self, seed: int | None = None, *, first_slot: int | None = None) -> Step:
        """Deal new games: a seed's first ones, or without a seed the next ones.

        Game i is dealt as in slot `first_slot + i`, so small batches can stand in for a large one.
        """
        slots = read_option("first_slot", _FIRST_SLOT, first_slot or 0) + np.arange(self.num_envs)
        with self._lock:
            if seed is not None or not self._has_started:
                self._seed(..., checked_seed(seed), slots)
            elif first_slot is not None:
                self._slots["number"] = slots
            self._replaced(...)
            self._deal(self._everywhere)
            self._has_started = True
            return self.look()

    def look(self) -> Step:
        """The pending decisions, without a move. Use it after games were set or copied."""
        with self._lock:
            observation, mask, player, *rest = arrays = self._reused or self._new_arrays()
            self._run(loops.look, self._states, self._legal, observation, mask, player)
            for array in rest:
                array.fill(0)
            return self._finish_step(arrays)

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> Step:
        """One action for each game. Games outside the boolean mask `where` stay as they are."""
        with self._lock:
            self._require_reset()
            where = self._everywhere if where is None else self._where(where)
            if not self._auto_reset:
                where = where & (self._headers["status"] == Status.RUNNING)
            actions = self._judged(actions, where)
            moves = self._legal_moves(actions, where) if self.keep_history else ()
            arrays = self._reused or self._new_arrays()
            kept = self._states, self._legal, self._slots, self._finals, self._audiences
            flags = self._auto_reset, not self._is_shown
            arguments = *kept, actions, where, *arrays, *flags
            self._workers.run(self._loop(loops.step), arguments, self._room_for_drafts)
            step = self._finish_step(arrays)
            for index, seat, action in moves:
                self._logs.setdefault(index, []).append((seat, action, int(self._audiences[index])))
            if self.keep_history and self._auto_reset:
                for index in step.finished.tolist():
                    self._final_logs[index] = self._logs.pop(index, [])
            return step

    def stagger(self) -> Step:
        """Move each game on at random, by another part of a game's length.

        Games that start together stay in step, and a short rollout would see only one stage.
        """
        moves = np.arange(self.num_envs) * usual_length(self.setup) // self.num_envs
        with self._lock:
            for move in range(moves[-1]):
                self.step(self.random_actions(), moves > move)
            return self.look()

    def turns(self, step: Step, games: ArrayLike | None = None) -> Turns:
        """The latest step's decisions in some games, by their indices, to hand to an agent."""
        with self._lock:
            self._require_reset()
            rows = self._rows(games)
            mask, seeds = self._pending_mask(step, rows), np.empty(len(rows), np.int64)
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
                lock=self._lock,
            )

    def final_state(self, index: int) -> State:
        """A copy of the game that last ended at this index."""
        index, logs = self._index(index), self._final_logs if self._auto_reset else self._logs
        with self._lock:
            state = State(self.setup, self._finals[index].data, logs.get(index)).vouched()
        if not state.is_over:
            raise ValueError(f"no game has ended at index {index} yet")
        return state

    def copy_from(self, source: "Batch", indices: ArrayLike) -> None:
        """Game i becomes a copy of the source's game `indices[i]`. The source may be this batch."""
        if not isinstance(source, Batch):
            raise ValueError(f"the source must be a batch, not {source!r:.60}")
        if source.setup is not self.setup and source.setup is not self._fitting_setup:
            if fault := self.setup.differences(source.setup.identity):
                raise ValueError(f"the source does not fit this batch: {fault}")
            if source.setup.config.tables != self.setup.config.tables:
                raise ValueError("the source has other cards than this batch, or older rules")
            self._fitting_setup = source.setup
        indices = self._integers("indices", np.array(indices))
        first, second = sorted((self._lock, source._lock), key=id)
        with first, second:
            source._index(int(indices.min()))
            source._index(int(indices.max()))
            if self._auto_reset and source._headers["status"][indices].any():
                raise ValueError("a game that is over fits only a batch with auto_reset=False")
            if not self._has_started:
                self.reset(combine(int(source._slots["seed"][0]), Stream.WORLD) % 2**64)
            originals = source._states, source._legal
            originals = (self._states.copy(), self._legal.copy()) if source is self else originals
            self._replaced(...)
            self._run(loops.copy, *originals, indices, self._states, self._legal)
            logs = enumerate(map(source._logs.get, indices.tolist())) if self.keep_history else ()
            self._logs = {index: list(log) for index, log in logs if log}

    def sample_worlds(self, seats: ArrayLike, seed: int | None = None) -> None:
        """Draw afresh, in place, all that a seat cannot know. Each game has a draw of its own."""
        seats, key = self._seats(seats), checked_seed(seed)
        with self._lock:
            self._require_reset()
            self._replaced(...)
            loop = self._loop(loops.sample_worlds)
            self._workers.run(loop, (self._states, self._legal, seats, key), self._new_mask)
            self._logs = {game: as_seen_by(seats[game], log) for game, log in self._logs.items()}

    def keys(self, seats: ArrayLike) -> NDArray[np.uint64]:
        """A hash of what a seat sees in each game: equal where it cannot tell two games apart."""
        seats, keys = self._seats(seats), np.empty(self.num_envs, np.uint64)

        def room() -> tuple[NDArray[np.float32]]:
            return (np.empty(self.setup.observation_size, np.float32),)

        with self._lock:
            self._require_reset()
            self._workers.run(
                self._loop(loops.keys), (self._states, self._legal, seats, keys), room
            )
        return keys

    def _allocate(self) -> None:
        super()._allocate()
        self._finals = np.zeros(self._states.shape, np.uint8) if self._auto_reset else self._states
        self._audiences = np.zeros(self.num_envs, np.uint8)
        self._mask_pool = BufferPool((self.num_envs, self.setup.num_actions), bool)
        self._reused = self._new_arrays() if self._reuses_arrays else None
        #: Whether the reused arrays hold every game's pending decision.
        self._is_shown = False
        self._fitting_setup = self.setup

    def _replaced(self, games: Any) -> None:
        self._is_shown = False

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

    def _pending_mask(self, step: Step, rows: Integers) -> Booleans:
        sizes, headers = (self.setup.observation_size, self.setup.num_actions), self._headers
        if headers["status"][rows].any():
            raise ValueError("a game that is over has nothing to decide: name the others in games")
        found = [(array.shape, array.dtype.char) for array in (step.observation, step.action_mask)]
        if found == [((self.num_envs, sizes[0]), "f"), ((self.num_envs, sizes[1]), "?")]:
            mask = step.action_mask[rows]
            offered = np.packbits(mask, axis=1, bitorder="little")
            legal = self._legal[rows].view(np.uint8)[:, : offered.shape[1]]
            if not (offered & ~legal).any() and (step.player == headers["player"])[rows].all():
                return mask
        raise ValueError("that is not this batch's latest step, which look() gives")

    def _new_mask(self) -> tuple[Booleans]:
        return (np.empty(self.setup.num_actions, bool),)

    def _room_for_drafts(self) -> tuple[NDArray[np.float32]]:
        size = self.setup.observation_size
        is_streamed = size * self.num_envs >= _STREAMED
        return (np.empty(size + streaming.SLACK if is_streamed else 0, np.float32),)

    def _new_arrays(self) -> tuple[NDArray[Any], ...]:
        count = self.num_envs
        return (
            self._observation_pool.take(),
            self._mask_pool.take(),
            np.empty(count, np.int64),
            np.empty((count, self.num_players), np.float32),
            np.empty(count, bool),
            np.empty(count, bool),
        )

    def _finish_step(self, arrays: tuple[NDArray[Any], ...]) -> Step:
        terminated, truncated = arrays[-2:]
        finished = (terminated | truncated).nonzero()[0]
        self._is_shown = self._reuses_arrays
        if not self._auto_reset:
            truncated[:] = self._headers["status"] == Status.TRUNCATED
            terminated[:] = (self._headers["status"] != Status.RUNNING) & ~truncated
        return Step._make((*arrays, finished, *self._endings(self._finals, finished)))

    def _legal_moves(self, actions: Integers, where: Booleans) -> list[LoggedMove]:
        """The game, the mover and the action of each move that will not forfeit."""
        games = (where & (actions >= 0) & (actions < self.setup.num_actions)).nonzero()[0]
        word, bit = np.divmod(actions[games], 64)
        games = games[self._legal[games, word] >> bit & 1 == 1]
        movers = self._headers["player"][games]
        return list(zip(games.tolist(), movers.tolist(), actions[games].tolist(), strict=True))


def usual_length(setup: Setup) -> int:
    """About how many decisions a random game has, up to a limit."""
    batch, ended = Batch(setup, _TRIAL_GAMES, reuse_arrays=True), set()
    batch.reset(0)
    for decisions in range(_LONGEST_STAGGER * setup.num_players):
        ended.update(batch.step(batch.random_actions()).finished.tolist())
        if 2 * len(ended) >= _TRIAL_GAMES:
            return decisions
    return _LONGEST_STAGGER * setup.num_players


def make_batch(
    name: str,
    num_envs: int,
    *,
    threads: int = 1,
    reuse_arrays: bool = False,
    keep_history: bool = False,
    auto_reset: bool = True,
    **options: Any,
) -> Batch:
    """A batch of `num_envs` games. The results do not depend on `threads`.

    With `reuse_arrays`, each step overwrites the arrays of the step before, and skips the rows
    outside `where`. With `keep_history`, states taken from the batch have their history. Without
    `auto_reset`, a game that has ended stays as it is.
    """
    return Batch(
        Setup(name, options),
        num_envs,
        threads=threads,
        reuse_arrays=reuse_arrays,
        keep_history=keep_history,
        auto_reset=auto_reset,
    )
