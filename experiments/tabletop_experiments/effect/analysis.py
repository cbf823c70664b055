"""The effects, from the games of an experiment. docs/effects.md explains the method."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from tabletop_envs.runtime import Integers
from tabletop_experiments.effect.dealing import DealtRound
from tabletop_experiments.effect.plan import EffectPlan
from tabletop_experiments.resampling import FEWEST_BLOCKS, Floats
from tabletop_experiments.tournament import results

Facts = dict[str, Any]

#: With fewer deals, fitting the weight of luck adds more noise than it takes out.
_FEWEST_FOR_LUCK = 60


class Means(NamedTuple):
    """For each candidate. `low` and `high` bound a 95% interval."""

    value: Floats
    low: Floats
    high: Floats
    #: Two-sided, for a true value of zero.
    p_value: Floats
    #: How many deals it is from.
    deals: Integers


def facts_of(plan: EffectPlan, file: Path) -> Facts:
    cells = chain.from_iterable(results.read(file, ("win", "score", *DealtRound.EXTRAS[1:])))
    outcomes = np.fromiter(map(float, cells), float)
    facts = analyse(plan, outcomes.reshape(plan.deals, plan.rotations, plan.seats, -1))
    if plan.dealt.played:
        shares = _shares_played(file, plan.dealt.played)
        for effect in facts["effects"]:
            effect["played"] = shares.get(effect["name"], 0.0)
    return facts


def analyse(plan: EffectPlan, outcomes: Floats) -> Facts:
    """From [deals, rotations, seats, 4]: the win, the score and the two kinds of luck."""
    hands, by_hand = plan.hands(range(plan.deals)), _advantages(outcomes)
    if plan.seats > 1:  # a score less the mean of the others, and not of all
        by_hand[..., 1] *= plan.seats / (plan.seats - 1)
    raw, adjusted = by_hand[..., :2], _without_luck(by_hand[..., :2], by_hand[..., 2:])
    numbers = {name: number for number, name in enumerate(plan.candidates)}
    held, count = np.array([numbers.get(name, -1) for name in plan.pool])[hands], len(numbers)
    weights = plan.weights(hands)
    wins = _means(held, count, weights, adjusted[..., 0], 0.25)
    leads = _means(held, count, weights, adjusted[..., 1], float(np.mean(raw[..., 1] ** 2)))
    is_significant = holm(np.where(wins.deals < FEWEST_BLOCKS, 1, wins.p_value))
    effects = [
        {
            "name": name,
            "effect": float(wins.value[number]),
            "low": float(max(wins.low[number], -1)),
            "high": float(min(wins.high[number], 1)),
            "is_significant": bool(is_significant[number]),
            "lead": {key: float(getattr(leads, key)[number]) for key in ("value", "low", "high")},
            "games": int(wins.deals[number]) * plan.seats,
        }
        for name, number in numbers.items()
    ]
    before, after = (float(np.sum(each[..., 0] ** 2)) for each in (raw, adjusted))
    return {
        "effects": sorted(effects, key=lambda effect: -effect["effect"]),
        "variance_removed": 1 - after / before if before else 0.0,
    }


def holm(p_values: Floats, level: float = 0.05) -> NDArray[np.bool_]:
    """Which are significant, with at most that chance of any false call among them all."""
    order = np.argsort(p_values)
    passes = p_values[order] * np.arange(len(order), 0, -1) <= level
    return np.logical_and.accumulate(passes)[np.argsort(order)]


def _advantages(outcomes: Floats) -> Floats:
    """[deals, hands, 4]: each hand less the table's mean. In a solo, less the other hand."""
    _, rotations, seats, _ = outcomes.shape
    turns = np.arange(rotations)
    has_hand = (np.arange(seats) - turns[:, None])[..., None] % rotations == turns
    means: Floats = np.einsum("drsk,rsh->dhk", outcomes, has_hand) / seats
    return means - (means.mean(axis=1, keepdims=True) if seats > 1 else means[:, ::-1])


def _without_luck(values: Floats, luck: Floats) -> Floats:
    """Luck's weight in each half of the deals is fitted to the other half, which adds no bias."""
    adjusted, half = values.copy(), len(values) // 2
    if len(values) >= _FEWEST_FOR_LUCK:
        for own, other in (np.s_[:half], np.s_[half:]), (np.s_[half:], np.s_[:half]):
            fit, *_ = np.linalg.lstsq(luck[other].reshape(-1, 2), values[other].reshape(-1, 2))
            adjusted[own] -= luck[own] @ fit
    return adjusted


def _means(held: Integers, count: int, weights: Floats, values: Floats, spread: float) -> Means:
    """Each candidate's weighted mean of the [deals, hands] that have it. Deals are independent.

    One imagined deal has the variance `spread`, since a few real ones can agree by chance.
    """
    deal, hand, _ = places = np.nonzero(held >= 0)
    sums, sizes = (
        csr_array((amounts * weights[deal], (deal, held[places])), (len(held), count))
        for amounts in (values[deal, hand], 1)
    )
    deals, size = (sizes > 0).sum(axis=0), sizes.sum(axis=0)
    mean, freedom = sums.sum(axis=0) / size, np.maximum(deals - 1, 1)
    squares = (sums - sizes * mean).power(2).sum(axis=0) + spread * (size / deals) ** 2
    error = np.sqrt(squares * deals / freedom) / size
    reach, t = stdtrit(freedom, 0.975) * error, abs(mean) / np.maximum(error, 1e-12)
    return Means(mean, mean - reach, mean + reach, 2 * stdtr(freedom, -t), deals)


def _shares_played(file: Path, column: str) -> dict[str, float]:
    """Of the seats that were dealt each name, the share that has it in that column."""
    dealt, played = Counter[str](), Counter[str]()
    for hand, later in results.read(file, ("dealt", column)):
        dealt.update(names := {*results.members(hand)})
        played.update(names.intersection(results.members(later)))
    return {name: played[name] / count for name, count in dealt.items()}
