import shlex
from dataclasses import replace

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution

import tabletop_envs as te
from tabletop_agents import Policy, make_agent
from tabletop_agents.ppo import SelfPlay, SelfPlayVecEnv, make_model, to_policy
from tabletop_agents.ppo.buffer import LeanBuffer
from tabletop_agents.ppo.distribution import SparseCategorical
from tabletop_agents.settings import Settings
from tabletop_experiments import cli
from tabletop_experiments.match import play_match
from tabletop_experiments.training import train
from tests.every_game import every_game, every_table

TINY = Settings(num_envs=4, n_steps=8, batch_size=16, n_epochs=1, width=16, action_width=8)
SMALL = Settings(num_envs=128, batch_size=512, n_epochs=2, width=32, action_width=16)


def trained(name, settings, steps, **options):
    env = SelfPlayVecEnv(name, settings.num_envs, **options)
    return make_model(env, settings, seed=0).learn(steps, SelfPlay(1)), env


def distributions():
    generator = torch.Generator().manual_seed(0)
    logits = (5 * torch.randn(32, 20, generator=generator)).requires_grad_()
    masks = torch.rand(32, 20, generator=generator) < 0.3
    masks[:, 7] = True
    for kind in (MaskableCategoricalDistribution, SparseCategorical):
        distribution = kind(20).proba_distribution(logits)
        distribution.apply_masking(masks)
        yield logits, distribution


def test_the_sparse_distribution_equals_the_stock_one():
    results = []
    for logits, distribution in distributions():
        log_prob, entropy = distribution.log_prob(torch.full((32,), 7)), distribution.entropy()
        gradient = torch.autograd.grad((log_prob + 3 * entropy).sum(), logits)
        results.append((log_prob, entropy, distribution.mode(), gradient))
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_the_sparse_distribution_samples_by_its_chances():
    chances = torch.tensor([0.6, 0.0, 0.3, 0.1])
    distribution = SparseCategorical(4).proba_distribution((chances + 1e-9).log().repeat(20_000, 1))
    distribution.apply_masking((chances > 0).repeat(20_000, 1))
    torch.manual_seed(0)
    drawn = distribution.sample().bincount() / 20_000
    torch.testing.assert_close(drawn, chances, atol=0.015, rtol=0)


@pytest.mark.parametrize(("logit", "is_legal"), [(np.nan, True), (np.inf, True), (0.0, False)])
def test_a_broken_distribution_is_an_error(logit, is_legal):
    distribution = SparseCategorical(2).proba_distribution(torch.full((1, 2), logit))
    with pytest.raises(FloatingPointError, match="not finite, or no action is legal"):
        distribution.apply_masking(np.full((1, 2), is_legal))


def test_the_lean_buffer_gives_what_the_stock_one_gives():
    setup, results = te.Setup("tectonica_v0", {}), []
    for kind in (MaskableRolloutBuffer, LeanBuffer):
        buffer = kind(5, setup.observation_space(), setup.action_space(), "cpu", n_envs=3)
        rng = np.random.default_rng(0)
        for _ in range(2):
            buffer.reset()
            for _ in range(5):
                seen, masks = rng.random((3, setup.observation_size)), rng.random((3, 488)) < 0.5
                numbers = rng.integers(9, size=3), rng.random(3), rng.random(3) < 0.3
                buffer.add(seen, *numbers, *torch.tensor(rng.random((2, 3))), action_masks=masks)
            buffer.compute_returns_and_advantage(torch.ones(3), np.zeros(3, bool))
        columns = [torch.cat(parts).float() for parts in zip(*buffer.get(4), strict=True)]
        results.append([column[columns[2].argsort()] for column in columns])
    torch.testing.assert_close(*results)


@every_table
def test_self_play_runs_at_every_table(name, seats, monkeypatch):
    monkeypatch.setattr("tabletop_envs.runtime.batch._LONGEST_STAGGER", 8)
    settings = replace(TINY, imitation_steps=32)
    model, env = trained(name, settings, 96, num_players=seats, max_steps=10 * seats)
    assert model._n_updates == 2
    assert model.policy.embedding.abs().sum() > 0
    state = te.new_game(name, 0, num_players=seats)
    assert to_policy(model, env.setup).choose(state, 0) in state.legal_actions()


@every_game
@pytest.mark.parametrize("network", ["mlp", "scorer"])
def test_the_plain_arrays_play_as_the_torch_model_does(name, network, monkeypatch):
    monkeypatch.setattr("tabletop_envs.runtime.batch._LONGEST_STAGGER", 40)
    model, env = trained(name, replace(TINY, network=network, learning_rate=0.05), 64)
    turns = env.games.turns()
    chances = to_policy(model, env.setup).probabilities(turns)
    actions = chances.argmax(axis=1)
    tensors = map(torch.as_tensor, (turns.observation, actions, turns.action_mask))
    values, log_prob, _ = model.policy.evaluate_actions(*tensors)
    np.testing.assert_allclose(log_prob.detach().exp(), chances.max(axis=1), rtol=1e-3)
    alone = model.policy.predict_values(torch.as_tensor(turns.observation))
    torch.testing.assert_close(alone, values)


def test_self_play_learns():
    model, env = trained("tectonica_v0", SMALL, 24_000)
    agents = [to_policy(model, env.setup), "random"]
    assert play_match("tectonica_v0", agents, 1000, seed=1).agents[0].low > 0.65


@pytest.mark.slow
def test_imitation_learns_the_heuristics_moves():
    settings = replace(SMALL, imitation_steps=16_000, batch_size=128, optimizer="muon")
    model, env = trained("tectonica_v0", settings, 16_000)
    assert model._n_updates == 0
    turns = env.games.turns()
    theirs = make_agent("heuristic", env.setup).act_batch(turns)
    ours = to_policy(model, env.setup).probabilities(turns).argmax(axis=1)
    assert np.mean(ours == theirs) > 0.6


def test_a_model_is_saved_and_loaded_by_stable_baselines(tmp_path):
    settings = replace(TINY, optimizer="muon", bfloat16=True, imitation_steps=32)
    model, env = trained("tectonica_v0", settings, 64)
    model.save(tmp_path / "model.zip")
    loaded = type(model).load(tmp_path / "model.zip", env)
    torch.testing.assert_close(loaded.policy.state_dict(), model.policy.state_dict())
    assert loaded.learn(32, reset_num_timesteps=False)._n_updates == 2
    with pytest.raises(ValueError, match="needs action_masks"):
        loaded.predict(env.games.observation)


def test_the_recorded_command_repeats_the_weights(tmp_path):
    settings = replace(TINY, optimizer="muon", imitation_steps=32, bots=("heuristic:push=1",))
    train("tectonica_v0", 90, tmp_path / "a", seed=5, settings=settings, eval_games=2, middle=10)
    first = Policy.load(tmp_path / "a")
    words = shlex.split(first.about["command"])
    assert not cli.main([*words[1:], "--eval-games=3", f"--out={tmp_path / 'b'}"])
    second = Policy.load(tmp_path / "b")
    assert second.about == first.about
    np.testing.assert_equal(second.network.arrays(), first.network.arrays())


@pytest.mark.parametrize("given", [{"n_steps": 0}, {"optimizer": "sgd"}, {"network": "scorrer"}])
def test_settings_are_checked_however_they_are_made(given):
    with pytest.raises(ValueError, match=f"{next(iter(given))} must be"):
        Settings(**given)


def test_one_bot_needs_no_list():
    assert Settings(bots="heuristic").bots == ("heuristic",)
