"""The weights that come with a game's bundle: the agent `ppo`."""

from pathlib import Path

from tabletop_agents.bundle import bundle_of
from tabletop_agents.policy import Policy
from tabletop_envs import Setup


def shipped_files(setup: Setup) -> dict[int, Path]:
    """By the number of players."""
    folder = bundle_of(setup.name).weights
    files = {n: Path(folder, f"{setup.name}-{n}p.npz") for n in setup.game.players if folder}
    return {count: file for count, file in files.items() if file.exists()}


def shipped_policy(setup: Setup, /, *, deterministic: bool = False) -> Policy:
    """`Policy.check` tells whether it suits the other options."""
    files = shipped_files(setup)
    if setup.num_players not in files:
        has = f", only for {' and '.join(map(str, files))}" if files else ""
        raise ValueError(
            f"ppo has no weights for {setup.name} with num_players={setup.num_players}{has}:"
            " make some with tabletop train"
        )
    return Policy.load(files[setup.num_players], deterministic=deterministic)
