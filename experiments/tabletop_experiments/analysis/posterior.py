"""Each move's chance of winning, from a value network's estimate and the results of playouts.

A hundred playouts cannot rank fifty moves, and a network alone cannot tell how wrong it is. So the
playouts measure the network's error, in a hierarchical model on the scale of log-odds:

    a move's true chance = the network's estimate + an error that all moves share + one of its own

Both errors have Student's heavy tails, and the spread of the second is itself unknown. The
posterior is summed on a grid. With many playouts it is just their share of wins.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit

from tabletop_experiments.resampling import Floats

_ERRORS = np.linspace(-14, 14, 1401)
_SHARED = np.linspace(-7, 7, 281)
_SPREADS = np.geomspace(0.04, 4, 9)
#: No estimate is taken to be nearer than this to certainty.
_DOUBT = 0.001


class Trust(NamedTuple):
    """The usual sizes of the two errors, in log-odds. Near an even game, 0.04 is one point."""

    shared: float
    own: float


NETWORK, NO_ESTIMATE = Trust(0.35, 0.12), Trust(2.0, 1.0)


class Posterior(NamedTuple):
    """By move. The true chance is from `low` to `high` with a probability of 95%."""

    mean: Floats
    low: Floats
    high: Floats
    #: The likely size of a move's own error.
    spread: float


def posterior(estimates: Floats, wins: Floats, playouts: Floats, trust: Trust) -> Posterior:
    odds = logit(_DOUBT + (1 - 2 * _DOUBT) * estimates)[:, None] + _ERRORS
    fit = wins[:, None] * log_expit(odds) + (playouts - wins)[:, None] * log_expit(-odds)
    likelihood = np.exp(fit - fit.max(axis=1, keepdims=True))
    evidence = _kernel() @ likelihood.T
    support = np.log(evidence).sum(axis=1) + _log_prior(trust)
    weights = np.exp(support - support.max())
    density = likelihood * ((weights[:, None] / evidence).T @ _kernel())
    density /= density.sum(axis=1, keepdims=True)
    edges = expit(odds + (_ERRORS[1] - _ERRORS[0]) / 2)
    rows = zip(density.cumsum(axis=1), edges, strict=True)
    low, high = np.transpose([np.interp((0.025, 0.975), *row) for row in rows])
    spread = np.average(np.repeat(_SPREADS, len(_SHARED)), weights=weights)
    return Posterior((density * expit(odds)).sum(axis=1), low, high, float(spread))


def _student(x: Floats) -> Floats:
    """With four degrees of freedom, up to a factor."""
    return np.asarray((1 + x * x / 4) ** -2.5)


@cache
def _kernel() -> Floats:
    """The chance of each whole error, in a row for each spread and shared error."""
    rows = _student((_ERRORS - _SHARED[:, None]) / _SPREADS[:, None, None])
    return np.asarray(rows / rows.sum(axis=2, keepdims=True)).reshape(-1, len(_ERRORS))


def _log_prior(trust: Trust) -> Floats:
    spreads = _SPREADS * _student(_SPREADS / trust.own)
    return np.asarray(np.log(np.outer(spreads, _student(_SHARED / trust.shared))).ravel())
