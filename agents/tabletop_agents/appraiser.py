"""Estimates of a seat's final points, by which search judges a game that is not over.

An estimate is a weighted sum of signs, such as production or cards in hand. A sign has a worth
at the start of the game, in the middle and at the end. `scripts/fit_appraisals.py` finds those.
"""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from tabletop_agents.by_game import part_for
from tabletop_envs.core import Array, Record, compiled
from tabletop_envs.core.compiler import Program

MOST_SIGNS = 32
#: At the start of the game, in the middle and at the end.
Worths = tuple[float, float, float]


class Reading(Record):
    """Of one seat."""

    #: How far the game has come, from 0 to 1.
    progress: float
    signs: Annotated[Array[float], MOST_SIGNS]


class Scales(Record):
    worths: Annotated[Array[Annotated[Array[float], 3]], MOST_SIGNS]


class Appraiser:
    """A game's compiled `read(s, tables, settings, seat, reading)`, and each sign's worths.

    Positions compare fairly only at like moments, such as the start of a turn. So simulations
    are judged just after the compiled `stage(s)` changes its value.
    """

    def __init__(
        self,
        game: str,
        read: Callable[[Any, Any, Any, int, Reading], None],
        stage: Callable[[Any], int],
        worths: Mapping[Any, Worths],
    ) -> None:
        self.game, self.read, self.stage, self.worths = game, read, stage, worths
        self.program = Program(f"the appraiser of {game}", read, stage)
        self.scales = Scales()
        for sign, three in worths.items():
            for moment, worth in enumerate(three):
                self.scales.worths[sign][moment] = worth


def appraiser_of(game: str) -> Appraiser | None:
    found: Appraiser | None = part_for(game, "appraisers", "APPRAISER")
    return found


@compiled
def weigh(scales: Scales, reading: Reading) -> float:
    early, late = max(0.0, 1 - 2 * reading.progress), max(0.0, 2 * reading.progress - 1)
    points = 0.0
    for sign, worths in zip(reading.signs, scales.worths):  # noqa: B905
        points += sign * (early * worths[0] + (1 - early - late) * worths[1] + late * worths[2])
    return points
