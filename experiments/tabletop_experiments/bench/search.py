"""The part of a search's time that is its own, and not that of a small torch network."""

import time
from dataclasses import dataclass
from statistics import median

import torch
from torch import Tensor, nn

import tabletop_envs as te
from tabletop_agents.search import Leaves, gumbel_search

_GAMES, _SIMULATIONS, _WIDTH = 256, 32, 256


@dataclass(frozen=True)
class SearchSpeed:
    """Medians over the rounds, in CPU time."""

    game: str
    leaves_per_second: float
    own_share: float


class _Evaluator:
    """Two hidden layers, on one thread. It counts its leaves and its time."""

    def __init__(self, setup: te.Setup) -> None:
        torch.manual_seed(0)
        self._actions, self.leaves, self.seconds = setup.num_actions, 0, 0.0
        self._network = nn.Sequential(
            *(nn.Linear(setup.observation_size, _WIDTH), nn.ReLU()),
            *(nn.Linear(_WIDTH, _WIDTH), nn.ReLU()),
            nn.Linear(_WIDTH, setup.num_actions + setup.num_players),
        ).requires_grad_(False)

    def __call__(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        started, logits = time.process_time(), self._network(torch.from_numpy(leaves.observation))
        answer = logits[:, : self._actions].softmax(1), logits[:, self._actions :].softmax(1)
        self.leaves += len(leaves)
        self.seconds += time.process_time() - started
        return answer


def measure_search(setup: te.Setup, rounds: int) -> SearchSpeed:
    """It searches games at every stage."""
    torch.set_num_threads(1)
    batch, speeds, shares = te.Batch(setup, _GAMES), [], []
    batch.reset(0)
    turns = batch.turns(batch.stagger())
    gumbel_search(turns, _Evaluator(setup), simulations=1)  # compiles
    for _ in range(rounds):
        evaluator, started = _Evaluator(setup), time.process_time()
        gumbel_search(turns, evaluator, simulations=_SIMULATIONS)
        seconds = time.process_time() - started
        speeds.append(evaluator.leaves / seconds)
        shares.append(1 - evaluator.seconds / seconds)
    return SearchSpeed(setup.name, median(speeds), median(shares))
