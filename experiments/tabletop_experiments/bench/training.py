"""The speed of self-play training beside the usual route, in steps per CPU-second on one core."""

import time
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn
from threadpoolctl import threadpool_limits

from tabletop_agents.ppo import SelfPlay, SelfPlayVecEnv, make_model
from tabletop_agents.settings import Settings
from tabletop_envs import Setup, TabletopEnv


@dataclass(frozen=True)
class TrainingSpeed:
    """Medians over the rounds. `low` and `high` are the lowest and highest ratio in a round."""

    game: str
    per_second: float
    #: The part of our time that the games and the opponents take.
    environment_share: float
    usual_per_second: float
    ratio: float
    low: float
    high: float


class UsualEnv(gymnasium.Env[NDArray[np.float32], np.int64]):
    """One seat of an AEC game. The others ask a network for each of their moves."""

    def __init__(self, setup: Setup) -> None:
        self._game = TabletopEnv(setup)
        self.observation_space = setup.observation_space()
        self.action_space = setup.action_space()
        self.opponent: Any = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._game.reset(seed)
        self._learner = self.np_random.choice(self._game.possible_agents)
        observation, _, terminated, truncated, _ = self._play_opponents()
        return self.reset() if terminated or truncated else (observation, {})

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._game.step(int(action))
        return self._play_opponents()

    def action_masks(self) -> NDArray[np.bool_]:
        return self._mask

    def _play_opponents(self) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        while True:
            seen, reward, terminated, truncated, _ = self._game.last()
            assert seen is not None
            observation, self._mask = seen["observation"], seen["action_mask"].astype(bool)
            if self._game.agent_selection == self._learner:
                return observation, reward, terminated, truncated, {}
            if terminated or truncated:
                self._game.step(None)
            else:
                self._game.step(int(self.opponent.predict(observation, action_masks=self._mask)[0]))


class _TimedEnv(SelfPlayVecEnv):
    seconds = 0.0

    def step_wait(self) -> VecEnvStepReturn:
        started = time.process_time()
        result = super().step_wait()
        self.seconds += time.process_time() - started
        return result


def usual_model(setup: Setup, settings: Settings) -> MaskablePPO:
    """Stock MaskablePPO in a `DummyVecEnv`, against a frozen copy of itself."""
    env = DummyVecEnv([partial(UsualEnv, setup)] * settings.num_envs)
    shared = "learning_rate", "n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda", "ent_coef"
    network = {"net_arch": [settings.width] * settings.depth, "activation_fn": torch.nn.ReLU}
    given = {name: getattr(settings, name) for name in shared}
    model = MaskablePPO("MlpPolicy", env, policy_kwargs=network, seed=0, device="cpu", **given)
    env.set_attr("opponent", deepcopy(model.policy))
    return model


def measure_training(
    setup: Setup, settings: Settings | None = None, *, rounds: int = 3
) -> TrainingSpeed:
    """A round is one rollout and its updates on each route, after one that is not timed.

    Both train the same perceptron with Adam in float32, and have only networks as opponents.
    """
    if rounds < 1:
        raise ValueError(f"rounds must be at least 1, not {rounds}")
    plain: dict[str, Any] = {"network": "mlp", "optimizer": "adam", "bfloat16": False}
    settings = replace(settings or Settings(), shaping=0.0, imitation_steps=0, **plain)
    steps = settings.num_envs * settings.n_steps
    env = _TimedEnv(setup.name, settings.num_envs, **setup.options)
    ours, usual = make_model(env, settings, seed=0), usual_model(setup, settings)
    self_play = SelfPlay(settings.snapshot_every, bots=(), latest_share=settings.latest_share)

    def timed(model: MaskablePPO, callback: SelfPlay | None) -> float:
        env.seconds, started = 0.0, time.process_time()
        model.learn(steps, callback, reset_num_timesteps=False)
        return time.process_time() - started

    threads, measured = torch.get_num_threads(), []
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1, user_api="blas"):
            timed(ours, self_play)
            ours._last_obs = env.reset()  # so that snapshots take the seats that random had
            for _ in range(rounds + 1):
                theirs, own = timed(usual, None), timed(ours, self_play)
                measured.append((steps / own, env.seconds / own, steps / theirs, theirs / own))
    finally:
        torch.set_num_threads(threads)
    rate, share, usual_rate, ratio = (median(c) for c in zip(*measured[1:], strict=True))
    ratios = [row[-1] for row in measured[1:]]
    return TrainingSpeed(setup.name, rate, share, usual_rate, ratio, min(ratios), max(ratios))
