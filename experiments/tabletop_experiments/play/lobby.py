"""The games of one `tabletop play`, and what its start page may ask for.

Nothing that comes from the page or from a saved game names code to import or a file to read.
"""

import base64
import contextlib
import json
import re
import secrets
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tabletop_agents import make_agent
from tabletop_agents.naming import NAMED
from tabletop_envs import Setup
from tabletop_envs.core import Choice, Custom, Integer, Number, Option, Switch, parse_value, unknown
from tabletop_envs.formats import read_json, reading
from tabletop_envs.runtime import find_game
from tabletop_experiments.play.session import HUMAN, Session, deal
from tabletop_experiments.replays import Replay
from tabletop_experiments.replays.replay import MOST_BYTES, REPLAY

#: The start page offers those that can play the game. The first is its default.
_OPPONENTS = {
    "champion": "a trained network",
    "champion:200": "that network with search, and slower",
    "heuristic": "rules of thumb",
    "perfect": "the exact solution",
    "ismcts:200": "tree search",
    "ppo": "a trained policy",
    "greedy": "takes the most points",
    "random": "any legal move",
}
#: Any other kind of option takes a file, which the page sends whole.
_TYPED = Switch, Choice, Integer, Number, Custom
_MOST_SAVED_SHOWN = 30


class Lobby:
    """A game keeps its number, so that a page can only ever move in the game that it shows."""

    def __init__(self, folder: Path, against: Sequence[str] = (), hints: str | None = None) -> None:
        """The agents that the command named are trusted. Games are saved in `folder`."""
        self.folder, self._trusted, self._hints = folder, list(against), hints
        self.sessions: list[Session] = []
        self._lock = threading.RLock()

    def add(self, session: Session) -> int:
        """Gives its number."""
        with self._lock:
            self.sessions.append(session)
            return len(self.sessions) - 1

    def new_file(self, name: str) -> Path:
        return self.folder / f"{name}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.json"

    def form(self, name: str) -> dict[str, Any]:
        """What can be chosen for a game."""
        setup, agents = Setup(name, {}), dict.fromkeys(self._trusted, "")
        for spec, about in _OPPONENTS.items():
            with contextlib.suppress(ValueError):
                make_agent(spec, setup)
                agents[spec] = about
        return {
            "players": [*setup.game.players],
            "num_players": setup.num_players,
            "agents": [*agents.items()],
            "options": [_field(key, option) for key, option in setup.game.options.items()],
        }

    def start(self, name: str, values: Mapping[str, Any], against: Sequence[str], seat: int) -> int:
        """`values` are as the form has them: text, or a file's `name` and `content`."""
        game, options = find_game(name), {"num_players": len(against) + 1}
        self._require_known(against)
        with tempfile.TemporaryDirectory() as uploads:
            for key, value in values.items():
                if key not in game.options:
                    raise ValueError(unknown(f"option of {name}", key, game.options))
                options[key] = _value(key, game.options[key], value, Path(uploads))
            return self._open(deal(Setup(name, options)), against, seat)

    def rematch(self, session: Session) -> int:
        """The same table, with a new deal."""
        setup = session.setup.under(session.setup.game.revision)
        return self._open(deal(setup), session.against, session.seat)

    def unfinished(self) -> list[dict[str, Any]]:
        """The games that can be continued, the latest first."""
        games = [
            _entry(session.replay.to_dict(), number=number)
            for number, session in reversed(list(enumerate(self.sessions)))
            if not session.state.is_over
        ]
        taken = {session.file.resolve() for session in self.sessions if session.file}
        for file in self._saved():
            if len(games) < _MOST_SAVED_SHOWN and file.resolve() not in taken:
                with contextlib.suppress(ValueError, OSError), reading(file):
                    parts = REPLAY.open(read_json(file, MOST_BYTES))
                    if not parts["is_over"]:
                        games.append(_entry(parts, file=file.name, time=file.stat().st_mtime))
        return games

    def go_on_with_saved(self, name: str) -> int:
        """A file of the folder, which goes on being written."""
        file = next((file for file in self._saved() if file.name == name), None)
        if file is None:
            raise ValueError(f"there is no saved game {name!r:.80} in {self.folder}")
        with self._lock, reading(name):
            for number, session in enumerate(self.sessions):
                if session.file and session.file.resolve() == file.resolve():
                    return number
            return self._go_on(read_json(file, MOST_BYTES), file)

    def go_on_with_upload(self, upload: Mapping[str, str]) -> int:
        with tempfile.TemporaryDirectory() as uploads, reading(upload["name"]):
            return self._go_on(read_json(_received(upload, Path(uploads)), MOST_BYTES), None)

    def _go_on(self, data: Any, file: Path | None) -> int:
        parts = REPLAY.open(data)
        with tempfile.TemporaryDirectory() as copies:
            replay = Replay.from_dict(data, **_files_inside(parts, Path(copies)))
        seat, against = seats_of(replay)
        self._require_known(against)
        return self._open(replay, against, seat, file)

    def _open(
        self, replay: Replay, against: Sequence[Any], seat: int, file: Path | None = None
    ) -> int:
        save, force = file or self.new_file(replay.setup.name), file is not None
        session = Session(replay, against, seat=seat, hints=self._hints, save=save, force=force)
        return self.add(session)

    def _require_known(self, against: Sequence[str]) -> None:
        require_shipped([spec for spec in against if spec not in self._trusted])

    def _saved(self) -> Iterator[Path]:
        files = filter(Path.is_file, self.folder.glob("*.json"))
        yield from sorted(files, key=lambda file: -file.stat().st_mtime)


def seats_of(replay: Replay, seat: int | None = None) -> tuple[int, list[str]]:
    """The person's seat in a saved game, and the names in the others."""
    if seat is None:
        seat = replay.agents.index(HUMAN) if HUMAN in replay.agents else 0
    replay.setup.checked_seat(seat)
    return seat, [name for other, name in enumerate(replay.agents) if other != seat]


def require_shipped(against: Sequence[str]) -> None:
    for spec in against:
        found = re.fullmatch(r"(\w+)(:\d{1,6})?", spec)
        if not found or found[1] not in NAMED:
            raise ValueError(
                f"{spec!r:.80} is not a shipped agent, so only the command line can seat it:"
                " name it with tabletop play --against"
            )


def _field(key: str, option: Option) -> dict[str, Any]:
    field = {"key": key, "about": option.about, "valid": option.valid, "default": option.default}
    if type(option) not in _TYPED:
        return field | {"kind": "file"}
    if isinstance(option, Switch):
        return field | {"kind": "checkbox"}
    if isinstance(option, Choice):
        return field | {"kind": "select", "choices": option.choices}
    is_word = isinstance(option.default, str | None)
    return field | {"kind": "text", "default": (str if is_word else json.dumps)(option.default)}


def _value(key: str, option: Option, value: Any, uploads: Path) -> Any:
    if type(option) not in _TYPED:
        if not isinstance(value, Mapping):
            raise ValueError(f"{key} takes a file that the page sends, and no path")
        return str(_received(value, uploads / key))
    is_typed = isinstance(value, str) and not isinstance(option, Choice)
    return parse_value(value.strip()) if is_typed else value


def _received(upload: Mapping[str, str], folder: Path) -> Path:
    """A copy of a file that the page has sent. It keeps its ending, which may tell its kind."""
    file = folder / ("upload" + "".join(re.findall(r"\.\w{1,8}$", upload["name"])))
    folder.mkdir(exist_ok=True)
    file.write_bytes(base64.b64decode(upload["content"], validate=True))
    return file


def _files_inside(parts: Mapping[str, Any], folder: Path) -> dict[str, str]:
    """In place of each path among a saved game's options, that of the copy which it carries."""
    paths, inside = {}, parts.get("files", {})
    for key, option in find_game(parts["game"]).options.items():
        if type(option) not in _TYPED and isinstance(path := parts["options"].get(key), str):
            if key not in inside:
                raise ValueError(
                    f"its {key} is a file that it does not hold, so only tabletop play --continue"
                    " can open it"
                )
            paths[key] = str(_received({"name": path, "content": inside[key]}, folder / key))
    return paths


def _entry(parts: Mapping[str, Any], **place: Any) -> dict[str, Any]:
    title, agents = find_game(parts["game"]).title, [*map(str, parts["agents"])]
    return {"title": title, "agents": agents, "moves": len(parts["moves"]), **place}
