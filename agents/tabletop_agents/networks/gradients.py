"""The steps of training that torch is slow at on a CPU, compiled, each with its gradients."""

import math
from typing import Annotated

import numpy as np

from tabletop_agents.encoder import Encoded
from tabletop_agents.inputs import Floats
from tabletop_agents.networks import layers
from tabletop_agents.networks.layers import Lanes
from tabletop_envs.core import Array, Float32, Record, compiled
from tabletop_envs.core.compiler import LANES, Program, add_rows, current_mode
from tabletop_envs.runtime import Integers


class LastLayer:
    """A scorer's `logits`, from the shift and then the query that is `asked` in each decision."""

    def __init__(self, asked: Floats, projection: Floats, embedding: Floats, seen: Encoded) -> None:
        count, self._size = seen.views.shape
        if asked.shape[1] != 2 * embedding.shape[1] or len(projection) != self._size:
            raise ValueError("the shapes of the scorer's layers do not fit its features")
        self._asked, self._table = asked, layers.in_blocks(projection, embedding)
        room = count * (self._size + 1)
        terms = np.empty(count + 1, np.int64), np.empty(room, np.int64), np.empty(room, np.float32)
        hidden = np.empty((len(self._table), count, LANES), np.float32)
        self._kept = asked, embedding.shape[1], _edges(seen.rows, len(asked)), *terms, hidden
        self.logits = np.zeros(count, np.float32)
        entries = PROGRAM.load(current_mode())
        entries[_list_terms](seen.kinds, seen.views, self._size, *terms)
        entries[_score](*self._kept, self._table, self.logits)

    def gradients(self, of_logits: Floats) -> tuple[Floats, Floats, Floats]:
        """Those of `asked`, of the projection and of the embedding."""
        of_asked, of_table = np.empty_like(self._asked), layers.zero_blocks(*self._table.shape[:2])
        PROGRAM.load(current_mode())[_score_gradients](*self._kept, of_logits, of_asked, of_table)
        matrix = layers.from_blocks(of_table, of_asked.shape[1] // 2)
        return of_asked, matrix[: self._size], matrix[self._size :]


class Softmax:
    """The `log_probs` of the legal actions, and the `entropy` of each decision."""

    def __init__(self, logits: Floats, rows: Integers, decisions: int) -> None:
        if logits.shape != rows.shape:
            raise ValueError(f"{len(rows)} legal actions cannot have {len(logits)} logits")
        self.log_probs, self.entropy = np.zeros_like(logits), np.empty(decisions, np.float32)
        self._kept = _edges(rows, decisions), np.empty_like(logits), self.log_probs, self.entropy
        PROGRAM.load(current_mode())[_softmax](*self._kept, logits)

    def gradients(self, of_log_probs: Floats, of_entropy: Floats) -> Floats:
        of_logits, run = np.zeros_like(of_log_probs), PROGRAM.load(current_mode())
        run[_softmax_gradients](*self._kept, of_log_probs, of_entropy, of_logits)
        return of_logits


def _edges(rows: Integers, decisions: int) -> Integers:
    """Where the items of each decision start, and where the last one's end."""
    return np.append(0, np.bincount(rows, minlength=decisions).cumsum())[: decisions + 1]


class _OneStart(Record):
    starts: Annotated[Array[int], 1]


@compiled
def _list_terms(
    kinds: Array[int],
    views: Array[Float32],
    size: int,
    firsts: Array[int],
    starts: Array[int],
    factors: Array[Float32],
) -> None:
    at = firsts[0] = 0
    for item, kind in enumerate(kinds):
        at += layers.terms_of(views[item * size :][:size], kind, starts[at:], factors[at:])
        firsts[item + 1] = at


@compiled
def _score(
    asked: Array[Float32],
    width: int,
    edges: Array[int],
    firsts: Array[int],
    starts: Array[int],
    factors: Array[Float32],
    hidden: Array[Lanes],
    table: Array[Float32],
    logits: Array[Float32],
) -> None:
    for lane in range(0, width, LANES):
        block = table[len(table) // layers.padded(width) * lane :]
        shift, query, kept = Lanes(), Lanes(), hidden[lane // LANES * len(logits) :]
        for row in range(len(edges) - 1):
            layers.copy(shift.values, asked[2 * row * width + lane :], width - lane)
            layers.copy(query.values, asked[(2 * row + 1) * width + lane :], width - lane)
            for item in range(edges[row], edges[row + 1]):
                units, first = kept[item], firsts[item]
                layers.copy(units.values, shift.values, LANES)
                add_rows(units.values, block, starts[first : firsts[item + 1]], factors[first:])
                logits[item] += layers.rectified_dot(units, query)


@compiled
def _score_gradients(
    asked: Array[Float32],
    width: int,
    edges: Array[int],
    firsts: Array[int],
    starts: Array[int],
    factors: Array[Float32],
    hidden: Array[Lanes],
    of_logits: Array[Float32],
    of_asked: Array[Float32],
    of_table: Array[Float32],
) -> None:
    only = _OneStart().starts
    for lane in range(0, width, LANES):
        of_block = of_table[len(of_table) // layers.padded(width) * lane :]
        query, kept = Lanes().values, hidden[lane // LANES * len(of_logits) :]
        units, of_units = Lanes().values, Lanes().values
        for row in range(len(edges) - 1):
            of_shift, of_query, at = Lanes().values, Lanes().values, 2 * row * width + lane
            layers.copy(query, asked[at + width :], width - lane)
            for item in range(edges[row], edges[row + 1]):
                layers.copy(units, kept[item].values, LANES)
                slope = of_logits[item]
                for unit in range(LANES):
                    of_units[unit] = slope if units[unit] > 0 else 0.0
                    units[unit] *= of_units[unit]
                    of_units[unit] *= query[unit]
                    of_query[unit] += units[unit]
                    of_shift[unit] += of_units[unit]
                for term in range(firsts[item], firsts[item + 1]):
                    add_rows(of_block[starts[term] :], of_units, only, factors[term:])
            layers.copy(of_asked[at:], of_shift, width - lane)
            layers.copy(of_asked[at + width :], of_query, width - lane)


@compiled
def _softmax(
    edges: Array[int],
    chances: Array[Float32],
    log_probs: Array[Float32],
    entropy: Array[Float32],
    logits: Array[Float32],
) -> None:
    for row in range(len(entropy)):
        first, stop = edges[row], edges[row + 1]
        peak, total, mean = -math.inf, 0.0, 0.0
        for item in range(first, stop):
            peak = max(peak, logits[item])
        for item in range(first, stop):
            chances[item] = math.exp(logits[item] - peak)
            total += chances[item]
        if not total >= 1:
            raise FloatingPointError("the policy's output is not finite, or no action is legal")
        log_total, scale = math.log(total), 1 / total
        for item in range(first, stop):
            log_probs[item], chances[item] = logits[item] - peak - log_total, chances[item] * scale
            mean += chances[item] * log_probs[item]
        entropy[row] = -mean


@compiled
def _softmax_gradients(
    edges: Array[int],
    chances: Array[Float32],
    log_probs: Array[Float32],
    entropy: Array[Float32],
    of_log_probs: Array[Float32],
    of_entropy: Array[Float32],
    of_logits: Array[Float32],
) -> None:
    for row in range(len(entropy)):
        total = sum(of_log_probs[edges[row] : edges[row + 1]])
        for item in range(edges[row], edges[row + 1]):
            pull = total + of_entropy[row] * (log_probs[item] + entropy[row])
            of_logits[item] = of_log_probs[item] - chances[item] * pull


PROGRAM = Program(
    "the steps of training", _list_terms, _score, _score_gradients, _softmax, _softmax_gradients
)
