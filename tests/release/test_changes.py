"""Many random files of changes with bounds checks on, played at random and by agents."""

from random import Random

import pytest

from tabletop_envs.core.compiler import Mode, running
from tabletop_experiments.match import play_match
from tests.changes.test_safety import CHANGEABLE, play_with_checks, setup_of


@pytest.mark.parametrize("game", CHANGEABLE)
def test_random_changes_are_safe(game):
    for seed in range(100, 160):
        play_with_checks(game, seed)


@pytest.mark.parametrize("game", CHANGEABLE)
def test_agents_finish_their_games_under_random_changes(game):
    for seed in range(30):
        setup = setup_of(game, Random(seed))
        agents = ["heuristic"] * (setup.num_players - 1) + ["heuristic" if seed % 5 else "champion"]
        with running(Mode.CHECKED):
            assert play_match(game, agents, 2, seed, **setup.options).truncated == 0, seed
