"""All that agents know of Terakh."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.terakh.evaluator import EVALUATOR
from tabletop_agents.games.terakh.features import ENCODER
from tabletop_agents.games.terakh.heuristic import HEURISTIC
from tabletop_agents.games.terakh.value_features import VALUE_FEATURES

BUNDLE = Bundle(
    "terakh_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    evaluator=EVALUATOR,
    value_features=VALUE_FEATURES,
    weights=Path(__file__).parent / "weights",
    champion=Path(__file__).parent / "weights" / "champion.npz",
)
