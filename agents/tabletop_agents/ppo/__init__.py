"""Self-play with Stable-Baselines3. This package alone needs the `train` extra."""

try:
    import sb3_contrib  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"training needs {error.name}: install tabletop-envs with its extra, as in"
        " pip install '.[train]'",
        name=error.name,
    ) from error

from tabletop_agents.ppo.export import to_policy
from tabletop_agents.ppo.learner import Learner, make_model
from tabletop_agents.ppo.network import SparseMaskPolicy
from tabletop_agents.ppo.self_play import SelfPlay
from tabletop_agents.ppo.vec_env import SelfPlayVecEnv

__all__ = ["Learner", "SelfPlay", "SelfPlayVecEnv", "SparseMaskPolicy", "make_model", "to_policy"]
