"""Random players stay poor. These buy every card and spend all they have, with bounds checks on."""

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core.compiler import Mode, running
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, PROJECTS
from tests.mars_vectors.positions import GAME

EVERY_MODULE = {
    "prelude": True,
    "venus": True,
    "turmoil": True,
    "colonies": True,
    "world_government": False,
}
RARE = "pass", "end turn", "sell patents", "decline", "project "


def spend_freely(games, seed, **options):
    """Gives the names of the actions that were taken."""
    with running(Mode.CHECKED):
        batch = te.make_batch(GAME, games, **EVERY_MODULE, **options)
    batch.reset(seed)
    for index in range(games):
        state = batch.get_state(index)
        for one in state.record.players[: state.num_players]:
            one.production[:] = [45, 2, 2, 1, 3, 2]
        batch.set_state(index, state)
    rng, weights = np.random.default_rng(seed), np.ones(batch.setup.num_actions, np.float32)
    weights[[name.startswith(RARE) for name in batch.setup.action_names]] = 0.003
    step, live, taken = batch.look(), np.ones(games, bool), set()
    while live.any():
        assert step.action_mask.any(axis=1).all(), "a dead end"
        sums = (step.action_mask * weights).cumsum(axis=1)
        chosen = (sums <= sums[:, -1:] * rng.uniform(0, 0.999, (games, 1))).sum(axis=1)
        taken.update(chosen[live].tolist())
        step = batch.step(chosen, where=live)
        assert not step.truncated.any()
        live[step.finished] = False
    for index in range(games):
        batch.final_state(index).check()
        assert not batch.final_state(index).record.is_overdrawn
    return {batch.setup.action_names[action] for action in taken}


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"board": "hellas", "corporations": ["Helion", "Viron"]},
        {"corporations": ["Stormcraft Incorporated", "Aridor", "Poseidon"], "num_players": 3},
        {"board": "elysium", "num_players": 4, "draft": True},
    ],
)
def test_rich_players_play_nearly_every_project_with_no_fault(options):
    taken = spend_freely(60, 0, **options)
    assert len({f"play {CARD_NAMES[card]}" for card in PROJECTS} - taken) <= 3
