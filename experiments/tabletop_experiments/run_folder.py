"""A run on disk. Its `run.json` says what it is, so that it can resume and is never overwritten."""

import contextlib
import hashlib
import json
import platform
from collections.abc import Iterator, Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from tabletop_envs.formats.archives import Arrays, read_archive
from tabletop_envs.formats.files import replacing
from tabletop_envs.formats.saved_state import check_format

FORMAT = "tabletop-envs run"
FORMAT_VERSION = 1
RUN_FILE = "run.json"
REPORT_FILE = "report.html"
#: An archive of arrays that unpacks to more than this is refused.
MOST_BYTES = 2**32

_ADVICE = "A run never overwrites, so choose another folder"
_LOCK_FILE = ".lock"
#: Time for the processes of a run that was just killed to go.
_LOCK_SECONDS = 5.0
_PARTS = {"kind": str, "settings": dict, "versions": dict, "is_complete": bool}
_PACKAGES = "tabletop-envs", "numpy", "numba", "choix", "torch", "stable-baselines3", "sb3-contrib"


class Run:
    """A folder that this process holds. See `open_run`."""

    def __init__(self, folder: Path, record: dict[str, Any]) -> None:
        self.folder, self.record = folder, record

    def update(self, **parts: Any) -> None:
        self.record |= parts
        with replacing(self.folder / RUN_FILE) as file:
            file.write(json.dumps(self.record, indent=2).encode() + b"\n")


@contextlib.contextmanager
def open_run(out: Path | str | None, kind: str, settings: Mapping[str, Any]) -> Iterator[Run]:
    """Start a run in a new or empty folder, or go on with the one there if it is the same."""
    folder = _default_folder(kind, settings) if out is None else Path(out)
    settings = json.loads(json.dumps(settings))
    _existing(folder, kind, settings)  # before anything is written there
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK_FILE).acquire(_LOCK_SECONDS)
    except Timeout:
        raise ValueError(f"another process is running in {folder}") from None
    with lock:
        run = Run(folder, _existing(folder, kind, settings))
        if not run.record:
            header = {"format": FORMAT, "format_version": FORMAT_VERSION, "kind": kind}
            run.update(**header, settings=settings, versions=_versions(), is_complete=False)
        elif not run.record["is_complete"] and run.record["versions"] != _versions():
            run.update(resumed_with=[*run.record.get("resumed_with", []), _versions()])
        try:
            yield run
        except OSError as error:
            if error.errno is None:
                raise
            raise OSError(f"{error}. The same command resumes the run in {folder}") from error


def require_unused(folder: Path, *leftovers: str) -> None:
    """It must be new or empty, but for files of those names."""
    if folder.is_file() or {path.name for path in folder.glob("*")}.difference(leftovers):
        raise ValueError(f"{folder} is in use. {_ADVICE}")


def _default_folder(kind: str, settings: Mapping[str, Any]) -> Path:
    """Named for the settings, so that the same command finds it again."""
    digest = hashlib.sha256(json.dumps(settings).encode()).hexdigest()
    return Path("runs", f"{settings['game']}-{kind}-{digest[:8]}")


def read_run(folder: Path | str) -> dict[str, Any]:
    file = Path(folder, RUN_FILE)
    try:
        record: dict[str, Any] = json.loads(file.read_text(encoding="utf-8-sig"))
        check_format(record, FORMAT, FORMAT_VERSION, _PARTS)
    except (OSError, ValueError, RecursionError) as error:
        reason = getattr(error, "strerror", None) or error
        raise ValueError(f"cannot read {file}: {reason}") from None
    return record


def save_arrays(path: Path, name: str, about: Mapping[str, Any], arrays: Arrays) -> None:
    """A NumPy archive in the format `name`, with `about` as JSON."""
    header = json.dumps({"format": name, "format_version": FORMAT_VERSION, **about})
    members: dict[str, Any] = {"about": header, **arrays}
    with replacing(path) as file:
        np.savez(file, **members)


def load_arrays(path: Path, name: str, parts: Mapping[str, type]) -> tuple[dict[str, Any], Arrays]:
    """What `save_arrays` wrote. Nothing in the file is run as code."""
    try:
        about, arrays = read_archive(path, MOST_BYTES)
        check_format(about, name, FORMAT_VERSION, parts)
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from None
    return about, arrays


def _existing(folder: Path, kind: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The record of this same run, or an empty one if the folder is free."""
    if not (folder / RUN_FILE).exists():
        require_unused(folder, _LOCK_FILE, f"{RUN_FILE}.part")
        return {}
    record = read_run(folder)
    if fault := _difference("kind", record["kind"], kind) or _difference(
        "settings", record["settings"], settings
    ):
        raise ValueError(f"{folder} holds another run, with {fault}. {_ADVICE}")
    return record


def _difference(name: str, theirs: Any, ours: Any) -> str:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        faults = (_difference(key, theirs.get(key), ours.get(key)) for key in theirs | ours)
        return next(filter(None, faults), "")
    return "" if theirs == ours else f"{name} = {theirs!r:.200}, not {ours!r:.200}"


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with contextlib.suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions
