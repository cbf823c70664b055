"""All that is needed only for the run folders of release 0.1.0, which are of format version 1."""

import gzip
import json
import struct
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from tabletop_agents import Policy
from tabletop_envs import Setup, State, games
from tabletop_envs.core import FilePath
from tabletop_envs.formats import STATE, Arrays, exact, write_history
from tabletop_envs.runtime import find_game
from tabletop_experiments import dependencies, entrants

#: In a run's record until it is next written: only the files of its agents' classes are known.
UNWATCHED = "is_unwatched"
#: The files of a copy or a checkout get their times within this of each other.
_COPYING_SECONDS = 2.0


def run_from_v1(record: dict[str, Any]) -> dict[str, Any]:
    record = deepcopy(record) | {"inputs": {}, "checksums": {}, UNWATCHED: True}
    if record["kind"] == "study":
        return record | {"revisions": dict.fromkeys(games(), 1)}
    plan = record["settings"].get("training", record["settings"])
    plan["revision"], declared = 1, find_game(plan["game"]).options
    del plan["sources"]["release"]
    if not any(isinstance(declared.get(k), FilePath) and v for k, v in plan["options"].items()):
        del plan["sources"]["tables"]
    if "against" in plan:
        plan |= {"algorithm": "ppo", "eval_options": None}
        curves = {plan.pop("against"): record.pop("curve", [])}
        record |= {"curves": curves} if record["kind"] == "training" else {}
    return record


def edited_since(folder: Path, sources: Mapping[str, str]) -> list[str]:
    """What users' agents depend on and was edited after the run, as far as files' times tell.

    The files of the agents' classes have not changed, so their times tell when a copy was made.
    """
    modules = dependencies.modules_of(entrants.modules_in(sources))
    known = {value for name, value in sources.items() if name.startswith(entrants.FILE)}
    found = [file for file in (*modules.values(), *entrants.files_named(sources)) if file]
    times = {file: file.stat().st_mtime for file in found if file.is_file()}
    classes = [time for file, time in times.items() if dependencies.digest(file) in known]
    began = min(file.stat().st_mtime for file in folder.glob("[!.]*"))
    since = max([began, *(time + _COPYING_SECONDS for time in classes)])
    return [str(file) for file, time in times.items() if time > since]


def fault_in_weights(file: Path, steps: int, plan: Mapping[str, Any]) -> str:
    """There was no checksum, but weights say which run made them."""
    if not file.is_file():
        return "is gone"
    about = Policy.load(file).about
    same = {key: plan[key] for key in ("game", "seed")} | {"steps": steps}
    fits = all(about.get(key) == value for key, value in same.items()) and all(
        isinstance(about.get(key), dict) and exact(plan[key]) | about[key] == exact(plan[key])
        for key in ("options", "settings")
    )
    return "" if fits else "is from another run"


def rows_fit_tally(rows: Iterable[Sequence[Any]], first_seed: int, totals: Arrays) -> bool:
    """There was no checksum, so the rows are added up again. Their agents are given as numbers."""
    again = {
        k: np.zeros_like(totals[k]) for k in ("played", "won", "scored", "seat_won", "decisions")
    }
    for agent, seed, length, seat, win, score in rows:
        block = (int(seed) - first_seed) % len(totals["games"])
        for name, amount in ("played", 1), ("won", float(win)), ("scored", int(score)):
            again[name][block, agent] += amount
        again["seat_won"][block, int(seat)] += float(win)
        again["decisions"][block] += int(length) / totals["seat_won"].shape[1]
    return all(np.allclose(sums, totals[name], rtol=1e-9) for name, sums in again.items())


def checkpoint_from_v1(about: dict[str, Any]) -> dict[str, Any]:
    return about | {"learner": about}


def games_from_v1(setup: Setup, about: dict[str, Any], rows: Any) -> dict[str, Any]:
    """A checkpoint held its games as raw bytes, in the layout that each game's record had then."""
    stored = (files(__package__) / "layouts-v1.json.gz").read_bytes()
    layout, states = json.loads(gzip.decompress(stored)).get(setup.name), []
    for row, log in zip(rows, about["logs"], strict=True):
        moves = [(seat, action, audience) for seat, action, audience in log]
        if layout is None:  # an outside game
            states.append(State(setup, row.data, moves).to_dict())
        else:
            header = {"format": STATE.name, "format_version": 1, "tables": setup.tables_hash}
            position = _by_name(layout, row.tobytes(), 0)
            states.append(header | {"state": position, "history": write_history(setup, moves)})
    return about | {"states": states}


def _by_name(kind: dict[str, Any], content: bytes, at: int) -> Any:
    if "fields" in kind:
        return {k: _by_name(part, content, at + skip) for k, (skip, part) in kind["fields"].items()}
    if "item" in kind:
        places = (at + index * kind["stride"] for index in range(kind["length"]))
        return [_by_name(kind["item"], content, place) for place in places]
    try:
        (value,) = struct.unpack_from(f"={kind['code']}", content, at)
    except struct.error:
        raise ValueError("a game in it is cut short") from None
    return kind.get("names", {}).get(str(value), value)
