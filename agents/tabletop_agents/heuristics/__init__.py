"""Commands that study a game by its heuristic. The heuristics are in `tabletop_agents.games`."""
