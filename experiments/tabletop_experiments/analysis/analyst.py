"""The agent whose play an analysis describes, and the games that it plays out."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tabletop_agents import make_agent
from tabletop_envs import Agent, Setup, State
from tabletop_envs.runtime import Arena, CompiledForm, compiled_form_of, unpaired
from tabletop_experiments.analysis.horizon import leads_of
from tabletop_experiments.entrants import load_agent
from tabletop_experiments.resampling import Floats

#: The default is the first of these that can play the game, and otherwise `random`.
_STRONGEST = "perfect", "champion", "heuristic"
#: The decisions in the playouts of one position. A count, unlike a clock, gives the same result.
_DECISIONS, _EXACT_DECISIONS, _COMPILED_DECISIONS = 24_000, 100_000, 300_000
_MOST_PLAYOUTS = 10_000
#: These playouts show how long one is.
FIRST_ROUND = 8
_AT_ONCE = 256


class Playouts(NamedTuple):
    #: [playouts, seats]
    win_shares: Floats
    leads: Floats
    #: In all of them together.
    decisions: int


class Analyst:
    """An agent may offer `exact_chances`, or a network's `move_values` and `position_values`."""

    def __init__(self, setup: Setup, agent: str | None) -> None:
        self.setup = setup
        self.name, self.agent = (agent, load_agent(agent, setup)) if agent else _strongest(setup)
        self.exact_chances = getattr(self.agent, "exact_chances", None)
        self.move_values = getattr(self.agent, "move_values", None)
        self.position_values = getattr(self.agent, "position_values", None)
        form = compiled_form_of(self.agent, setup)
        is_quick = not self.move_values and isinstance(form, CompiledForm)
        self.budget = _COMPILED_DECISIONS if is_quick else _DECISIONS
        self.budget = _EXACT_DECISIONS if self.exact_chances else self.budget

    def play_out(
        self, state: State, seat: int, actions: Sequence[int | None], rng: np.random.Generator
    ) -> Playouts:
        """Take each action in a world of its own, sampled for `seat`, and play to the end."""
        shares, scores = np.zeros((2, len(actions), self.setup.num_players))
        decisions = 0
        for first in range(0, len(actions), _AT_ONCE):
            running = {}
            for row, action in enumerate(actions[first : first + _AT_ONCE], first):
                world = state.sample_world(seat, draw_seed(rng))
                if action is not None:
                    world.apply(action)
                if world.is_over:
                    shares[row], scores[row] = world.win_shares(), world.scores()
                else:
                    running[row] = world
            if rows := list(running):
                arena = self._play(list(running.values()), draw_seed(rng))
                shares[rows], scores[rows] = arena.outcome("win_shares"), arena.outcome("scores")
                decisions += int(arena.moves.sum())
        return Playouts(shares, leads_of(scores), decisions)

    def cost(self, playouts: Playouts) -> float:
        """Of the budget. However short a game is, its world has to be made."""
        return max(playouts.decisions, len(playouts.leads) * self.budget / _MOST_PLAYOUTS)

    def mean_share(self, state: State, seat: int, budget: int, rng: np.random.Generator) -> Floats:
        """Each seat's share of the wins in playouts of about that many decisions."""
        first = self.play_out(state, seat, [None] * FIRST_ROUND, rng)
        more = int(FIRST_ROUND * (budget / self.cost(first) - 1))
        rest = self.play_out(state, seat, [None] * more, rng)
        return np.asarray(np.vstack([first.win_shares, rest.win_shares]).mean(axis=0))

    def _play(self, worlds: list[State], seed: int) -> Arena:
        arena = Arena(self.setup, len(worlds), [self.agent])
        arena.start(unpaired(seed, [0] * self.setup.num_players, range(len(worlds))))
        for game, world in enumerate(worlds):
            arena.set_state(game, world)
        return arena.play()


def draw_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))


def _strongest(setup: Setup) -> tuple[str, Agent]:
    for name in _STRONGEST:
        with contextlib.suppress(ValueError):
            return name, make_agent(name, setup)
    return "random", make_agent("random", setup)
