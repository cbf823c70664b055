"""REINFORCE in self-play, through TorchRL's wrapper: `python torchrl_reinforce.py GAME`."""

import sys

import torch
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModule
from torchrl.envs import ExplorationType, MarlGroupMapType, PettingZooWrapper, set_exploration_type
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor

import tabletop_envs as te


def train(name: str, games: int = 20) -> tuple[ProbabilisticActor, TensorDictBase]:
    """Gives the policy, which plays every seat, and its last game."""
    torch.manual_seed(0)
    game = te.make(name)
    group = MarlGroupMapType.ALL_IN_ONE_GROUP
    env = PettingZooWrapper(game, use_mask=True, group_map=group, seed=0)
    network = MLP(game.setup.observation_size, game.setup.num_actions, num_cells=[64, 64])
    logits = ("agents", "logits")
    policy = ProbabilisticActor(
        TensorDictModule(network, [("agents", "observation", "observation")], [logits]),
        in_keys={"logits": logits, "mask": ("agents", "action_mask")},
        out_keys=[env.action_key],
        distribution_class=MaskedCategorical,
    )
    optimizer = torch.optim.Adam(policy.parameters(), lr=1e-3)
    for _ in range(games):
        with torch.no_grad(), set_exploration_type(ExplorationType.RANDOM):
            played = env.rollout(game.setup.options["max_steps"], policy)
        # Every seat has an action at every step, and "mask" marks the one that was taken.
        log_chance = policy.get_dist(played.clone()).log_prob(played[env.action_key])
        result = played["next", "agents", "reward"].sum(dim=0).squeeze(-1)
        optimizer.zero_grad()
        (-log_chance * result)[played["agents", "mask"]].mean().backward()
        optimizer.step()
    return policy, played


if __name__ == "__main__":
    _, last = train(sys.argv[1])
    print(f"The last game's rewards: {last['next', 'agents', 'reward'].sum(dim=0).flatten()}")
