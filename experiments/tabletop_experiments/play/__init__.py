"""A person against agents, in a browser or a terminal. See docs/playing.md."""
