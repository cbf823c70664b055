"""What a game deals at its start, so that an experiment can choose who gets what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

#: For each seat, the names of what it is dealt.
Hands = Sequence[Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Redeal:
    """More of the same things, which the game deals to all seats at once while it goes on."""

    #: It completes "A seat ...", for the first deal and the later ones together.
    meaning: str
    #: A field of the state that changes with each such deal, such as the number of the round.
    counter: str
    #: `(s, config)` gives the hands, at the first decision after that. It gives none unless each
    #: thing was as likely to go to one seat as to another.
    hands: Callable[[Any, Any], Hands]


@dataclass(frozen=True, kw_only=True)
class Dealt:
    """One kind of thing, such as cards or factions. See docs/effects.md.

    Both functions are plain Python, and get a game before its first decision, and its config.
    """

    #: It completes "A seat ...", as in "has it in its opening hand".
    meaning: str
    #: How many of them each seat is dealt.
    each: int
    #: All that could be dealt, with a name for each copy. It is the same for every seed.
    #: A `ValueError` says why nothing can be dealt under these options.
    pool: Callable[[Any, Any], Sequence[str]]
    #: `(s, config, hands)` changes the game into one in which the seats were dealt these hands.
    #: What a seat knows must fit its new hand, and what they held before goes back to the pool.
    give: Callable[[Any, Any, Hands], None]
    #: One of the game's `summary_lists`, which names those that a seat went on to play.
    played: str | None = None
    #: For things that all differ, and that are dealt again later in the game.
    later: Redeal | None = None
    #: Whether tests have shown that `give` is sound. If not, each game goes through `check`.
    is_trusted: bool = False
