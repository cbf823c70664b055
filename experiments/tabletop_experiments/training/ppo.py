"""MaskablePPO against snapshots of itself and some bots, as a `Learner`."""

import json
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger
from threadpoolctl import threadpool_limits

from tabletop_agents import Policy
from tabletop_agents.ppo import SelfPlay, SelfPlayVecEnv, make_model, to_policy
from tabletop_agents.settings import Settings
from tabletop_envs import Agent
from tabletop_envs.core import Stream, combine
from tabletop_envs.formats import Arrays, to_json
from tabletop_experiments import upgrades
from tabletop_experiments.training.learner import Session
from tabletop_experiments.training.plan import TrainingPlan
from tabletop_experiments.training.schemes import Scheme


class PPOLearner:
    """A round is a rollout. It plays in this process alone."""

    def __init__(self, plan: TrainingPlan) -> None:
        torch.set_num_threads(plan.threads)
        settings, setup = plan.settings, plan.setup()
        assert isinstance(settings, Settings)
        # The first games start before there is any snapshot, so they need a bot.
        self._bots = plan.load(settings.bots or ["random"], setup)
        self._last_step, self._setup = plan.steps, setup
        self._env = SelfPlayVecEnv(setup, settings.num_envs, opponents=self._bots)
        mix = {"bots": self._bots if settings.bots else [], "bot_share": settings.bot_share}
        self._self_play = (
            Scheme(plan.scheme, setup, settings.snapshot_every, **mix)
            if plan.scheme
            else SelfPlay(settings.snapshot_every, latest_share=settings.latest_share, **mix)  # type: ignore[arg-type]
        )
        self._make = partial(make_model, self._env, settings, plan.seed, device=plan.device)
        self._model = self._make()
        self._key = combine(plan.seed, Stream.TRAINING)  # no small seed deals these games
        self._env.seed(self._key % 2**63)

    def start_from(self, agent: Agent, steps: int) -> None:
        assert isinstance(agent, Policy)
        self._model = model = self._make(start_from=agent)
        model.num_timesteps, model.new_critic_at = steps, None if agent.has_critic else steps
        self._env.seed(combine(self._key, steps) % 2**63)

    @property
    def steps(self) -> int:
        return self._model.num_timesteps

    def learn(self, session: Session) -> None:
        reporter = _Reporter(session)
        self._model.set_logger(Logger(None, [reporter]))
        with threadpool_limits(1, user_api="blas"):  # or two libraries' threads spin at each other
            self._model.learn(
                self._last_step - self.steps,
                [reporter, self._self_play],
                reset_num_timesteps=not self.steps,
            )
        self._model.logger.dump(self.steps)

    def agent(self, **notes: Any) -> Policy:
        return to_policy(self._model, self._setup, **notes)

    def save(self, store: Callable[[Agent], str]) -> tuple[dict[str, Any], Arrays]:
        def key_of(agent: Agent) -> int | str:
            return self._bots.index(agent) if agent in self._bots else store(agent)

        model, (games, opponents) = self._model, self._env.games.save()
        kind, key, *rest = np.random.get_state()  # Stable-Baselines3 shuffles with it
        about = {
            "steps": model.num_timesteps,
            "updates": model._n_updates,
            "rollouts": self._self_play.rollouts,
            "opponents": [*map(key_of, opponents)],
            "snapshots": [*map(key_of, self._self_play.snapshots)],
            "numpy_rng": [kind, np.asarray(key).tolist(), *rest],
        }
        tensors = {f"policy/{name}": value for name, value in model.policy.state_dict().items()}
        for index, moments in model.policy.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in moments.items()}
        arrays: Arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
        arrays["games"] = np.frombuffer(to_json(games, separators=",:").encode(), np.uint8)
        arrays["torch_rng"] = torch.get_rng_state().numpy()
        if model.device.type == "cuda":
            arrays["cuda_rng"] = torch.cuda.get_rng_state().numpy()
        arrays["episode_starts"] = np.asarray(model._last_episode_starts)
        return about, arrays

    def restore(self, about: dict[str, Any], arrays: Arrays, fetch: Callable[[str], Agent]) -> None:
        model, weights, optimizer = self._model, {}, self._model.policy.optimizer.state_dict()
        for name, array in arrays.items():
            match name.split("/"):
                case ["policy", key]:
                    weights[key] = torch.from_numpy(array)
                case ["optimizer", index, key]:
                    optimizer["state"].setdefault(int(index), {})[key] = torch.from_numpy(array)
        model.policy.load_state_dict(weights)
        model.policy.optimizer.load_state_dict(optimizer)
        model.num_timesteps, model._n_updates = about["steps"], about["updates"]
        keys = {*about["opponents"], *about["snapshots"]}
        agents = {key: self._bots[key] if isinstance(key, int) else fetch(key) for key in keys}
        self._self_play.snapshots = [agents[key] for key in about["snapshots"]]
        self._self_play.rollouts = about["rollouts"]
        games = self._env.games
        saved = json.loads(arrays["games"].tobytes()) if "games" in arrays else about["games"]
        if "states" in arrays:
            saved = upgrades.games_from_v1(self._setup, saved, arrays["states"])
        games.restore(saved, [agents[key] for key in about["opponents"]])
        model._last_obs, model._last_episode_starts = games.observation, arrays["episode_starts"]
        torch.set_rng_state(torch.from_numpy(arrays["torch_rng"]))
        if model.device.type == "cuda" and "cuda_rng" in arrays:
            torch.cuda.set_rng_state(torch.from_numpy(arrays["cuda_rng"]))
        np.random.set_state(tuple(about["numpy_rng"]))


class _Reporter(BaseCallback, KVWriter):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def write(self, key_values: dict[str, Any], key_excluded: Any, step: int = 0) -> None:
        shown = (key for key in key_values if "tensorboard" not in key_excluded[key])
        self._session.log(
            {k: float(key_values[k]) for k in shown if isinstance(key_values[k], Real)}
        )

    def _on_rollout_start(self) -> None:
        self.logger.dump(self.model.num_timesteps)  # of the last gradient steps
        self._session.between_rounds()

    def _on_step(self) -> bool:
        return True
