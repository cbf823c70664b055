"""All that agents know of Tectonica."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.tectonica.features import ENCODER
from tabletop_agents.games.tectonica.heuristic import HEURISTIC

BUNDLE = Bundle(
    "tectonica_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    weights=Path(__file__).parent / "weights",
)
