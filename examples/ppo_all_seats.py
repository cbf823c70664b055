"""PPO that learns from every seat of a batch at once, by self-play.

    python examples/ppo_all_seats.py unearth_v0 --steps 2000000

One network plays all seats. Seats do not simply take turns: in Terraforming Mars the same one
decides again in most steps. So `seat_advantages` follows each seat's own decisions.
"""

import argparse
import time

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import tabletop_envs as te
from tabletop_agents import Agent, Turns, make_agent, seat_advantages
from tabletop_experiments.match import play_match


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=2_000_000, help="decisions, of all seats")
    parser.add_argument("--num-envs", type=int, default=256)
    parser.add_argument("--rollout", type=int, default=64, help="steps of each game in a rollout")
    parser.add_argument("--minibatch", type=int, default=1024)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--learning-rate", type=float, default=1e-3)
    parser.add_argument("--gae-lambda", type=float, default=0.9)
    parser.add_argument("--clip", type=float, default=0.2)
    parser.add_argument("--entropy", type=float, default=0.01)
    parser.add_argument("--width", type=int, default=128)
    parser.add_argument("--against", default="random", help="the opponent of the final match")
    parser.add_argument("--eval-games", type=int, default=2000)
    return parser.parse_args()


class Network(nn.Module):
    """From the mover's observation to its policy and its value."""

    def __init__(self, setup: te.Setup, width: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Linear(setup.observation_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.actor, self.critic = nn.Linear(width, setup.num_actions), nn.Linear(width, 1)
        nn.init.zeros_(self.actor.weight)

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Categorical, Tensor]:
        hidden = self.trunk(observation)
        logits = self.actor(hidden).masked_fill(~mask, -1e9)
        return Categorical(logits=logits, validate_args=False), self.critic(hidden).squeeze(1)


class Player(Agent):
    """The trained network as an agent. It takes its likeliest action."""

    needs_history = False

    def __init__(self, network: Network) -> None:
        self.network = network

    @torch.no_grad()
    def act_batch(self, turns: Turns) -> np.ndarray:
        policy, _ = self.network(torch.tensor(turns.observation), torch.tensor(turns.action_mask))
        return policy.logits.argmax(dim=1).numpy()


@torch.no_grad()
def collect(batch: te.Batch, network: Network, arguments: argparse.Namespace) -> tuple[Tensor, ...]:
    """Play a rollout, and give the decisions whose outcome is known, a row each."""
    steps, actions, log_chances, values = [batch.look()], [], [], []
    for index in range(arguments.rollout + 1):
        seen = torch.from_numpy(steps[-1].observation), torch.from_numpy(steps[-1].action_mask)
        policy, value = network(*seen)
        values.append(value.numpy())
        if index < arguments.rollout:
            actions.append(policy.sample())
            log_chances.append(policy.log_prob(actions[-1]))
            steps.append(batch.step(actions[-1].numpy()))
    estimates = seat_advantages(
        players=[step.player for step in steps],
        values=values,
        rewards=[step.rewards for step in steps[1:]],
        terminated=[step.terminated for step in steps[1:]],
        truncated=[step.truncated for step in steps[1:]],
        gae_lambda=arguments.gae_lambda,
    )
    columns = (
        np.stack([step.observation for step in steps[:-1]]),
        np.stack([step.action_mask for step in steps[:-1]]),
        torch.stack(actions).numpy(),
        torch.stack(log_chances).numpy(),
        estimates.advantages,
        estimates.returns,
    )
    return tuple(torch.from_numpy(column[estimates.is_known]) for column in columns)


def update(
    network: Network,
    optimizer: torch.optim.Optimizer,
    decisions: tuple[Tensor, ...],
    arguments: argparse.Namespace,
) -> float:
    """PPO's clipped update. Gives the policy's entropy."""
    observations, masks, actions, old_log_chances, advantages, returns = decisions
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    for _ in range(arguments.epochs):
        for rows in torch.randperm(len(actions)).split(arguments.minibatch):
            policy, value = network(observations[rows], masks[rows])
            ratio = (policy.log_prob(actions[rows]) - old_log_chances[rows]).exp()
            clipped = ratio.clamp(1 - arguments.clip, 1 + arguments.clip)
            gain = torch.minimum(ratio * advantages[rows], clipped * advantages[rows]).mean()
            entropy = policy.entropy().mean()
            error = nn.functional.mse_loss(value, returns[rows])
            optimizer.zero_grad()
            (0.5 * error - gain - arguments.entropy * entropy).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimizer.step()
    return entropy.item()


def main() -> None:
    arguments = read_arguments()
    torch.manual_seed(arguments.seed)
    batch = te.make_batch(arguments.game, arguments.num_envs, num_players=arguments.players)
    opponent = make_agent(arguments.against, batch.setup)
    batch.reset(arguments.seed)
    batch.stagger()  # or a rollout would see all games at the same stage
    network = Network(batch.setup, arguments.width)
    optimizer = torch.optim.Adam(network.parameters(), arguments.learning_rate, eps=1e-5)

    size, started = arguments.num_envs * arguments.rollout, time.monotonic()
    for done in range(0, arguments.steps, size):
        optimizer.param_groups[0]["lr"] = arguments.learning_rate * (1 - done / arguments.steps)
        entropy = update(network, optimizer, collect(batch, network, arguments), arguments)
        print(f"{done + size:,} steps, {time.monotonic() - started:.0f} s, entropy {entropy:.2f}")

    agents = [Player(network), *[opponent] * (arguments.players - 1)]
    result = play_match(arguments.game, agents, arguments.eval_games, seed=arguments.seed + 1)
    print(f"Wins against {arguments.against}: {result.agents[0]}")


if __name__ == "__main__":
    main()
