"""What a run found, for the terminal and as one HTML page."""

from tabletop_experiments.reports.blocks import Block, Findings, Heading, Paragraph, as_text
from tabletop_experiments.reports.effects import of_effects
from tabletop_experiments.reports.page import conclude
from tabletop_experiments.reports.tournament import of_tournament
from tabletop_experiments.reports.training import of_league, of_response, of_training
from tabletop_experiments.reports.tuning import of_tuning

__all__ = [
    "Block",
    "Findings",
    "Heading",
    "Paragraph",
    "as_text",
    "conclude",
    "of_effects",
    "of_league",
    "of_response",
    "of_tournament",
    "of_training",
    "of_tuning",
]
