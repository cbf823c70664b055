"""From an observation to a context, and a view of each legal action, for a network to rate."""

import hashlib
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.bundle import bundle_of
from tabletop_envs.core import Array, Record, compiled
from tabletop_envs.core.compiler import Program
from tabletop_envs.core.compiler.primitives import address_of, call, clear
from tabletop_envs.core.observations import ObservationLayout
from tabletop_envs.core.records import Float32
from tabletop_envs.runtime.agent import Integers
from tabletop_envs.runtime.kernels import Rules
from tabletop_envs.runtime.setup import Setup

Floats = NDArray[np.float32]


class LegalAction(Record):
    """A legal action."""

    action: int
    #: The row of the network's embedding that it gets. It starts as the action's number.
    kind: int


class Encoded(NamedTuple):
    #: [decisions, values]
    context: Floats
    #: The rest has an item for each candidate. Those of one decision are together.
    rows: Integers
    actions: Integers
    kinds: Integers
    views: Floats


class Encoder:
    """A game's `encode(tables, candidates, summary, views, o) -> count`.

    It gets the mover's observation and never the state, so it cannot cheat. It fills in the
    summary, and a view for each candidate; both arrive cleared, and hold only `Float32`s. Only
    the first `count` candidates are ever played, and there must be one.

    The context is the slices of the observation whose names match `reads`, and then the summary.
    """

    def __init__(
        self,
        game: str,
        encode: Callable[[Any, Array[LegalAction], Any, Any, Any], int],
        *,
        summary: type[Record],
        view: type[Record],
        reads: str,
        kinds: int,
    ) -> None:
        self.game, self.encode, self.reads, self.kinds = game, encode, reads, kinds
        self._records = summary, view
        self.summary_size, self.view_size = (ObservationLayout(r, {}).size for r in self._records)
        self.program = Program(f"the encoder of {game}", encode)

    @cached_property
    def signature(self) -> str:
        """It changes with the layout of what is encoded, so that older weights are refused."""
        parts = self.reads, self.kinds, *(record._kind.signature for record in self._records)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Encoding:
    """A game's encoder, under fixed options."""

    def __init__(self, setup: Setup) -> None:
        encoder = bundle_of(setup.name).features
        if encoder is None:
            raise ValueError(f"{setup.name} has no encoder")
        self.setup, self.encoder = setup, encoder
        is_read = np.zeros(setup.observation_size, bool)
        for name, part in setup.layout.slices.items():
            is_read[part] |= bool(re.fullmatch(encoder.reads, name))
        self._read = np.flatnonzero(is_read)
        self.context_size = len(self._read) + encoder.summary_size

    def __call__(self, observations: NDArray[Any], masks: NDArray[Any]) -> Encoded:
        setup, encoder = self.setup, self.encoder
        shapes = observations.shape, masks.shape
        if shapes != ((len(masks), setup.observation_size), (len(masks), setup.num_actions)):
            raise ValueError(f"observations and masks of shapes {shapes} are not of {setup.name}")
        places = np.flatnonzero(masks)
        context = np.empty((len(masks), self.context_size), np.float32)
        rows, candidates = np.empty_like(places), np.empty((len(places), 2), np.int64)
        views = np.empty((len(places), encoder.view_size), np.float32)
        count = PROGRAM.load(setup.mode)[_encode_each](
            setup.rules,
            encoder.program.load(setup.mode)[encoder.encode].address,
            encoder.summary_size,
            encoder.view_size,
            self._read,
            np.ascontiguousarray(observations, np.float32),
            places,
            context,
            rows,
            candidates,
            views,
        )
        actions, kinds = candidates[:count].T.copy()
        return Encoded(context, rows[:count], actions, kinds, views[:count])

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoding, (self.setup,)


@compiled
def _encode_each(
    rules: Rules,
    encode: int,
    summary_size: int,
    view_size: int,
    read: Array[int],
    observations: Array[Float32],
    places: Array[int],
    contexts: Array[Float32],
    rows: Array[int],
    candidates: Array[LegalAction],
    views: Array[Float32],
) -> int:
    """`places` has the legal actions' flat places in the masks. Gives the number of candidates."""
    taken = first = 0
    size = len(read) + summary_size
    for row in range(len(observations) // rules.observation_size):
        observation = observations[row * rules.observation_size :]
        context = contexts[row * size : (row + 1) * size]
        for index, place in enumerate(read):
            context[index] = observation[place]
        stop = first
        while taken < len(places) and places[taken] < (row + 1) * rules.num_actions:
            rows[stop] = row
            candidates[stop].action = candidates[stop].kind = (
                places[taken] - row * rules.num_actions
            )
            taken, stop = taken + 1, stop + 1
        summary, own_views = context[len(read) :], views[first * view_size : stop * view_size]
        clear(summary)
        clear(own_views)
        first += call(
            encode,
            rules.tables,
            candidates[first:stop],
            address_of(summary),
            address_of(own_views),
            stop - first,
            address_of(observation),
            address_of(rules.extents),
        )
    return first


PROGRAM = Program("the loop for encoders", _encode_each)
