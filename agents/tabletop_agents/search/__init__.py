"""Agents that look ahead in sampled worlds. They are compiled once, for all games."""

from tabletop_agents.search.greedy import GreedyAgent
from tabletop_agents.search.gumbel import GumbelAgent, Leaves, SearchResult, gumbel_search
from tabletop_agents.search.ismcts import SearchAgent

__all__ = ["GreedyAgent", "GumbelAgent", "Leaves", "SearchAgent", "SearchResult", "gumbel_search"]
