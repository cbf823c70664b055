"""What the encoders share."""

from tabletop_envs.core import Array, clamp, compiled


@compiled
def marked(flags: Array[float]) -> int:
    """The first item that is set, or -1."""
    for index in range(len(flags)):
        if flags[index]:
            return index
    return -1


@compiled
def mark(flags: Array[float], index: int) -> None:
    """Set one item. The first and the last also stand for all beyond them."""
    flags[clamp(index, 0, len(flags) - 1)] = 1


@compiled
def add(totals: Array[float], values: Array[float], weight: float = 1.0) -> None:
    for index in range(len(totals)):
        totals[index] += weight * values[index]


@compiled
def raise_to(highest: Array[float], values: Array[float]) -> None:
    for index in range(len(highest)):
        highest[index] = max(highest[index], values[index])
