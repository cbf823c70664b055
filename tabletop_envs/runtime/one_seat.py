"""A batch as one learner sees it: the other seats are played by opponents."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_envs.core.chance import Stream, checked_seed, combine
from tabletop_envs.runtime.agent import Agent, Integers, Turns
from tabletop_envs.runtime.batch import Batch, Step
from tabletop_envs.runtime.seating import VACANT, AgentLike, Seating, as_agent
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State, check_position, load_state

Opponents = AgentLike | Sequence[AgentLike]
#: Games in a row that may end before the learner's first decision.
_MOST_SKIPPED = 1000


class Transition(NamedTuple):
    """What followed the learner's actions. The last six mean something where a game ended."""

    #: All that the learner was paid since its decision.
    reward: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    final_observation: NDArray[np.float32]
    final_seat: Integers
    final_score: Integers
    final_win_share: NDArray[np.float64]
    #: The sum of every seat's points.
    final_total: Integers
    #: Whether an illegal action of the learner ended it.
    forfeited: NDArray[np.bool_]


class OneSeatBatch:
    """Between calls, every game waits for the learner. The learner's seat moves on each game.

    A game that ends before the learner's first decision is skipped, as nothing can be learnt
    from it. Each other seat draws an opponent when a game starts, and keeps it to the end.
    """

    def __init__(
        self,
        setup: Setup,
        num_envs: int,
        opponents: Opponents,
        *,
        seat: int | None = None,
        threads: int = 1,
    ) -> None:
        self.setup = setup
        self.batch = Batch(setup, num_envs, threads=threads, reuse_arrays=True)
        self._fixed_seat = None if seat is None else setup.checked_seat(seat)
        self._seating = Seating(self.batch)
        self._games = np.arange(num_envs)
        self._unpaid = np.zeros(num_envs, np.float32)
        self._step: Step | None = None
        self._streams: dict[int, np.random.Generator] = {}
        #: The learner's seat in each game.
        self.seats = np.zeros(num_envs, np.int64)
        #: On request, the last game that the learner finished at each index.
        self.keeps_final_states = False
        self.final_states: dict[int, State] = {}
        self.set_opponents(opponents)

    def set_opponents(self, opponents: Opponents, weights: ArrayLike | None = None) -> None:
        """The mix that games draw from after this. Those in progress keep their opponents."""
        listed = opponents if isinstance(opponents, list | tuple) else [opponents]
        agents: list[Agent] = [as_agent(given, self.setup) for given in listed]  # type: ignore[arg-type]
        odds = np.ones(len(agents)) if weights is None else np.asarray(weights, float)
        if odds.shape != (len(agents),) or not (odds >= 0).all() or not 0 < odds.sum() < np.inf:
            raise ValueError("give at least one opponent, and a weight of 0 or more for each")
        known = {id(agent): key for key, agent in self._seating.agents.items()}
        keys = [known[id(a)] if id(a) in known else self._seating.add(a) for a in agents]
        self._seating.forget_all_but(keys)
        self._keys, self._limits = np.array(keys), np.cumsum(odds / odds.sum())[:-1]

    @property
    def observation(self) -> NDArray[np.float32]:
        return self._current().observation.copy()

    @property
    def action_mask(self) -> NDArray[np.bool_]:
        return self._current().action_mask.copy()

    def turns(self) -> Turns:
        """The learner's decisions, to ask an agent what it would do."""
        return self.batch.turns(self._current())

    def reset(
        self,
        seed: int | Sequence[int | None] | None = None,
        position: State | Sequence[State | None] | None = None,
        where: NDArray[np.bool_] | None = None,
    ) -> None:
        """Deal new games: all, or those in the boolean mask `where`.

        One seed deals game i in slot i. With a list, each is dealt as a batch of one would be.
        A game that is given a position is a copy of it, and the learner is its mover.
        """
        games = self._games if where is None else self._games[where]
        seeds = self._for_each_game("seed", seed)
        slots = [0] * len(seeds) if isinstance(seed, list | tuple) else self._games.tolist()
        positions = self._for_each_game("position", position)
        for own_seed, state in zip(seeds, positions, strict=True):
            if own_seed is not None:
                checked_seed(own_seed)
            if state is not None:
                check_position(self.setup, state)
        if len(games) < len(self._games):
            self._current()
        elif self._step is None:
            seeds = [checked_seed(None) if own is None else own for own in seeds]
            self.batch.reset()
        if not len(games):
            return
        movers = {}
        for game in games.tolist():
            if seeds[game] is not None:
                key = combine(checked_seed(seeds[game]), Stream.SEATING) % 2**64
                self._streams[game] = np.random.default_rng([key, slots[game]])
                self.seats[game] = (key + slots[game]) % self.setup.num_players
            self.batch.deal(game, seeds[game], slots[game])
            if positions[game] is not None:
                self.batch.set_state(game, positions[game])
                movers[game] = positions[game].player
        self._step = self.batch.look()
        self._unpaid[games] = 0
        self._start(games, movers)
        self._play_opponents(np.zeros(len(self._games), bool))

    def step(self, actions: ArrayLike, where: NDArray[np.bool_] | None = None) -> Transition:
        self._current()
        self._step = self.batch.step(actions, where)
        return self._play_opponents(np.ones(len(self._games), bool) if where is None else where)

    def save(self) -> tuple[dict[str, Any], NDArray[np.uint8], list[Agent]]:
        """All that `restore` needs: JSON values, the states' bytes, and the opponents."""
        self._current()
        places = {VACANT: VACANT} | {key: place for place, key in enumerate(self._seating.agents)}
        about = {
            "slots": self.batch._slots.tolist(),
            "logs": [self.batch._logs.get(game, []) for game in self._games.tolist()],
            "streams": [stream.bit_generator.state for stream in self._streams.values()],
            "unpaid": self._unpaid.tolist(),
            "table": [[places[key] for key in row] for row in self._seating.table.tolist()],
            "mix": [places[key] for key in self._keys.tolist()],
            "limits": self._limits.tolist(),
        }
        return about, self.batch._states.copy(), [*self._seating.agents.values()]

    def restore(
        self, about: dict[str, Any], states: NDArray[np.uint8], opponents: Sequence[Agent]
    ) -> None:
        """Go on exactly as the saved games would have. Only opponents' memories start afresh."""
        self.reset(0)
        keys = np.array([*map(self._seating.add, opponents), VACANT])
        saved = self._games.tolist(), states, about["logs"], about["streams"]
        for game, content, log, stream in zip(*saved, strict=True):
            state = State(self.setup, content.data, [*map(tuple, log)])
            self.batch.set_state(game, load_state(state.to_dict()))  # which refuses damage
            self._streams[game].bit_generator.state = stream
        self.batch._slots[:], self._unpaid[:] = [*map(tuple, about["slots"])], about["unpaid"]
        self._seating.start(self._games, keys[about["table"]])
        self.seats = (self._seating.table == VACANT).argmax(axis=1)
        self._keys, self._limits = keys[about["mix"]], np.array(about["limits"])
        self._seating.forget_all_but(keys.tolist())
        self._step = self.batch.look()

    def _current(self) -> Step:
        if self._step is None:
            raise RuntimeError("call reset() first")
        return self._step

    def _for_each_game(self, what: str, given: Any) -> list[Any]:
        if not isinstance(given, list | tuple):
            return [given] * len(self._games)
        if len(given) != len(self._games):
            raise ValueError(
                f"give a {what} for each of {len(self._games)} games, not {len(given)}"
            )
        return list(given)

    def _start(self, games: Integers, movers: Mapping[int, int] | None = None) -> None:
        """Seat everyone for new games. `movers` has the learner's seat in some of them."""
        seats, seat = self.setup.num_players, self._fixed_seat
        self.seats[games] = (self.seats[games] + 1) % seats if seat is None else seat
        if movers:
            self.seats[list(movers)] = list(movers.values())
        draws = np.array([self._streams[game].random(seats) for game in games.tolist()])
        keys = self._keys[np.searchsorted(self._limits, draws, side="right")]
        keys[np.arange(len(games)), self.seats[games]] = VACANT
        self._seating.start(games, keys)

    def _play_opponents(self, has_acted: NDArray[np.bool_]) -> Transition:
        count = len(self._games)
        result = Transition(
            np.zeros(count, np.float32),
            np.zeros(count, bool),
            np.zeros(count, bool),
            np.zeros((count, self.setup.observation_size), np.float32),
            self.seats.copy(),
            np.zeros(count, np.int64),
            np.zeros(count),
            np.zeros(count, np.int64),
            np.zeros(count, bool),
        )
        is_open, endings = has_acted.copy(), np.zeros(count, np.int64)
        while True:
            step = self._current()
            self._unpaid += step.rewards[self._games, self.seats]
            if len(step.finished):
                self._close(step, is_open, result)
                endings[step.finished] += 1
                if endings.max() > _MOST_SKIPPED:
                    raise RuntimeError("game after game ends before the learner's first decision")
                self._start(step.finished)
            waiting = step.player != self.seats
            if not waiting.any():
                break
            self._step = None  # if an opponent fails, the learner must not move in its place
            actions = self._seating.actions(step, waiting.nonzero()[0])
            self._step = self.batch.step(actions, waiting)
        result.reward[is_open], self._unpaid[is_open] = self._unpaid[is_open], 0
        return result

    def _close(self, step: Step, is_open: NDArray[np.bool_], result: Transition) -> None:
        """Report the games that ended after a decision of the learner."""
        rows = is_open[step.finished].nonzero()[0]
        games = step.finished[rows]
        own = rows, self.seats[games]
        result.reward[games] = self._unpaid[games]
        result.terminated[games], result.truncated[games] = (
            step.terminated[games],
            step.truncated[games],
        )
        result.final_observation[games] = step.final_observation[own]
        result.final_score[games] = step.final_scores[own]
        result.final_win_share[games] = step.final_win_shares[own]
        result.final_total[games] = step.final_scores[rows].sum(axis=1)
        result.forfeited[games] = self.batch.final_forfeits()[games]
        if self.keeps_final_states:
            self.final_states |= {game: self.batch.final_state(game) for game in games.tolist()}
        is_open[games] = False
        self._unpaid[step.finished] = 0
