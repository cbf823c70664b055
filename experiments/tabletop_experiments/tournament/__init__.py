"""Tournaments that resume, with ratings. See docs/tournaments.md."""

from tabletop_experiments.tournament.replaying import replay_game
from tabletop_experiments.tournament.running import run_tournament

__all__ = ["replay_game", "run_tournament"]
