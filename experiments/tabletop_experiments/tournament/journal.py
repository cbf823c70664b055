"""A tournament's progress on disk.

Rows are appended to a draft of the results. `tally.npz` is replaced now and then, and says how
much of the draft counts. Whatever follows that is dropped, and played again.
"""

import csv
import os
import time
import zlib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import IO

from tabletop_envs.formats import Format, reading
from tabletop_experiments import upgrades
from tabletop_experiments.run_folder import load_arrays, lost, save_arrays
from tabletop_experiments.tournament import results
from tabletop_experiments.tournament.chunks import Played
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.tally import Tally

FILE = "tally.npz"
SAVE_SECONDS = 1.0

_COUNTS = dict.fromkeys(("games", "truncated", "shortest", "longest"), int) | {"forfeits": list}
#: Version 2 adds the "checksum" of the rows.
FORMAT = Format("tabletop-envs tally", _COUNTS | {"length": int}, [dict])
_BLOCK = 2**20


class Journal:
    """Making one checks that the rows on disk are those that the tally has counted."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder, plan
        self._draft, self._results = folder / f"{results.FILE}.part", folder / results.FILE
        self.tally, self._length, self._checksum = Tally.empty(plan), 0, 0
        if (folder / FILE).exists():
            self._load(folder / FILE)
        if self._results.exists() and not self.is_full:
            raise lost(folder / FILE, "" if self.tally.games else "is gone")

    def fitted(self, layout: results.Layout) -> results.Layout:
        """That of the rows so far."""
        return layout.like(self._draft) if self._length else layout

    def record(self, header: bytes, chunks: Iterable[list[Played]]) -> None:
        """Take the rest of the games, in order."""
        with self._draft.open("ab") as draft:
            draft.truncate(self._length)
            self._append(draft, b"" if self._length else header)
            saved = 0.0
            for chunk in chunks:
                for played in chunk:
                    self._append(draft, played.rows)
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
        if not self._results.exists():
            self._draft.replace(self._results)

    def _append(self, draft: IO[bytes], rows: bytes) -> None:
        draft.write(rows)
        self._length, self._checksum = self._length + len(rows), zlib.crc32(rows, self._checksum)

    def _save(self) -> None:
        about = {name: getattr(self.tally, name) for name in _COUNTS}
        about |= {"length": self._length, "checksum": self._checksum}
        save_arrays(self._folder / FILE, FORMAT, about, self.tally.arrays)

    def _load(self, file: Path) -> None:
        about, arrays = load_arrays(file, FORMAT)
        found, wanted = (
            {name: (array.shape, array.dtype) for name, array in each.items()}
            for each in (arrays, self.tally.arrays)
        )
        if found != wanted or not 0 < about["games"] <= self._plan.total:
            raise lost(file, "is from another tournament")
        self.tally = Tally(arrays, **{name: about[name] for name in _COUNTS})
        self._length = about["length"]
        is_published = self.is_full and (self._results.exists() or not self._draft.exists())
        self._check(self._results if is_published else self._draft, about.get("checksum"))

    def _check(self, rows: Path, checksum: int | None) -> None:
        if not rows.is_file():
            raise lost(rows, "is gone")
        if (size := rows.stat().st_size) < self._length or (self.is_full and size > self._length):
            raise lost(rows, f"has {size:,} bytes, where {FILE} has counted {self._length:,}")
        with rows.open("rb") as file:
            for start in range(0, self._length, _BLOCK):
                content = file.read(min(_BLOCK, self._length - start))
                self._checksum = zlib.crc32(content, self._checksum)
        if not (self._adds_up(rows) if checksum is None else checksum == self._checksum):
            raise lost(rows, f"does not have the games that {FILE} has counted")

    def _adds_up(self, rows: Path) -> bool:
        """For a tally of version 1."""
        plan, columns = self._plan, ("agent", "seed", "length", "seat", "win", "score")
        names = [next(csv.reader([results.cell(name)]))[0] for name in plan.names]
        counted = islice(results.read(rows, columns), self.tally.games * plan.seats)
        numbered = ((names.index(agent), *rest) for agent, *rest in counted)
        with reading(rows):
            first = int(plan.schedule(range(1)).seed[0])
            return upgrades.rows_fit_tally(numbered, first, self.tally.arrays)
