"""Agents by name, as the command line and `opponents=` take them."""

import inspect
import os
import re
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from tabletop_agents.bundle import bundle_of
from tabletop_agents.heuristic import HeuristicAgent
from tabletop_agents.policy import Policy, weights_at
from tabletop_agents.random import RandomAgent
from tabletop_agents.search import GreedyAgent, SearchAgent
from tabletop_agents.shipped import shipped_policy
from tabletop_agents.value import ValueAgent
from tabletop_agents.value.weights_file import holds_value_network
from tabletop_envs import Agent, Setup
from tabletop_envs.core import parse_value, unknown


def _perfect(setup: Setup) -> Agent:
    from tabletop_agents.solver import PerfectAgent

    return PerfectAgent()


def _champion(setup: Setup, /, **settings: Any) -> Agent:
    if (file := bundle_of(setup.name).champion_for(setup)) is None:
        raise ValueError(
            f"{setup.name} has no champion: make one with tabletop train --algorithm value"
        )
    return ValueAgent.load(file, **settings)


#: Each makes an agent from the setup and the settings.
NAMED: dict[str, Callable[..., Agent]] = {
    "random": lambda setup: RandomAgent(),
    "heuristic": lambda setup, /, **settings: HeuristicAgent(setup.name, **settings),
    "greedy": lambda setup: GreedyAgent(),
    "ismcts": lambda setup, /, **settings: SearchAgent(**settings),
    "ppo": shipped_policy,
    "champion": _champion,
    "perfect": _perfect,
}


def make_agent(spec: str | os.PathLike[str], setup: Setup) -> Agent:
    """The agent that `spec` names, checked for this game.

    That is a built-in name, a run folder, a weights file or `module:Class`, then perhaps
    `:key=value,...`.
    """
    name, settings = split_settings(os.fspath(spec))
    if name in NAMED:
        agent = _call(name, NAMED[name], (setup,), settings)
    elif _is_path(name):
        kind = ValueAgent if holds_value_network(weights_at(name)) else Policy
        agent = _call(name, kind.load, (name,), settings)
    elif _is_class(name):
        agent = _call(name, _agent_class(name), (), settings)
    else:
        raise ValueError(
            f"{unknown('agent', name, NAMED)}, a run folder, a weights file, module:Class"
        )
    agent.check(setup)
    return agent


def weights_named(spec: str, setup: Setup) -> Path | None:
    """The file that `make_agent` would read, if there is one that may ever change."""
    name, _ = split_settings(spec)
    if name == "champion":
        return bundle_of(setup.name).champion_for(setup)
    return weights_at(name) if name not in NAMED and _is_path(name) else None


def with_settings(spec: str, settings: Mapping[str, Any]) -> str:
    """The name of the same agent, with these settings in place of its own."""
    name, own = split_settings(spec)
    pairs = (f"{key}={value}" for key, value in {**own, **settings}.items())
    return f"{name}:{','.join(pairs)}"


def imports_code(spec: str) -> bool:
    """Whether `make_agent` would import a module that `spec` names."""
    return bool(modules_named(spec))


def modules_named(spec: str) -> list[str]:
    """That of a user's agent, or of the network that is named with some weights."""
    name, settings = split_settings(spec)
    if _is_path(name):
        return [str(settings["network"]).partition(":")[0]] if "network" in settings else []
    return [name.partition(":")[0]] * _is_class(name)


def _is_path(name: str) -> bool:
    return os.path.exists(name)  # noqa: PTH110, since Path.exists raises for a long name


def _is_class(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.]*:\w+", name)) and name.partition(":")[0] not in NAMED


def split_settings(spec: str) -> tuple[str, dict[str, Any]]:
    found = re.fullmatch(r"(.*):(\s*\w+\s*=.*)", spec)  # a value may have a colon of its own
    name, rest = found.groups() if found else spec.rpartition(":")[::2]
    if _is_path(spec) or not name or ("=" not in rest and name not in NAMED):
        return spec, {}
    if name in ("ismcts", "champion") and "=" not in rest.partition(",")[0]:
        rest = f"simulations={rest}"
    settings: dict[str, Any] = {}
    for pair in rest.split(","):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not key or not equals or key in settings:
            raise ValueError(f"the settings in {spec!r} must be key=value pairs, each key once")
        settings[key] = parse_value(value)
    return name, settings


def _call(
    name: str, factory: Callable[..., Agent], arguments: tuple[Any, ...], settings: dict[str, Any]
) -> Agent:
    try:
        inspect.signature(factory).bind(*arguments, **settings)
    except TypeError as error:
        raise ValueError(f"the settings do not suit {name}: {error}") from None
    return factory(*arguments, **settings)


def _agent_class(name: str) -> type[Agent]:
    module, _, attribute = name.partition(":")
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise ValueError(f"cannot load the agent {name}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Agent)):
        raise ValueError(f"{name} is not a subclass of tabletop_agents.Agent")
    if (found.act, found.act_batch) == (Agent.act, Agent.act_batch):
        raise ValueError(f"{name} must override act or act_batch")
    return found
