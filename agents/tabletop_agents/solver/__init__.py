"""Tectonica, solved exactly by value iteration."""

from tabletop_agents.solver.perfect import PerfectAgent
from tabletop_agents.solver.response import BestResponse, best_response
from tabletop_agents.solver.solution import Solution, solve

__all__ = ["BestResponse", "PerfectAgent", "Solution", "best_response", "solve"]
