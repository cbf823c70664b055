"""No array or setting may crash an agent, hang it, or be silently misread."""

import numpy as np
import pytest

import tabletop_envs as te
from examples.kuhn_poker.kuhn_poker import Observation, Tables
from tabletop_agents import Bundle, bundle_of, make_agent
from tabletop_agents.encoder import Encoder, Encoding, LegalAction
from tabletop_agents.search.ismcts import SETTINGS
from tabletop_envs.core import Array, Float32, Record, compiled
from tests.agents.test_policy import perceptron_for, scorer_for, some_turns
from tests.every_game import every_game


@every_game
@pytest.mark.parametrize("make", [scorer_for, perceptron_for])
def test_scaled_observations_are_refused(name, make):
    setup = te.Setup(name, {})
    policy, turns = make(setup), some_turns(setup)
    true = turns.observation
    normalised = (true - true.mean(axis=0)) / (true.std(axis=0) + 1e-8)
    for scaled in (true * 255, true / 255, true * 0.999, -true, 2 * true - 1, normalised):
        turns.observation = scaled
        with pytest.raises(ValueError, match=f"not an observation of {name}.*VecNormalize"):
            policy.act_batch(turns)


@pytest.mark.parametrize("make", [scorer_for, perceptron_for])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e300, -0.5])
def test_one_bad_value_is_named(make, value):
    setup = te.Setup("tectonica_v0", {})
    turns = some_turns(setup)
    turns.observation = turns.observation.astype(float)
    turns.observation[3, setup.observation_slices["dice"].start + 1] = value
    with pytest.raises(ValueError, match=r"row 3 .* dice holds .* must be from 0 to 1"):
        make(setup).act_batch(turns)


@pytest.mark.parametrize("make", [scorer_for, perceptron_for])
def test_other_types_and_strides_give_the_same_answer_or_are_refused(make):
    setup = te.Setup("tectonica_v0", {})
    policy, turns = make(setup), some_turns(setup)
    seen, mask, wanted = turns.observation, turns.action_mask, policy.probabilities(turns)
    for turns.observation, turns.action_mask in (
        (seen.astype(float), mask.astype(np.int8)),
        (np.asfortranarray(seen), np.asfortranarray(mask)),
        (seen.astype(">f4"), mask.astype(float)),
        (seen.repeat(2, axis=1)[:, ::2], mask.tolist()),
    ):
        assert np.array_equal(policy.probabilities(turns), wanted)
    for turns.observation, turns.action_mask, reason in (
        (seen.astype(np.uint8), mask, "must be floats, not uint8"),
        (seen[:, 1:], mask, "shapes"),
        (seen, mask[1:], "shapes"),
        (seen[1:], mask[1:], "a row for each turn"),
        (seen, np.where(mask, 0, -1e9), "only true and false"),
        (seen, mask * (np.arange(len(mask)) != 2)[:, None], "an action in it"),
    ):
        with pytest.raises(ValueError, match=reason):
            policy.probabilities(turns)


@every_game
@pytest.mark.parametrize("seats", ["fewest", "most"])
def test_an_encoder_survives_any_array_inside_the_space(name, seats):
    players = te.Setup(name, {}).game.players
    setup = te.Setup(name, {"num_players": players[0 if seats == "fewest" else -1]})
    encoding, rng, turns = Encoding(setup), np.random.default_rng(0), some_turns(setup, moves=40)
    (low, high), flags, encoded, refusals = setup.layout.bounds, setup.layout.flags, 0, []
    for _ in range(400):
        row, share = rng.integers(len(turns)), rng.choice([0, 0.003, 0.03, 0.3, 1])
        anywhere = np.where(flags, rng.integers(2, size=len(low)), rng.uniform(low, high))
        noise = [low, high, 0 * low, anywhere][rng.integers(4)]
        seen = np.where(rng.random(len(low)) < share, noise, turns.observation[row])
        mask = turns.action_mask[row] ^ (rng.random(setup.num_actions) < rng.choice([0, 0.01, 1]))
        try:
            context, _, actions, kinds, views = encoding(seen[None], mask[None])
        except ValueError as error:
            refusals.append(str(error))
        else:
            assert mask[actions].all()
            assert all(0 <= kind < len(encoding.kinds) for kind in kinds)
            assert not np.isnan([*context.flat, views.sum()]).any()
            encoded += 1
    assert encoded > 50
    assert all(f"the encoder of {name} failed on row 0" in refusal for refusal in refusals)


class View(Record):
    value: Float32


@compiled
def encode_carelessly(
    t: Tables, candidates: Array[LegalAction], summary: View, views: Array[View], o: Observation
) -> int:
    """Right for any real observation, which shows exactly one card."""
    card = 0
    while not o.card[card % len(o.card)]:
        card += 1
    shown = round(sum(o.card))
    views[5000 * (shown == 2)].value = card
    candidates[0].kind += 5000 * (shown == 3)
    return len(candidates) + 5000 * (shown == 4)


@compiled
def depth_of(number: int) -> int:
    return 1 + depth_of(number - 1) if number else 0


@compiled
def encode_recursively(
    t: Tables, candidates: Array[LegalAction], summary: View, views: Array[View], o: Observation
) -> int:
    return depth_of(round(sum(o.card)) - 1) + 1


def kuhn_encoding(kuhn, add_bundle, encode):
    encoder = Encoder(kuhn, encode, summary=View, view=View, reads="card", kinds=["pass", "bet"])
    add_bundle(Bundle(kuhn, features=encoder))
    return Encoding(te.Setup(kuhn, {}))


@pytest.mark.parametrize(
    ("cards", "reason"),
    [(0, "a loop does not end"), (2, "outside its array"), (3, "a kind"), (4, "add none")],
)
def test_a_careless_outside_encoder_is_stopped(kuhn, add_bundle, cards, reason):
    encoding = kuhn_encoding(kuhn, add_bundle, encode_carelessly)
    turns = some_turns(encoding.setup, games=600, moves=0)
    assert len(encoding(turns.observation, turns.action_mask).views) == 1200
    turns.observation[555, :4] = np.arange(4) < cards
    with pytest.raises(ValueError, match=f"failed on row 555: .*{reason}"):
        encoding(turns.observation, turns.action_mask)


def test_an_encoder_may_not_recurse(kuhn, add_bundle):
    encoding = kuhn_encoding(kuhn, add_bundle, encode_recursively)
    turns = some_turns(encoding.setup)
    with pytest.raises(TypeError, match="depth_of calls itself"):
        encoding(turns.observation, turns.action_mask)


COMPILED = ["random", "greedy", "heuristic", "ismcts:6,horizon=5"]


@pytest.mark.parametrize("spec", COMPILED)
def test_a_mask_that_is_empty_too_wide_or_misshapen_is_refused(spec):
    setup = te.Setup("unearth_v0", {})
    agent, turns = make_agent(spec, setup), some_turns(setup)
    mask = turns.action_mask
    for turns.action_mask in (mask & False, mask | True, ~mask, mask[1:], mask[:, 1:], mask.T):
        with pytest.raises(ValueError, match=r"action_mask must allow|shapes"):
            agent.act_batch(turns)


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("spec", COMPILED)
def test_a_narrowed_mask_is_obeyed(name, spec):
    batch, rng = te.make_batch(name, 8), np.random.default_rng(0)
    agent, step, rows = make_agent(spec, batch.setup), batch.reset(0), np.arange(8)
    for _ in range(150):
        turns = batch.turns(step)
        narrowed = turns.action_mask & (rng.random(turns.action_mask.shape) < rng.random())
        narrowed[rows, batch.random_actions()] = True
        turns.action_mask = np.asfortranarray(narrowed, np.int64)
        actions = agent.act_batch(turns)
        assert narrowed[rows, actions].all()
        step = batch.step(actions)


def plays_legally(agent, setup, moves):
    batch = te.Batch(setup, 2)
    step = batch.reset(0)
    for _ in range(moves):
        actions = agent.act_batch(batch.turns(step))
        assert step.action_mask[[0, 1], actions].all()
        step = batch.step(actions)


@pytest.mark.slow
@every_game
def test_a_heuristic_plays_legally_with_extreme_settings(name):
    setup, heuristic, rng = te.Setup(name, {}), bundle_of(name).heuristic, np.random.default_rng(0)
    for _ in range(12):
        settings = {}
        for key in heuristic.defaults:
            value = float(rng.choice([-1e12, -1, 0, 5e-324, 1, 1e12]))
            is_share = name == "terra_v0" and key in ("trust", "experience")
            settings[key] = min(abs(value), 1.0) if is_share else value
        spec = "heuristic:" + ",".join(f"{key}={value}" for key, value in settings.items())
        plays_legally(make_agent(spec, setup), setup, 250)
    for value in ("1e13", "-1e300", "9" * 400):
        with pytest.raises(ValueError, match="from -1e12 to 1e12"):
            make_agent(f"heuristic:{key}={value}", setup)


@every_game
def test_search_plays_legally_with_extreme_settings(name):
    setup, rng = te.Setup(name, {}), np.random.default_rng(0)
    numbers = {k: option for k, option in SETTINGS.items() if k not in ("simulations", "rollout")}
    for simulations in (1, 2, 3, 7, 7, 20):
        ends = (f"{key}={(o.low, o.high)[rng.integers(2)]}" for key, o in numbers.items())
        plays_legally(make_agent(f"ismcts:{simulations},{','.join(ends)}", setup), setup, 4)
