"""What a value network is shown of a position."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tabletop_envs.core import Float32, Header, ObservationLayout, Record, compiled
from tabletop_envs.core.compiler import Program

USUAL_GAMES = 20_000
FUNCTIONS = (
    "write",
    "is_mid_move",
    "has_luck",
    "narrow",
    "guess",
    "shortfall",
    "infer",
    "stops_search",
)
#: The `action` of a position that is shown as it stands.
NO_MOVE = -1
#: A feature. Learning is quickest if its usual size is about 1.
Input = Float32


@compiled
def never(s: Header, before: Header) -> bool:
    return False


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
    #: From the game's `Config`, a record that the functions get in place of its tables. Each thread
    #: has a copy of its own, in which they may keep what they have worked out.
    tables: Callable[[Any], Record] | None = None
    #: `(s, before, action, tables, seat, features)` fills in a cleared record with what the seat
    #: knows. The move began with `action`. With `NO_MOVE` there, `before` is `s` itself.
    write: Callable[[Any, Any, int, Any, int, Any], None]
    #: `(s, before)`: whether the mover is in the middle of a move, such as a card not yet paid for.
    #: Such a move is finished before it is judged.
    is_mid_move: Callable[[Any, Any], bool] | None = None
    #: `(s, before)`: whether the features might have come out otherwise in another sampled world.
    #: Such a move is tried in several.
    has_luck: Callable[[Any, Any], bool]
    #: `(s, tables, mask)` takes hopeless actions out of the mask, by what the mover knows, so that
    #: they are not tried. It leaves at least one.
    narrow: Callable[[Any, Any, Any], None] | None = None
    #: `(s, tables, mask)` gives a likely way for a move to go on, or `NO_MOVE` to try them all.
    #: With it every move is finished, and the best-looking ones are then finished with care.
    guess: Callable[[Any, Any, Any], int] | None = None
    #: `(s, the game's tables, tables)` draws a sampled world's secrets again for search, by what
    #: the others' moves tell the mover.
    infer: Callable[[Any, Any, Any], None] | None = None
    #: `(s)`: whether search looks no further from here, since luck would drown what it finds.
    stops_search: Callable[[Any], bool] | None = None
    #: `(s)`: the points to take off the score of a lost solo game, by how far it fell short. A
    #: learner that never wins has nothing else to climb.
    shortfall: Callable[[Any], int] | None = None
    #: Whether a move that ends the game is judged by the network too, and not by its result.
    judges_endings: bool = False
    #: The names that lead to a field of the state. From there on it holds only notes for
    #: `resample`, which are not copied to try a move.
    notes_from: tuple[str, ...] = ()
    #: The game's own defaults for the games of a training run, and for its `ValueSettings`.
    games: int = USUAL_GAMES
    settings: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def layout(self) -> ObservationLayout:
        return ObservationLayout(self.record, {})

    @cached_property
    def program(self) -> Program:
        entries = filter(None, (getattr(self, name) for name in FUNCTIONS))
        return Program(f"the value features of {self.game}", *entries)
