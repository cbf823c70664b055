import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents.value.luck import Luck
from tabletop_envs.core import bytes_of
from tests.agents.test_value import positions, scrambled

MARS = "terraforming_mars_v0"


def luck_of(meter, states, actions):
    memory = np.array([bytes_of(state.record) for state in states], np.uint8)
    return meter.of(memory, np.array(actions))


@pytest.mark.parametrize(
    ("game", "games"), [("tectonica_v0", 40), ("unearth_v0", 6), ("terakh_v0", 4), (MARS, 8)]
)
def test_luck_has_a_mean_of_zero_whatever_the_network(game, games):
    setup, rng = te.Setup(game, {}), np.random.default_rng(0)
    meter, lucks = Luck(scrambled(setup), setup), []
    for seed in range(games):
        state = te.State.deal(setup, seed)
        while not state.is_over:
            action = rng.choice(state.legal_actions())
            lucks += [luck for luck in luck_of(meter, [state], [action]) if luck.any()]
            state.apply(action)
    errors = np.std(lucks, axis=0) / len(lucks) ** 0.5
    assert len(lucks) > 100
    assert (abs(np.mean(lucks, axis=0)) < 3.5 * errors).all()


def test_in_mars_only_a_draw_is_luck_and_the_true_draw_is_what_counts():
    states = [*positions(MARS, {}, 1)][:120]
    meter = Luck(scrambled(states[0].setup), states[0].setup)
    actions = [state.legal_actions()[0] for state in states]
    draws = []
    for state, action in zip(states, actions, strict=True):
        (after := state.copy()).apply(action)
        draws.append([*after.record.cards.order] != [*state.record.cards.order])
    assert (abs(luck_of(meter, states, actions)).max(axis=(1, 2)) > 1e-4).tolist() == draws
    state, action = states[draws.index(True)], actions[draws.index(True)]
    (other := state.copy()).setup.game.reshuffle(other.record, state.setup.config.tables)
    other.record.rng = state.record.rng
    first, second = luck_of(meter, [state, other], [action] * 2)
    assert not np.allclose(first, second, atol=1e-4)
