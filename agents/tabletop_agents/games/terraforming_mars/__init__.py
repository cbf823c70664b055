"""All that agents know of Terraforming Mars."""

from pathlib import Path

from tabletop_agents.bundle import Bundle
from tabletop_agents.games.terraforming_mars.evaluator import EVALUATOR
from tabletop_agents.games.terraforming_mars.features import ENCODER
from tabletop_agents.games.terraforming_mars.heuristic import HEURISTIC
from tabletop_agents.games.terraforming_mars.value_features import VALUE_FEATURES
from tabletop_envs import Setup

_WEIGHTS = Path(__file__).parent / "weights"
_BEYOND_A_DUEL = "prelude", "venus", "turmoil", "colonies", "beginner", "world_government"


def _champion(setup: Setup) -> Path:
    if setup.num_players == 1:
        return _WEIGHTS / "champion-solo.npz"
    options = setup.options
    is_usual = options["corporate_era"] and not any(options[name] for name in _BEYOND_A_DUEL)
    return _WEIGHTS / (
        "champion-duel.npz" if setup.num_players == 2 and is_usual else "champion.npz"
    )


BUNDLE = Bundle(
    "terraforming_mars_v0",
    heuristic=HEURISTIC,
    features=ENCODER,
    evaluator=EVALUATOR,
    value_features=VALUE_FEATURES,
    weights=_WEIGHTS,
    champion=_champion,
)
