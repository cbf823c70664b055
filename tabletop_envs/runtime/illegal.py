"""What becomes of an illegal action, and what users are told about it."""

import warnings
from typing import Any

from numpy.typing import NDArray

from tabletop_envs.core.chance import Stream, combine
from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.header import Header
from tabletop_envs.runtime.setup import Setup

_SHOWN = 8


@compiled
def substitute_key(s: Header) -> int:
    """What `on_illegal="random"` draws from. It follows from the position, and uses up no dice."""
    return combine(combine(s.rng, Stream.SUBSTITUTE), s.steps)


def complaint(setup: Setup, action: int, seat: int, mask: NDArray[Any]) -> str:
    def named(number: int) -> str:
        known = 0 <= number < setup.num_actions
        return f"{number} ({setup.action_names[number] if known else 'no such action'})"

    legal = mask.nonzero()[0].tolist()
    more = f" and {len(legal) - _SHOWN} more" if len(legal) > _SHOWN else ""
    examples = ", ".join(map(named, legal[:_SHOWN]))
    return f"action {named(action)} is not legal for seat {seat}. Legal: {examples}{more}"


class Referee:
    """Raises on an illegal action or, where that forfeits the game, warns the first time."""

    def __init__(self, setup: Setup) -> None:
        self._forfeits = setup.forfeits
        self._has_warned = False

    def object(self, message: str) -> None:
        if not self._forfeits:
            raise ValueError(message)
        if not self._has_warned:
            warnings.warn(f"The game is forfeited: {message}. Use the action mask.", stacklevel=4)
            self._has_warned = True
