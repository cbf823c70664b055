"""The work that is timed: random legal moves, whole games with their resets."""

import time
from collections.abc import Callable
from itertools import count, cycle
from random import Random
from typing import Any

import numpy as np

import tabletop_envs as te
from tabletop_agents.search import SearchAgent
from tabletop_envs.runtime import playout, words_for
from tabletop_envs.testing.sampling import positions

BATCH = 1024
SIMULATIONS = 1000
HORIZON = 100
_PLAYOUTS = 100

#: Does a little work, and gives the number of decisions or simulations that it made.
Work = Callable[[], int]


def aec_loop(env: Any) -> Work:
    """Whole games with random legal moves, resets included. `step(None)` is not counted."""
    random = Random(0).random
    env.reset(seed=0)

    def play() -> int:
        decisions = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(legal[int(random() * len(legal))])
                decisions += 1
        return decisions

    return play


def batch_loop(batch: te.Batch) -> Work:
    """With fresh observations and masks each step, and the resets."""
    batch.reset(seed=0)

    def step() -> int:
        batch.step(batch.random_actions())
        return batch.num_envs

    return step


def playout_loop(setup: te.Setup) -> Work:
    """Whole random games inside compiled code, with no observations."""
    memory, mask = np.empty(setup.state_size, np.uint8), np.empty(setup.num_actions, bool)
    words, seeds = np.empty(words_for(setup.num_actions), np.int64), count()
    play = playout.PROGRAM.load(setup.mode)[playout.play_games].bind(
        setup.rules, memory, mask, words
    )
    return lambda: play(next(seeds), _PLAYOUTS)


def search_loop(setup: te.Setup) -> Work:
    """Simulations with random rollouts, from positions all through random games."""
    agent = SearchAgent(SIMULATIONS, rollout="random", horizon=HORIZON)
    rng, decisions = Random(0), []
    for seed in range(8):
        states = positions(te.State.deal(setup, seed), rng, 8)
        decisions += [te.Turns.of(s, seed) for s in states[2:] if len(s.legal_actions()) > 1]
    rng.shuffle(decisions)
    upcoming = cycle(decisions)

    def search() -> int:
        agent.act_batch(next(upcoming))
        return agent.simulations_run

    return search


def write_loop(setup: te.Setup) -> Work:
    """The batch's limit: only filling new arrays of the size of its observations and masks."""

    def write() -> int:
        np.empty(BATCH * setup.observation_size * 4, np.uint8).fill(1)
        np.empty(BATCH * setup.num_actions, np.uint8).fill(1)
        return BATCH

    return write


def rate(work: Work, seconds: float, clock: Callable[[], float] = time.process_time) -> float:
    """Per second, by default of CPU time."""
    decisions, started = 0, clock()
    while (spent := clock() - started) < seconds or not decisions:
        decisions += work() + work()
    return decisions / spent
