"""Single games: their files, and their pictures. See docs/replays.md."""

from tabletop_experiments.replays.replay import Replay

__all__ = ["Replay"]
