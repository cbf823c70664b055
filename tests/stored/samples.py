"""The states and replays that each release made, with what followed from each in that release."""

import gzip
import json

import pytest

from tests.every_game import SAMPLES


def every_file(kind):
    files = sorted(SAMPLES.glob(f"*/{kind}/*.json.gz"))
    return pytest.mark.parametrize("path", files, ids=lambda p: f"{p.parts[-3]}-{p.name[:-8]}")


def samples_in(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def sample(kind, label, note, release="0.1.0"):
    return samples_in(SAMPLES / release / kind / f"{label}.json.gz")[note]["file"]
