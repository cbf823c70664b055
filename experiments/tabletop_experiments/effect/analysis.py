"""The effects, from the games of an experiment. docs/effects.md explains the method."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_experiments.effect.dealing import LATER, LUCK
from tabletop_experiments.effect.plan import EffectPlan
from tabletop_experiments.effect.totals import OUTCOMES, Totals
from tabletop_experiments.resampling import Floats
from tabletop_experiments.tournament import results

Facts = dict[str, Any]
#: For each game and seat, in the order of the results: its later hands, as in the column `LATER`.
LaterHands = Iterable[Sequence[Any]]

#: The games whose later hands are in memory together.
_AT_ONCE = 1024


def facts_of(plan: EffectPlan, file: Path) -> Facts:
    cells = chain.from_iterable(results.read(file, ("win", "score", *LUCK)))
    outcomes = np.fromiter(map(float, cells), float).reshape(plan.deals, plan.rotations, -1, 4)
    later = (json.loads(cell) for cell, _ in results.read(file, (LATER, "game")))
    facts = analyse(plan, outcomes, later if LATER in results.columns_of(file) else None)
    for key in "effects", "overall":
        if plan.dealt.played and key in facts:
            shares = _shares_played(file, plan.dealt.played, with_later=key == "overall")
            facts[key] = [effect | {"played": shares[effect["name"]]} for effect in facts[key]]
    return facts


def analyse(plan: EffectPlan, outcomes: Floats, later: LaterHands | None = None) -> Facts:
    """From [deals, rotations, seats, 4]: the win, the score and the two kinds of luck."""
    totals = Totals(plan.deals, plan.rotations, len(plan.candidates))
    _add_opening_hands(totals, plan, outcomes)
    facts = {"effects": _effects(totals, plan), "variance_removed": totals.variance_removed()}
    if later is not None:
        _add_later_hands(totals, plan, outcomes.reshape(plan.total, plan.seats, -1), later)
        facts["overall"] = _effects(totals, plan)
        facts["overall_variance_removed"] = totals.variance_removed()
    return facts


def _add_opening_hands(totals: Totals, plan: EffectPlan, outcomes: Floats) -> None:
    """Each is played from every seat. A solo hand is compared with the other hand of its deal."""
    hands, turns = plan.hands(range(plan.deals)), np.arange(plan.rotations)
    has_hand = (np.arange(plan.seats) - turns[:, None])[..., None] % plan.rotations == turns
    means = np.zeros((plan.deals, plan.rotations, OUTCOMES))
    means[..., :4] = np.einsum("drsk,rsh->dhk", outcomes, has_hand) / plan.seats
    advantages = _advantages(means) if plan.seats > 1 else means - means[:, ::-1]
    games = np.repeat(np.arange(plan.deals) * plan.rotations, plan.rotations)
    held = np.array([plan.numbers.get(name, -1) for name in plan.pool])[hands]
    held, weights = held.reshape(len(games), -1), np.repeat(plan.weights(hands), plan.rotations)
    totals.add(games, held, advantages.reshape(-1, OUTCOMES), weights, plan.seats)


def _add_later_hands(totals: Totals, plan: EffectPlan, outcomes: Floats, later: LaterHands) -> None:
    """`outcomes` is [games, seats, 4]. All seats of a game have as many later hands."""
    by_game = enumerate(zip(*[iter(later)] * plan.seats, strict=True))
    (weight,) = plan.weights(plan.hands(range(1)))  # all are candidates, so all deals count alike
    while some := [*islice(by_game, _AT_ONCE)]:
        deals = [(game, deal) for game, seats in some for deal in zip(*seats, strict=True)]
        if not deals:
            continue
        games, hands = np.array([game for game, _ in deals]), [*chain(*(d for _, d in deals))]
        numbers = ([plan.numbers[name] for name in names] for names, _ in hands)
        held = np.transpose([*zip_longest(*numbers, fillvalue=-1)])
        controls = np.reshape([own for _, own in hands], (len(games), plan.seats, -1))
        advantages = _advantages(np.concatenate([outcomes[games, :, :2], controls], axis=2))
        games, weights = np.repeat(games, plan.seats), np.full(len(hands), weight)
        totals.add(games, held, advantages.reshape(-1, OUTCOMES), weights, 1)


def _advantages(outcomes: Floats) -> Floats:
    """[tables, seats, outcomes]: less the table's mean, but a score less that of the others."""
    seats, advantages = outcomes.shape[1], outcomes - outcomes.mean(axis=1, keepdims=True)
    advantages[..., 1] *= seats / (seats - 1)
    return np.asarray(advantages)


def _effects(totals: Totals, plan: EffectPlan) -> list[Facts]:
    wins, leads = totals.means(plan.seats)
    effects = [
        {
            "name": name,
            "effect": float(wins.value[number]),
            "low": float(max(wins.low[number], -1)),
            "high": float(min(wins.high[number], 1)),
            "is_significant": bool(wins.is_significant[number]),
            "lead": {key: float(getattr(leads, key)[number]) for key in ("value", "low", "high")},
            "games": int(totals.games[number]),
        }
        for name, number in plan.numbers.items()
    ]
    return sorted(effects, key=lambda effect: -effect["effect"])


def _shares_played(file: Path, column: str, *, with_later: bool) -> dict[str, float]:
    """Of the seats that were dealt each name, the share that has it in that column."""
    dealt, played = Counter[str](), Counter[str]()
    for listed, hand, *later in results.read(file, (column, "dealt", *[LATER] * with_later)):
        names = {*results.members(hand)}
        names.update(*(own for cell in later for own, _ in json.loads(cell)))
        dealt.update(names)
        played.update(names.intersection(results.members(listed)))
    return {name: played[name] / count for name, count in dealt.items()}
