"""All that agents know of Terra."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.terra.evaluator import EVALUATOR
from tabletop_agents.games.terra.features import ENCODER
from tabletop_agents.games.terra.heuristic import HEURISTIC

BUNDLE = Bundle(
    "terra_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    evaluator=EVALUATOR,
    weights=Path(__file__).parent / "weights",
)
