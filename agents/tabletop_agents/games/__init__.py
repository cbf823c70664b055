"""All that agents know of each of our games, as its `BUNDLE`."""
