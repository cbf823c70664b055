"""All that agents know of Unearth."""

from pathlib import Path

from tabletop_agents.bundle import Bundle, duel_or_table
from tabletop_agents.games.unearth.evaluator import EVALUATOR
from tabletop_agents.games.unearth.features import ENCODER
from tabletop_agents.games.unearth.heuristic import HEURISTIC
from tabletop_agents.games.unearth.value_features import VALUE_FEATURES

_WEIGHTS = Path(__file__).parent / "weights"

BUNDLE = Bundle(
    "unearth_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    evaluator=EVALUATOR,
    value_features=VALUE_FEATURES,
    weights=_WEIGHTS,
    champion=duel_or_table(_WEIGHTS),
)
