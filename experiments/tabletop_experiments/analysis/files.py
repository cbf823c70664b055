"""The three kinds of file that can be analysed."""

import re
from pathlib import Path
from typing import Any

from tabletop_envs import State, load_position, load_state
from tabletop_envs.formats import STATE, read_json, reading
from tabletop_experiments.replays.replay import MOST_BYTES, REPLAY, Replay


def is_typed(path: Path) -> bool:
    """Whether it is a position in TOML. The other two kinds are JSON objects."""
    with path.open("rb") as file:
        return path.suffix.lower() != ".json" and not re.match(rb"[^\x21-\x7e]*\{", file.read(1024))


def load(path: Path, seed: int, options: dict[str, Any]) -> State | Replay:
    if is_typed(path):
        return load_position(path, seed, **options)
    with reading(path):
        data = read_json(path, MOST_BYTES)
        kind = data.get("format") if isinstance(data, dict) else None
        if kind == REPLAY.name:
            return Replay.from_dict(data, **options)
        if kind != STATE.name:
            raise ValueError("it is neither a saved state, a replay nor a position in TOML")
        if options:
            raise ValueError("a saved state keeps its own options, so leave out -o")
        return load_state(data)
