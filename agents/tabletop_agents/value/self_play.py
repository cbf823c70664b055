"""Games of self-play, as the positions that the network learns from."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tabletop_agents.value import episodes
from tabletop_agents.value.lookahead import Style
from tabletop_agents.value.network import Floats, ValueNetwork, room_to_choose
from tabletop_agents.value.program import PROGRAM
from tabletop_agents.value.settings import ValueSettings
from tabletop_envs import Setup
from tabletop_envs.core import numpy_dtype

#: Positions of each other kind, for each that a choice reads. Search and analysis ask for those.
_OTHER_VIEWS = 0.1
#: Room for the features of one game's positions that are not zero. Later ones are not kept.
_MOST_ENTRIES = 2**21


class Experience(NamedTuple):
    """A row for each position."""

    #: The last column is 1, for the biases.
    features: sparse.csr_array
    #: The targets, clockwise from the seat whose view it is. Seats that are absent have NaN.
    wins: Floats
    leads: Floats
    #: For each game.
    decisions: NDArray[np.int64]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        features, *rest = zip(*parts, strict=True)
        return cls(sparse.vstack(features, format="csr"), *map(np.concatenate, rest))


def self_play(
    network: ValueNetwork, setup: Setup, settings: ValueSettings, seed: int, games: range
) -> Experience:
    """A game's number fixes all that happens in it, whichever others are in the same call."""
    style = Style(
        margin=settings.margin,
        temperature=settings.temperature,
        worlds=settings.worlds,
        finishes=settings.finishes,
    )
    episode = episodes.Episode(seed=seed, td_lambda=settings.td_lambda, keep=settings.keep)
    episode.keep_other = settings.keep * _OTHER_VIEWS
    episode.corrects, episode.cancels_luck = settings.corrects, settings.cancels_luck
    positions = np.zeros(settings.longest_game, numpy_dtype(episodes.Position))
    entries, parts = np.empty(_MOST_ENTRIES, numpy_dtype(episodes.Entry)), []
    room = np.empty(setup.state_size, np.uint8), *room_to_choose(setup), positions, entries
    ev, play = network.evaluator(setup), PROGRAM.load(setup.mode)[episodes.play_episode]
    for game in games:
        episode.number = game
        play(setup.rules, ev, network.weights, style, episode, *room)
        edges = np.unique(np.append(0, positions["stop"][: episode.positions])).astype(np.int32)
        is_kept = np.diff(positions["stop"][: episode.positions], prepend=0) > 0
        targets, found = positions["values"][: episode.positions][is_kept], entries[: edges[-1]]
        wins, leads = (targets[name].astype(np.float32) for name in ("wins", "leads"))
        wins[:, setup.num_players :] = leads[:, setup.num_players :] = np.nan
        values = found["value"].astype(np.float32), found["feature"].astype(np.int32), edges
        features = sparse.csr_array(values, shape=(len(targets), network.sizes[0] + 1))
        parts.append(Experience(features, wins, leads, np.array([episode.decisions])))
    return Experience.joined(parts)
