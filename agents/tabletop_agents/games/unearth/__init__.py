"""All that agents know of Unearth."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.unearth.evaluator import EVALUATOR
from tabletop_agents.games.unearth.features import ENCODER
from tabletop_agents.games.unearth.heuristic import HEURISTIC
from tabletop_agents.games.unearth.value_features import VALUE_FEATURES

BUNDLE = Bundle(
    "unearth_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    evaluator=EVALUATOR,
    value_features=VALUE_FEATURES,
    weights=Path(__file__).parent / "weights",
    champion=Path(__file__).parent / "weights" / "champion.npz",
)
