"""How often the intervals of `tabletop analyse` hold what many fresh playouts give.

python scripts/analysis_coverage.py terraforming_mars_v0 --positions 40

Each position is from a game of its own, which the heuristic and the analysing agent play. Its best
move and one other are tested. An interval is widened by the fresh playouts' own error.
"""

import argparse
import math
import time

import numpy as np

from tabletop_agents import make_agent
from tabletop_envs import Setup, State
from tabletop_experiments.analysis import analyse
from tabletop_experiments.analysis.analyst import Analyst


def position(analyst: Analyst, seed: int, rng: np.random.Generator) -> State:
    state, choices = State.deal(analyst.setup, seed), []
    agents = analyst.agent, make_agent("heuristic", analyst.setup)
    while not state.is_over:
        choices += [state.copy()] * (len(state.legal_actions()) > 1)
        state.apply(agents[state.player % 2].choose(state, seed))
    return choices[rng.integers(len(choices))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--positions", type=int, default=40)
    parser.add_argument("--playouts", type=int, help="of each analysis")
    parser.add_argument("--fresh", type=int, default=400, help="playouts to test a move with")
    given = parser.parse_args()
    analyst, rng = Analyst(Setup(given.game, {}), None), np.random.default_rng(1)
    covered, seconds = [], []
    for seed in range(given.positions):
        state, start = position(analyst, seed, rng), time.process_time()
        best, *others = analyse(state, playouts=given.playouts, seed=seed).moves
        seconds.append(time.process_time() - start)
        for move in best, others[rng.integers(len(others))]:
            games = analyst.play_out(state, state.player, [move.action] * given.fresh, rng)
            found = float(games.win_shares[:, state.player].mean())
            error = 1.96 * math.sqrt(max(found * (1 - found), 1 / given.fresh) / given.fresh)
            reach = (move.high if found > move.win_chance else move.low) - move.win_chance
            covered.append(abs(found - move.win_chance) <= math.hypot(reach, error))
            interval = f"{move.win_chance:.3f} ({move.low:.3f} to {move.high:.3f})"
            print(f"{seed:3} {interval} {found:.3f} {'' if covered[-1] else 'missed'}", flush=True)
    print(f"{sum(covered)} of {len(covered)} intervals held, with {analyst.name} playing on.")
    print(f"An analysis took {np.mean(seconds):.1f} CPU-seconds, and at most {max(seconds):.1f}.")


if __name__ == "__main__":
    main()
