"""Self-play by several schemes and seeds, or best responses to an agent. See docs/leagues.md."""

from tabletop_experiments.league.running import League, run_league

__all__ = ["League", "run_league"]
