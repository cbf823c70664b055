"""A tournament's progress on disk.

Rows are appended to a draft of the results. `tally.npz` is replaced now and then, and says how
much of the draft counts. Whatever follows that is dropped, and played again.
"""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from tabletop_experiments.run_folder import load_arrays, save_arrays
from tabletop_experiments.tournament import results
from tabletop_experiments.tournament.chunks import Played
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.tally import Tally

FILE = "tally.npz"
FORMAT = "tabletop-envs tally"
SAVE_SECONDS = 1.0

_COUNTS = dict.fromkeys(("games", "truncated", "shortest", "longest"), int) | {"forfeits": list}


class Journal:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder, plan
        self._draft = folder / f"{results.FILE}.part"
        self.tally, self._length = Tally.empty(plan), 0
        if (folder / FILE).exists():
            self._load(folder / FILE)

    def record(self, header: bytes, chunks: Iterable[list[Played]]) -> None:
        """Take the rest of the games, in order."""
        if self._length > (self._draft.stat().st_size if self._draft.exists() else 0):
            raise ValueError(f"{self._draft} has lost rows. Delete {FILE} there to start again")
        with self._draft.open("ab") as draft:
            draft.truncate(self._length)
            draft.write(b"" if self._length else header)
            saved = 0.0
            for chunk in chunks:
                for played in chunk:
                    draft.write(played.rows)
                    self.tally.add(played)
                if self.is_full or time.monotonic() - saved >= SAVE_SECONDS:
                    draft.flush()
                    os.fsync(draft.fileno())
                    self._save()
                    saved = time.monotonic()

    @property
    def is_full(self) -> bool:
        return self.tally.games == self._plan.total

    def publish(self) -> None:
        """The results get their name only when they are whole."""
        if self._draft.exists():
            self._draft.replace(self._folder / results.FILE)
        elif not (self._folder / results.FILE).exists():
            raise ValueError(
                f"{self._folder} has lost its results. Delete {FILE} there to play again"
            )

    def _save(self) -> None:
        about = {name: getattr(self.tally, name) for name in _COUNTS}
        about["length"] = self._draft.stat().st_size
        save_arrays(self._folder / FILE, FORMAT, about, self.tally.arrays)

    def _load(self, file: Path) -> None:
        about, arrays = load_arrays(file, FORMAT, _COUNTS | {"length": int})
        found, wanted = (
            {name: (array.shape, array.dtype) for name, array in each.items()}
            for each in (arrays, self.tally.arrays)
        )
        if found != wanted or not 0 < about["games"] <= self._plan.total:
            raise ValueError(f"{file} is not from this tournament. Delete it to start again")
        self.tally = Tally(arrays, **{name: about[name] for name in _COUNTS})
        self._length = about["length"]
