"""A file with a flipped bit is refused by its name, or is still a sound file."""

import json
from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.formats.archives import read_archive
from tabletop_experiments.replays import Replay
from tests.every_game import SAMPLES
from tests.stored.samples import every_file, samples_in

FLIPS = 12


@pytest.fixture(autouse=True)
def beside_the_decks(monkeypatch):
    monkeypatch.chdir(SAMPLES / "0.1.0")


def flipped(content, count=FLIPS, within=None):
    rng = Random(len(content))
    for _ in range(count):
        damaged = bytearray(content)
        damaged[rng.randrange(within or len(content))] ^= 1 << rng.randrange(8)
        yield bytes(damaged)


def opened(file, contents, load):
    """What `load` makes of those contents that it does not refuse with the file's name."""
    found = []
    for content in contents:
        file.write_bytes(content)
        try:
            found.append(load(file))
        except ValueError as error:
            if file.name not in str(error):
                raise
    return found


@every_file("replays")
def test_a_damaged_replay(path, tmp_path):
    samples = samples_in(path)
    for stored in [samples["finished"]] if "finished" in samples else samples.values():
        content = json.dumps(stored["file"]).encode()
        damaged = flipped(content, within=content.index(b'"moves"') + 300)
        for replay in opened(tmp_path / "damaged.json", damaged, Replay.load):
            assert replay.final.scores() == stored["sequel"]["scores"]


@pytest.mark.slow
@every_file("states")
def test_a_damaged_state(path):
    samples = samples_in(path)
    file = (samples.get("middle") or [*samples.values()][len(samples) // 2])["file"]
    for content in flipped(json.dumps(file | {"history": file["history"][:3]}).encode()):
        try:
            state = te.load_state(json.loads(content))
        except ValueError:
            continue
        state.apply(state.legal_actions()[0])
        assert len(state.scores()) == file["options"]["num_players"]


@pytest.mark.parametrize("deck", sorted(SAMPLES.glob("*/decks/*")), ids=lambda path: path.name)
def test_a_damaged_deck(deck, tmp_path):
    damaged = flipped(deck.read_bytes(), 60)
    setups = opened(
        tmp_path / "damaged.csv", damaged, lambda it: te.Setup("terra_v0", {"deck": it})
    )
    assert len(setups) < 60


def test_no_flip_in_an_archives_header_changes_an_array(tmp_path):
    file, values = tmp_path / "arrays.npz", np.arange(7777.0)
    np.savez(file, values=values)
    for content in flipped(file.read_bytes(), 400, within=200):
        file.write_bytes(content)
        try:
            arrays = read_archive(file, 10**6)[1]
        except ValueError:
            continue
        assert np.array_equal(arrays["values"], values)
