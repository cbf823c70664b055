"""A value function that learns by self-play, as a `Learner`. A step is a game."""

from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

from tabletop_agents.value import ValueAgent
from tabletop_agents.value.learner import TDLearner, untrained, variants_of
from tabletop_agents.value.self_play import Experience, self_play
from tabletop_agents.value.settings import ValueSettings
from tabletop_envs import Agent
from tabletop_envs.core import Stream, combine
from tabletop_envs.formats import Arrays
from tabletop_experiments.parallel import Call
from tabletop_experiments.training.learner import Session
from tabletop_experiments.training.plan import TrainingPlan

#: The games that a worker is given at once. They are of one variant.
_CHUNK = 8


class ValueLearner:
    """The workers play each round's games, and this process learns from them."""

    def __init__(self, plan: TrainingPlan) -> None:
        assert isinstance(plan.settings, ValueSettings)
        self._setup, self._settings, self._last_step = plan.setup(), plan.settings, plan.steps
        self._variants = variants_of(self._setup, plan.settings)
        self._deals = combine(plan.seed, Stream.TRAINING) % 2**63  # no small seed deals these
        network = untrained(self._setup, plan.settings, plan.seed)
        self._learner = TDLearner(network, plan.settings, plan.steps, plan.seed)

    def start_from(self, agent: Agent, steps: int) -> None:
        assert isinstance(agent, ValueAgent)
        for network in (self._learner.network, self._learner.fitter.network):
            network.weights[:] = agent.network_for(self._setup).weights
        self._learner.games, self._deals = steps, combine(self._deals, steps) % 2**63

    @property
    def steps(self) -> int:
        return self._learner.games

    def learn(self, session: Session) -> None:
        with session.open_pool() as pool, threadpool_limits(1, user_api="blas"):
            while self.steps < self._last_step:
                session.between_rounds()
                games = self._learner.next_games
                tasks = [self._task(games[n : n + _CHUNK]) for n in range(0, len(games), _CHUNK)]
                figures = self._learner.learn(Experience.joined([*pool.map(_play, tasks)]))
                session.log({f"train/{name}": value for name, value in figures.items()})

    def _task(self, games: range) -> tuple[Any, ...]:
        setup = self._variants[games.start // _CHUNK % len(self._variants)]
        return self._learner.network, setup, self._settings, self._deals, games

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
        return {"weights": self._learner.network.weights, **self._learner.fitter.arrays}


def _play(call: Call, task: tuple[Any, ...]) -> Experience:
    return call(self_play, *task)
