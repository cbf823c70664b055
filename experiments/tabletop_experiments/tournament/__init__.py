"""Tournaments that resume, with ratings. See docs/tournaments.md."""

from tabletop_experiments.tournament.running import run_tournament

__all__ = ["run_tournament"]
