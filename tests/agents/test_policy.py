import io
import json
import zipfile

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import Policy, Turns
from tabletop_agents.encoder import Encoding
from tabletop_agents.networks import weights_file
from tabletop_agents.networks.models import Perceptron, Scorer
from tests.every_game import SAMPLES, every_table

SETUP = te.Setup("tectonica_v0", {})


def scorer_for(setup, seed=0):
    rng, encoding = np.random.default_rng(seed), Encoding(setup)
    encoder = encoding.encoder
    trunk = Perceptron([(rng.normal(0, 0.2, (encoding.context_size, 4)), np.ones(4))], "relu")
    arrays = (rng.normal(size=(rows, 2)) for rows in (encoder.view_size, len(encoding.kinds)))
    return Policy(
        Scorer(trunk, *arrays, encoding.kinds, encoder.version), Policy.describe(setup, "relu")
    )


def perceptron_for(setup):
    rng = np.random.default_rng(0)
    shapes = (setup.observation_size, 2), (2, setup.num_actions)
    layers = [(rng.normal(size=shape), rng.normal(size=shape[1])) for shape in shapes]
    return Policy(layers, Policy.describe(setup, "tanh"))


def some_turns(setup, games=16, moves=5):
    batch = te.Batch(setup, games)
    step = batch.reset(0)
    for _ in range(moves):
        step = batch.step(batch.random_actions())
    return batch.turns(step)


either_network = pytest.mark.parametrize("make", [scorer_for, perceptron_for])


@either_network
def test_saved_weights_play_the_same(make, tmp_path):
    policy, turns = make(SETUP), some_turns(SETUP)
    policy.save(tmp_path / "weights.npz")
    assert np.array_equal(Policy.load(tmp_path).probabilities(turns), policy.probabilities(turns))


@pytest.mark.parametrize(("make", "kind"), [(scorer_for, "scorer"), (perceptron_for, "mlp")])
def test_the_stored_samples_still_load(make, kind):
    stored, turns = Policy.load(SAMPLES / f"weights-{kind}-v1.npz"), some_turns(SETUP)
    stored.check(SETUP)
    np.testing.assert_allclose(stored.probabilities(turns), make(SETUP).probabilities(turns))


@either_network
def test_it_samples_as_its_probabilities_say(make):
    policy, state = make(SETUP), te.new_game("tectonica_v0", seed=3)
    batch = te.Batch(SETUP, 4000)
    batch.reset(0)
    for game in range(batch.num_envs):
        batch.set_state(game, state)
    chances = policy.probabilities(Turns.of(state, 0))[0]
    drawn = np.bincount(policy.act_batch(batch.turns(batch.look())), minlength=len(chances))
    assert chances.sum() == pytest.approx(1)
    assert chances.max() < 0.9
    assert not chances[~state.action_mask()].any()
    np.testing.assert_allclose(drawn / batch.num_envs, chances, atol=0.03)


@either_network
def test_deterministic_takes_the_likeliest(make):
    policy, turns = make(SETUP), some_turns(SETUP)
    likeliest = policy.probabilities(turns).argmax(axis=1)
    policy.deterministic = True
    assert np.array_equal(policy.act_batch(turns), likeliest)
    assert np.array_equal(policy.probabilities(turns).max(axis=1), np.ones(len(turns)))


def encodes_games(batch, encoding, moves, every):
    setup, step = batch.setup, batch.reset(0)
    for move in range(moves):
        if move % every:
            step = batch.step(batch.random_actions())
            continue
        context, rows, actions, kinds, views = encoding(step.observation, step.action_mask)
        assert np.array_equal(np.unique(rows), np.arange(batch.num_envs))
        assert step.action_mask[rows, actions].all()
        assert len(set(zip(rows.tolist(), actions.tolist(), strict=True))) == len(rows)
        assert 0 <= kinds.min() <= kinds.max() < len(encoding.kinds)
        step = batch.step(batch.random_actions())
        ends = step.final_observation.reshape(-1, setup.observation_size)
        at_ends = encoding(ends, np.zeros((len(ends), setup.num_actions), bool)).context
        assert all(np.abs(values).max(initial=0) < 100 for values in (context, views, at_ends))


@every_table
def test_an_encoder_offers_legal_actions_and_modest_numbers(name, seats):
    setup = te.Setup(name, {"num_players": seats})
    encodes_games(te.Batch(setup, 8), Encoding(setup), 300, every=1)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tectonica_v0", {"middle": 30}),
        ("terra_v0", {"num_players": 3, "knowledge": [1, 0, None]}),
        ("unearth_v0", {"num_players": 4, "tableaus": "all"}),
        ("terakh_v0", {"num_players": 6, "layout": "random", "max_rounds": 8}),
        ("terraforming_mars_v0", {"num_players": 1, "board": "hellas"}),
        (
            "terraforming_mars_v0",
            dict.fromkeys(("prelude", "venus", "turmoil", "draft"), True) | {"board": "elysium"},
        ),
    ],
)
def test_an_encoder_takes_every_position_under_other_options(name, options):
    batch = te.make_batch(name, 8, **options)
    encodes_games(batch, Encoding(batch.setup), 600, every=2)


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("terra_v0", {}, "it is for tectonica_v0, not terra_v0"),
        ("tectonica_v0", {"middle": 9}, "it has middle=12, not 9"),
    ],
)
def test_weights_for_another_game_or_options_are_refused(name, options, reason):
    with pytest.raises(ValueError, match=reason):
        scorer_for(SETUP).check(te.Setup(name, options))


def test_weights_for_another_version_or_encoder_are_refused():
    policy = scorer_for(SETUP)
    policy.network.kinds = ("dance", *policy.network.kinds[1:])
    with pytest.raises(ValueError, match="'dance', which the game's encoder does not know"):
        policy.check(SETUP)
    policy.network.features_version = 2
    with pytest.raises(ValueError, match="no features version 2: its newest is 1"):
        policy.check(te.Setup("tectonica_v0", {}))
    policy.about["game"] = "tectonica_v1"
    with pytest.raises(ValueError, match="it is for tectonica_v1, not tectonica_v0"):
        policy.check(SETUP)


def about_with(arrays, **changes):
    return {"about": json.dumps(json.loads(str(arrays["about"])) | changes)}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda a: {"about": None}, "tabletop-envs weights"),
        (lambda a: {"about": "{"}, "Expecting"),
        (lambda a: about_with(a, format_version=4), "version"),
        (lambda a: about_with(a, activation="gelu"), "activation must be"),
        (lambda a: about_with(a, options=3), "options"),
        (lambda a: about_with(a, game="chess_v0"), "chess_v0"),
        (lambda a: {"embedding": a["embedding"][1:]}, "needs a name of its own"),
        (lambda a: {"bias0": None}, "lacks 'bias0'"),
        (lambda a: {"weights0": None}, "at least one layer"),
        (lambda a: {"embedding": None}, "lacks 'embedding'"),
        (lambda a: {"weights7": a["weights0"]}, "'weights7' is no part"),
        (lambda a: {"bias0": a["bias0"][1:]}, "layer 0 do not fit"),
        (lambda a: {"projection": a["projection"][:, 1:]}, "do not fit"),
        (lambda a: {"embedding": a["embedding"] * np.nan}, "not finite"),
        (lambda a: {"bias0": np.array(["1"] * 4)}, "not an array of floats"),
        (lambda a: {"bias0": np.array([print], object)}, "allow_pickle=False"),
    ],
)
def test_damaged_weights_are_refused(change, reason, tmp_path):
    arrays = dict(np.load(SAMPLES / "weights-scorer-v1.npz"))
    changed = {name: a for name, a in (arrays | change(arrays)).items() if a is not None}
    np.savez(tmp_path / "weights.npz", **changed)
    with pytest.raises(ValueError, match=f"cannot load weights from .*{reason}"):
        Policy.load(tmp_path)


def test_a_file_that_is_cut_off_missing_or_too_large_is_refused(tmp_path, monkeypatch):
    file, whole = tmp_path / "weights.npz", (SAMPLES / "weights-scorer-v1.npz").read_bytes()
    with pytest.raises(ValueError, match="No such file"):
        Policy.load(tmp_path)
    file.write_bytes(whole[:-100])
    with pytest.raises(ValueError, match="not a zip file"):
        Policy.load(file)
    unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(whole)).infolist())
    file.write_bytes(whole)
    monkeypatch.setattr(weights_file, "MOST_BYTES", unpacked - 1)
    with pytest.raises(ValueError, match="more than the limit"):
        Policy.load(file)
