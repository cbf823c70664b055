import pickle

import numpy as np
import pytest
import torch

import tabletop_envs as te
from tabletop_agents import Policy
from tabletop_agents.encoder import Encoded, Encoding
from tabletop_agents.networks.models import Perceptron, Scorer
from tabletop_agents.ppo import SelfPlayVecEnv, make_model, operations
from tabletop_agents.settings import Settings
from tabletop_envs.runtime import Arena, unpaired

TINY = Settings(num_envs=8, n_steps=4, batch_size=12, n_epochs=2, width=8, action_width=4)


def random_policy(setup, activation="relu", widths=(70, 9), action_width=67, scale=0.2):
    encoding, rng = Encoding(setup), np.random.default_rng(0)

    def noise(*shape):
        return rng.normal(0, scale, shape)

    sizes = encoding.context_size, *widths, 2 * action_width
    layers = [(noise(*sizes[n : n + 2]), noise(sizes[n + 1])) for n in range(len(widths) + 1)]
    last = (noise(rows, action_width) for rows in (encoding.encoder.view_size, len(encoding.kinds)))
    scorer = Scorer(Perceptron(layers, activation), *last, encoding.kinds, encoding.encoder.version)
    return Policy(scorer, Policy.describe(setup, activation))


def some_turns(name, games=12):
    batch = te.make_batch(name, games)
    batch.reset(0)
    for _ in range(25):
        step = batch.step(batch.random_actions())
    return batch.turns(step)


@pytest.mark.parametrize("activation", ["relu", "tanh"])
@pytest.mark.parametrize("widths", [(), (64,), (130, 9)])
def test_the_logits_are_those_of_the_formula(activation, widths):
    turns = some_turns("terakh_v0")
    scorer = random_policy(turns.setup, activation, widths).network
    seen = Encoding(turns.setup)(turns.observation, turns.action_mask)
    shift, query = np.split(scorer.trunk(seen.context)[seen.rows], 2, axis=1)
    hidden = seen.views @ scorer.projection + scorer.embedding[seen.kinds] + shift
    wanted = (np.maximum(hidden, 0) * query).sum(axis=1)
    np.testing.assert_allclose(scorer.logits(turns).logits, wanted, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("name", te.games())
@pytest.mark.parametrize("deterministic", [False, True])
def test_a_scorer_plays_the_same_games_asked_and_in_compiled_code(name, deterministic):
    setup, records = te.Setup(name, {"max_steps": 120}), []
    policy = random_policy(setup, scale=0.1)
    policy.deterministic = deterministic
    for asked, threads in ([0], 1), ([], 1), ([], 2):
        arena = Arena(setup, 6, [policy], always_asked=asked, threads=threads)
        arena.start(unpaired(3, [0, 0], range(6))).settle()
        assert arena.ask_agents() == bool(asked)
        records.append(arena.play().records.view(np.uint8).tobytes())
    assert records[0] == records[1] == records[2]


def test_a_scorer_that_has_played_can_be_pickled():
    turns = some_turns("tectonica_v0")
    policy = random_policy(turns.setup)
    actions = policy.act_batch(turns)
    assert (pickle.loads(pickle.dumps(policy)).act_batch(turns) == actions).all()


def test_an_output_that_overflows_is_an_error_in_the_arena():
    setup = te.Setup("tectonica_v0", {})
    arena = Arena(setup, 1, [random_policy(setup, scale=1e30)])
    with pytest.raises(FloatingPointError, match="not finite"):
        arena.start(unpaired(0, [0, 0], range(1))).play()


@pytest.mark.parametrize("width", [3, 64, 70])
def test_compiled_operations_have_the_values_and_gradients_of_a_gpus(width, monkeypatch):
    turns, results = some_turns("unearth_v0"), []
    seen = Encoding(turns.setup)(turns.observation, turns.action_mask)
    torch.manual_seed(0)
    shapes = (len(turns), 2 * width), (width, seen.views.shape[1]), (seen.kinds.max() + 2, width)
    given = [torch.randn(shape, requires_grad=True) for shape in shapes]
    rows = torch.as_tensor(seen.rows)
    slopes = torch.randn(len(rows)), torch.randn(len(rows)), torch.randn(len(turns))
    for is_compiled in True, False:
        logits = operations.score(*given, seen)
        outputs = logits, *operations.softmax(logits / 10, rows, len(turns))
        assert {part.grad_fn.name().startswith("_S") for part in outputs} == {is_compiled}
        results.append([*outputs, *torch.autograd.grad(outputs, given, slopes)])
        monkeypatch.setattr(operations, "_is_compiled", lambda _: False)
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-4)


def test_features_can_be_joined_and_taken():
    turns = some_turns("terra_v0")
    encoding, order = Encoding(turns.setup), np.array([11, 0, 5, 5, 4])

    def encoded(rows):
        return encoding(turns.observation[rows], turns.action_mask[rows])

    joined = Encoded.joined([encoded(slice(5)), encoded(slice(5, 6)), encoded(slice(6, None))])
    np.testing.assert_equal(tuple(joined.take(order)), tuple(encoded(order)))


@pytest.mark.slow
@pytest.mark.parametrize("imitation_steps", [0, 64])
def test_the_rollouts_features_teach_what_its_observations_do(imitation_steps, monkeypatch):
    settings, encode = (
        Settings(**vars(TINY) | {"imitation_steps": imitation_steps}),
        Encoding.__call__,
    )
    calls, weights = [], []
    monkeypatch.setattr(Encoding, "__call__", lambda *given: calls.append(1) or encode(*given))

    def peek(variables, _):
        """A callback that calls the policy spoils the count of steps, so nothing is kept."""
        variables["self"].policy(
            variables["obs_tensor"],
            action_masks=variables["action_masks"].copy(),
            deterministic=True,
        )
        return True

    for callback in None, peek:
        model = make_model(SelfPlayVecEnv("unearth_v0", 8), settings, seed=0).learn(64, callback)
        weights.append(model.policy.state_dict())
        if callback is None:
            assert len(calls) == 2 * (settings.n_steps + 1)
            with pytest.raises(ValueError, match="read-only"):
                model.rollout_buffer.observations[0] = 0
    torch.testing.assert_close(*weights, rtol=0, atol=0)
