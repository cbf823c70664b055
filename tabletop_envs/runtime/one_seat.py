"""A batch as one learner sees it: the other seats are played by opponents."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_envs.core.chance import Stream, checked_seed, combine
from tabletop_envs.core.header import Status
from tabletop_envs.formats.exact_json import integer
from tabletop_envs.runtime.agent import Agent, Integers, Turns
from tabletop_envs.runtime.arena import Arena
from tabletop_envs.runtime.opponents import AgentLike, as_agent
from tabletop_envs.runtime.schedule import OPEN, unpaired
from tabletop_envs.runtime.setup import Setup
from tabletop_envs.runtime.state import State, check_position, load_state
from tabletop_envs.runtime.workers import Lock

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
        self.batch = Arena(setup, num_envs, threads=threads)
        self._fixed_seat = None if seat is None else setup.checked_seat(seat)
        self._games = np.arange(num_envs)
        #: The part of its return in each game that the learner has been given.
        self._paid = np.zeros(num_envs)
        self._is_ready, self._lock = False, Lock()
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
        with self._lock:
            known = {id(agent): key for key, agent in self.batch.agents.items()}
            keys = [known[id(a)] if id(a) in known else self.batch.add(a) for a in agents]
            self.batch.forget_all_but(keys)
            self._keys, self._limits = np.array(keys), np.cumsum(odds / odds.sum())[:-1]

    @property
    def observation(self) -> NDArray[np.float32]:
        return self._ready().observation

    @property
    def action_mask(self) -> NDArray[np.bool_]:
        return self._ready().action_mask

    def turns(self) -> Turns:
        """The learner's decisions, to ask an agent what it would do."""
        return self._ready().open_turns()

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
        with self._lock:
            if len(games) < len(self._games):
                self._ready()
            elif not self._is_ready:
                seeds = [checked_seed(None) if own is None else own for own in seeds]
                self.batch.start(unpaired(0, [OPEN] * self.setup.num_players, range(len(games))))
            if not len(games):
                return
            self._is_ready = False
            for game in games.tolist():
                if seeds[game] is not None:
                    key = combine(checked_seed(seeds[game]), Stream.SEATING) % 2**64
                    self._streams[game] = np.random.default_rng([key, slots[game]])
                    self.seats[game] = (key + slots[game]) % self.setup.num_players
                    self.batch.reseed(game, seeds[game], slots[game])
            self._start(games, {g: positions[g] for g in games.tolist() if positions[g]})
            self._play_opponents(np.zeros(len(self._games), bool))

    def step(self, actions: ArrayLike, where: NDArray[np.bool_] | None = None) -> Transition:
        with self._lock:
            self._ready().move(actions, where)
            has_acted = np.ones(len(self._games), bool) if where is None else np.array(where)
            return self._play_opponents(has_acted)

    def save(self) -> tuple[dict[str, Any], list[Agent]]:
        """All that `restore` needs: JSON values, and the opponents."""
        arena = self._ready()
        places = {OPEN: OPEN} | {key: place for place, key in enumerate(arena.agents)}
        states, shared = map(arena.get_state, self._games.tolist()), self.setup.identity
        about = {
            "slots": arena._slots.tolist(),
            "states": [{k: v for k, v in s.to_dict().items() if k not in shared} for s in states],
            "streams": [stream.bit_generator.state for stream in self._streams.values()],
            "unpaid": (self._returns() - self._paid).tolist(),
            "table": [[places[key] for key in row] for row in arena.seated.tolist()],
            "mix": [places[key] for key in self._keys.tolist()],
            "limits": self._limits.tolist(),
        }
        return about, [*arena.agents.values()]

    def restore(self, about: dict[str, Any], opponents: Sequence[Agent]) -> None:
        """Go on exactly as the saved games would have. Only opponents' memories start afresh."""
        self.reset(0)
        arena, self._is_ready = self.batch, False
        keys = np.array([*map(arena.add, opponents), OPEN])
        saved = self._games.tolist(), about["states"], about["streams"]
        for game, state, stream in zip(*saved, strict=True):
            arena.set_state(game, load_state(self.setup.identity | state))  # which refuses damage
            numbers = {key: integer(value) for key, value in stream["state"].items()}
            self._streams[game].bit_generator.state = stream | {"state": numbers}
        arena._slots[:] = [tuple(map(integer, slot)) for slot in about["slots"]]
        arena.seat(self._games, keys[about["table"]])
        self.seats = (arena.seated == OPEN).argmax(axis=1)
        self._keys, self._limits = keys[about["mix"]], np.array(about["limits"])
        arena.forget_all_but(keys.tolist())
        self._play_opponents(np.zeros(len(self._games), bool))
        self._paid = self._returns() - about["unpaid"]

    def _ready(self) -> Arena:
        with self._lock:
            if not self._is_ready:
                raise RuntimeError("call reset() first")
        return self.batch

    def _for_each_game(self, what: str, given: Any) -> list[Any]:
        if not isinstance(given, list | tuple):
            return [given] * len(self._games)
        if len(given) != len(self._games):
            raise ValueError(
                f"give a {what} for each of {len(self._games)} games, not {len(given)}"
            )
        return list(given)

    def _returns(self) -> NDArray[np.float64]:
        return self.batch.outcome("returns")[self._games, self.seats]

    def _start(self, games: Integers, positions: Mapping[int, State] | None = None) -> None:
        """Deal new games, or set positions for some of them, and seat everyone."""
        seats, seat = self.setup.num_players, self._fixed_seat
        self.batch.deal(games)
        self.seats[games] = (self.seats[games] + 1) % seats if seat is None else seat
        self._paid[games] = 0
        for game, position in (positions or {}).items():
            self.batch.set_state(game, position)
            self.seats[game] = position.player
            self._paid[game] = self.batch.get_state(game).returns()[position.player]
        draws = np.array([self._streams[game].random(seats) for game in games.tolist()])
        keys = self._keys[np.searchsorted(self._limits, draws, side="right")]
        keys[np.arange(len(games)), self.seats[games]] = OPEN
        self.batch.seat(games, keys)

    def _play_opponents(self, awaits_reward: NDArray[np.bool_]) -> Transition:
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
        endings = np.zeros(count, np.int64)

        def replace(_: Arena, ended: Integers) -> None:
            self._report(ended[awaits_reward[ended]], result)
            awaits_reward[ended] = False
            endings[ended] += 1
            if endings.max() > _MOST_SKIPPED:
                raise RuntimeError("game after game ends before the learner's first decision")
            self._start(ended)

        self._is_ready = False  # if an opponent fails, the learner must not move in its place
        self.batch.play(replace)
        self._is_ready, returns = True, self._returns()
        np.subtract(returns, self._paid, out=result.reward, where=awaits_reward)
        np.copyto(self._paid, returns, where=awaits_reward)
        return result

    def _report(self, games: Integers, result: Transition) -> None:
        """Those games ended after a decision of the learner."""
        arena, own = self.batch, (np.arange(len(games)), self.seats[games])
        observations, scores, win_shares = arena.endings(games)
        status = arena.records["status"][games]
        result.reward[games] = (self._returns() - self._paid)[games]
        result.terminated[games] = status != Status.TRUNCATED
        result.truncated[games] = status == Status.TRUNCATED
        result.final_observation[games] = observations[own]
        result.final_score[games], result.final_win_share[games] = scores[own], win_shares[own]
        result.final_total[games] = scores.sum(axis=1)
        result.forfeited[games] = status == Status.FORFEITED
        if self.keeps_final_states:
            self.final_states |= {game: arena.get_state(game) for game in games.tolist()}
