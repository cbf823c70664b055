"""What search reads of an unfinished game, a file per game."""
