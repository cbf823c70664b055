"""The weights that come with the package: the agent `ppo`."""

from pathlib import Path

from tabletop_agents.policy import Policy
from tabletop_envs.runtime.setup import Setup

FOLDER = Path(__file__).parent / "weights"


def shipped_file(game: str, num_players: int) -> Path:
    return FOLDER / f"{game}-{num_players}p.npz"


def shipped_policy(setup: Setup, /, *, deterministic: bool = False) -> Policy:
    """`Policy.check` tells whether it suits the other options."""
    counts = [n for n in setup.game.players if shipped_file(setup.name, n).exists()]
    if setup.num_players not in counts:
        has = f", only for {' and '.join(map(str, counts))}" if counts else ""
        raise ValueError(
            f"ppo has no weights for {setup.name} with num_players={setup.num_players}{has}:"
            " make some with tabletop train"
        )
    return Policy.load(shipped_file(setup.name, setup.num_players), deterministic=deterministic)
