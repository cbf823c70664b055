"""The order in docs/ladder.md, on a small sample."""

import pytest

from tabletop_experiments.match import play_match
from tests.every_game import every_game


def wins(name, stronger, weaker, games):
    return play_match(name, [stronger, weaker], games, seed=1).agents[0].low > 0.5


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("stronger", ["heuristic", "ppo"])
@pytest.mark.parametrize("weaker", ["random", "greedy"])
def test_the_upper_rungs_beat_the_lower(name, stronger, weaker):
    assert wins(name, stronger, weaker, 40)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tectonica_v0", "unearth_v0", "terra_v0", "terraforming_mars_v0"])
def test_greedy_beats_random_except_in_terakh(name):
    assert wins(name, "greedy", "random", 100)


@pytest.mark.slow
@pytest.mark.parametrize("stronger", ["perfect", "ppo"])
def test_the_top_of_tectonicas_ladder(stronger):
    assert wins("tectonica_v0", stronger, "heuristic", 2000)
