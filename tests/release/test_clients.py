"""The examples in examples/clients, on every game. An illegal action would raise in each."""

import numpy as np
import pytest
import torch

import tabletop_envs as te
from examples.clients import openspiel_ismcts, sb3_maskable_ppo, tianshou_dqn, torchrl_reinforce
from tests.every_game import every_game

RESULTS = [[1, -1], [-1, 1], [0, 0]]


@every_game
def test_sb3_contrib(name):
    model, rewards = sb3_maskable_ppo.train(name, steps=512, games=2)
    assert model.num_timesteps == 512
    assert np.isfinite(model.logger.name_to_value["train/loss"])
    assert len(rewards) == 2
    assert set(rewards) <= {-1, 0, 1}


@every_game
@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using")
def test_torchrl(name):
    policy, played = torchrl_reinforce.train(name, games=1)
    assert all(torch.isfinite(weights.grad).all() for weights in policy.parameters())
    # The wrapper deals the seed's first game as it is built, so the rollout is the second.
    state = te.State.deal(te.Setup(name, {}), 0, episode=1)
    for step in played["agents"]:
        seat = state.player
        assert step["mask"].nonzero().flatten().tolist() == [seat]
        assert np.array_equal(step["observation", "observation"][seat], state.observe(seat))
        assert np.array_equal(step["action_mask"][seat], state.action_mask())
        state.apply(int(step["action"][seat]))
    assert state.is_over
    assert played["next", "agents", "reward"].sum(dim=0).flatten().tolist() == state.returns()


@every_game
def test_tianshou(name):
    np.random.seed(0)
    torch.manual_seed(0)
    training, played = tianshou_dqn.train(name, steps=200, games=2)
    assert training.train_step == 200
    assert training.update_step > 0
    assert len(played.returns) == 2
    assert all(result in RESULTS for result in played.returns.tolist())


@every_game
def test_openspiel(name):
    state = openspiel_ismcts.play(name, simulations=3, horizon=3)
    assert state.is_terminal()
    assert not state.game_state.is_truncated
    assert state.returns() in RESULTS
