"""Plain sb3-contrib, on one seat against random play: `python sb3_maskable_ppo.py GAME`."""

import sys
from functools import partial

import gymnasium
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.env_util import make_vec_env

from tabletop_envs.adapters.registration import environment_id


def train(name: str, steps: int = 20_000, games: int = 100) -> tuple[MaskablePPO, list[float]]:
    """Gives the model, and its reward in each of some games."""
    make = partial(gymnasium.make, environment_id(name), opponents="random", on_illegal="raise")
    envs = make_vec_env(make, n_envs=2, seed=0)
    model = MaskablePPO("MlpPolicy", envs, n_steps=256, n_epochs=4, seed=0).learn(steps)
    rewards, _ = evaluate_policy(model, envs, games, return_episode_rewards=True)
    return model, rewards


if __name__ == "__main__":
    _, rewards = train(sys.argv[1])
    print(f"Mean reward: {sum(rewards) / len(rewards):.2f}")
