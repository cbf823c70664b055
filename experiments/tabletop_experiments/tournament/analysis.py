"""What a tournament shows, as JSON values. docs/tournaments.md describes each."""

import math
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_envs.runtime import find_game
from tabletop_experiments.resampling import FEWEST_BLOCKS, Floats, Resampler
from tabletop_experiments.tournament import results
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.ratings import circles, ratings
from tabletop_experiments.tournament.tally import Tally

MOST_GROUPS = 1000

Facts = dict[str, Any]


class Analysis:
    def __init__(self, plan: Plan, tally: Tally) -> None:
        self._plan, self._tally, totals = plan, tally, tally.arrays
        self._draws = draws = Resampler(len(totals["games"]))
        self._win_rates = draws.rate(totals["won"], totals["played"])
        self._win_rate = float(totals["won"].sum() / totals["played"].sum())
        self._scores = draws.mean(totals["scored"], totals["played"])
        self._ratings = self._head_to_head = None
        self._leads = self._scores[:, :, None] - self._scores[:, None]
        if plan.per_table > 1:
            beat = totals["beat"]
            self._ratings = ratings(draws, beat)
            self._head_to_head = draws.rate(beat, beat + beat.transpose(0, 2, 1))
            self._leads = draws.mean(totals["led"], totals["met"])
        self._strengths = self._win_rates if self._ratings is None else self._ratings
        self._ranking = np.argsort(-self._strengths[0].round(6), kind="stable").tolist()

    def facts(self) -> Facts:
        plan, tally = self._plan, self._tally
        mean = float(tally.arrays["decisions"].sum() / tally.games)
        return {
            "game": plan.game,
            "games": tally.games,
            "seeds": plan.deals,
            "has_enough_seeds": plan.deals >= FEWEST_BLOCKS,
            "lineups": len(plan.lineups),
            "win_rate": self._win_rate,
            "truncated": tally.truncated,
            "length": {"mean": mean, "shortest": tally.shortest, "longest": tally.longest},
            "agents": [self._agent(agent) for agent in self._ranking],
            "pairs": [self._pair(*pair) for pair in combinations(self._ranking, 2)],
            "circles": [[plan.names[agent] for agent in circle] for circle in self._circles()],
            "seats": self._seats(),
            "forfeits": tally.forfeits_of(plan),
        }

    def groups(self, file: Path, column: str) -> list[Facts]:
        """The win rate and the score for each value in a column of the results.

        A seat with a list there, such as the cards that it played, counts for each of its names.
        """
        blocks, is_list = self._draws.blocks, column in find_game(self._plan.game).summary_lists
        sums: dict[str, Floats] = defaultdict(lambda: np.zeros((blocks, 3)))
        for value, seed, win, score in results.read(file, (column, "seed", "win", "score")):
            for name in results.members(value) if is_list else [value]:
                sums[name][int(seed) % blocks] += 1, float(win), float(score)
            if len(sums) > MOST_GROUPS:
                raise ValueError(f"cannot group by {column}: it has over {MOST_GROUPS} values")
        found = []
        for value, totals in sums.items():
            played, won, scored = totals.T
            rate = self._draws.estimate(self._draws.rate(won, played))
            found.append(
                {
                    "value": value,
                    "games": int(played.sum()),
                    **rate.fields("win_rate"),
                    "is_significant": self._draws.differs(rate, self._win_rate),
                    "mean_score": float(scored.sum() / played.sum()),
                }
            )
        return sorted(found, key=lambda group: -group["win_rate"])

    def _agent(self, agent: int) -> Facts:
        seconds, decisions = self._tally.arrays["timing"][agent].tolist()
        rating = None if self._ratings is None else self._draws.estimate(self._ratings[:, agent])
        return {
            "name": self._plan.names[agent],
            "rating": rating and rating._asdict(),
            **self._draws.estimate(self._win_rates[:, agent]).fields("win_rate"),
            "mean_score": float(self._scores[0, agent]),
            "seconds_per_move": seconds / decisions if decisions else None,
            "forfeits": sum(e["count"] for e in self._tally.forfeits if e["agent"] == agent),
        }

    def _pair(self, first: int, second: int) -> Facts:
        gap = self._difference(self._strengths[:, first] - self._strengths[:, second])
        pair = {
            "first": self._plan.names[first],
            "second": self._plan.names[second],
            "win_rate_difference" if self._ratings is None else "rating_difference": gap,
            "score_difference": self._difference(self._leads[:, first, second]),
        }
        if self._head_to_head is not None:
            pair["head_to_head"] = self._difference(self._head_to_head[:, first, second], 0.5)
        return pair

    def _circles(self) -> list[list[int]]:
        if self._head_to_head is None:
            return []
        return circles(
            self._draws.exceeds(self._head_to_head, 0.5, math.comb(len(self._ranking), 2))
        )

    def _seats(self) -> list[Facts]:
        """A seat's advantage is its win rate less the mean of all seats."""
        won = self._tally.arrays["seat_won"]
        rates = self._draws.rate(
            won, np.broadcast_to(self._tally.arrays["games"][:, None], won.shape)
        )
        means = self._draws.mean(won.mean(axis=1), self._tally.arrays["games"])
        return [
            {
                "seat": seat,
                **self._draws.estimate(rates[:, seat]).fields("win_rate"),
                "advantage": self._difference(rates[:, seat] - means),
            }
            for seat in range(self._plan.seats if self._plan.seats > 1 else 0)
        ]

    def _difference(self, statistic: Floats, even: float = 0.0) -> Facts:
        estimate = self._draws.estimate(statistic)
        return estimate._asdict() | {"is_significant": self._draws.differs(estimate, even)}
