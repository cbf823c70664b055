"""What a card or a faction is worth, by dealing it at random. See docs/effects.md."""

from tabletop_experiments.effect.running import measure_effects

__all__ = ["measure_effects"]
