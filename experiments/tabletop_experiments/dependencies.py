"""The modules and files that a user's agent depends on.

Modules are found by following import statements, so those that are imported late are known at
once. Files are found by watching what the agent's code opens, through an audit hook. The standard
library and installed packages are left out, except the packages that the agent itself is in.
"""

import ast
import contextlib
import hashlib
import os
import re
import site
import sys
import sysconfig
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.machinery import PathFinder, all_suffixes
from importlib.util import find_spec, resolve_name, source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from tabletop_envs.core.compiler import cache_folder

OURS = "tabletop_envs", "tabletop_agents", "tabletop_experiments"
MISSING = "missing"

#: By a file's name: its digest when it was read, or None if the agent writes it.
Inputs = dict[str, str | None]

#: Native libraries open these without telling Python, so it is enough that a module names one.
_WEIGHTS = re.compile(
    r"[^\0\n]{1,200}\.(npy|npz|pkl|pth?|onnx|safetensors|h5|hdf5|keras|ckpt|gguf|tflite|ubj|bin)"
)
_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_EVENTS = frozenset(("open", "os.rename", "os.listdir", "os.scandir", "ctypes.dlopen"))

_packages: set[str] = set()
#: By the module that we had called at the time: the files that were read, with their digests.
_read: dict[str, dict[Path, str]] = defaultdict(dict)
_written: set[Path] = set()


def digest(path: Path | None) -> str:
    """Of a file's contents, or of the names in a folder."""
    try:
        if path and path.is_dir():
            names = sorted(entry.name for entry in path.glob("[!._]*"))
            return hashlib.sha256(repr(names).encode()).hexdigest()[:16]
        if path and path.is_file():
            status = path.stat()
            return _file_digest(path.absolute(), status.st_ctime_ns, status.st_size, status.st_ino)
    except OSError:
        pass
    return MISSING


@lru_cache(4096)
def _file_digest(path: Path, *_: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def watch(modules: Iterable[str]) -> None:
    """From now on, note the files that users' code opens. These modules are a user's."""
    packages = {name.partition(".")[0] for name in modules}.difference(OURS)
    if packages and not _packages:
        sys.addaudithook(_on_event)
    _packages.update(packages)


def modules_of(roots: Iterable[str]) -> dict[str, Path | None]:
    """The file of each module that these import, or None if there is none. Nothing is imported."""
    found: dict[str, Path | None] = {}
    seen, todo = set(), [*roots]
    while todo:
        name = todo.pop()
        if name in seen or name.partition(".")[0] in (*OURS, *sys.builtin_module_names, ""):
            continue
        seen.add(name)
        file, parent = _file_of(name), name.rpartition(".")[0]
        todo.append(parent)
        if file and _is_users(str(file), name):
            found[name] = file
            todo += _imports(file, name if file.stem == "__init__" else parent)
        elif not file and not parent and name not in sys.stdlib_module_names:
            found[name] = None
    return dict(sorted(found.items()))


def files_named(modules: dict[str, Path | None]) -> Iterator[Path]:
    """Weights whose names stand in these modules, whether they exist or not."""
    for file in filter(None, modules.values()):
        for node in _nodes(file):
            if isinstance(node, ast.Constant) and _WEIGHTS.fullmatch(str(node.value)):
                yield from (Path(str(node.value)), file.parent / str(node.value))


def inputs_of(modules: Iterable[str], named: Iterable[Path] = ()) -> Inputs:
    """What these modules' code has read in this process, and the files `named`."""
    digests = {Path(os.path.realpath(path)): digest(path) for path in named}
    for module in modules:
        digests |= _read[module]
    own = {Path(os.path.realpath(file)) for file in map(_file_of, modules) if file}
    found: Inputs = {_name(path): value for path, value in digests.items() if path not in own}
    return found | {_name(path): None for path in [*_written] if path in digests or path.exists()}


def _name(path: Path) -> str:
    """From the current directory if it is there, so that a project can move."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _file_of(name: str) -> Path | None:
    origin = getattr(sys.modules.get(name), "__file__", None)
    if not origin:
        with contextlib.suppress(ImportError, ValueError):
            top, *rest = name.split(".")
            spec = find_spec(top)
            for part in rest:  # find_spec would import the parents
                folders = [*((spec and spec.submodule_search_locations) or ())]
                spec = PathFinder.find_spec(part, folders) if folders else None
            origin = spec and spec.origin
    return Path(origin) if origin and Path(origin).is_file() else None


def _nodes(file: Path) -> Iterator[ast.AST]:
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        yield from ast.walk(ast.parse(file.read_bytes() if file.suffix == ".py" else ""))


def _imports(file: Path, package: str) -> Iterator[str]:
    for node in _nodes(file):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with contextlib.suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def _is_users(file: str, module: str) -> bool:
    package = module.partition(".")[0]
    return package in _packages or not (package in OURS or _is_installed(file))


@cache
def _is_installed(file: str) -> bool:
    return file.startswith("<") or os.path.realpath(file).startswith(_installed_folders())


@cache
def _installed_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders += [
        folder for name in OURS for folder in getattr(sys.modules.get(name), "__path__", ())
    ]
    folders += [str(cache_folder()), "/dev", "/etc", "/proc", "/sys"]
    return tuple(os.path.realpath(folder) + os.sep for folder in folders)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS:
        return
    given = arguments[event == "os.rename"]
    if not isinstance(given, str | bytes | os.PathLike):
        return
    module, is_importing = _caller(sys._getframe().f_back)
    if not module:
        return
    with contextlib.suppress(OSError, ValueError):
        path = Path(os.path.realpath(os.fsdecode(given)))
        is_writing = event == "os.rename" or (event == "open" and arguments[2] & _WRITING)
        if path.suffix == ".pyc" or "__pycache__" in path.parts:
            if is_writing:
                return
            path = Path(source_from_cache(str(path)))
        if is_importing and not path.name.endswith(tuple(all_suffixes())):
            return
        if _is_installed(f"{path}{os.sep}") and _packages.isdisjoint(path.parts):
            return
        if is_writing:
            _written.add(path)
        elif path not in _written:
            _read[module][path] = digest(path)


def _caller(frame: FrameType | None) -> tuple[str, bool]:
    """The user's module that a run has called, if any, and whether that is importing another."""
    module, is_importing = "", False
    while frame:
        name = str(frame.f_globals.get("__name__"))
        if name.startswith("tabletop_experiments."):
            return module, is_importing
        if _is_users(frame.f_code.co_filename, name):
            module = name
        elif not module and name.startswith(("importlib._bootstrap", "importlib.metadata")):
            is_importing = True
        frame = frame.f_back
    return "" if threading.current_thread() is threading.main_thread() else module, is_importing
