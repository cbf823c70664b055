"""A game's features: from an observation to a context, and a view of each legal action."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.bundle import bundle_of
from tabletop_agents.inputs import Floats, Inputs
from tabletop_envs import Setup
from tabletop_envs.core import Array, Float32, ObservationLayout, Record, clear, compiled
from tabletop_envs.core.compiler import Program, address_of, call
from tabletop_envs.runtime import DECISIONS_AT_ONCE, Integers, Rules


class LegalAction(Record):
    """A candidate, as an encoder gets it: the action's number, and its row in an embedding."""

    action: int
    #: Which of the encoder's `kinds` it is. This starts as the action's number.
    kind: int


class EncoderCall(Record):
    """An encoder, as compiled code calls it. It holds in this process alone."""

    address: int
    summary_size: int
    view_size: int


class Encoded(NamedTuple):
    """The features of some decisions: a context for each, and a view of each candidate."""

    #: [decisions, values]
    context: Floats
    #: [candidates]: the decision that each belongs to. Those of one decision are together.
    rows: Integers
    #: [candidates]: the number of each one's action.
    actions: Integers
    #: Places in `Encoding.kinds`, which are the rows of a network's embedding.
    kinds: Integers
    #: [candidates, values]: what each one does.
    views: Floats

    @classmethod
    def joined(cls, parts: Sequence["Encoded"]) -> "Encoded":
        """The decisions of all the parts, one after another."""
        firsts = accumulate((len(part.context) for part in parts), initial=0)
        moved = (part._replace(rows=part.rows + next(firsts)) for part in parts)
        return cls._make(map(np.concatenate, zip(*moved, strict=True)))

    def take(self, decisions: Integers) -> "Encoded":
        """Those decisions alone, in that order."""
        first, stop = self.rows.searchsorted([decisions, decisions + 1])
        counts = stop - first
        rows = np.arange(len(decisions)).repeat(counts)
        items = np.arange(len(rows)) + (stop - counts.cumsum()).repeat(counts)
        parts = (part.take(items, axis=0) for part in (self.actions, self.kinds, self.views))
        return Encoded(self.context.take(decisions, axis=0), rows, *parts)


class Encoder:
    """A game's compiled `encode(tables, candidates, summary, views, o) -> count`.

    It gets the mover's observation and never the state, so it cannot cheat. It fills in the
    summary, and a view for each candidate; both arrive cleared, and hold only `Float32`s. Only
    the first `count` candidates are ever played, and there must be one. Observations come from
    users, so it is compiled with guards.

    The context is the slices of the observation whose names match `reads`, and then the summary.

    Each of the `kinds` of action has a row in a network's embedding, which is saved under that
    name. If a game with some options needs only some of them, `kinds_in(setup)` lists those.

    Weights name the `version`. Raise it by hand when any value gets a new meaning, and list the
    old encoder under `earlier`, so that the weights which read it go on playing.
    """

    def __init__(
        self,
        game: str,
        encode: Callable[[Any, Array[LegalAction], Any, Any, Any], int],
        *,
        summary: type[Record],
        view: type[Record],
        reads: str,
        kinds: Sequence[str],
        kinds_in: Callable[[Setup], Sequence[str]] | None = None,
        version: int = 1,
        earlier: Sequence["Encoder"] = (),
    ) -> None:
        if len(set(kinds)) != len(kinds):
            raise ValueError(f"each kind of action in the encoder of {game} needs its own name")
        self.game, self.encode, self.reads, self.version = game, encode, reads, version
        self.kinds, self.kinds_in = kinds, kinds_in or (lambda setup: kinds)
        self.summary_size, self.view_size = (ObservationLayout(r, {}).size for r in (summary, view))
        self.by_version = {encoder.version: encoder for encoder in (*earlier, self)}
        self.program = Program(f"the encoder of {game}", encode, guarded=True)


class Encoding:
    """A game's encoder, under fixed options. It is the newest, unless a `version` is given."""

    def __init__(self, setup: Setup, version: int | None = None) -> None:
        newest = bundle_of(setup.name).features
        if newest is None:
            raise ValueError(f"{setup.name} has no encoder")
        encoder = newest if version is None else newest.by_version.get(version)
        if encoder is None:
            raise ValueError(
                f"{setup.name} has no features version {version}: its newest is {newest.version}"
            )
        self.setup, self.encoder, self._inputs = setup, encoder, Inputs(setup)
        self.kinds = tuple(encoder.kinds_in(setup))
        places = {name: place for place, name in enumerate(self.kinds)}
        self.kind_places = np.array([places.get(name, -1) for name in encoder.kinds], np.int64)
        is_read = np.zeros(setup.observation_size, bool)
        for name, part in setup.layout.slices.items():
            is_read[part] |= bool(re.fullmatch(encoder.reads, name))
        self.read = np.flatnonzero(is_read)
        #: The number of values in a context.
        self.context_size = len(self.read) + encoder.summary_size

    @property
    def context_names(self) -> list[tuple[str, int]]:
        """For each value, its slice of the observation (or "", the summary) and its place there."""
        slices = self.setup.layout.slices.items()
        names = {at: (name, at - s.start) for name, s in slices for at in range(s.start, s.stop)}
        summary = [("", place) for place in range(self.encoder.summary_size)]
        return [*(names[at] for at in self.read.tolist()), *summary]

    def __call__(self, observations: NDArray[Any], masks: NDArray[Any]) -> Encoded:
        setup, encoder = self.setup, self.encoder
        observations, masks = self._inputs.checked(observations, masks)
        legal = np.flatnonzero(masks)
        context = np.empty((len(masks), self.context_size), np.float32)
        rows, candidates = np.empty_like(legal), np.empty((len(legal), 2), np.int64)
        views = np.empty((len(legal), encoder.view_size), np.float32)
        job = _Job(encoder=self.call())
        arrays = self.read, self.kind_places, observations, masks, legal, context, rows, candidates
        run = PROGRAM.load(setup.mode)[_encode_each]
        try:
            while job.row < len(masks):
                run(setup.rules, job, *arrays, views, min(job.row + DECISIONS_AT_ONCE, len(masks)))
        except (ArithmeticError, IndexError, RuntimeError, ValueError) as error:
            raise ValueError(
                f"{encoder.program.name} failed on row {job.row}: {error}. Either that observation"
                " and its action mask are not of one position, or the encoder has a fault"
            ) from error
        actions, kinds = candidates[: job.made].T.copy()
        return Encoded(context, rows[: job.made], actions, kinds, views[: job.made])

    def call(self) -> EncoderCall:
        encoder = self.encoder
        address = encoder.program.load(self.setup.mode)[encoder.encode].address
        sizes = {"summary_size": encoder.summary_size, "view_size": encoder.view_size}
        return EncoderCall(address=address, **sizes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoding, (self.setup, self.encoder.version)


class _Job(Record):
    encoder: EncoderCall
    #: How far it has come: in decisions, in legal actions, and in candidates.
    row: int
    taken: int
    made: int


@compiled
def _encode_each(
    rules: Rules,
    job: _Job,
    read: Array[int],
    kind_places: Array[int],
    observations: Array[Float32],
    masks: Array[bool],
    legal: Array[int],
    contexts: Array[Float32],
    rows: Array[int],
    candidates: Array[LegalAction],
    views: Array[Float32],
    stop_row: int,
) -> None:
    """`legal` has the legal actions' flat places in the masks."""
    size, width = len(read) + job.encoder.summary_size, rules.num_actions
    for row in range(job.row, stop_row):
        first = stop = job.made
        while job.taken < len(legal) and legal[job.taken] < (row + 1) * width:
            rows[stop] = row
            candidates[stop].action = candidates[stop].kind = legal[job.taken] - row * width
            job.taken, stop = job.taken + 1, stop + 1
        count = encode_one(
            rules,
            job.encoder,
            read,
            kind_places,
            observations[row * rules.observation_size :],
            masks[row * width :][:width],
            contexts[row * size :][:size],
            candidates[first:stop],
            views[first * job.encoder.view_size :],
        )
        job.row, job.made = row + 1, first + count


@compiled
def encode_one(
    rules: Rules,
    encoder: EncoderCall,
    read: Array[int],
    kind_places: Array[int],
    observation: Array[Float32],
    mask: Array[bool],
    context: Array[Float32],
    candidates: Array[LegalAction],
    views: Array[Float32],
) -> int:
    """The candidates arrive as the legal actions. Gives how many of them are kept."""
    for index, place in enumerate(read):
        context[index] = observation[place]
    summary, legal = context[len(read) :], len(candidates)
    clear(summary)
    clear(views[: legal * encoder.view_size])
    count = call(
        encoder.address,
        rules.tables,
        candidates,
        address_of(summary),
        address_of(views),
        legal,
        address_of(observation),
        address_of(rules.extents),
    )
    if not min(1, legal) <= count <= legal:
        raise ValueError("it must keep at least one of the candidates, and add none")
    _place(candidates[:count], mask, kind_places)
    return count


@compiled
def _place(candidates: Array[LegalAction], mask: Array[bool], kind_places: Array[int]) -> None:
    for candidate in candidates:
        if not (0 <= candidate.action < len(mask) and mask[candidate.action]):
            raise ValueError("it offers an action that the mask does not allow")
        if not 0 <= candidate.kind < len(kind_places) or kind_places[candidate.kind] < 0:
            raise ValueError("it gives an action a kind that this game does not have")
        candidate.kind = kind_places[candidate.kind]


PROGRAM = Program("the loop for encoders", _encode_each)
