"""The VecEnv and its learner against Stable-Baselines3's own methods, wrappers and files."""

import io
from copy import deepcopy
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    VecCheckNan,
    VecEnvWrapper,
    VecFrameStack,
    VecMonitor,
    VecNormalize,
)

import tabletop_envs as te
from tabletop_agents.ppo import Learner, SelfPlay, SelfPlayVecEnv, make_model, to_policy
from tabletop_agents.settings import Settings

GAME = "tectonica_v0"
TINY = Settings(n_steps=8, batch_size=16, n_epochs=1, width=16, action_width=8, shaping=0.5)
MLP = replace(TINY, network="mlp")
pytestmark = pytest.mark.filterwarnings("ignore:The environment is already wrapped")


class Scaled(VecEnvWrapper):
    """A user's own wrapper. A half keeps the observations inside their space."""

    def __init__(self, venv, factor=0.5):
        super().__init__(venv)
        self.factor = np.float32(factor)

    def reset(self):
        return self.factor * self.venv.reset()

    def step_wait(self):
        observations, *rest = self.venv.step_wait()
        return self.factor * observations, *rest


def games(**arguments):
    return SelfPlayVecEnv(GAME, 4, **arguments)


def dummy(**arguments):
    return DummyVecEnv([lambda: gymnasium.make("tabletop/Tectonica-v0", **arguments)] * 4)


def saved(model):
    model.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


@pytest.mark.slow
@pytest.mark.parametrize("make", [games, dummy])
def test_methods_and_indices_work_as_on_dummy_vec_env(make):
    env, states = make(render_mode="rgb_array"), [te.new_game(GAME, seed) for seed in range(4)]
    env.set_options([{"state": state} for state in states])
    assert np.array_equal(env.reset(), [state.observe(0) for state in states])
    assert [info["seat"] for info in env.reset_infos] == env.get_attr("seat") == [0] * 4
    assert env.get_attr("game_state", -1)[0].record == states[3].record
    masks = env.env_method("action_masks", indices=[2, 0])
    assert np.array_equal(masks, [states[2].action_mask(), states[0].action_mask()])
    assert np.array_equal(env.get_attr("action_masks", 2)[0](), masks[0])
    assert np.array_equal(env.get_images()[1], states[1].picture(0).rgb())
    assert env.render().size == 4 * env.get_images()[0].size
    assert env.metadata["render_fps"] == 2

    env.set_attr("note", "a", [1])
    assert not env.has_attr("note")
    env.env_method("set_wrapper_attr", "note", "b", indices=[0, 2, 3])
    assert env.env_method("get_wrapper_attr", "note") == env.get_attr("note") == [*"babb"]
    with pytest.raises(IndexError):
        env.get_attr("seat", [4])

    [(observation, _)] = env.env_method("reset", seed=9, indices=1)
    assert np.array_equal(observation, gymnasium.make("tabletop/Tectonica-v0").reset(seed=9)[0])
    assert env.get_attr("game_state", 2)[0].record == states[2].record


def test_each_game_can_have_its_own_shaping():
    mixed, plain, shaped = envs = games(), games(), games(shaping=1.0)
    mixed.set_attr("shaping", 1.0, [1, 3])
    assert mixed.get_attr("shaping") == [0, 1, 0, 1]
    paid = []
    for env in envs:
        env.seed(0)
        env.reset()
        paid.append(np.array([env.step(env.action_masks().argmax(axis=1))[1] for _ in range(30)]))
    assert not np.array_equal(paid[1][:, 1], paid[2][:, 1])
    assert np.array_equal(paid[0], np.where([0, 1, 0, 1], paid[2], paid[1]))
    assert (plain.shaping, shaped.shaping) == (0, 1)
    with pytest.raises(ValueError, match="shaping must be"):
        mixed.set_attr("shaping", -1)


def test_staggering_passes_through_wrappers_or_is_refused():
    plain, wrapped = games(), Scaled(games())
    for env in (plain, wrapped):
        env.seed(0)
    plain.reset()
    wrapped.stagger_next_reset()
    assert np.array_equal(wrapped.reset(), 0.5 * plain.stagger())
    with pytest.raises(ValueError, match="stagger_next_reset"):
        VecCheckNan(wrapped).stagger()


@pytest.mark.parametrize(
    "wrap",
    [
        VecCheckNan,
        lambda env: VecMonitor(Scaled(env, 1), info_keywords=("win_share",)),
        lambda env: VecNormalize(env, norm_obs=False, norm_reward=False),
    ],
)
def test_a_wrapper_that_changes_nothing_trains_the_same_weights(wrap):
    settings, arrays = replace(TINY, imitation_steps=33), []
    for env in (games(), wrap(games())):
        model = make_model(env, settings, 0).learn(128, SelfPlay(1))
        assert (env.unwrapped.shaping, model._n_updates) == (0.5, 2)
        evaluate_policy(model, env, 1)
        arrays.append(to_policy(model, env.setup).network.arrays())
    np.testing.assert_equal(*arrays)


@pytest.mark.parametrize("wrap", [VecNormalize, lambda env: VecFrameStack(env, 2), Scaled])
def test_changed_observations_suit_only_an_mlp_that_stays_in_torch(wrap):
    model = make_model(wrap(games()), replace(MLP, imitation_steps=32), 0).learn(64)
    assert model._n_updates == 1
    with pytest.raises(ValueError, match="changes the observations"):
        to_policy(model, model.env.setup)
    with pytest.raises(ValueError, match="changes the observations, but SelfPlay"):
        model.learn(32, SelfPlay())
    assert model.num_timesteps == 0
    with pytest.raises(ValueError, match='network="mlp"'):
        make_model(wrap(games()), TINY, 0).learn(32)


def test_a_saved_model_that_saw_scaled_observations_is_not_exported():
    model = make_model(VecNormalize(games()), MLP, 0).learn(32)
    with pytest.raises(ValueError, match="changes the observations"):
        to_policy(MaskablePPO.load(saved(model)), model.env.setup)


@pytest.mark.parametrize("settings", [TINY, replace(MLP, optimizer="muon", bfloat16=True)])
@pytest.mark.parametrize("loader", [MaskablePPO, Learner])
def test_a_loaded_model_has_its_optimizer_and_goes_on_learning(settings, loader):
    model = make_model(games(), settings, 0).learn(32)
    env = VecMonitor(SelfPlayVecEnv(GAME, 2))
    loaded = loader.load(saved(model), env, device="cpu")
    assert type(loaded.policy.optimizer) is type(model.policy.optimizer)
    torch.testing.assert_close(
        *(each.policy.optimizer.state_dict()["state"] for each in (loaded, model))
    )
    assert loaded.ent_coef == settings.ent_coef
    loaded.learn(16, SelfPlay(1), reset_num_timesteps=False)
    assert not torch.equal(loaded.policy.action_net.weight, model.policy.action_net.weight)
    assert env.unwrapped.shaping == (0.5 if loader is Learner else 0)


def test_a_policy_is_saved_and_copied_alone(tmp_path):
    policy = make_model(games(), replace(TINY, optimizer="muon"), 0).learn(32).policy
    policy.save(tmp_path / "policy.pt")
    for twin in (type(policy).load(tmp_path / "policy.pt"), deepcopy(policy)):
        torch.testing.assert_close(twin.state_dict(), policy.state_dict())
        twin.optimizer.step()


class Narrowing(BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, 5)
        self.layer = torch.nn.Linear(space.shape[0], 5)

    def forward(self, observations):
        return self.layer(observations)


def test_keywords_reach_maskable_ppo():
    own = {"features_extractor_class": Narrowing, "optimizer_class": torch.optim.SGD}
    model = make_model(games(), MLP, 0, device="auto", n_steps=4, ent_coef=0.3, policy_kwargs=own)
    before = model.policy.features_extractor.layer.weight.clone()
    assert (model.learn(16).num_timesteps, model.ent_coef) == (16, 0.3)
    assert not torch.equal(model.policy.features_extractor.layer.weight, before)
    with pytest.raises(ValueError, match="own features"):
        make_model(games(), TINY, 0, policy_kwargs=own)
    with pytest.raises(ValueError, match="needs a SelfPlayVecEnv, not DummyVecEnv"):
        make_model(dummy(), TINY, 0)


def test_learners_without_masks_train_with_random_substitutes():
    env = games(on_illegal="random")
    model = PPO("MlpPolicy", env, n_steps=8, batch_size=32, n_epochs=1).learn(64, SelfPlay(1))
    assert to_policy(model, env.setup).choose(te.new_game(GAME, 0)) >= 0
    with pytest.raises(ValueError, match="actor-critic"):
        DQN("MlpPolicy", env, buffer_size=8).learn(8, SelfPlay())
    model = make_model(env, MLP, 0).learn(32).learn(32, use_masking=False)
    assert model.rollout_buffer.action_masks.all()
