"""All that agents know of Terraforming Mars."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.terraforming_mars.evaluator import EVALUATOR
from tabletop_agents.games.terraforming_mars.features import ENCODER
from tabletop_agents.games.terraforming_mars.heuristic import HEURISTIC
from tabletop_agents.games.terraforming_mars.value_features import VALUE_FEATURES

BUNDLE = Bundle(
    "terraforming_mars_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    evaluator=EVALUATOR,
    value_features=VALUE_FEATURES,
    weights=Path(__file__).parent / "weights",
    champion=Path(__file__).parent / "weights" / "champion.npz",
)
