"""A game's summary as a compiled rule, so that a tournament gets it for many games at once."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core.compiler import Mode, Program, address_of, call, compiled
from tabletop_envs.core.game import Config
from tabletop_envs.core.records import Array, Byte, Record, bytes_of, numpy_dtype


class CompiledSummary:
    """A `Game.summary` from a compiled `fill(s, t, seat, facts)`, which gets a cleared record.

    The fields of `facts` are the summary's keys. Those in `words` are given as the text that a
    function makes of their number, or of the numbers in their array or record. `omitted(s)` names
    the fields that a game with those options does not have.
    """

    def __init__(
        self,
        game: str,
        fill: Callable[[Any, Any, int, Any], None],
        facts: type[Record],
        words: Mapping[str, Callable[[Any], str]] | None = None,
        omitted: Callable[[Any], Collection[str]] = lambda _: (),
    ) -> None:
        self._fill, self._facts, self._words, self._omitted = fill, facts, words or {}, omitted
        self.programs = Program(f"the summary of {game}", fill), _LOOP

    def __call__(self, s: Record, config: Config[Any], seat: int) -> dict[str, Any]:
        facts, omitted = self._facts(), self._omitted(s)
        self._fill(s, config.tables, seat, facts)
        columns = self._columns(np.frombuffer(bytes_of(facts), numpy_dtype(self._facts)))
        return {
            key: column[0] if isinstance(column, list) else column.item()
            for key, column in columns.items()
            if key not in omitted
        }

    def of_many(
        self, states: NDArray[Any], config: Config[Any], seats: int, mode: Mode
    ) -> dict[str, NDArray[Any] | list[str]]:
        """For each field, an item for each game and seat. `states` is a contiguous array."""
        facts = np.zeros(len(states) * seats, numpy_dtype(self._facts))
        own, loop = (program.load(mode) for program in self.programs)
        fill, tables = own[self._fill].address, address_of(config.tables)
        arrays = states.view(np.uint8), facts.view(np.uint8)
        loop[_fill_each](fill, tables, len(states), seats, *arrays)
        return self._columns(facts)

    def _columns(self, facts: NDArray[Any]) -> dict[str, NDArray[Any] | list[str]]:
        columns = {key: facts[key] for key in facts.dtype.names or ()}
        texts = {key: _in_words(word, columns[key]) for key, word in self._words.items()}
        return columns | texts


def _in_words(word: Callable[[Any], str], column: NDArray[Any]) -> list[str]:
    values = column.tolist()
    if column.ndim == 1:
        word = {value: word(value) for value in set(values)}.__getitem__
    return [*map(word, values)]


@compiled
def _fill_each(
    fill: int, tables: int, games: int, seats: int, states: Array[Byte], facts: Array[Byte]
) -> None:
    for row in range(games * seats):
        s = address_of(states[row // seats * (len(states) // games) :])
        own = address_of(facts[row * (len(facts) // (games * seats)) :])
        call(fill, s, tables, row % seats, own)


_LOOP = Program("the loop for summaries", _fill_each)
