"""Fitting an agent's settings against a panel. See docs/tuning.md."""

from tabletop_experiments.tuning.running import tune

__all__ = ["tune"]
