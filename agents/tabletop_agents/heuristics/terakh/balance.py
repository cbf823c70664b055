"""Each clan's win rate, and how games end, when the heuristic plays itself.

`python -m tabletop_agents.heuristics.terakh.balance --games 6000 --players 2`
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from tabletop_agents.heuristic import HeuristicAgent
from tabletop_envs import Setup
from tabletop_envs.runtime import Arena, unpaired

GAME = "terakh_v0"


@dataclass(frozen=True)
class Balance:
    #: By clan: its share of the wins in the games that it played.
    win_rates: dict[str, float]
    #: Shares of the games, by `summary`'s "ending".
    endings: dict[str, float]
    #: Shares of the players who were put out, by cause.
    downfalls: dict[str, float]
    mean_rounds: float


def self_play(games: int, seed: int = 0, **options: Any) -> Balance:
    setup = Setup(GAME, options)
    schedule = unpaired(seed, [0] * setup.num_players, range(games))
    arena = Arena(setup, games, [HeuristicAgent(GAME)]).start(schedule).play()
    seats: list[dict[str, Any]] = [
        state.summary(seat) | {"won": won}
        for state in map(arena.get_state, range(games))
        for seat, won in enumerate(state.win_shares())
    ]
    return Balance(
        win_rates={
            clan: float(np.mean([seat["won"] for seat in seats if seat["clan"] == clan]))
            for clan in sorted({seat["clan"] for seat in seats})
        },
        endings=_shares([seat["ending"] for seat in seats]),
        downfalls=_shares([seat["put_out_by"] for seat in seats if not seat["hit_points"]]),
        mean_rounds=float(np.mean([seat["rounds"] for seat in seats])),
    )


def _shares(values: list[str]) -> dict[str, float]:
    return {value: count / len(values) for value, count in Counter(values).most_common()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Terakh's balance in heuristic self-play.")
    parser.add_argument("--games", type=int, default=6000)
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        balance = self_play(arguments.games, arguments.seed, num_players=arguments.players)
    except ValueError as error:
        parser.error(str(error))
    tables = {
        "wins": balance.win_rates,
        "endings": balance.endings,
        "put out by": balance.downfalls,
    }
    for heading, shares in tables.items():
        print(f"{heading}:", ", ".join(f"{name} {share:.1%}" for name, share in shares.items()))
    print(f"mean rounds: {balance.mean_rounds:.1f}")


if __name__ == "__main__":
    main()
