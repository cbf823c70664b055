"""Played games as a Minari data set, for offline learning. See docs/clients.md."""

import dataclasses
import shutil
import uuid
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import gymnasium
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_dataset import DATASET_ID_RE
from minari.storage import get_dataset_path

import tabletop_envs as te
from tabletop_envs.adapters.registration import environment_id
from tabletop_envs.core import Status
from tabletop_envs.formats import exact
from tabletop_experiments.replays import Replay

#: Version 1 had a hash of the tables, in place of the game's identity.
FORMAT_VERSION = 2
_GAMES_PER_WRITE = 32


def free_folder(dataset_id: str, *, force: bool = False) -> Path:
    """Where Minari would keep a new data set of this name."""
    match = DATASET_ID_RE.fullmatch(dataset_id)
    if not match or match["version"] is None:
        raise ValueError(f"a data set's name must look like unearth/mine-v0, unlike {dataset_id!r}")
    folder: Path = get_dataset_path(dataset_id)
    if folder.exists() and not (folder / "data" / "metadata.json").is_file():
        raise ValueError(f"{folder} exists, and is not a data set: choose another name")
    if folder.exists() and not force:
        raise ValueError(f"{folder} exists: choose another name, or add --force to replace it")
    return folder


def export_minari(
    replays: Iterable[Replay], dataset_id: str, *, force: bool = False
) -> minari.MinariDataset:
    """Keep games as a Minari data set, with one episode for each seat of each game.

    If it fails, all is left as it was.
    """
    folder, games = free_folder(dataset_id, force=force), iter(replays)
    if (first := next(games, None)) is None:
        raise ValueError("there are no games to export")
    old = folder.with_name(f".{folder.name}-{uuid.uuid4().hex}")
    if folder.exists():
        folder.rename(old)
    try:
        storage = _create(dataset_id, first).storage
        numbered = enumerate(chain([first], games))
        while chunk := list(islice(numbered, _GAMES_PER_WRITE)):
            found = [pair for game in chunk for pair in _episodes(*game, first.setup)]
            start = int(storage.total_episodes)
            storage.update_episodes(episode for episode, _ in found)
            storage.update_episode_metadata(
                (facts for _, facts in found), range(start, start + len(found))
            )
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        if old.exists():
            old.rename(folder)
        raise
    shutil.rmtree(old, ignore_errors=True)
    return minari.load_dataset(dataset_id)


def _create(dataset_id: str, first: Replay) -> Any:
    setup = first.setup
    spec = gymnasium.spec(environment_id(setup.name))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "`.*` is set to None")  # the author and the like
        dataset = minari.create_dataset_from_buffers(
            dataset_id,
            [],
            env=dataclasses.replace(
                spec, kwargs=spec.kwargs | setup.options | {"revision": setup.revision}
            ),
            algorithm_name=", ".join(dict.fromkeys(first.agents)),
            description=f"Games of {setup.game.title}, with an episode for each seat.",
        )
    versions = {"format_version": FORMAT_VERSION, "version": te.__version__}
    dataset.storage.update_metadata({"tabletop": versions | exact(setup.identity)})
    return dataset


def _episodes(
    number: int, replay: Replay, setup: te.Setup
) -> Iterator[tuple[EpisodeBuffer, dict[str, Any]]]:
    own, final = replay.setup, replay.final
    if own.identity != setup.identity:
        raise ValueError(
            f"a data set has one game and options, under one revision of its rules:"
            f" game {number} is {own}, under revision {own.revision}"
        )
    if not final.is_over or final.record.status == Status.FORFEITED:
        raise ValueError(f"game {number} is unfinished or was forfeited")
    states = list(replay.states())
    for seat, agent in enumerate(replay.agents):
        moves = final.history(seat)
        times = [time for time, move in enumerate(moves) if move.seat == seat]
        if not times:
            continue
        seen = [*(states[time] for time in times), final]
        # A decision gets all that is paid until the next. The first also gets what came before.
        rewards = np.diff([0.0, *(state.returns()[seat] for state in seen[1:])])
        is_last = np.arange(len(times)) == len(times) - 1
        parts: dict[str, Any] = {
            "observations": np.array([state.observe(seat) for state in seen]),
            "actions": np.array([moves[time].action for time in times]),
            "rewards": rewards,
            "terminations": is_last & (not final.is_truncated),
            "truncations": is_last & final.is_truncated,
            "infos": {"action_mask": np.array([state.action_mask() for state in seen], np.int8)},
        }
        result = {"score": final.scores()[seat], "win_share": final.win_shares()[seat]}
        yield EpisodeBuffer(**parts), {"game": number, "seat": seat, "agent": agent, **result}
