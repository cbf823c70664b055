"""No changes that are accepted lead out of bounds, to a dead end, or to a game without an end.

`tests/release/test_changes.py` runs the same with many more seeds.
"""

from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core.compiler import Mode, running
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.rules.opening import is_of_modules
from tests.changes.random_changes import accepted_setup, random_changes

MARS = "terraforming_mars_v0"
CHANGEABLE = MARS, "unearth_v0", "terakh_v0"
GAMES = 12
#: Players who seldom do these play many cards, and take any loop that there is.
_SELDOM = "pass", "end turn", "sell patents", "decline"


def mars_setup(rng):
    def changes_for(option, setup):
        variant = setup.config.tables.variant
        names = [name for card, name in enumerate(CARD_NAMES) if is_of_modules(variant, card)]
        changes = random_changes(
            option, names, rng, rare=lambda key: key.startswith(("min_", "max_", "needs", "ban"))
        )
        for name in rng.sample(names, len(names))[20:]:  # new requirements are limited in number
            new = changes.get(name, {})
            changes[name] = {k: new[k] for k in new if not k.startswith(("min_", "max_", "needs"))}
        return changes

    return accepted_setup(MARS, rng, changes_for)


def setup_of(game, rng):
    if game == MARS:
        return mars_setup(rng)

    def changes_for(option, setup):
        share = rng.choice([0.3, 1])
        return random_changes(option, [n for n in option.names if rng.random() < share], rng)

    fixed = {"house": {}, "max_rounds": 20} if game == "terakh_v0" else {}
    return accepted_setup(game, rng, changes_for, **fixed)


def play_with_checks(game, seed):
    rng = Random(seed)
    with running(Mode.CHECKED):
        setup = setup_of(game, rng)
        batch = te.make_batch(game, GAMES, auto_reset=False, **setup.options)
    batch.reset(seed)
    draws, weights = np.random.default_rng(seed), np.ones(setup.num_actions, np.float32)
    if game == MARS:
        weights[[name.startswith(_SELDOM) for name in setup.action_names]] = 0.003
        weights[setup.action_ranges["project"]] = 0.02
    step, live = batch.look(), np.ones(GAMES, bool)
    while live.any():
        assert step.action_mask[live].any(axis=1).all(), "a dead end"
        if rng.randrange(150) == 0:
            state = batch.get_state(rng.choice(live.nonzero()[0].tolist()))
            game_check = setup.game.check
            game_check(state.record, setup.config)
            game_check(state.sample_world(state.player, seed).record, setup.config)
        sums = (step.action_mask * weights).cumsum(axis=1)
        chosen = (sums <= sums[:, -1:] * draws.uniform(0, 0.999, (GAMES, 1))).sum(axis=1)
        step = batch.step(np.where(live, chosen, 0), where=live)
        assert not step.truncated.any(), "a game has no end"
        live[step.finished] = False
    for index in range(GAMES):
        end = batch.get_state(index).record
        assert not getattr(end, "is_overdrawn", False), "somebody paid more than it had"
    setup.game.check(end, setup.config)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("game", CHANGEABLE)
def test_random_changes_are_safe(game, seed):
    play_with_checks(game, seed)
