"""Running games: a setup, a state, a batch of states, and the agents that play in them."""
