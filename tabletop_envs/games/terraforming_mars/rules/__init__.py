"""The rules of the base game. `interpreter` runs them, and is the place to start reading."""
