"""Whatever a release stored opens, and plays on as it did then."""

import json
import shutil

import pytest

import tabletop_envs as te
from tabletop_experiments.replays import Replay
from tests.every_game import SAMPLES
from tests.stored.samples import every_file, sample, samples_in
from tests.stored.sequel import sequel


@pytest.fixture(autouse=True)
def beside_the_decks(monkeypatch):
    monkeypatch.chdir(SAMPLES / "0.1.0")


@pytest.mark.slow
@every_file("states")
def test_a_state_plays_on_as_it_did(path):
    for note, stored in samples_in(path).items():
        state = te.load_state(stored["file"])
        assert sequel(state) == stored["sequel"], note
        saved = state.to_dict()
        if saved["format_version"] == stored["file"]["format_version"]:
            assert saved["state"] == stored["file"]["state"], note
        again = te.load_state(json.loads(json.dumps(saved)))
        assert (again.record, again.setup.identity) == (state.record, state.setup.identity), note


@every_file("replays")
def test_a_replay_ends_as_it_did(path):
    for note, stored in samples_in(path).items():
        replay = Replay.from_dict(stored["file"])
        assert sequel(replay.final) == stored["sequel"], note
        assert te.load_state(replay.final.to_dict()).record == replay.final.record, note


@pytest.mark.parametrize("label", ["tectonica", "unearth", "terra", "terakh", "mars"])
def test_a_first_version_with_tables_that_no_release_had_is_refused(label):
    with pytest.raises(ValueError, match="other cards or boards"):
        te.load_state(sample("states", label, "middle") | {"tables": "0" * 16})
    with pytest.raises(ValueError, match="other cards or boards"):
        Replay.from_dict(sample("replays", label, "finished") | {"tables": "0" * 16})


@pytest.mark.parametrize("change", [("2888", "2850"), ("The Danube", "The Rhine")])
def test_a_first_version_is_refused_once_its_deck_has_changed(change, tmp_path, monkeypatch):
    deck = shutil.copytree("decks", tmp_path / "decks") / "landmarks.csv"
    deck.write_text(deck.read_text(encoding="utf-8").replace(*change), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="other cards or boards"):
        te.load_state(sample("states", "terra-deck", "middle"))


@pytest.mark.parametrize("label", ["mars-draft", "unearth-4p"])
def test_a_state_of_the_first_release_recovers_what_its_seats_have_seen(label):
    stored = sample("states", label, "middle")
    state = te.load_state(stored)
    again = te.State.deal(state.setup, 2**63 + 12345)
    for move in stored["history"]:
        again.apply(move["action"])
    assert state.record == again.record
    assert te.load_state(stored | {"history": []}).record != again.record
