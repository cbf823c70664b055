"""Advantages for a learner that plays every seat of a batch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_envs.core import Number, read_option

_SHARE = Number(1.0, 0, 1, "")


class Advantages(NamedTuple):
    """Each is [steps, envs], for the seat that decided there."""

    advantages: NDArray[np.float32]
    #: The targets of the critic.
    returns: NDArray[np.float32]
    #: False where the rollout or a truncation came before the seat's next decision, so that
    #: nothing is known of how this one turned out. Leave those out of the loss.
    is_known: NDArray[np.bool_]


def seat_advantages(
    players: ArrayLike,
    values: ArrayLike,
    rewards: ArrayLike,
    terminated: ArrayLike,
    truncated: ArrayLike,
    *,
    gamma: float = 1.0,
    gae_lambda: float = 0.95,
) -> Advantages:
    """Generalised advantage estimation along each seat's own decisions, however the turns fall.

    `players` and `values` are [steps + 1, envs]: who decides and the critic's value for that seat,
    with a last row for the decisions that wait after the rollout. The rest is what each step gave:
    `rewards` as [steps, envs, seats], and the other two as [steps, envs]. A seat is paid all that
    falls between two of its decisions, and `gamma` discounts once for each of its decisions.
    """
    gamma = read_option("gamma", _SHARE, gamma)
    gae_lambda = read_option("gae_lambda", _SHARE, gae_lambda)
    movers, estimates, paid = np.asarray(players), np.asarray(values), np.asarray(rewards)
    ended, stopped = np.asarray(terminated, bool), np.asarray(truncated, bool)
    _check(movers, estimates, paid, ended, stopped)
    steps, envs, seats = paid.shape
    every, advantages = np.arange(envs), np.zeros((steps, envs), np.float32)
    is_known = np.zeros((steps, envs), bool)
    # For each seat: the rewards up to its next decision, and the λ-return from there.
    unpaid, later = np.zeros((2, envs, seats))
    has_next = np.zeros((envs, seats), bool)
    later[every, movers[steps]], has_next[every, movers[steps]] = estimates[steps], True
    for step in reversed(range(steps)):
        is_last, own = ended[step] | stopped[step], (every, movers[step])
        unpaid[is_last] = later[is_last] = 0
        has_next[is_last] = ended[step][is_last, None]
        unpaid += paid[step]
        is_known[step] = has_next[own]
        advantages[step] = (unpaid[own] + gamma * later[own] - estimates[step]) * is_known[step]
        unpaid[own], has_next[own] = 0, True
        later[own] = estimates[step] + gae_lambda * advantages[step]
    return Advantages(advantages, (advantages + estimates[:steps]).astype(np.float32), is_known)


def _check(*arrays: NDArray[np.generic]) -> None:
    movers, _, paid, *_ = arrays
    shapes = [array.shape for array in arrays]
    steps, envs, seats = paid.shape if paid.ndim == 3 else (0, 0, 0)
    if shapes != [(steps + 1, envs)] * 2 + [(steps, envs, seats)] + [(steps, envs)] * 2:
        raise ValueError(
            "players and values must be [steps + 1, envs], rewards [steps, envs, seats], and"
            f" terminated and truncated [steps, envs], but the shapes are {shapes}"
        )
    if movers.dtype.kind not in "iu" or not np.isin(movers, range(seats)).all():
        raise ValueError(f"players must be seats from 0 to {seats - 1}")
