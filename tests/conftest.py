import dataclasses
import os

import pytest
from hypothesis import HealthCheck, settings

from examples.kuhn_poker import kuhn_poker
from tabletop_agents import bundle
from tabletop_envs.runtime import registry

collect_ignore = ["release"]  # slow, or in need of other packages: .ci/run names them

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["SDL_VIDEODRIVER"] = "dummy"  # the "human" render mode opens no windows

# Seeded, and with no deadline, since an example may have to compile a game.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    max_examples=int(os.environ.get("TABLETOP_TEST_EXAMPLES", "3")),
)
settings.load_profile("seeded")


@pytest.fixture
def add_game(monkeypatch):
    """Registers a game, perhaps with some parts replaced, for one test. Gives its name."""

    def add(game, **changes):
        game = dataclasses.replace(game, **changes)
        monkeypatch.setitem(registry._added, game.name, game)
        return game.name

    return add


@pytest.fixture
def add_bundle(monkeypatch):
    """`register_bundle`, for one test."""
    monkeypatch.setattr(bundle, "_bundles", {})
    return bundle.register_bundle


@pytest.fixture
def kuhn(add_game):
    return add_game(kuhn_poker.GAME)
