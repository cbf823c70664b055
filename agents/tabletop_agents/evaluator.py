"""A linear value function, by which search judges a game that is not over.

It estimates a seat's final points as a weighted sum of features, such as production or cards in
hand. A feature has a weight at the start of the game, in the middle and at the end.
`scripts/fit_evaluator.py` finds those.
"""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from tabletop_envs.core import Array, Record, compiled
from tabletop_envs.core.compiler import Program, annotations_of

MOST_FEATURES = 32


class SeatFeatures(Record):
    """What an evaluator's `extract` fills in for one seat."""

    #: How far the game has come, from 0 to 1.
    progress: float
    features: Annotated[Array[float], MOST_FEATURES]


class Weights(Record):
    by_feature: Annotated[Array[Annotated[Array[float], 3]], MOST_FEATURES]


class LinearEvaluator:
    """A game's compiled `extract(s, tables, settings, seat, out)`, and each feature's weights.

    `settings` are those of the game's heuristic, or zeros if it has none. Positions compare fairly
    only at like moments, such as the start of a turn. So simulations are judged just after the
    compiled `stage(s)` changes its value.
    """

    def __init__(
        self,
        game: str,
        extract: Callable[[Any, Any, Any, int, SeatFeatures], None],
        stage: Callable[[Any], int],
        weights: Mapping[Any, tuple[float, float, float]],
    ) -> None:
        self.game, self.extract, self.stage, self.weights = game, extract, stage, weights
        self.program = Program(f"the evaluator of {game}", extract, stage)
        self.blank_settings: Record = annotations_of(extract)[0][2]()
        self.table = Weights()
        for feature, three in weights.items():
            for moment, weight in enumerate(three):
                self.table.by_feature[feature][moment] = weight


@compiled
def expected_points(weights: Weights, seat: SeatFeatures) -> float:
    early, late = max(0.0, 1 - 2 * seat.progress), max(0.0, 2 * seat.progress - 1)
    points = 0.0
    for feature, three in zip(seat.features, weights.by_feature):  # noqa: B905
        points += feature * (early * three[0] + (1 - early - late) * three[1] + late * three[2])
    return points
