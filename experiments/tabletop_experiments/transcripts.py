"""Every prompt and reply of a match or a tournament, as JSON Lines. See docs/language-models.md."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tabletop_envs.formats import reading
from tabletop_envs.runtime import Exchange, Schedule

#: In a tournament's folder.
FILE = "transcript.jsonl"
FORMAT_VERSION = 1

Row = dict[str, Any]


def take_rows(exchanges: list[Exchange], schedule: Schedule, names: Sequence[str]) -> list[Row]:
    """Empty an arena's list. The order of the rows does not depend on that of the replies."""
    taken = exchanges[:]
    del exchanges[: len(taken)]
    return [
        {
            "agent": names[schedule.seated[exchange.game, exchange.seat]],
            **exchange._asdict(),
            "game": int(schedule.number[exchange.game]),
            "format_version": FORMAT_VERSION,
        }
        for exchange in sorted(taken, key=lambda exchange: (exchange.game, exchange.decision))
    ]


def append(file: Path, rows: Sequence[Row]) -> None:
    """There is no file until there is a row."""
    if rows:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as lines:
            lines.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def keep_first(file: Path, games: int) -> None:
    """Drop the later games of a tournament, which are played again when it resumes."""
    if file.exists():
        with reading(file), file.open("r+b") as lines:
            whole = (line for line in lines if line.endswith(b"\n"))
            lines.truncate(sum(len(line) for line in whole if _row(line)["game"] < games))


def count_replies(file: Path) -> dict[str, Row]:
    """By agent, as `failed_share` gives it."""
    if not file.exists():
        return {}
    with reading(file):
        counts = Counter((row["agent"], row["move"] is None) for row in _rows(file))
    return {agent: failed_share(counts[agent, False], counts[agent, True]) for agent, _ in counts}


def failed_share(accepted: int, failed: int) -> Row:
    return {"replies": accepted + failed, "failed_replies": failed / (accepted + failed)}


def failures_column(agents: Iterable[Row]) -> list[list[str]]:
    """A heading and a cell for each agent, each in a list that is empty if none was a model."""
    cells = [
        f"{agent['failed_replies']:.1%} of {agent['replies']:,}" if "replies" in agent else ""
        for agent in agents
    ]
    return [[cell] * any(cells) for cell in ("failed replies", *cells)]


def _rows(file: Path) -> Iterator[Row]:
    with file.open("rb") as lines:
        yield from map(_row, lines)


def _row(line: bytes) -> Row:
    row: Row = json.loads(line)
    if row["format_version"] != FORMAT_VERSION:
        raise ValueError("it is damaged, or in a newer format")
    return row
