"""Rules, action numbers, observations and deals stay the same for the options of a release."""

import gzip

import pytest

from tabletop_envs.runtime.registry import find_game
from tests.every_game import GAMES, every_game
from tests.playthroughs import VARIANTS, play, sample


@pytest.mark.parametrize("label", [label for label in VARIANTS if VARIANTS[label][1] in GAMES])
def test_golden_playthrough_of_a_variant(label):
    """The first line lists every option, so it grows with the game and is left out."""
    golden = gzip.decompress(sample(label).read_bytes()).decode()
    assert play(label).splitlines()[1:] == golden.splitlines()[1:]


@every_game
def test_the_largest_table_has_a_playthrough(name):
    counts = [
        options.get("num_players", 2) for _, game, options in VARIANTS.values() if game == name
    ]
    assert max([2, *counts]) == max(find_game(name).players)
