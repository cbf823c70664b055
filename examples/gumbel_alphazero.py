"""Gumbel AlphaZero: a network learns the policy and the values of a search that it guides.

    python examples/gumbel_alphazero.py tectonica_v0 --minutes 9

It starts from nothing, and meets the heuristic only in the final match. The search samples what the
mover cannot know, so the same file serves games with dice, hidden cards and any number of seats.
"""

import argparse
import time
from collections import deque

import numpy as np
import torch
from torch import Tensor, nn

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_agents.search import GumbelAgent, Leaves, gumbel_search
from tabletop_experiments.match import play_match

#: Positions, a row each: observations, masks, the search's policies, and targets for the values.
Positions = tuple[Tensor, Tensor, Tensor, Tensor]


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=9, help="of training")
    parser.add_argument("--num-envs", type=int, default=512)
    parser.add_argument("--rollout", type=int, default=16, help="steps of each game in a round")
    parser.add_argument("--simulations", type=int, default=16, help="for each decision")
    parser.add_argument("--value-scale", type=float, default=0.3)
    parser.add_argument("--td-lambda", type=float, default=0.6)
    parser.add_argument("--memory", type=int, default=4, help="rounds that are learned from")
    parser.add_argument("--minibatch", type=int, default=512)
    parser.add_argument("--learning-rate", type=float, default=2e-3)
    parser.add_argument("--width", type=int, default=128)
    parser.add_argument("--against", default="heuristic", help="the opponent of the final match")
    parser.add_argument("--eval-games", type=int, default=4000)
    parser.add_argument("--eval-simulations", type=int, default=128)
    return parser.parse_args()


class Network(nn.Module):
    """From the mover's observation to logits: of its actions, and of who wins."""

    def __init__(self, setup: te.Setup, width: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Linear(setup.observation_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.actions = nn.Linear(width, setup.num_actions)
        #: The seats clockwise from the mover, and last nobody.
        self.winners = nn.Linear(width, setup.num_players + 1)

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(observation)
        return self.actions(hidden).masked_fill_(~mask, -1e9), self.winners(hidden)

    @torch.no_grad()
    def evaluate(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        """What the search asks for: priors, and each seat's chance of winning."""
        seen = torch.from_numpy(leaves.observation), torch.from_numpy(leaves.action_mask)
        actions, winners = self(*seen)
        return actions.softmax(dim=1), winners.softmax(dim=1)[:, :-1]


def self_play(batch: te.Batch, network: Network, arguments: argparse.Namespace) -> Positions:
    """Move every game on by some searched decisions."""
    steps, results = [batch.look()], []
    for _ in range(arguments.rollout):
        result = gumbel_search(
            batch.turns(steps[-1]),
            network.evaluate,
            simulations=arguments.simulations,
            value_scale=arguments.value_scale,
            noise=1.0,
        )
        results.append(result)
        steps.append(batch.step(result.action))
    targets = value_targets(steps, [result.values for result in results], arguments.td_lambda)
    columns = (
        [step.observation for step in steps[:-1]],
        [step.action_mask for step in steps[:-1]],
        [result.policy for result in results],
        targets,
    )
    observations, masks, policies, values = (torch.from_numpy(np.concatenate(c)) for c in columns)
    return observations, masks, policies, values


def value_targets(
    steps: list[te.Step], values: list[np.ndarray], td_lambda: float
) -> list[np.ndarray]:
    """Mix the search's values with those of later positions, and with the result of the game."""
    seats, targets = np.arange(values[0].shape[1]), []
    later = None  # by seat
    for index in reversed(range(len(values))):
        mover, outcome = steps[index].player[:, None], steps[index + 1]
        now = np.take_along_axis(values[index], (seats - mover) % len(seats), axis=1)
        later = now.copy() if later is None else later
        later[outcome.finished] = outcome.final_win_shares
        later = now + td_lambda * (later - now)
        clockwise = np.take_along_axis(later, (seats + mover) % len(seats), axis=1)
        nobody = (1 - clockwise.sum(axis=1, keepdims=True)).clip(0)
        targets.append(np.hstack([clockwise, nobody]))
    return targets[::-1]


def learn(
    network: Network, optimizer: torch.optim.Optimizer, memory: deque[Positions], minibatch: int
) -> tuple[float, float]:
    """One pass over the latest rounds. Gives the last losses of the policy and of the values."""
    observations, masks, policies, values = (
        torch.cat(column) for column in zip(*memory, strict=True)
    )
    for rows in torch.randperm(len(values)).split(minibatch):
        actions, winners = network(observations[rows], masks[rows])
        policy_loss = nn.functional.cross_entropy(actions, policies[rows])
        value_loss = nn.functional.cross_entropy(winners, values[rows])
        optimizer.zero_grad()
        (policy_loss + 4 * value_loss).backward()
        optimizer.step()
    return policy_loss.item(), value_loss.item()


def main() -> None:
    arguments = read_arguments()
    torch.manual_seed(arguments.seed)
    batch = te.make_batch(arguments.game, arguments.num_envs, num_players=arguments.players)
    opponent = make_agent(arguments.against, batch.setup)
    batch.reset(arguments.seed)
    batch.stagger()  # or a round would see all games at the same stage
    network = Network(batch.setup, arguments.width)
    optimizer = torch.optim.Adam(network.parameters(), arguments.learning_rate, fused=True)
    memory: deque[Positions] = deque(maxlen=arguments.memory)

    started, decisions = time.monotonic(), 0
    while (spent := time.monotonic() - started) < 60 * arguments.minutes:
        left = 1 - spent / (60 * arguments.minutes)
        optimizer.param_groups[0]["lr"] = arguments.learning_rate * min(1, 2 * left)
        memory.append(self_play(batch, network, arguments))
        policy_loss, value_loss = learn(network, optimizer, memory, arguments.minibatch)
        decisions += arguments.num_envs * arguments.rollout
        print(f"{spent:.0f} s, {decisions:,} decisions, losses {policy_loss:.3f} {value_loss:.3f}")

    agent = GumbelAgent(
        network.evaluate, simulations=arguments.eval_simulations, value_scale=arguments.value_scale
    )
    agents = [agent, *[opponent] * (arguments.players - 1)]
    result = play_match(arguments.game, agents, arguments.eval_games, seed=arguments.seed + 1)
    print(f"Wins against {arguments.against}: {result.agents[0]}")


if __name__ == "__main__":
    main()
