"""What a value network is shown of a position."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tabletop_envs.core import Float32, ObservationLayout, Record
from tabletop_envs.core.compiler import Program

USUAL_GAMES = 20_000
#: A feature. Learning is quickest if its usual size is about 1.
Input = Float32


@dataclass(frozen=True, kw_only=True, eq=False)
class ValueFeatures:
    """A game's own inputs for its value network. Without them, the network reads the observation.

    The functions are `@compiled`. Each gets a position `s`, and the position `before` the move
    that led to it.
    """

    game: str
    #: Raise it by hand when a feature changes its meaning. Adding one does not count.
    version: int
    #: Fields and arrays of `Input`, with one shape for all options and player counts.
    record: type[Record]
    #: `(s, before, tables, seat, features)` fills in a cleared record with what the seat knows.
    write: Callable[[Any, Any, Any, int, Any], None]
    #: `(s, before)`: whether the mover is in the middle of a move, such as a card not yet paid for.
    #: Such a move is finished before it is judged.
    is_mid_move: Callable[[Any, Any], bool]
    #: `(s, before)`: whether the features might have come out otherwise in another sampled world.
    #: Such a move is tried in several.
    has_luck: Callable[[Any, Any], bool]
    #: Whether a move that ends the game is judged by the network too, and not by its result.
    judges_endings: bool = False
    #: The game's own defaults for the games of a training run, and for its `ValueSettings`.
    games: int = USUAL_GAMES
    settings: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def layout(self) -> ObservationLayout:
        return ObservationLayout(self.record, {})

    @cached_property
    def program(self) -> Program:
        entries = self.write, self.is_mid_move, self.has_luck
        return Program(f"the value features of {self.game}", *entries)
