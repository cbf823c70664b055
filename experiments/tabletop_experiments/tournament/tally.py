"""Running totals, whose size does not grow with the number of games.

Games with the same seed are not independent. So totals are kept for blocks of whole seeds, and
it is the blocks that are resampled. With few enough seeds, each is a block.
"""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from tabletop_envs.formats import Arrays
from tabletop_experiments.tournament.chunks import Played
from tabletop_experiments.tournament.plan import Plan

_MOST_BLOCKS, _FEWEST_BLOCKS, _MOST_CELLS = 1000, 100, 250_000


@dataclass
class Tally:
    arrays: Arrays
    games: int = 0
    truncated: int = 0
    shortest: int = 0
    longest: int = 0
    #: For each agent and cause: the count, and the first game with its detail.
    forfeits: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def empty(cls, plan: Plan) -> Self:
        agents = len(plan.agents)
        blocks = min(plan.deals, max(min(_MOST_CELLS // agents**2, _MOST_BLOCKS), _FEWEST_BLOCKS))
        shapes = {
            **dict.fromkeys(("games", "decisions"), (blocks,)),
            **dict.fromkeys(("played", "won", "scored"), (blocks, agents)),
            # At one table: how often two agents met, the first one's wins, and its lead in points.
            **dict.fromkeys(("met", "beat", "led"), (blocks, agents, agents)),
            "seat_won": (blocks, plan.seats),
            "timing": (agents, 2),
        }
        return cls({name: np.zeros(shape) for name, shape in shapes.items()})

    def add(self, played: Played) -> None:
        seated, wins, scores = played.seated.T, played.wins.T, played.scores.T
        block, seats = played.deal % len(self.arrays["games"]), np.arange(len(seated))
        own, other = (seats[:, None] != seats).nonzero()
        self._add((block,), games=1, decisions=played.lengths)
        self._add((block, seats[:, None]), seat_won=wins)
        self._add((block, seated), played=1, won=wins, scored=scores)
        leads = scores[own] - scores[other]
        self._add((block, seated[own], seated[other]), met=1, beat=wins[own], led=leads)
        self.arrays["timing"] += played.timing
        shortest = int(played.lengths.min())
        self.shortest = min(self.shortest, shortest) if self.games else shortest
        self.longest = max(self.longest, int(played.lengths.max()))
        self.games += len(block)
        self.truncated += played.truncated
        for game, agent, (cause, detail) in played.forfeits:
            self._forfeits(agent, cause, game, detail)["count"] += 1

    def forfeits_of(self, plan: Plan) -> list[dict[str, Any]]:
        """With the agents by name."""
        return [entry | {"agent": plan.names[entry["agent"]]} for entry in self.forfeits]

    def _add(self, place: tuple[Any, ...], **amounts: Any) -> None:
        """To the totals with those names, which have one shape."""
        flat = np.ravel_multi_index(place, self.arrays[next(iter(amounts))].shape).ravel()
        for name, amount in amounts.items():
            added = amount.astype(float).ravel() if np.ndim(amount) else float(amount)
            np.add.at(self.arrays[name].reshape(-1), flat, added)

    def _forfeits(self, agent: int, cause: str, game: int, detail: str) -> dict[str, Any]:
        for entry in self.forfeits:
            if (entry["agent"], entry["cause"]) == (agent, cause):
                return entry
        first = {"first_game": game, "first_detail": detail}
        self.forfeits.append({"agent": agent, "cause": str(cause), "count": 0, **first})
        return self.forfeits[-1]
