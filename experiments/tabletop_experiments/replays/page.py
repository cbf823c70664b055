"""A replay as one HTML file that needs nothing else."""

import base64
import gzip
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from tabletop_envs import Event, State
from tabletop_envs.core.drawing import Picture, font_file, palette, printable
from tabletop_envs.runtime import progress_bar
from tabletop_experiments.replays.replay import REPLAY, Replay

PAGES = files("tabletop_experiments") / "pages"
_SCRIPTS = "page.js", "board.js", "review.js", "replay.js"

#: A fact that is longer, such as all the cards that a seat has played, gets no row.
_LONGEST_CELL = 120


def html_of(replay: Replay, seat: int = 0, *, review: bool = False, progress: bool = False) -> str:
    """A replay as one HTML page, which holds every seat's view and opens on this seat's.

    A `review` may take a minute.
    """
    events = [replay.events(viewer) for viewer in range(replay.setup.num_players)]
    states = progress_bar(
        replay.states(), total=len(replay) + 1, unit="frame", leave=False, show=progress
    )
    data = {
        "seat": replay.setup.checked_seat(seat),
        "agents": replay.agents,
        "rules": replay.setup.game.rules_text,
        "events": events,
        "review": _review(replay, progress) if review else None,
        "result": result_of(replay.final, replay.agents),
        **_frames(states, events),
    }
    return Template((PAGES / "replay.html").read_text("utf-8")).substitute(
        format=f"{REPLAY.name} {REPLAY.version}",
        title=escape(replay.setup.game.title),
        style=(PAGES / "page.css").read_text("utf-8"),
        script="".join((PAGES / name).read_text("utf-8") for name in _SCRIPTS),
        data=_packed(json.dumps(data, separators=(",", ":")).encode()),
        regular=_packed(Path(font_file(bold=False)).read_bytes()),
        bold=_packed(Path(font_file(bold=True)).read_bytes()),
    )


def result_of(state: State, agents: Iterable[str]) -> list[list[str]]:
    """The rows of the score breakdown, with a column for each seat. It is the referee's view."""
    seats = range(state.num_players)
    summaries = [state.summary(seat) for seat in seats]
    outcomes = ("won" if share == 1 else "shared" if share else "" for share in state.win_shares())
    return [
        ["", *(f"seat {seat}" for seat in seats)],
        ["agent", *map(printable, agents)],
        ["result", *outcomes],
        ["score", *map(str, state.scores())],
        *(
            [key.replace("_", " "), *(_cell(summary[key]) for summary in summaries)]
            for key in summaries[0]
            if key != "score" and all(len(str(s[key])) <= _LONGEST_CELL for s in summaries)
        ),
    ]


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)


def _review(replay: Replay, progress: bool) -> dict[str, Any]:
    """With the labels of the moves that it names."""
    from tabletop_experiments.analysis import review

    found = review(replay, progress=progress).to_dict()
    mistakes = {
        mistake["move"]: mistake for seat in found["seats"] for mistake in seat["costliest"]
    }
    for number, state in enumerate(replay.states(), 1):
        if mistake := mistakes.get(number):
            labels, mistake["question"] = state.labels(), state.question()
            for move in (mistake["played"], mistake["better"]):
                move["label"] = labels[move["action"]]
    return found | {"colours": palette.SEATS}


def _frames(states: Iterable[State], events: list[list[list[Event]]]) -> dict[str, Any]:
    """Most of a picture stays from move to move, so each element is kept once.

    A frame is a list of runs of elements, each a start and a stop. Its marks are the pieces that
    have changed since the last whole move.
    """
    numbers: dict[str, int] = {}
    frames: list[list[list[list[int]]]] = [[] for _ in events]
    marks: list[list[list[int]]] = [[] for _ in events]
    earlier: dict[int, Picture] = {}
    for position, state in enumerate(states):
        for seat, told in enumerate(events):
            picture = state.picture(seat)
            places = {mark for event in told[position] for mark in event.marks}
            marks[seat].append(picture.changed_since(earlier.get(seat, picture), places))
            if told[position]:
                earlier[seat] = picture
            runs: list[list[int]] = []
            for element in (picture.svg_opening(), *picture.elements, "</svg>"):
                number = numbers.setdefault(element, len(numbers))
                if runs and runs[-1][1] == number:
                    runs[-1][1] += 1
                else:
                    runs.append([number, number + 1])
            frames[seat].append(runs)
    return {"elements": list(numbers), "frames": frames, "marks": marks}


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
