"""A game's actions, numbered in named ranges."""

from collections.abc import Iterable


class Actions:
    """Hands out action numbers in order. Add new ones last, so that no number shifts."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.ranges: dict[str, range] = {}

    def add(self, title: str, names: Iterable[str]) -> range:
        """A range of actions. Rules write `mask[KEEP[i]]`, `action in KEEP` and `KEEP.start`."""
        if title in self.ranges:
            raise ValueError(f"there is already a range of actions called {title!r}")
        start = len(self.names)
        self.names += names
        self.ranges[title] = range(start, len(self.names))
        return self.ranges[title]

    def one(self, name: str) -> int:
        """The number of a single new action."""
        return self.add(name, [name]).start
