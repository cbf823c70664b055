"""Games that have been played up to a position worth looking at."""

from functools import cache

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_experiments.play.session import Session
from tabletop_experiments.replays import Replay

SEED = 3
#: Each game at its most crowded.
CROWDED = {
    "tectonica_v0": {},
    "unearth_v0": {"num_players": 4},
    "terra_v0": {"num_players": 6},
    "terakh_v0": {"num_players": 6, "max_rounds": 2},
    "terraforming_mars_v0": {"num_players": 5}
    | dict.fromkeys(["prelude", "venus", "turmoil", "colonies"], True),
}


@cache
def _states(name):
    states = [te.new_game(name, SEED, **CROWDED[name])]
    agent = make_agent("heuristic", states[0].setup)
    while not states[-1].is_over:
        states.append(states[-1].copy())
        states[-1].apply(agent.choose(states[-1], SEED))
    return states


def late(name, decisions_left=1, wanted=lambda state: True):
    """A game between heuristics, up to one of seat 0's last decisions of those that are wanted."""
    own = [state for state in _states(name) if state.player == 0 and wanted(state)]
    return Session(Replay.of(own[-min(decisions_left, len(own))], SEED), ["heuristic"])
