"""Agents that a run names, and how it knows later that they are still the same."""

import hashlib
import inspect
from pathlib import Path

from tabletop_agents import make_agent
from tabletop_agents.naming import imports_code, weights_named
from tabletop_envs import Agent, Setup, __version__


def load_agent(spec: str, setup: Setup) -> Agent:
    """A fault in a user's module or constructor becomes a `ValueError` that names the agent."""
    if not isinstance(spec, str):
        raise ValueError(f"a run records its agents, so give each by its name, not {spec!r:.60}")
    try:
        return make_agent(spec, setup)
    except ValueError:
        raise
    except Exception as error:
        raise ValueError(f"cannot make the agent {spec}: {error!r}") from error


def sources_of(setup: Setup, agents: dict[str, Agent]) -> dict[str, str]:
    """What a run's names stand for: the release, the cards and boards, and the agents' files."""
    files = {spec: _file_of(spec, agent) for spec, agent in agents.items()}
    return {"release": __version__, "tables": setup.tables_hash} | {
        f"the file of {spec}": hashlib.sha256(file.read_bytes()).hexdigest()[:16]
        for spec, file in files.items()
        if file
    }


def _file_of(spec: str, agent: Agent) -> Path | None:
    if not imports_code(spec):
        return weights_named(spec)
    source = getattr(inspect.getmodule(type(agent)), "__file__", None)
    return Path(source) if source and Path(source).is_file() else None
