"""The interfaces that users meet a game through. None of them knows a game by name."""
