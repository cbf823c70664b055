"""A user's agent that fails loses that one game."""

import traceback
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from tabletop_experiments.parallel import ChildLostError, OverTimeError, time_limit

#: A game's number, and how many decisions came before this one.
Decision = tuple[int, int]
#: Stands for several decisions that were asked for in one call.
MANY = -1, -1
_LONGEST_DETAIL = 300


class Cause(StrEnum):
    ERROR = "error"
    TIMEOUT = "timeout"
    ILLEGAL = "illegal"


class Forfeit(NamedTuple):
    cause: Cause
    detail: str


def guarded(work: Callable[[], Any], limit: float, decision: Decision) -> Any:
    """What `work` gives, or a `Forfeit`."""
    try:
        with time_limit(limit, decision):
            return work()
    except OverTimeError:
        return too_slow(limit)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        text = traceback.format_exception_only(error)[0].strip()[:_LONGEST_DETAIL]
        return Forfeit(Cause.ERROR, f"{text} ({Path(place.filename).name}, line {place.lineno})")


def verdict(lost: ChildLostError, limit: float) -> Forfeit:
    """For an agent that took its process with it."""
    return too_slow(limit) if lost.is_late else Forfeit(Cause.ERROR, str(lost))


def too_slow(limit: float) -> Forfeit:
    return Forfeit(Cause.TIMEOUT, f"it took more than {limit:g} s over a move")
