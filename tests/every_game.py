"""Parameters for tests that run on every game. TABLETOP_TEST_GAMES narrows them to a few."""

import os
from pathlib import Path

import pytest

import tabletop_envs as te
from tabletop_envs.runtime.registry import find_game

SAMPLES = Path(__file__).parent / "samples"
GAMES = os.environ.get("TABLETOP_TEST_GAMES", "").split() or te.games()

every_game = pytest.mark.parametrize("name", GAMES)
#: `make test` has the tables of two, and leaves the others to `make test-all`.
every_table = pytest.mark.parametrize(
    ("name", "seats"),
    [
        pytest.param(name, seats, marks=() if seats == 2 else pytest.mark.slow)
        for name in GAMES
        for seats in find_game(name).players
    ],
)
