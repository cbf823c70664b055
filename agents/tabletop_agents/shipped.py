"""The weights that come with a game's bundle: the agent `ppo`."""

import re
from pathlib import Path

from tabletop_agents.bundle import bundle_of
from tabletop_agents.policy import Policy
from tabletop_envs import Setup
from tabletop_envs.core import unknown


def shipped_files(setup: Setup) -> dict[str, Path]:
    """By what follows the game in a file's name, such as `2p` or `4p-expansions`."""
    folder = bundle_of(setup.name).weights
    files = sorted(Path(folder).glob("*.npz")) if folder else []
    pattern = re.compile(rf"{re.escape(setup.name)}-(\d+p(?:-\w+)?)")
    return {found[1]: file for file in files if (found := pattern.fullmatch(file.stem))}


def shipped_policy(
    setup: Setup, /, *, deterministic: bool = False, weights: str | None = None
) -> Policy:
    """The `weights` of that name, or else those that trained on the most similar game."""
    files = shipped_files(setup)
    if not files:
        raise ValueError(f"ppo has no weights for {setup.name}: make some with tabletop train")
    if weights is not None and weights not in [*files]:
        raise ValueError(unknown("weights file of ppo", str(weights), files))
    # Most games have a file of their own, and then no other need be read.
    names = [weights] if weights else sorted(files, key=f"{setup.num_players}p".__ne__)
    others = []
    for name in names:
        policy = Policy.load(files[name], deterministic=deterministic)
        if not setup.differences(policy.about, free=setup.game.transferable):
            return policy
        others.append(policy)
    return min(others, key=lambda policy: _distance(policy, setup)).adapted(setup)


def _distance(policy: Policy, setup: Setup) -> tuple[int, ...]:
    """Solo or not counts most. Then come the chosen options that it never met, and the seats."""
    game, ours, theirs = setup.game, setup.options, policy.about["options"]
    ignored = {*game.transferable, *game.inert_options(ours)}
    usual = {key: option.default for key, option in game.options.items() if key not in ignored}
    differing = [key for key in usual if ours[key] != theirs.get(key, usual[key])]
    seats = theirs["num_players"]
    return (
        (seats == 1) != (setup.num_players == 1),
        sum(ours[key] != usual[key] for key in differing),
        len(differing),
        abs(seats - setup.num_players),
        -seats,
    )
