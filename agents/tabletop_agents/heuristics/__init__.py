"""A module for each game, which holds its `HEURISTIC`."""
