"""The best move of a position, and the mistakes of a game. See docs/analysis.md."""

from tabletop_experiments.analysis.moves import Analysis, MoveChance, analyse, hint
from tabletop_experiments.analysis.reviews import Mistake, Review, SeatReview, review

__all__ = [
    "Analysis",
    "Mistake",
    "MoveChance",
    "Review",
    "SeatReview",
    "analyse",
    "hint",
    "review",
]
