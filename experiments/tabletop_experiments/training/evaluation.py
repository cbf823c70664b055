"""How an agent fares against one opponent, which has all the other seats."""

from typing import Any

from tabletop_envs import Agent, Setup
from tabletop_envs.runtime.arena import Arena
from tabletop_envs.runtime.schedule import unpaired
from tabletop_experiments.match import WinRate

#: The games, the win rate with its interval, and the mean score.
Point = dict[str, Any]

_AT_ONCE = 1024


def evaluate(setup: Setup, agent: Agent, opponent: Agent, games: int, seed: int) -> Point:
    """The agent's seat moves on with each game, and each game has a deal of its own."""
    seats, rate, score = setup.num_players, WinRate(), 0
    for first in range(0, games, _AT_ONCE):
        schedule = unpaired(seed, range(seats), range(first, min(first + _AT_ONCE, games)))
        arena = Arena(setup, len(schedule.number), [agent, *[opponent] * (seats - 1)])
        own = arena.start(schedule).play().seated == 0
        rate.add(own.sum(axis=1), arena.outcome("win_shares")[own])
        score += int(arena.outcome("scores")[own].sum())
    estimate = dict(zip(("win_rate", "low", "high"), rate.estimate(), strict=True))
    return {"games": games, **estimate, "mean_score": score / games}
