"""A value function that learns by self-play, as a `Learner`. A step is a game."""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

from threadpoolctl import threadpool_limits

from tabletop_agents.value import ValueAgent
from tabletop_agents.value.learner import TDLearner, untrained, variants_of
from tabletop_agents.value.network import ValueNetwork
from tabletop_agents.value.self_play import Experience, self_play
from tabletop_agents.value.settings import ValueSettings
from tabletop_envs import Agent
from tabletop_envs.core import Stream, combine
from tabletop_envs.formats import Arrays
from tabletop_experiments.parallel import Call, Pool
from tabletop_experiments.training.learner import Session
from tabletop_experiments.training.plan import TrainingPlan

#: The games that a worker is given at once. They are of one variant.
_CHUNK = 8


class ValueLearner:
    """The workers play a round's games while this process learns from the round before."""

    def __init__(self, plan: TrainingPlan) -> None:
        assert isinstance(plan.settings, ValueSettings)
        self._setup, self._settings, self._last_step = plan.setup(), plan.settings, plan.steps
        self._variants = variants_of(self._setup, plan.settings)
        self._deals = combine(plan.seed, Stream.TRAINING) % 2**63  # no small seed deals these
        network = untrained(self._setup, plan.settings, plan.seed)
        self._learner = TDLearner(network, plan.settings, plan.steps, plan.seed)
        #: It plays the next round to be learned from, and so is a round behind the learner.
        self._player = copy(network)

    def start_from(self, agent: Agent, steps: int) -> None:
        assert isinstance(agent, ValueAgent)
        for network in (self._player, self._learner.network, self._learner.fitter.network):
            network.take_over(agent.network_for(self._setup))
        self._learner.games, self._deals = steps, combine(self._deals, steps) % 2**63

    @property
    def steps(self) -> int:
        return self._learner.games

    def learn(self, session: Session) -> None:
        with session.open_pool() as pool, threadpool_limits(1, user_api="blas"):
            this_round = self._start_round(pool, self._player, self.steps)
            while self.steps < self._last_step:
                player = copy(self._learner.network)
                next_round = self._start_round(pool, player, self.steps + self._settings.games)
                session.between_rounds()
                figures = self._learner.learn(Experience.joined([*this_round]))
                self._player, this_round = player, next_round
                session.log({f"train/{name}": value for name, value in figures.items()})

    def _start_round(self, pool: Pool, player: ValueNetwork, first: int) -> Iterator[Experience]:
        """There is none past the run's end."""
        games, tasks = range(first, min(first + self._settings.games, self._last_step)), []
        for start in games[::_CHUNK]:
            setup = self._variants[start // _CHUNK % len(self._variants)]
            chunk = games[start - first :][:_CHUNK]
            tasks.append((player, setup, self._settings, self._deals, chunk))
        return pool.start(_play, tasks)

    def agent(self, **notes: Any) -> ValueAgent:
        network = self._learner.network
        style = {"margin": self._settings.margin, "worlds": 2 * self._settings.worlds}
        about = ValueAgent.describe(self._setup, style, **notes)
        return ValueAgent(network.reading(network.features), about)

    def save(self, store: Callable[[Agent], str]) -> tuple[dict[str, Any], Arrays]:
        return {"steps": self.steps}, self._arrays()

    def restore(self, about: dict[str, Any], arrays: Arrays, fetch: Callable[[str], Agent]) -> None:
        if about["steps"] not in range(0, self._last_step + 1, self._settings.games):
            raise ValueError("its steps are not a whole number of this run's rounds")
        self._learner.games = about["steps"]
        for name, array in self._arrays().items():
            if (arrays[name].shape, arrays[name].dtype) != (array.shape, array.dtype):
                raise ValueError(f"{name} has another shape or type")
            array[:] = arrays[name]

    def _arrays(self) -> Arrays:
        weights = {"weights": self._learner.network.weights, "player": self._player.weights}
        return weights | self._learner.fitter.arrays


def _play(call: Call, task: tuple[Any, ...]) -> Experience:
    return call(self_play, *task)
