"""What the tests of run folders share."""

import contextlib
import io
import json
import shlex
import time
from pathlib import Path

from tabletop_experiments.cli import main

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
USERS = "tests.experiments.entrants"
TINY = "--steps 64 --set num_envs=4 --set n_steps=8 --set batch_size=16 --set width=4"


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


def tabletop(line):
    """What the command prints with --json, or the line that refuses it."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([*shlex.split(line.removeprefix("tabletop ")), "--json"])
    return err.getvalue().splitlines()[-1] if status else json.loads(out.getvalue())


def contents(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("[!.]*") if file.is_file()}
