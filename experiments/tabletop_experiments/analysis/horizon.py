"""A value network's estimate of a move, checked by what it says some decisions later.

A network errs most in positions that its own play never reaches, and people's games are full of
them. It may think a hand of dead cards so bad that selling them looks urgent. A little later its
agent has sold them after any first move, and the difference is gone.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tabletop_envs import Batch, State
from tabletop_experiments.resampling import Floats

#: A line ends at the mover's first decision after this many, or else after four times as many.
_HORIZON = 16


def later_values(
    agent: Any, state: State, actions: Sequence[int], worlds: int, seed: int
) -> Floats:
    """[actions, worlds, 2, seats]: each seat's chance and lead. The actions share the worlds."""
    seat, count, seats = state.player, len(actions) * worlds, state.num_players
    sampled = Batch(state.setup, worlds)
    sampled.reset(seed)
    sampled.set_state(0, state)
    sampled.copy_from(sampled, np.zeros(worlds, np.int64))
    sampled.sample_worlds(seat, seed)
    lines = Batch(state.setup, count, reuse_arrays=True, auto_reset=False)
    lines.copy_from(sampled, np.arange(count) % worlds)
    values, is_open = np.zeros((count, 2, seats)), np.ones(count, bool)
    moves = np.repeat(actions, worlds)
    for decisions in range(1, 4 * _HORIZON + 1):
        step = lines.step(moves, is_open)
        values[step.finished, 0] = step.final_win_shares
        values[step.finished, 1] = leads_of(step.final_scores.astype(float))
        is_open[step.finished] = False
        is_due = (step.player == seat) & (decisions >= _HORIZON) | (decisions == 4 * _HORIZON)
        if len(rows := (is_open & is_due).nonzero()[0]):
            found = np.stack(agent.values(lines.turns(step, rows)), axis=1)
            places = (np.arange(seats) - step.player[rows, None, None]) % seats
            values[rows], is_open[rows] = np.take_along_axis(found, places, axis=2), False
        if not is_open.any():
            break
        moves[is_open] = agent.act_batch(lines.turns(step, is_open.nonzero()[0]))
    return values.reshape(len(actions), worlds, 2, seats)


def corrected(estimates: Floats, later: Floats) -> Floats:
    """Each move's own part of the error is taken out. One that ends the game has none.

    That part is shrunk by the non-negative garrote, to nothing within two standard errors.
    """
    errors = later - estimates[:, None]
    own = errors - np.median(errors, axis=0)
    mean, noise = own.mean(axis=1), 4 * own.var(axis=1, ddof=1) / own.shape[1]
    shrunk = mean * (1 - noise / np.maximum(mean**2, noise + 1e-12))
    return np.asarray(estimates + shrunk * errors.any(axis=1))


def leads_of(scores: Floats) -> Floats:
    """Over the best other seat. In a solo game it is the score."""
    seats = range(scores.shape[1])
    rivals = [np.delete(scores, seat, axis=1).max(axis=1) for seat in seats if len(seats) > 1]
    return np.asarray(scores - np.transpose(rivals or 0.0))
