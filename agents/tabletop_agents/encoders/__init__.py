"""A module or package for each game, with its `ENCODER`. See `tabletop_agents.encoder`."""
