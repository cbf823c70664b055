"""What the tests of run folders share."""

import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
USERS = "tests.experiments.entrants"


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def timeless(facts):
    """Findings without what depends on the clock or the folder."""
    if isinstance(facts, dict):
        skipped = "out", "seconds", "seconds_per_move"
        return {key: timeless(value) for key, value in facts.items() if key not in skipped}
    return [*map(timeless, facts)] if isinstance(facts, list) else facts
