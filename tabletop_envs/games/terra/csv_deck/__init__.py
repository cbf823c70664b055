"""Users' own decks, read from CSV files as people and spreadsheets save them."""

from tabletop_envs.games.terra.csv_deck.reader import read_deck
from tabletop_envs.games.terra.csv_deck.sheet import MAX_BYTES, DeckError

__all__ = ["MAX_BYTES", "DeckError", "read_deck"]
