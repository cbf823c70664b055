"""All that agents know of Terra."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.terra.evaluator import EVALUATOR
from tabletop_agents.games.terra.features import ENCODER
from tabletop_agents.games.terra.heuristic import HEURISTIC
from tabletop_agents.games.terra.value_features import VALUE_FEATURES

BUNDLE = Bundle(
    "terra_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    evaluator=EVALUATOR,
    value_features=VALUE_FEATURES,
    weights=Path(__file__).parent / "weights",
    champion=Path(__file__).parent / "weights" / "champion.npz",
)
