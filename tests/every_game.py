"""Parameters for tests that run on every game. TABLETOP_TEST_GAMES narrows them to a few."""

import os
from pathlib import Path

import pytest

import tabletop_envs as te
from tabletop_envs.runtime.registry import find_game

SAMPLES = Path(__file__).parent / "samples"
GAMES = os.environ.get("TABLETOP_TEST_GAMES", "").split() or te.games()

every_game = pytest.mark.parametrize("name", GAMES)
every_table = pytest.mark.parametrize(
    ("name", "seats"), [(name, seats) for name in GAMES for seats in find_game(name).players]
)
