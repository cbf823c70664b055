"""The agent that plays by a value network, with or without search."""

import os
from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tabletop_agents.bundle import bundle_of
from tabletop_agents.policy import identity_of_weights, weights_at
from tabletop_agents.search.gumbel import Leaves, SearchResult, run_search
from tabletop_agents.search.tree import Search
from tabletop_agents.value import lookahead, outlook
from tabletop_agents.value.evaluation import Values, evaluate_each
from tabletop_agents.value.network import Floats, ValueNetwork, feature_sizes, workspace
from tabletop_agents.value.program import PROGRAM
from tabletop_agents.value.weights_file import read_value_network, write_value_network
from tabletop_envs import Agent, Setup, State, Turns
from tabletop_envs.core import Integer, Number, Option, bytes_of, numpy_dtype, read_options
from tabletop_envs.runtime import Integers

SETTINGS: dict[str, Option] = {
    "simulations": Integer(0, 0, 100_000, "for each decision; 0 is no search"),
    "margin": Number(0.3, 0, 100, "the worth of a usual final lead, beside a win"),
    "worlds": Integer(6, 1, 1000, "sampled worlds in each round of halving"),
    "finishes": Integer(8, 0, 1000, "guessed moves that are finished with care"),
    "softness": Number(0.01, 1e-6, 100, "the loss of utility that divides a prior by e"),
    "width": Integer(8, 1, 10_000, "the most actions that search tries at the root"),
    "cutoff": Number(0.02, 0, 1, "the share of the best prior that a move needs to be searched"),
    "value_scale": Number(8.0, 0, 10**6, "how much a visit of the search counts beside the prior"),
}
_STYLE = "margin", "worlds", "finishes", "softness"
_SEARCH = "simulations", "width", "cutoff", "value_scale"
#: The `features_version` of a network that reads the observation.
_OBSERVATION = 0
#: The positions in one call of compiled code, which Ctrl-C must wait for.
_AT_ONCE = 64


class ValueAgent(Agent):
    """It tries every legal move in sampled worlds, and takes the one with the best value."""

    needs_history = False

    def __init__(self, network: ValueNetwork, about: Mapping[str, Any], **settings: Any) -> None:
        """`about` is as `describe` gives. `settings` replace the style that it has."""
        self.network, self.about = network, dict(about)
        self.settings = read_options("a value agent", SETTINGS, {**about["style"], **settings})
        self._fitted: tuple[Setup, ValueNetwork] | None = None

    @staticmethod
    def describe(setup: Setup, style: Mapping[str, Any], **notes: Any) -> dict[str, Any]:
        """What weights record about themselves."""
        own = {"features_version": _version(setup), "style": dict(style)}
        return {**notes, **identity_of_weights(setup), **own}

    @classmethod
    def load(cls, path: str | os.PathLike[str], /, **settings: Any) -> Self:
        """From a weights file or a run folder. Nothing in the file is run as code."""
        return cls(*read_value_network(weights_at(path)), **settings)

    def save(self, path: str | os.PathLike[str], precision: DTypeLike = np.float32) -> None:
        """`np.float16` halves the file."""
        write_value_network(path, self.network, self.about, precision)

    @property
    def shape(self) -> dict[str, Any]:
        """The settings of training that describe its network."""
        _, width, *_, top_width, _ = self.network.sizes
        return {"width": width, "top_width": top_width, "lead_scale": self.network.lead_scale}

    def check(self, setup: Setup) -> None:
        self.network_for(setup)

    def network_for(self, setup: Setup) -> ValueNetwork:
        """A game's own features suit all its options. The observation suits only the same ones."""
        if self._fitted is None or self._fitted[0] is not setup:
            version = _version(setup)
            free = setup.game.transferable if version == _OBSERVATION else setup.game.all_options
            try:
                if fault := setup.differences(self.about, free=free):
                    raise ValueError(fault)
                if self.about["features_version"] != version:
                    raise ValueError("it was made for another version of the game's features")
                self._fitted = setup, self.network.reading(feature_sizes(setup))
            except ValueError as error:
                raise ValueError(f"this value network cannot play here: {error}") from None
        return self._fitted[1]

    def values(self, turns: Turns) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each seat's chance of winning, and its final lead in points, as the mover sees them.

        Both are [decisions, seats], clockwise from the mover.
        """
        setup, network = turns.setup, self.network_for(turns.setup)
        found, seats = np.zeros(len(turns), numpy_dtype(Values)), setup.num_players
        evaluate = PROGRAM.load(setup.mode)[evaluate_each]
        ev, _ = workspace(network, setup)
        evaluate(setup.rules, ev, network.weights, turns.worlds(), found)
        return found["wins"][:, :seats], found["leads"][:, :seats] * network.lead_scale

    def position_values(self, state: State, seat: int) -> NDArray[np.float64]:
        """[2, seats]: every seat's chance and lead, as any one seat sees them."""
        setup, network = state.setup, self.network_for(state.setup)
        found, seat = np.zeros(1, numpy_dtype(Values)), setup.checked_seat(seat)
        judge = outlook.PROGRAM.load(setup.mode)[outlook.judge_position]
        ev, _ = workspace(network, setup)
        judge(setup.rules, ev, network.weights, state.record, seat, found)
        return self._by_seat(found, setup, seat)

    def move_values(self, state: State, seed: int, worlds: int) -> NDArray[np.float64]:
        """[legal moves, 2, seats]: the same after each move, over the same sampled worlds."""
        setup, network, seat = state.setup, self.network_for(state.setup), state.player
        sampled = [state.sample_world(seat, seed + world).record for world in range(worlds)]
        memory = np.concatenate([np.frombuffer(bytes_of(world), np.uint8) for world in sampled])
        ev, to_choose = workspace(network, setup)
        room = *to_choose, np.empty(setup.state_size, np.uint8), memory
        program = outlook.PROGRAM.load(setup.mode)
        style, found = self._style(), np.zeros(worlds, numpy_dtype(Values))

        def judge(action: int) -> NDArray[np.float64]:
            style.rng, judge_move = seed, program[outlook.judge_move]
            count = judge_move(setup.rules, ev, network.weights, style, *room, action, found)
            return self._by_seat(found[:count], setup, seat)

        legal, mask = state.legal_actions(), state.action_mask()
        values = np.array([judge(action) for action in legal])
        program[outlook.narrow](ev, sampled[0], mask)
        # The network has never been shown a hopeless move, so it may take one for the best.
        tried, own = mask[legal], values[:, :, seat]
        own[~tried] = np.minimum(own[~tried], own[tried].min(axis=0))
        return values

    def _by_seat(self, found: NDArray[Any], setup: Setup, seat: int) -> NDArray[np.float64]:
        both = np.mean([found["wins"], found["leads"] * self.network.lead_scale], axis=1)
        return np.asarray(np.roll(both[:, : setup.num_players], seat, axis=1))

    def act_batch(self, turns: Turns) -> Integers:
        setup, network = turns.setup, self.network_for(turns.setup)
        if self.settings["simulations"]:
            return self._search(turns).action
        (ev, room), actions = workspace(network, setup), np.empty(len(turns), np.int64)
        choose, style = PROGRAM.load(setup.mode)[lookahead.choose_each], self._style()
        worlds, seeds = turns.worlds(), turns.seed.astype(np.int64)
        for rows in _parts(len(turns)):
            arrays = worlds[rows], seeds[rows], actions[rows]
            choose(setup.rules, ev, network.weights, style, *room, *arrays)
        return actions

    def _style(self) -> lookahead.Style:
        return lookahead.Style(**{key: self.settings[key] for key in _STYLE})

    def _search(self, turns: Turns) -> SearchResult:
        ev, _ = workspace(self.network_for(turns.setup), turns.setup)
        search = Search(**{key: self.settings[key] for key in _SEARCH})
        search.free_visits = 0  # the prior is a better guide than one visit's luck
        search.point_value = self.settings["margin"] / self.network.lead_scale
        search.infer, search.infer_with, search.stops = ev.infer, ev.tables, ev.stops_search
        # The roots come first. Below them, more simulations pay better than careful ones.
        hasty = self._style()
        hasty.worlds, hasty.finishes = max(1, hasty.worlds // 2), 0
        styles = chain([self._style()], repeat(hasty))
        return run_search(turns, lambda leaves: self._evaluate(leaves, next(styles)), search)

    def _evaluate(self, leaves: Leaves, style: lookahead.Style) -> tuple[Floats, Floats]:
        setup, network = leaves.setup, self.network_for(leaves.setup)
        priors = np.zeros(leaves.action_mask.shape, np.float32)
        values = np.empty((len(leaves), setup.num_players), np.float32)
        ev, room = workspace(network, setup)
        judge = PROGRAM.load(setup.mode)[lookahead.judge_leaves]
        for rows in _parts(len(leaves)):
            arrays = leaves.worlds[rows], priors[rows], values[rows]
            judge(setup.rules, ev, network.weights, style, *room, *arrays)
        return priors, values


def _parts(count: int) -> Iterator[slice]:
    return (slice(first, first + _AT_ONCE) for first in range(0, count, _AT_ONCE))


def _version(setup: Setup) -> int:
    features = bundle_of(setup.name).value_features
    return features.version if features else _OBSERVATION
