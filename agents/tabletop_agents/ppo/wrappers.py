"""What a model sees of its games through Stable-Baselines3's wrappers."""

import numpy as np
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper, VecNormalize

from tabletop_agents.ppo.vec_env import SelfPlayVecEnv
from tabletop_envs import Setup


def unwrap(env: object, user: str) -> SelfPlayVecEnv:
    """The games under any wrappers. What is set on a wrapper never reaches them."""
    inner = env.unwrapped if isinstance(env, VecEnv) else env
    if not isinstance(inner, SelfPlayVecEnv):
        raise ValueError(f"{user} needs a SelfPlayVecEnv, not {type(inner).__name__}")
    return inner


def require_raw_observations(model: BaseAlgorithm, setup: Setup, need: str) -> None:
    """Refuse a model whose observations are not the game's own. `need` says what that rules out."""
    if culprit := _stock_culprit(model.env) or _other_culprit(model, setup):
        raise ValueError(f"{culprit} changes the observations, but {need}")


def _stock_culprit(env: VecEnv | None) -> str:
    while isinstance(env, VecEnvWrapper):
        if isinstance(env, VecNormalize) and env.norm_obs:
            return "VecNormalize without norm_obs=False"
        if env.observation_space.shape != env.venv.observation_space.shape:
            return type(env).__name__
        env = env.venv
    return ""


def _other_culprit(model: BaseAlgorithm, setup: Setup) -> str:
    """Any wrapper shows in the model's last observations, which a saved model keeps too."""
    seen, space = model._last_obs, setup.observation_space()
    if not isinstance(seen, np.ndarray) or seen.shape[1:] != space.shape:
        return ""
    is_raw = bool(((space.low <= seen) & (seen <= space.high)).all())
    inner = model.env.unwrapped if isinstance(model.env, VecEnvWrapper) else None
    if isinstance(inner, SelfPlayVecEnv) and inner.is_latest(model._last_episode_starts):
        is_raw = np.array_equal(seen, inner.games.observation)
    return "" if is_raw else "a wrapper"
