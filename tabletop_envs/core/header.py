"""What every game's state starts with."""

from enum import IntEnum
from typing import Annotated

from tabletop_envs.core.chance import Chance
from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.records import Array, Range

#: The most players that any game can have.
MAX_SEATS = 6
#: A set of seats has bit `1 << seat` for each of them.
EVERYONE = (1 << MAX_SEATS) - 1
MAX_STEPS = 2**31 - 1

#: The type of a field that holds a seat.
Seat = Annotated[int, Range(0, MAX_SEATS - 1)]
Score = Annotated[int, Range(-(2**15), 2**15 - 1)]


class Status(IntEnum):
    """Whether a game goes on, or how it ended."""

    RUNNING = 0
    FINISHED = 1
    FORFEITED = 2
    TRUNCATED = 3


class Header(Chance):
    """The base class of every game's state.

    Rules read `num_players`, set `player`, and end the game with `finish`.
    """

    steps: Annotated[int, Range(0, MAX_STEPS)]
    num_players: Annotated[int, Range(0, MAX_SEATS)]
    #: The seat that makes the pending decision, whoever's turn it is.
    player: Seat
    status: Status
    winners: Annotated[int, Range(0, EVERYONE)]
    #: What each seat knew its score to be at the start. `reward="score"` counts from there.
    opening_scores: Annotated[Array[Score], MAX_SEATS]


@compiled
def finish(s: Header, winners: int) -> None:
    """End the game. `winners` is a set of seats; it is empty if nobody wins or a solo is lost."""
    s.status = Status.FINISHED
    s.winners = winners


@compiled
def is_over(s: Header) -> bool:
    """Whether the game has ended."""
    return s.status != Status.RUNNING


@compiled
def is_deciding(s: Header, seat: int) -> bool:
    """Whether the game goes on, and waits for that seat."""
    return seat == s.player and not is_over(s)


@compiled
def seat_after(s: Header, seat: int, places: int = 1) -> int:
    """The seat that is 0 to `num_players` places clockwise from `seat`."""
    seat += places
    return seat - s.num_players if seat >= s.num_players else seat


@compiled
def seats_from(s: Header, observer: int, seat: int) -> int:
    """How many places clockwise `seat` is from `observer`."""
    return seat - observer if seat >= observer else seat - observer + s.num_players
