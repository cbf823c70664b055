"""TD(λ) by self-play, as in TD-Gammon. Each round plays some games, and learns from them once."""

from collections.abc import Mapping
from copy import copy

import numpy as np

from tabletop_agents.value.fitting import Fitter
from tabletop_agents.value.network import ValueNetwork, feature_sizes
from tabletop_agents.value.self_play import Experience
from tabletop_agents.value.settings import ValueSettings
from tabletop_envs import Setup

#: It is small, since a feature that seldom comes up keeps its first weights.
_FIRST_SPREAD = 0.005
_LAST_RATE = 0.03


def variants_of(setup: Setup, settings: ValueSettings) -> list[Setup]:
    """The games that it trains in."""
    setups = [Setup(setup.name, setup.options | v, setup.revision) for v in settings.variants]
    if any(feature_sizes(other) != feature_sizes(setup) for other in setups):
        raise ValueError(
            f"these variants change the observation of {setup.name}, which is all that its value"
            " network reads"
        )
    return setups


def untrained(setup: Setup, settings: ValueSettings, seed: int) -> ValueNetwork:
    """Its last layer is zero, so it starts by playing at random."""
    hidden = settings.width, settings.top_width
    network = ValueNetwork(feature_sizes(setup), hidden, settings.lead_scale)
    rng = np.random.default_rng(seed)
    first, *middle, _ = network.layers()
    first[:-1] = rng.normal(0, _FIRST_SPREAD, first[:-1].shape)
    for layer in middle:
        layer[:-1] = rng.normal(0, (2 / len(layer)) ** 0.5, layer[:-1].shape)
    return network


class TDLearner:
    """Whoever runs it plays each round's games with `self_play`, and hands them to `learn`."""

    def __init__(
        self, network: ValueNetwork, settings: ValueSettings, games: int, seed: int
    ) -> None:
        #: It plays by a running mean of the fitter's weights, which evens out their noise.
        self.network, self.settings, self.seed = network, settings, seed
        self.fitter, self._total = Fitter(copy(network)), games
        #: Those that it has learned from.
        self.games = 0

    def learn(self, seen: Experience) -> Mapping[str, float]:
        """Gives some figures of the round."""
        left = 1 - self.games / self._total
        rate = self.settings.learning_rate * max(_LAST_RATE, left)
        rng = np.random.default_rng([self.seed, self.games])
        self.games += self.settings.games
        errors = (
            self.fitter.fit(seen, self.settings.batch_size, rate, rng) if len(seen.wins) else {}
        )
        change = self.fitter.network.weights - self.network.weights
        self.network.weights += change / np.float32(self.settings.averaging)
        return {**errors, "decisions": float(seen.decisions.mean())}
