"""How an agent fares against one opponent, which has all the other seats."""

import math
from statistics import NormalDist
from typing import Any

from tabletop_envs import Agent, Setup
from tabletop_envs.runtime import Arena, unpaired

#: The games, the win rate with its interval, and the mean score.
Point = dict[str, Any]

_AT_ONCE = 1024


def evaluate(setup: Setup, agent: Agent, opponent: Agent, games: int, seed: int) -> Point:
    """The agent's seat moves on with each game, and each game has a deal of its own."""
    seats, wins, score = setup.num_players, 0.0, 0
    for first in range(0, games, _AT_ONCE):
        schedule = unpaired(seed, range(seats), range(first, min(first + _AT_ONCE, games)))
        arena = Arena(setup, len(schedule.number), [agent, *[opponent] * (seats - 1)])
        own = arena.start(schedule).play().seated == 0
        wins += float(arena.outcome("win_shares")[own].sum())
        score += int(arena.outcome("scores")[own].sum())
    return {"games": games, **_wilson(wins / games, games), "mean_score": score / games}


def _wilson(rate: float, games: int) -> Point:
    """Shared wins and rotated seats only lower the variance, so it errs on the wide side."""
    weight = NormalDist().inv_cdf(0.975) ** 2 / games
    centre = (rate + weight / 2) / (1 + weight)
    reach = math.sqrt(max(weight * rate * (1 - rate), 0) + weight**2 / 4) / (1 + weight)
    low, high = min(max(centre - reach, 0.0), rate), max(min(centre + reach, 1.0), rate)
    return {"win_rate": rate, "low": low, "high": high}
