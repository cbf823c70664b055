"""Bradley-Terry ratings on the Elo scale, and results that no ratings can describe."""

import math

import choix
import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from tabletop_experiments.resampling import Floats, Resampler

#: A lead of 400 points means odds of ten to one.
ELO = 400 / math.log(10)
#: No draw may leave an agent wholly unbeaten, or the fit would not end.
_LEAST_PRIOR = 0.02


def ratings(resampler: Resampler, beat: Floats) -> Floats:
    """[1 + draws, agents] with a mean of 0, from wins as [blocks, winner, loser].

    Each agent is given one drawn game, spread over its opponents, so every rating is finite.
    """
    wins, agents = resampler.total(beat), beat.shape[1]
    prior = 0.5 / (agents - 1)
    wins += np.maximum(resampler.prior(prior, wins.shape), _LEAST_PRIOR * prior)
    wins *= 1 - np.eye(agents)
    fitted = choix.ilsr_pairwise_dense(wins[0], max_iter=10_000)
    draws = [
        choix.ilsr_pairwise_dense(draw, initial_params=fitted, max_iter=10_000, tol=1e-4)
        for draw in wins[1:]
    ]
    return ELO * np.array([fitted, *draws])


def circles(beats: NDArray[np.bool_]) -> list[list[int]]:
    """Agents that each beat the next, and the last the first: the shortest for each tangle."""
    steps, before = shortest_path(beats.astype(float), unweighted=True, return_predecessors=True)
    round_trip = np.where(beats.T, steps, np.inf)  # from one agent on to another that beats it
    found = []
    while np.isfinite(round_trip).any():
        first, last = divmod(int(round_trip.argmin()), len(beats))
        circle = [last]
        while circle[0] != first:
            circle.insert(0, int(before[first, circle[0]]))
        found.append(circle)
        round_trip[np.isfinite(steps[first] + steps[:, first])] = np.inf
    return found
