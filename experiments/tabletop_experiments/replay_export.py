"""A replay as a GIF, or as one HTML file that needs nothing else."""

from tabletop_experiments.replays.gif import gif_of
from tabletop_experiments.replays.page import html_of

__all__ = ["gif_of", "html_of"]
