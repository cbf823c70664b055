"""All that agents know of Unearth."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.unearth.evaluator import EVALUATOR
from tabletop_agents.games.unearth.features import ENCODER
from tabletop_agents.games.unearth.heuristic import HEURISTIC
from tabletop_agents.games.unearth.value_features import VALUE_FEATURES
from tabletop_envs import Setup

_WEIGHTS = Path(__file__).parent / "weights"


def _champion(setup: Setup) -> Path:
    return _WEIGHTS / ("champion-duel.npz" if setup.num_players == 2 else "champion.npz")


BUNDLE = Bundle(
    "unearth_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    evaluator=EVALUATOR,
    value_features=VALUE_FEATURES,
    weights=_WEIGHTS,
    champion=_champion,
)
