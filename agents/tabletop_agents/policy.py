"""A trained policy that plays from plain arrays."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.encoder import Encoding
from tabletop_agents.networks import own
from tabletop_agents.networks.models import Layers, Perceptron, Scorer
from tabletop_agents.networks.weights_file import Network, read_weights, write_weights
from tabletop_envs import Agent, Setup, Turns
from tabletop_envs.runtime import Integers, ObservingForm

#: The name of the weights in a run folder.
WEIGHTS_FILE = "weights.npz"


def weights_at(path: str | os.PathLike[str]) -> Path:
    """The file itself, or the one in a run folder."""
    return Path(path, WEIGHTS_FILE) if Path(path).is_dir() else Path(path)


def identity_of_weights(setup: Setup) -> dict[str, Any]:
    """A user's deck stays out, if weights play as well with another."""
    identity = setup.identity
    for option in setup.game.transferable:
        identity.get("files", {}).pop(option, None)
    return identity


class Policy(Agent):
    """A trained policy as an agent, which plays from plain arrays.

    It samples among the legal actions, or with `deterministic` takes the likeliest.
    """

    needs_history = False

    def __init__(
        self,
        network: Layers | Network,
        about: Mapping[str, Any],
        *,
        critic: Perceptron | None = None,
        deterministic: bool = False,
    ) -> None:
        """Layers are weights as [inputs, outputs] and biases. `about` is as `describe` gives."""
        if not isinstance(deterministic, bool):
            raise ValueError(f"deterministic must be true or false, not {deterministic!r}")
        if not isinstance(network, Network):
            network = Perceptron(network, about["activation"])
        self.network, self.about, self.deterministic = network, dict(about), deterministic
        self.critic = critic

    @staticmethod
    def describe(setup: Setup, activation: str, **notes: Any) -> dict[str, Any]:
        """What weights record about themselves."""
        return {**notes, **identity_of_weights(setup), "activation": activation}

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        deterministic: bool = False,
        network: str | None = None,
    ) -> Self:
        """From a weights file or a run folder. Nothing in the file is run as code.

        If it has somebody's own network, naming that as `network` lets it be imported.
        """
        found, critic, about = read_weights(weights_at(path))
        if network is not None:
            if network != (theirs := found.about()["network"]):
                raise ValueError(f"the network of {path} is {theirs}, not {network!r:.60}")
            own.allow(network)
        return cls(found, about, critic=critic, deterministic=deterministic)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a weights file, which `load` and every command take."""
        write_weights(path, self.network, self.critic, self.about)

    def check(self, setup: Setup) -> None:
        fault = setup.differences(self.about, free=setup.game.transferable)
        if fault := fault or self.network.mismatch(setup):
            raise ValueError(f"this policy cannot play here: {fault}")

    def adapted(self, setup: Setup) -> Self:
        """A scorer's copy for other options or player counts of its game, which it never met.

        Features are matched by name. Those that are new, such as an expansion's, get no weight,
        and a new kind of action starts as the mean of its like.
        """
        network, about, game = self.network, self.about, setup.game
        if not isinstance(network, Scorer) or about["game"] != setup.name:
            self.check(setup)
            return self
        options = {k: v for k, v in about["options"].items() if k not in game.transferable}
        trained_in = Setup(setup.name, options, about["revision"], about.get("files"))
        self.check(trained_in)
        version = network.features_version
        names = [Encoding(each, version).context_names for each in (trained_in, setup)]
        kinds = Encoding(setup, version).kinds
        rest = network.projection, network.guessed_embedding(kinds), kinds, version
        seen = {key: value for key, value in about["options"].items() if key in game.held_out}
        notes = {key: value for key, value in about.items() if key not in ("files", "command")}
        return type(self)(
            Scorer(network.trunk.reading(*names), *rest),
            {"trained_with": seen, "adapted_from": options} | notes | identity_of_weights(setup),
            critic=self.critic and self.critic.reading(*names),
            deterministic=self.deterministic,
        )

    @property
    def has_critic(self) -> bool:
        """Whether `values` can answer."""
        return self.critic is not None or isinstance(self.network, own.OwnNetwork)

    def values(self, turns: Turns) -> NDArray[np.float32]:
        """The critic's estimates of the rewards that each decision's mover has still to get."""
        if not isinstance(turns, Turns):
            raise ValueError(f"values takes Turns, as Turns.of(state) gives, not {turns!r:.60}")
        self.check(turns.setup)
        if isinstance(self.network, own.OwnNetwork):
            return self.network.values(turns)
        if self.critic is None:
            raise ValueError("these weights have no critic: tabletop train --from gives them one")
        return self.critic(self.network.critic_input(turns))[:, 0]

    @property
    def shape(self) -> dict[str, Any]:
        """The settings of training that describe its network."""
        network, shape = self.network, {"network": self.network.about()["network"]}
        if isinstance(network, Scorer):
            shape["action_width"] = network.embedding.shape[1]
            network = network.trunk
        if isinstance(network, Perceptron) and len(network.layers) > 1:
            shape |= {"width": len(network.layers[0][1]), "depth": len(network.layers) - 1}
        return shape

    def probabilities(self, turns: Turns) -> NDArray[np.float32]:
        rows, actions, starts, odds = self._odds(turns)
        chances = np.zeros(np.shape(turns.action_mask), np.float32)
        chances[rows, actions] = odds / np.add.reduceat(odds, starts[:-1])[rows]
        return chances

    def act_batch(self, turns: Turns) -> Integers:
        _, actions, starts, odds = self._odds(turns)
        running = np.zeros(len(odds) + 1)
        odds.cumsum(out=running[1:])
        edges = running[starts]
        wanted = edges[:-1] + turns.uniform() * (edges[1:] - edges[:-1])
        return actions.take(np.minimum(running.searchsorted(wanted, "right"), starts[1:]) - 1)

    def compiled_form(self, setup: Setup) -> ObservingForm | None:
        if not isinstance(self.network, Scorer):
            return None
        return self.network.compiled_for(setup).form(self.deterministic)

    def _odds(self, turns: Turns) -> tuple[Integers, Integers, Integers, NDArray[np.float64]]:
        """Few actions are legal: their rows, their numbers, where each row's start, their odds."""
        rows, actions, logits = self.network.logits(turns)
        starts = rows.searchsorted(np.arange(len(turns) + 1))
        if starts[-1] != len(rows) or not np.diff(starts).all():
            raise ValueError(
                "turns.action_mask must have a row for each turn, with an action in it"
            )
        peaks = np.maximum.reduceat(logits, starts[:-1])
        if not np.isfinite(peaks).all():
            raise FloatingPointError("the policy's output is not finite")
        if not self.deterministic:
            return rows, actions, starts, np.exp(logits - peaks[rows], dtype=np.float64)
        best, odds = np.flatnonzero(logits == peaks[rows]), np.zeros(len(rows))
        odds[best[best.searchsorted(starts[:-1])]] = 1
        return rows, actions, starts, odds
