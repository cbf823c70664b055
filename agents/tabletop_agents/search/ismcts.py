"""Information-set Monte Carlo tree search, for any game and number of seats."""

from typing import Any

import numpy as np

from tabletop_agents.bundle import bundle_of
from tabletop_agents.search.root import PROGRAM, Halving, RootAction, decide
from tabletop_agents.search.simulation import NONE, Edge, Node, Search
from tabletop_envs import Agent, Setup, Turns
from tabletop_envs.core import Choice, Integer, Number, Option, clear, numpy_dtype, read_options
from tabletop_envs.core.compiler import address_of
from tabletop_envs.runtime import Integers, words_for

SETTINGS: dict[str, Option] = {
    "simulations": Integer(1000, 1, 1_000_000, "for each decision"),
    "rollout": Choice(("heuristic", "random"), "who plays on; random in a game with no heuristic"),
    "width": Integer(10_000, 1, 10_000, "the most actions that are tried at the root"),
    "horizon": Integer(100, 1, 1_000_000, "decisions after which a simulation is judged"),
    "stages": Integer(1, 1, 1_000_000, "the same, in the stages of the game's evaluator"),
    "scale": Number(5.0, 1e-3, 1e6, "the lead in points that is worth about 72%"),
    "margin": Number(0.3, 0, 1, "the weight of the lead, beside the result, at the game's end"),
    "exploration": Number(1.0, 0, 100, "PUCT's constant"),
    "prior": Number(0.9, 0, 1, "the share of the prior that the heuristic's action gets"),
    "trust": Number(1.0, 0, 100, "standard errors by which an action must beat the heuristic's"),
}


class SearchAgent(Agent):
    """The agent `ismcts`. A game's bundle may give other defaults for its settings."""

    needs_history = False

    def __init__(self, simulations: int | None = None, **settings: Any) -> None:
        self._given = settings | ({} if simulations is None else {"simulations": simulations})
        read_options("ismcts", SETTINGS, self._given)
        #: In the last call. Halving leaves a few of the budget, and a forced move needs none.
        self.simulations_run = 0

    def act_batch(self, turns: Turns) -> Integers:
        setup = turns.setup
        search, keep_alive = self._prepare(setup)
        room = (
            np.empty(setup.state_size, np.uint8),
            np.empty(setup.num_actions, numpy_dtype(RootAction)),
            np.empty(1 << (2 * search.simulations).bit_length(), numpy_dtype(Node)),
            np.empty(search.simulations, numpy_dtype(Edge)),
            np.empty(setup.num_actions, bool),
            np.empty(words_for(setup.num_actions), np.int64),
            np.empty(setup.observation_size, np.float32),
        )
        halving, actions = Halving(), np.empty(len(turns), np.int64)
        run = PROGRAM.load(setup.mode)[decide].bind(setup.rules, search, halving)
        for row, world in enumerate(turns.worlds()):
            search.rng, action, allowed = int(turns.seed[row]), NONE, turns.action_mask[row].copy()
            clear(halving)
            while action == NONE:
                action = run(world, allowed, *room)
            actions[row] = action
        del keep_alive
        self.simulations_run = search.simulations_run
        return actions

    def settings_for(self, setup: Setup) -> dict[str, Any]:
        """All of them, with the defaults of that game."""
        bundle = bundle_of(setup.name)
        is_informed = {**bundle.search, **self._given}.get("rollout") != "random"
        own = bundle.heuristic.search if bundle.heuristic and is_informed else {}
        return read_options("ismcts", SETTINGS, {**bundle.search, **own, **self._given})

    def _prepare(self, setup: Setup) -> tuple[Search, Any]:
        """The search's record, and the heuristic's settings, which it has the address of."""
        bundle, search, given = bundle_of(setup.name), Search(), self.settings_for(setup)
        is_informed = given["rollout"] != "random"
        heuristic, evaluator = (bundle.heuristic, bundle.evaluator) if is_informed else (None, None)
        for name, value in given.items():
            if name != "rollout":
                setattr(search, name, value)
        search.choose = search.infer = search.extract = search.stage = NONE
        settings = evaluator.blank_settings if evaluator else None
        if heuristic:
            settings, functions = heuristic.settings({}), heuristic.program.load(setup.mode)
            search.choose = functions[heuristic.choose].address
            if heuristic.infer:
                search.infer = functions[heuristic.infer].address
        if evaluator:
            functions = evaluator.program.load(setup.mode)
            search.extract = functions[evaluator.extract].address
            search.stage = functions[evaluator.stage].address
            search.weights = evaluator.table
        search.heuristic_settings = 0 if settings is None else address_of(settings)
        return search, settings
