"""Agents for tabletop-envs. Importing this package needs no torch."""

from tabletop_agents.advantages import seat_advantages
from tabletop_agents.bundle import Bundle, bundle_of, register_bundle
from tabletop_agents.naming import make_agent
from tabletop_agents.policy import Policy
from tabletop_agents.random import RandomAgent
from tabletop_envs import Agent, Turn, Turns

__all__ = [
    "Agent",
    "Bundle",
    "Policy",
    "RandomAgent",
    "Turn",
    "Turns",
    "bundle_of",
    "make_agent",
    "register_bundle",
    "seat_advantages",
]
