"""Agents that a run names, and how it knows later that they are still the same."""

import os
import traceback
from collections.abc import Iterable, Mapping
from importlib.metadata import entry_points
from pathlib import Path

from tabletop_agents import bundle, make_agent
from tabletop_agents.naming import imports_code, modules_named, weights_named
from tabletop_envs import Agent, Setup
from tabletop_experiments import dependencies
from tabletop_experiments.dependencies import digest

#: How the names in `sources_of` start.
FILE, MODULE = "the file of ", "the module "


def load_agent(spec: str, setup: Setup) -> Agent:
    """A fault in a user's module or constructor becomes a `ValueError` that names the agent."""
    if not isinstance(spec, str):
        raise ValueError(f"a run records its agents, so give each by its name, not {spec!r:.60}")
    dependencies.watch(modules_named(spec))
    try:
        return make_agent(spec, setup)
    except ValueError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{place.filename}, line {place.lineno}"
        raise ValueError(f"cannot make the agent {spec}: {error!r} ({where})") from error


def sources_of(setup: Setup, agents: Mapping[str, Agent], network: str = "") -> dict[str, str]:
    """What a run's names stand for: a digest of each weights file, and of each user's module."""
    roots = [entry.module for entry in entry_points(group=bundle.GROUP, name=setup.name)]
    networks = [getattr(getattr(agent, "network", None), "name", "") for agent in agents.values()]
    roots += [name.partition(":")[0] for name in (network, *networks) if ":" in str(name)]
    for spec, agent in agents.items():
        bases = (base for base in type(agent).__mro__ if issubclass(base, Agent))
        roots += [*modules_named(spec), *(base.__module__ for base in bases)]
    dependencies.watch(roots)
    modules = dependencies.modules_of(roots)
    files = {spec: modules.get(type(agent).__module__) for spec, agent in agents.items()}
    files |= {spec: file for spec in agents if (file := weights_named(spec, setup))}
    return {FILE + spec: digest(file) for spec, file in files.items() if file} | {
        MODULE + name: digest(file) for name, file in modules.items()
    }


def modules_in(sources: Iterable[str]) -> list[str]:
    return [name.removeprefix(MODULE) for name in sources if name.startswith(MODULE)]


def files_named(sources: Mapping[str, str]) -> list[Path]:
    """Files that users' agents name, in their settings or in their code. An empty one is a flag."""
    specs = [name.removeprefix(FILE) for name in sources if name.startswith(FILE)]
    pairs = [pair for spec in specs if imports_code(spec) for pair in spec.split(",")]
    given = (Path(pair.partition("=")[2].strip()) for pair in pairs)
    modules = dependencies.modules_of(modules_in(sources))
    held = (file for file in given if os.path.isfile(file) and file.stat().st_size)  # noqa: PTH113
    return [*held, *dependencies.files_named(modules)]
