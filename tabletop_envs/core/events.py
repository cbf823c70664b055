"""What happened in a game, in sentences. See docs/interface.md."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, Self, TypeVar

from tabletop_envs.core.header import Header

S = TypeVar("S", bound=Header)


class Decision(NamedTuple, Generic[S]):
    """One decision, for a game's `narrate`. The mover is `before.player`."""

    before: S
    action: int
    after: S
    #: Whether the seat that is being told saw which action it was.
    is_seen: bool


class Event(str):
    """A sentence. A game gives its text and its marks, and the library fills in the rest."""

    #: The places that changed, each as an action that a click on it in the picture can mean.
    marks: tuple[int, ...]
    #: The seat whose move brought it about, or None for the end of the game.
    seat: int | None
    #: The place in `history` of that move's last decision.
    decision: int

    def __new__(
        cls, text: str, marks: Iterable[int] = (), seat: int | None = None, decision: int = 0
    ) -> Self:
        event = super().__new__(cls, text)
        event.marks, event.seat, event.decision = tuple(marks), seat, decision
        return event
