import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import Policy
from tests.games.terra.positions import EXAMPLE_DECK


def policy_for(**options):
    setup = te.Setup("terra_v0", options)
    weights = np.zeros((setup.observation_size, setup.num_actions), np.float32)
    return Policy([(weights, weights[0])], Policy.describe(setup, "tanh"))


@pytest.mark.parametrize(
    "options", [{"split": "test"}, {"knowledge": [0.9, 0.1]}, {"deck": EXAMPLE_DECK}]
)
def test_weights_play_with_other_cards_and_knowledge(options):
    state = te.new_game("terra_v0", 0, **options)
    assert policy_for(split="train").choose(state, seed=0) in state.legal_actions()


def test_weights_are_refused_at_another_player_count():
    with pytest.raises(ValueError, match="num_players=2, not 3"):
        policy_for(split="train").check(te.Setup("terra_v0", {"num_players": 3}))


def test_weights_play_under_any_revision():
    for revision in range(1, te.Setup("terra_v0", {}).revision + 1):
        policy_for().check(te.Setup("terra_v0", {}, revision))


def test_a_position_does_not_carry_over_to_other_cards():
    state = te.new_game("terra_v0", 0, split="train")
    with pytest.raises(ValueError, match="split='train', not 'test'"):
        te.make("terra_v0", split="test").reset(options={"state": state})
