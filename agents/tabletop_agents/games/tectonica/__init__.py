"""All that agents know of Tectonica."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.tectonica.features import ENCODER
from tabletop_agents.games.tectonica.heuristic import HEURISTIC
from tabletop_agents.games.tectonica.value_features import VALUE_FEATURES

BUNDLE = Bundle(
    "tectonica_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    value_features=VALUE_FEATURES,
    weights=Path(__file__).parent / "weights",
    champion=Path(__file__).parent / "weights" / "champion.npz",
)
