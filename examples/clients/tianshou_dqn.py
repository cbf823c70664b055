"""Tianshou's DQN against random play, through its PettingZooEnv: `python tianshou_dqn.py GAME`."""

import sys

from tianshou.algorithm import DQN, MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.algorithm.random import MARLRandomDiscreteMaskedOffPolicyAlgorithm as Random
from tianshou.data import Collector, CollectStats, InfoStats, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import tabletop_envs as te


def train(name: str, steps: int = 10_000, games: int = 20) -> tuple[InfoStats, CollectStats]:
    """Gives the figures of the training, and of some games after it."""
    env = PettingZooEnv(te.make(name))
    envs = DummyVectorEnv([lambda: PettingZooEnv(te.make(name))] * 2)
    shape, actions = env.observation_space["observation"].shape, env.action_space
    network = Net(state_shape=shape, action_shape=actions.n, hidden_sizes=[64, 64])
    policy = DiscreteQLearningPolicy(model=network, action_space=actions, eps_training=0.1)
    dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), target_update_freq=100)
    both = MultiAgentOffPolicyAlgorithm(algorithms=[dqn, Random(actions)], env=env)
    collector = Collector(both, envs, VectorReplayBuffer(steps, 2), exploration_noise=True)
    collector.reset(gym_reset_kwargs={"seed": 0})
    plan = OffPolicyTrainerParams(
        training_collector=collector,
        max_epochs=1,
        epoch_num_steps=steps,
        collection_step_num_env_steps=100,
        update_step_num_gradient_steps_per_sample=0.1,
        multi_agent_return_reduction=lambda returns: returns[:, 0],
        show_progress=False,
    )
    return both.run_training(plan), collector.collect(n_episode=games, reset_before_collect=True)


if __name__ == "__main__":
    _, played = train(sys.argv[1])
    print(f"Mean reward of each seat: {played.returns.mean(axis=0)}")
