"""A scorer in compiled code, a decision at a time: for a batch of turns, and inside the arena."""

import math
from collections.abc import Sequence

import numpy as np

from tabletop_agents.encoder import Encoded, EncoderCall, Encoding, LegalAction, encode_one
from tabletop_agents.inputs import Floats
from tabletop_agents.networks import layers
from tabletop_envs.core import Array, Float32, Record, clear, compiled, lowest_bit
from tabletop_envs.core.compiler import LANES, Program, add_rows, address_of, call, wrapping_add
from tabletop_envs.runtime import DECISIONS_AT_ONCE, ObservingForm, Rules, masks


class _Network(Record):
    is_tanh: bool
    view_size: int
    #: The most values that a layer or a view has, with its padding and one more.
    widest: int


class _Span(Record):
    """An array, for `call`."""

    address: int
    length: int


class _Player(Record):
    network: _Network
    encoder: EncoderCall
    is_deterministic: bool
    #: The address of `_play`, and its arrays.
    play: int
    weights: _Span
    widths: _Span
    read: _Span
    kind_places: _Span


class CompiledScorer:
    def __init__(
        self,
        encoding: Encoding,
        trunk: Sequence[tuple[Floats, Floats]],
        activation: str,
        projection: Floats,
        embedding: Floats,
    ) -> None:
        """The shapes must fit the encoding."""
        self.encoding, self._entries = encoding, PROGRAM.load(encoding.setup.mode)
        matrices = [layers.in_blocks(weights, bias[None]) for weights, bias in trunk]
        matrices.append(layers.in_blocks(projection, embedding))
        rows = [matrix.reshape(-1, LANES) for matrix in matrices]
        self._weights = layers.in_blocks(*rows)
        self._widths = np.array([len(trunk[0][0]), *(len(bias) for _, bias in trunk)], np.int64)
        self._network = _Network(
            is_tanh=activation == "tanh",
            view_size=len(projection),
            widest=layers.padded(max(*self._widths.tolist(), len(projection))) + 1,
        )

    def logits(self, encoded: Encoded) -> Floats:
        context, rows, _, kinds, views = encoded
        logits, widest = np.empty(len(rows), np.float32), self._network.widest
        edges = rows.searchsorted(np.arange(len(context) + 1))
        given = self._network, self._weights, self._widths, context, edges, kinds, views, logits
        room = np.empty(widest, np.int64), np.empty(2 * widest, np.float32)
        for first in range(0, len(context), DECISIONS_AT_ONCE):
            stop = min(first + DECISIONS_AT_ONCE, len(context))
            self._entries[_logits_of_each](*given, *room, first, stop)
        return logits

    def form(self, is_deterministic: bool) -> ObservingForm:
        """It decides as `Policy.act_batch` does."""
        encoding, network = self.encoding, self._network
        arrays: dict[str, np.ndarray] = {"weights": self._weights, "widths": self._widths}
        arrays |= {"read": encoding.read, "kind_places": encoding.kind_places}
        player = _Player(
            network=network,
            encoder=encoding.call(),
            is_deterministic=is_deterministic,
            play=self._entries[_play].address,
            **{name: _Span(address=a.ctypes.data, length=a.size) for name, a in arrays.items()},
        )
        room = 2 * network.widest + encoding.setup.num_actions * (3 + network.view_size)
        return ObservingForm(self._entries[_choose], player, room, owner=self)


@compiled
def _logits_of_one(
    network: _Network,
    weights: Array[Float32],
    widths: Array[int],
    kinds: Array[int],
    views: Array[Float32],
    logits: Array[Float32],
    starts: Array[int],
    room: Array[Float32],
) -> None:
    """`room` is twice `widest`, and starts with the context."""
    values, factors, at = room[: network.widest], room[network.widest :], 0
    for layer in range(len(widths) - 1):
        size, width = widths[layer], widths[layer + 1]
        if layer and network.is_tanh:
            for unit in range(size):
                values[unit] = math.tanh(values[unit])
        elif layer:
            for unit in range(size):
                values[unit] = 0.0 if values[unit] < 0 else values[unit]
        layers.affine(values, size, width, weights[at:], starts, factors)
        at += (size + 1) * layers.padded(width)
    width, size, table = widths[len(widths) - 1] // 2, network.view_size, weights[at:]
    clear(logits[: len(kinds)])
    for lane in range(0, width, LANES):
        shift, query, hidden = layers.Lanes(), layers.Lanes(), layers.Lanes()
        block = table[len(table) // layers.padded(width) * lane :]
        layers.copy(shift.values, values[lane:], width - lane)
        layers.copy(query.values, values[width + lane :], width - lane)
        for item, kind in enumerate(kinds):
            count = layers.terms_of(views[item * size :][:size], kind, starts, factors)
            layers.copy(hidden.values, shift.values, LANES)
            add_rows(hidden.values, block, starts[:count], factors)
            logits[item] += layers.rectified_dot(hidden, query)


@compiled
def _logits_of_each(
    network: _Network,
    weights: Array[Float32],
    widths: Array[int],
    contexts: Array[Float32],
    edges: Array[int],
    kinds: Array[int],
    views: Array[Float32],
    logits: Array[Float32],
    starts: Array[int],
    room: Array[Float32],
    first: int,
    stop: int,
) -> None:
    for row in range(first, stop):
        room[: widths[0]] = contexts[row * widths[0] :][: widths[0]]
        at = edges[row]
        own = views[at * network.view_size :]
        _logits_of_one(
            network, weights, widths, kinds[at : edges[row + 1]], own, logits[at:], starts, room
        )


@compiled
def _choose(
    rules: Rules,
    player: _Player,
    observation: Array[Float32],
    mask: Array[bool],
    seed: int,
    floats: Array[Float32],
    integers: Array[int],
) -> int:
    """Only a call can turn addresses into arrays."""
    return call(
        player.play,
        rules,
        player,
        observation,
        mask,
        seed,
        floats,
        integers[2 * len(mask) :],
        address_of(integers),
        len(mask),
        player.weights.address,
        player.weights.length,
        player.widths.address,
        player.widths.length,
        player.read.address,
        player.read.length,
        player.kind_places.address,
        player.kind_places.length,
    )


@compiled
def _play(
    rules: Rules,
    player: _Player,
    observation: Array[Float32],
    mask: Array[bool],
    seed: int,
    floats: Array[Float32],
    integers: Array[int],
    candidates: Array[LegalAction],
    weights: Array[Float32],
    widths: Array[int],
    read: Array[int],
    kind_places: Array[int],
) -> int:
    network = player.network
    legal = candidates[: _list_legal(mask, integers[: masks.words_for(len(mask))], candidates)]
    room, logits = floats[: 2 * network.widest], floats[2 * network.widest :]
    views, context = logits[len(legal) :], room[: widths[0]]
    count = encode_one(
        rules, player.encoder, read, kind_places, observation, mask, context, legal, views
    )
    for item in range(count):
        integers[item] = legal[item].kind
    kinds, starts = integers[:count], integers[count:]
    _logits_of_one(network, weights, widths, kinds, views, logits, starts, room)
    return legal[_pick(logits[:count], seed, player.is_deterministic)].action


@compiled
def _list_legal(mask: Array[bool], words: Array[int], candidates: Array[LegalAction]) -> int:
    masks.pack(mask, words)
    count = 0
    for index, word in enumerate(words):
        left = word
        while left:
            candidates[count].action = candidates[count].kind = 64 * index + lowest_bit(left)
            left, count = left & wrapping_add(left, -1), count + 1
    return count


@compiled
def _pick(logits: Array[Float32], seed: int, is_deterministic: bool) -> int:
    """It overwrites the logits."""
    best, is_broken = 0, False
    for item, logit in enumerate(logits):
        best, is_broken = item if logit > logits[best] else best, is_broken | math.isnan(logit)
    peak, total = logits[best], 0.0
    if is_broken or math.isinf(peak):
        raise FloatingPointError("the policy's output is not finite")
    if is_deterministic:
        return best
    for item in range(len(logits)):
        logits[item] -= peak
        total += math.exp(logits[item])
    left = total * (seed >> 10) / 2.0**53
    for item in range(len(logits) - 1):
        left -= math.exp(logits[item])
        if left < 0:
            return item
    return len(logits) - 1


PROGRAM = Program("the scorer", _logits_of_each, _choose, _play)
