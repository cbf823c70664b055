"""A user's own torch module, the saved critic, and learning on from weights."""

import json
import pickle
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import tabletop_envs as te
from tabletop_agents import Policy, make_agent
from tabletop_agents.naming import imports_code
from tabletop_agents.networks import own
from tabletop_agents.ppo import Learner, SelfPlay, SelfPlayVecEnv, make_model, to_policy
from tabletop_agents.settings import Settings
from tests.agents.networks import Pooling
from tests.every_game import SAMPLES

GAME, OURS = "tectonica_v0", "tests.agents.networks"
TINY = Settings(n_steps=8, batch_size=16, n_epochs=1, width=16, action_width=8)
every_network = pytest.mark.parametrize("network", ["mlp", "scorer", f"{OURS}:Plain", Pooling])


@pytest.fixture(autouse=True)
def new_user(monkeypatch, tmp_path):
    monkeypatch.setattr(own, "_allowed", set())
    monkeypatch.setattr(own, "cache_folder", lambda: tmp_path / "cache")


def trained(network, steps=64, name=GAME, **settings):
    env = SelfPlayVecEnv(name, 4)
    model = make_model(env, replace(TINY, network=network, **settings), 0)
    return model.learn(steps, SelfPlay(1)), env


def assert_same_as(model, policy, turns):
    chances = policy.probabilities(turns)
    tensors = map(torch.as_tensor, (turns.observation, chances.argmax(axis=1), turns.action_mask))
    model.policy.set_training_mode(False)
    values, log_prob, _ = model.policy.evaluate_actions(*tensors)
    np.testing.assert_allclose(log_prob.detach().exp(), chances.max(axis=1), rtol=1e-3)
    if policy.has_critic:
        np.testing.assert_allclose(values.detach()[:, 0], policy.values(turns), atol=1e-5)


@every_network
def test_saved_weights_give_the_models_chances_and_values_and_start_another(network, tmp_path):
    model, env = trained(network, optimizer="muon", imitation_steps=32)
    to_policy(model, env.setup).save(tmp_path / "weights.npz")
    policy, turns = make_agent(tmp_path, env.setup), env.games.turns()
    assert policy.has_critic
    assert_same_as(model, pickle.loads(pickle.dumps(policy)), turns)
    second = make_model(env, Settings(n_steps=8), 1, start_from=policy)
    assert_same_as(second, policy, turns)
    model.save(tmp_path / "model.zip")
    assert_same_as(Learner.load(tmp_path / "model.zip"), policy, turns)


def test_a_stock_model_can_be_gone_on_from():
    env = SelfPlayVecEnv(GAME, 4)
    stock = MaskablePPO("MlpPolicy", env, policy_kwargs={"net_arch": {"pi": [7, 5], "vf": [3]}})
    env.reset()
    policy = to_policy(stock, env.setup)
    assert_same_as(make_model(env, TINY, 0, start_from=policy), policy, env.games.turns())


def test_weights_without_a_critic_stay_as_they_are_until_one_has_been_fitted():
    env = SelfPlayVecEnv(GAME, 4)
    shipped, seen = make_agent("ppo", env.setup), []
    model = make_model(env, TINY, 0, start_from=shipped)

    def note(*_):
        seen.append(
            [net.weight.clone() for net in (model.policy.action_net, model.policy.value_net)]
        )
        return True

    model.learn(8 * 32, note)
    changes = [[*map(torch.equal, *seen[at - 1 : at + 1])] for at in (8, 16, 24)]
    assert changes == [[True, False], [True, False], [False, False]]
    with pytest.raises(ValueError, match="no critic"):
        shipped.values(env.games.turns())
    with pytest.raises(ValueError, match="cannot play here"):
        make_model(SelfPlayVecEnv(GAME, 4, middle=10), TINY, 0, start_from=shipped)


def test_the_last_values_of_a_rollout_see_their_candidates():
    assert trained(Pooling)[0].policy.mlp_extractor.fewest >= 4


@pytest.mark.parametrize(
    ("network", "complaint"),
    [
        (f"{OURS}:Valueless", r"logits of shape \(4, 488\) and values of shape \(4,\)"),
        (f"{OURS}:Plane", "cannot load the network"),
        ("pathlib:Path", "not a subclass of torch.nn.Module"),
        ("torch.nn:Linear", r"is made as torch.nn:Linear\(setup\)"),
    ],
)
def test_a_module_that_breaks_the_contract_is_told_how(network, complaint):
    with pytest.raises(ValueError, match=complaint):
        trained(network)


def test_a_folder_from_elsewhere_imports_nothing_unless_its_network_is_named(tmp_path, monkeypatch):
    shutil.copy(sys.modules[OURS].__file__, tmp_path / "sent_along.py")
    monkeypatch.syspath_prepend(tmp_path)
    model, env = trained("sent_along:Plain", 32)
    (mine := tmp_path / "mine").mkdir()
    to_policy(model, env.setup).save(mine / "weights.npz")
    theirs = shutil.copytree(mine, tmp_path / "theirs")
    for allowed in (mine, f"{theirs}:network=sent_along:Plain,deterministic=false"):
        own._allowed.clear()
        del sys.modules["sent_along"]
        for use in (
            lambda: make_agent(theirs, env.setup),
            lambda: Policy.load(theirs).probabilities(env.games.turns()),
            lambda: make_model(env, TINY, 0, start_from=Policy.load(theirs)),
        ):
            with pytest.raises(ValueError, match="PATH:network=sent_along:Plain"):
                use()
        with pytest.raises(ValueError, match="is sent_along:Plain, not 'other:Net'"):
            make_agent(f"{theirs}:network=other:Net", env.setup)
        assert "sent_along" not in sys.modules
        assert_same_as(model, make_agent(allowed, env.setup), env.games.turns())
    assert imports_code(allowed)
    assert not imports_code(str(theirs))
    del sys.modules["sent_along"]


def test_weights_are_refused_once_their_module_has_other_layers(tmp_path):
    model, env = trained(f"{OURS}:Plain", 32)
    to_policy(model, env.setup).save(file := tmp_path / "weights.npz")
    arrays = dict(np.load(file))
    del arrays["module/value.bias"]
    np.savez(file, **arrays)
    with pytest.raises(ValueError, match=r"(?s)do not fit .*value\.bias"):
        make_agent(file, env.setup)


@pytest.mark.parametrize("name", ["scorer", "own"])
def test_samples_of_version_3_give_the_chances_and_values_that_they_did(name):
    own.allow(f"{OURS}:Plain")
    policy = Policy.load(SAMPLES / f"0.2.0/weights-v3/{name}.npz")
    pinned = json.loads((SAMPLES / "0.2.0/weights-v3/outputs.json").read_text())[name]
    turns = te.Turns.of(te.new_game(GAME, 0))
    found = [policy.probabilities(turns).max(), policy.values(turns)[0]]
    np.testing.assert_allclose(found, pinned, rtol=1e-4)


def test_the_documented_attention_network_trains_on_mars(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/own-networks.md").read_text(encoding="utf-8")
    (tmp_path / "documented.py").write_text(re.search(r"(?s)```python\n(.*?)```", page)[1])
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("tabletop_envs.runtime.batch._LONGEST_STAGGER", 20)
    model, env = trained("documented:CardAttention", name="terraforming_mars_v0")
    assert model.policy.mlp_extractor.card.weight.grad.any()
    assert_same_as(model, to_policy(model, env.setup), env.games.turns())
