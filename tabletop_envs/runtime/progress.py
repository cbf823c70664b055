"""The progress of long work, on standard error."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

_LOG_SECONDS = 600


def progress_bar(
    items: Iterable[Any] | None = None, *, show: bool = True, leave: bool = True, **style: Any
) -> Any:
    """A tqdm bar in a terminal. A log file gets a few plain lines, or none unless `leave`."""
    if sys.stderr is not None and sys.stderr.isatty():
        return tqdm(items, disable=not show, leave=leave, **style)
    return _Lines(items, disable=not (show and leave), ncols=0, **style)


class _Lines(tqdm):  # type: ignore[type-arg]
    """A line for each tenth of the work, and one every ten minutes."""

    _shown = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        mark = 10 * self.n // (self.total or 1), self.format_dict["elapsed"] // _LOG_SECONDS
        if mark != self._shown:
            self._shown = mark
            print(self, file=sys.stderr, flush=True)

    def close(self) -> None:
        if not self.disable:
            self.display()
        self.disable = True
