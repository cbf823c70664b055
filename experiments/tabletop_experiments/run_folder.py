"""A run on disk. Its `run.json` says what it is, so that it can resume and is never overwritten."""

import contextlib
import hashlib
import json
import platform
from collections.abc import Iterator, Mapping
from importlib.metadata import PackageNotFoundError, version
from itertools import count
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
from filelock import FileLock, Timeout

from tabletop_envs import __version__
from tabletop_envs.formats import Arrays, Format, exact, read_archive, read_json, reading, replacing
from tabletop_experiments import upgrades
from tabletop_experiments.dependencies import MISSING, Inputs, digest

FORMAT = Format(
    "tabletop-envs run",
    {"kind": str, "is_complete": bool}
    | dict.fromkeys(("settings", "versions", "inputs", "checksums"), dict),
    [upgrades.run_from_v1],
)
RUN_FILE = "run.json"
REPORT_FILE = "report.html"
#: A file, or an archive once it is unpacked, that is larger than this is refused.
MOST_BYTES = 2**32

_ADVICE = "A run never overwrites, so choose another folder with --out"
_LOCK_FILE = ".lock"
#: Time for the processes of a run that was just killed to go.
_LOCK_SECONDS = 5.0
_PACKAGES = "numpy", "numba", "choix", "cmaes", "torch", "stable-baselines3", "sb3-contrib"


class Planned(Protocol):
    """See `plans.GamePlan`."""

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> Self: ...

    def as_json(self) -> dict[str, Any]: ...

    def like(self, stored: Self) -> Self: ...

    @property
    def sources(self) -> dict[str, str]: ...


P = TypeVar("P", bound=Planned)


class Run(Generic[P]):
    """A folder that this process holds. See `open_run`."""

    def __init__(self, folder: Path, record: dict[str, Any], plan: P) -> None:
        self.folder, self.record, self.plan = folder, record, plan

    def update(self, **parts: Any) -> None:
        self.record |= parts
        write_run(self.folder, self.record)

    def note_inputs(self, found: Inputs) -> None:
        """Record what users' agents have read, before anything that came of it is saved."""
        inputs = dict(self.record["inputs"])
        for name, new in found.items():
            old = inputs.get(name, new)
            if old and new and old != new:
                raise ValueError(f"{name} has changed, and an agent reads it. Put it back to go on")
            inputs[name] = old and new
        if inputs != self.record["inputs"]:
            self.update(inputs=inputs)

    def seal(self, *files: Path) -> None:
        """These are whole. From now on the run is refused if one of them changes."""
        sums = {file.relative_to(self.folder).as_posix(): digest(file) for file in files}
        self.update(checksums=self.record["checksums"] | sums)


@contextlib.contextmanager
def open_run(out: Path | str | None, kind: str, plan: P) -> Iterator[Run[P]]:
    """Start a run in a new or empty folder, or go on with the one there if it is the same.

    From here on use the run's own `plan`, which has the rules revision that the run began with.
    """
    folder = _default_folder(kind, plan) if out is None else Path(out)
    _existing(folder, kind, plan)  # before anything is written there
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK_FILE).acquire(_LOCK_SECONDS)
    except Timeout:
        raise ValueError(f"another process is running in {folder}") from None
    with lock:
        run = _existing(folder, kind, plan)
        for name, checksum in run.record["checksums"].items():
            if (found := digest(folder / name)) != checksum:
                raise lost(folder / name, "is gone" if found == MISSING else "")
        if not run.record["is_complete"] and run.record["versions"] != _versions():
            with reading(folder / RUN_FILE):
                run.record["resumed_with"] = [*run.record.get("resumed_with", []), _versions()]
        run.update(settings=run.plan.as_json())
        try:
            yield run
        except OSError as error:
            if error.errno is None:
                raise
            raise OSError(f"{error}. The same command resumes the run in {folder}") from error


def lost(file: Path, fault: str = "") -> ValueError:
    """The error for a result that is not as the run left it."""
    return ValueError(
        f"{file} {fault or 'is not as this run wrote it'}, so the findings in {RUN_FILE} cannot be"
        " trusted. Put the original back, or run again in another folder with --out"
    )


def require_unused(folder: Path, *leftovers: str) -> None:
    """It must be new or empty, but for files of those names."""
    if folder.is_file() or {path.name for path in folder.glob("*")}.difference(leftovers):
        raise ValueError(f"{folder} is in use. {_ADVICE}")


def read_run(folder: Path | str) -> dict[str, Any]:
    file = Path(folder, RUN_FILE)
    with reading(file):
        if not file.is_file():
            raise ValueError("there is no such file, so this is not a run's folder")
        return FORMAT.open(read_json(file, MOST_BYTES))


def write_run(folder: Path, record: Mapping[str, Any]) -> None:
    with replacing(folder / RUN_FILE) as file:
        file.write(json.dumps(FORMAT.wrap(record), indent=2).encode() + b"\n")


def save_arrays(path: Path, kind: Format, about: Mapping[str, Any], arrays: Arrays) -> None:
    """A NumPy archive, with `about` as JSON."""
    members: dict[str, Any] = {"about": json.dumps(kind.wrap(about)), **arrays}
    with replacing(path) as file:
        np.savez(file, **members)


def load_arrays(path: Path, kind: Format) -> tuple[dict[str, Any], Arrays]:
    """What `save_arrays` wrote. Nothing in the file is run as code."""
    with reading(path):
        about, arrays = read_archive(path, MOST_BYTES)
        return kind.open(about), arrays


def _default_folder(kind: str, plan: Planned) -> Path:
    """One that holds this same run, or else a new one that is named for the settings."""
    settings = plan.as_json()
    start, text = f"{settings['game']}-{kind}-", json.dumps(settings).encode()
    name = start + hashlib.sha256(text).hexdigest()[:8]
    for file in sorted(Path("runs").glob(f"{start}{'?' * 8}*/{RUN_FILE}"), key=str):
        if file.parent.name == name:
            read_run(file.parent)  # damage is told, and not passed over
        with contextlib.suppress(ValueError):
            return _existing(file.parent, kind, plan).folder
    folders = (Path("runs", name if n == 1 else f"{name}-{n}") for n in count(1))
    return next(folder for folder in folders if not (folder / RUN_FILE).exists())


def _existing(folder: Path, kind: str, plan: P) -> Run[P]:
    """This same run as the folder has it, or a new one if the folder is free."""
    if not (folder / RUN_FILE).exists():
        require_unused(folder, _LOCK_FILE, f"{RUN_FILE}.part")
        start = {"kind": kind, "settings": {}, "versions": _versions(), "is_complete": False}
        return Run(folder, start | {"inputs": {}, "checksums": {}}, plan)
    record = read_run(folder)
    with reading(folder / RUN_FILE):
        if not (fault := _difference("kind", record["kind"], kind)):
            stored = plan.read(record["settings"])
            if not (
                fault := _difference("game", *(p.as_json().get("game") for p in (stored, plan)))
            ):
                plan = plan.like(stored)
                fault = _difference("settings", exact(stored.as_json()), exact(plan.as_json()))
        changed = [
            name for name, old in record["inputs"].items() if old and old != digest(Path(name))
        ]
    if record.pop(upgrades.UNWATCHED, False):
        changed += upgrades.edited_since(folder, plan.sources)
    if fault or changed:
        fault = fault or f"{changed[0]} as it was then"
        raise ValueError(
            f"{folder} holds another run, with {fault} (see its {RUN_FILE}). {_ADVICE}"
        )
    return Run(folder, record, plan)


def _difference(name: str, theirs: Any, ours: Any) -> str:
    if not (isinstance(theirs, dict) and isinstance(ours, dict)):
        return "" if theirs == ours else f"{name} = {theirs!r:.200}, not {ours!r:.200}"
    if name in ("sources", "files"):  # a run of the first release knows of fewer
        label = "the {} file as it was then" if name == "files" else "{} as it was then"
        return next((label.format(key) for key in theirs if theirs[key] != ours.get(key)), "")
    keys = sorted(theirs | ours, key=lambda key: key in ("sources", "files"))
    return next(
        filter(None, (_difference(key, theirs.get(key), ours.get(key)) for key in keys)), ""
    )


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "tabletop-envs": __version__}
    for package in _PACKAGES:
        with contextlib.suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions
