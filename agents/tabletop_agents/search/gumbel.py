"""Gumbel search over any evaluator, in many games at once. See docs/search.md."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_agents.search import tree
from tabletop_agents.search.simulation import NONE
from tabletop_envs import Agent, Setup, State, Turns
from tabletop_envs.core import Integer, Number, Option, numpy_dtype, read_options
from tabletop_envs.runtime import Integers, words_for

Floats = NDArray[np.float32]

SETTINGS: dict[str, Option] = {
    "simulations": Integer(32, 0, 1_000_000, "for each decision"),
    "width": Integer(16, 1, 10_000, "the most actions that are tried at the root"),
    "cutoff": Number(0.0, 0, 1, "the share of the best prior that an action needs to be tried"),
    "noise": Number(0.0, 0, 100, "the scale of the Gumbel noise at the root: 1 to explore"),
    "value_scale": Number(1.0, 0, 10**6, "how much the values count beside the prior"),
    "free_visits": Number(
        50.0, 0, 10**6, "the visits that a value counts as having from the start"
    ),
    "point_value": Number(0.0, 0, 10**6, "the value of a point of lead in a finished game"),
}
#: The simulations of all games together. Each needs room for a node and its edges.
MOST_SIMULATIONS = 2**24
#: Memory costs nothing until it is written, and growing the edges means copying them. This is
#: just under 32 MB, up to which the C library uses the last search's memory again.
_FIRST_EDGES = 1_350_000


@dataclass(frozen=True)
class Leaves:
    """Positions to evaluate, a row each, as their movers see them. None is a finished game.

    The next leaves overwrite the arrays.
    """

    setup: Setup
    observation: Floats
    action_mask: NDArray[np.bool_]
    #: The seat to move.
    seat: Integers
    #: The row of the searched `Turns` that each comes from.
    rows: Integers
    #: The bytes of their sampled worlds, for compiled evaluators.
    worlds: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.rows)

    def state(self, row: int) -> State:
        """A leaf's sampled world. It has no history."""
        return State(self.setup, self.worlds[row].data)


#: Gives priors as [leaves, actions], and values as [leaves, seats], clockwise from each mover.
Evaluator = Callable[[Leaves], tuple[ArrayLike, ArrayLike]]


class SearchResult(NamedTuple):
    """A row for each decision."""

    action: Integers
    #: [decisions, actions]: the prior, improved by the search. It is what a policy should learn.
    policy: Floats
    #: [decisions, seats], clockwise from the mover: the mean value of the simulations.
    values: Floats
    #: [decisions, actions]: the mover's value of each action, and NaN where it is not legal.
    action_values: Floats


def gumbel_search(turns: Turns, evaluator: Evaluator, **settings: Any) -> SearchResult:
    """Search every decision. The evaluator gets at most one leaf of each at a time."""
    given = read_options("the search", SETTINGS, settings)
    return run_search(turns, evaluator, tree.Search(**given, infer=NONE, stops=NONE))


def run_search(turns: Turns, evaluator: Evaluator, search: tree.Search) -> SearchResult:
    if not isinstance(turns, Turns):
        raise ValueError(
            f"the search takes batch.turns(step) or Turns.of(state), not a {type(turns).__name__}"
        )
    setup, count = turns.setup, len(turns)
    if count * (search.simulations + 1) > MOST_SIMULATIONS:
        raise ValueError(
            f"{count:,} decisions of {search.simulations:,} simulations each are more than the"
            f" limit of {MOST_SIMULATIONS:,} in one search"
        )
    search.nodes_each = 1 << (search.simulations * 3 // 2).bit_length()
    roots, trees = turns.worlds(), np.zeros(count, numpy_dtype(tree.Tree))
    trees["seed"] = trees["rng"] = turns.seed
    nodes = np.zeros(count * search.nodes_each, numpy_dtype(tree.Node))
    most_edges = count * (search.simulations + 1) * setup.num_actions
    edges = np.empty(min(most_edges, _FIRST_EDGES), numpy_dtype(tree.Edge))
    legal = np.empty((count, words_for(setup.num_actions)), np.int64)
    descend, back_up, conclude = (
        tree.PROGRAM.load(setup.mode)[rule].bind(setup.rules, search)
        for rule in (tree.descend, tree.back_up, tree.conclude)
    )
    search.unfinished, shown = count, _room_for_leaves(setup, count)
    while search.unfinished:
        needed = min(search.edges_used + count * setup.num_actions, most_edges)
        if needed > len(edges):
            edges, old = np.empty(2 * needed, edges.dtype), edges[: search.edges_used]
            edges[: len(old)].view(np.uint8)[:] = old.view(np.uint8)  # not field by field
        if found := descend(roots, trees, nodes, edges, legal, *shown):
            rows, worlds, observation, mask, seat = (array[:found] for array in shown)
            answer = evaluator(Leaves(setup, observation, mask, seat, rows.copy(), worlds))
            back_up(trees, nodes, edges, legal, rows, *_checked(setup, found, answer))
    result = SearchResult(
        np.empty(count, np.int64),
        np.zeros((count, setup.num_actions), np.float32),
        np.empty((count, setup.num_players), np.float32),
        np.full((count, setup.num_actions), np.nan, np.float32),
    )
    conclude(roots, trees, edges, result.action, result.policy, result.action_values, result.values)
    return result


def _room_for_leaves(setup: Setup, count: int) -> tuple[NDArray[Any], ...]:
    return (
        np.empty(count, np.int64),
        np.empty((count, setup.state_size), np.uint8),
        np.empty((count, setup.observation_size), np.float32),
        np.empty((count, setup.num_actions), bool),
        np.empty(count, np.int64),
    )


def _checked(setup: Setup, count: int, answer: Any) -> tuple[Floats, Floats]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise ValueError(f"an evaluator must give priors and values, not {answer!r:.60}")
    priors, values = (np.ascontiguousarray(part, np.float32) for part in answer)
    if priors.shape != (count, setup.num_actions) or values.shape != (count, setup.num_players):
        raise ValueError(
            f"the evaluator must give priors of shape {(count, setup.num_actions)} and a value for"
            f" each seat, of shape {(count, setup.num_players)}, not {priors.shape} and"
            f" {values.shape}"
        )
    return priors, values


class GumbelAgent(Agent):
    """Plays the action that `gumbel_search` gives."""

    needs_history = False

    def __init__(self, evaluator: Evaluator, **settings: Any) -> None:
        self.evaluator, self.settings = evaluator, read_options("the search", SETTINGS, settings)

    def act_batch(self, turns: Turns) -> Integers:
        return gumbel_search(turns, self.evaluator, **self.settings).action
