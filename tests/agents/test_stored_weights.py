"""Networks and features on stored positions, against what release 0.1.0 computed for them.

`python -m tests.agents.test_stored_weights` records the features of each new features version.
"""

import gzip
import hashlib
import json
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import Policy, Turns, bundle_of, make_agent, shipped
from tabletop_agents.encoder import Encoder, Encoding
from tabletop_agents.games.tectonica import features as tectonica
from tests.every_game import GAMES, SAMPLES

RELEASED = SAMPLES / "0.1.0/weights"
NEWEST = SAMPLES / "0.2.0/weights"
CASES = [folder.name for folder in sorted(RELEASED.iterdir()) if folder.name.split("-")[0] in GAMES]
#: The start of each file's SHA-256.
SHIPPED = {
    "tectonica_v0-2p": "a872e54795a63532",
    "terakh_v0-2p": "3633067bf37f1f84",
    "terra_v0-2p": "2ad2d7a4f4966481",
    "terraforming_mars_v0-2p": "619de7d15f623168",
    "terraforming_mars_v0-4p": "a4939a5b7769bd4f",
    "unearth_v0-2p": "4c9cc233f24ad40d",
    "unearth_v0-4p": "050ec0a84e36aa51",
}
every_case = pytest.mark.parametrize("case", CASES)


@cache
def turns_of(case):
    stored = json.loads(gzip.decompress((RELEASED / case / "positions.json.gz").read_bytes()))
    states = [te.load_state(data) for data in stored]
    turns = [Turns.of(state, 0) for state in states]
    for each in turns:
        each.setup = states[0].setup  # so that a network prepares once
    return turns


def assert_plays_as_released(policy, case, network):
    turns = turns_of(case)
    policy.check(turns[0].setup)
    chances = np.vstack([policy.probabilities(each) for each in turns])
    pinned = np.load(RELEASED / case / "outputs.npz")[network]
    np.testing.assert_allclose(chances, pinned, rtol=1e-3, atol=1e-7)


def features_of(case):
    turns = turns_of(case)
    encoding = Encoding(turns[0].setup)
    seen = (np.vstack([getattr(t, part) for t in turns]) for part in ("observation", "action_mask"))
    features = encoding(*seen)._asdict()
    del features["kinds"]  # the scorers' outputs pin those, by name
    return f"features-v{encoding.encoder.version}.npz", features


@every_case
def test_a_features_version_keeps_its_meaning(case):
    file, features = features_of(case)
    (pinned,) = SAMPLES.glob(f"*/weights/{case}/{file}")
    for part, values in features.items():
        np.testing.assert_allclose(values, np.load(pinned)[part], 1e-5, 1e-6, err_msg=part)


@every_case
@pytest.mark.parametrize("network", ["mlp", "scorer"])
def test_released_weights_play_as_they_did_and_once_saved_again(case, network, tmp_path):
    policy = Policy.load(RELEASED / case / f"{network}.npz")
    assert_plays_as_released(policy, case, network)
    policy.save(tmp_path / "weights.npz")
    assert_plays_as_released(Policy.load(tmp_path), case, network)
    assert Policy.load(tmp_path).about == policy.about


@pytest.mark.parametrize("case", [case for case in CASES if (NEWEST / case).exists()])
@pytest.mark.parametrize("network", ["mlp", "scorer"])
def test_samples_of_version_2_play_the_same(case, network):
    assert_plays_as_released(Policy.load(NEWEST / case / f"{network}.npz"), case, network)


@pytest.mark.parametrize("case", SHIPPED)
def test_the_shipped_weights_are_the_released_ones_and_play_as_they_did(case):
    setup = turns_of(case)[0].setup
    file = shipped.shipped_files(setup)[f"{setup.num_players}p"]
    assert hashlib.sha256(file.read_bytes()).hexdigest()[:16] == SHIPPED[case]
    assert_plays_as_released(make_agent("ppo", setup), case, "ppo")
    make_agent("ppo", te.Setup(setup.name, setup.options))  # under the newest rules too


def test_a_file_names_its_rows_and_holds_no_hash():
    about = json.loads(str(np.load(NEWEST / "terra_v0-2p/scorer.npz")["about"]))
    del about["options"]
    assert about == {
        "format": "tabletop-envs weights",
        "format_version": 2,
        "game": "terra_v0",
        "revision": 1,
        "network": "scorer",
        "activation": "relu",
        "features_version": 1,
        "kinds": ["area", "year bar", "length bar", "number bar", "pass"],
    }


def test_rows_are_found_by_name_after_kinds_are_added_and_moved(add_bundle):
    kinds = (*tectonica.ENCODER.kinds, "a new card")
    encoder = Encoder(
        "tectonica_v0",
        tectonica.encode,
        summary=tectonica.Summary,
        view=tectonica.DiceView,
        reads=".*",
        kinds=kinds,
        kinds_in=lambda setup: kinds[::-1],
    )
    add_bundle(replace(bundle_of("tectonica_v0"), features=encoder))
    policy = Policy.load(NEWEST / "tectonica_v0-2p/scorer.npz")
    assert_plays_as_released(policy, "tectonica_v0-2p", "scorer")


def test_released_weights_play_on_beside_a_newer_features_version(add_bundle):
    records = {"summary": tectonica.Summary, "view": tectonica.DiceView}
    old = tectonica.ENCODER
    new = Encoder(
        old.game, old.encode, **records, reads="dice", kinds=old.kinds, version=2, earlier=[old]
    )
    add_bundle(replace(bundle_of(old.game), features=new))
    setup = turns_of("tectonica_v0-2p")[0].setup
    assert Encoding(setup).context_size < Encoding(setup, version=1).context_size
    assert_plays_as_released(make_agent("ppo", setup), "tectonica_v0-2p", "ppo")


@pytest.mark.slow
@pytest.mark.parametrize("folder", [RELEASED, NEWEST])
@pytest.mark.parametrize("network", ["mlp", "scorer"])
def test_a_flipped_bit_is_refused_with_the_files_name_or_changes_nothing(folder, network, tmp_path):
    source, file = folder / f"terra_v0-2p/{network}.npz", tmp_path / "damaged.npz"
    whole, original, rng, refusals = source.read_bytes(), Policy.load(source), Random(0), []
    for place in rng.sample(range(len(whole)), 300):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << rng.randrange(8)
        file.write_bytes(damaged)
        try:
            loaded = Policy.load(file)
        except ValueError as error:
            refusals.append(str(error))
        else:
            assert loaded.about == original.about
            np.testing.assert_equal(loaded.network.arrays(), original.network.arrays())
    assert len(refusals) > 150
    assert all(str(file) in refusal for refusal in refusals)


if __name__ == "__main__":
    for case in CASES:
        file, features = features_of(case)
        if not any(SAMPLES.glob(f"*/weights/{case}/{file}")):
            (NEWEST / case).mkdir(parents=True, exist_ok=True)
            np.savez_compressed(NEWEST / case / file, **features)
