"""Finding the seats that lead: `compete` for each seat, and then read `Leaders.seats`."""

from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.records import Record


class Leaders(Record):
    """The set of seats that share the best result so far, and that result."""

    #: The set of the leading seats, as `finish` takes it.
    seats: int
    #: Their points.
    points: int
    tie_break: int


@compiled
def compete(leaders: Leaders, seat: int, points: int, tie_break: int = 0) -> None:
    """The most points lead, and among those the highest tie-break. Either may be negative."""
    result, best = (points, tie_break), (leaders.points, leaders.tie_break)
    if not leaders.seats or result > best:
        leaders.seats, leaders.points, leaders.tie_break = 1 << seat, points, tie_break
    elif result == best:
        leaders.seats |= 1 << seat
