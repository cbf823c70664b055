"""What the start page and a game's page can ask for. A game tells only what the seat may know."""

import contextlib
import threading
import traceback
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from flask import Blueprint, Response, abort, request

from tabletop_envs.formats import refusing_damage
from tabletop_envs.runtime import find_game, game_names
from tabletop_experiments.play.lobby import Lobby
from tabletop_experiments.play.session import NotSavedError, Session
from tabletop_experiments.replays.page import html_of
from tabletop_experiments.replays.replay import MOST_BYTES

Json = dict[str, Any]


def start_routes(lobby: Lobby, html: str) -> Blueprint:
    routes = Blueprint("start", __name__)

    @routes.before_request
    def allow_files() -> None:
        request.max_content_length = 2 * MOST_BYTES

    @routes.get("/")
    def page() -> str:
        return html

    @routes.get("/games")
    def games() -> Json:
        titles = [(name, find_game(name).title) for name in game_names()]
        return {"games": titles, "unfinished": lobby.unfinished(), "folder": str(lobby.folder)}

    @routes.get("/games/<name>")
    def form(name: str) -> Json:
        return lobby.form(name)

    @routes.post("/new")
    def new() -> Json:
        with refusing_damage():
            body = request.get_json()
            parts = body["game"], dict(body["options"]), list(body["against"]), body["seat"]
            return {"number": lobby.start(*parts)}

    @routes.post("/continue")
    def go_on() -> Json:
        with refusing_damage():
            body = request.get_json()
            if "upload" in body:
                return {"number": lobby.go_on_with_upload(body["upload"])}
            return {"number": lobby.go_on_with_saved(body["file"])}

    return routes


def view_of(session: Session) -> Json:
    """All that the page is told about a game."""
    state, seat = session.state, session.seat
    picture, names = state.picture(seat), session.setup.action_names
    before = picture if session.last_seen is state else session.last_seen.picture(seat)
    return {
        "title": session.setup.game.title,
        "rules": session.setup.game.rules_text,
        "seat": seat,
        "agents": session.names,
        "step": session.step,
        "player": state.player,
        "picture": picture.svg(),
        "marks": picture.changed_since(before, state.changed(seat)),
        "text": state.describe(seat),
        "question": state.question(seat),
        "choices": [(action, label, names[action]) for action, label in state.labels(seat).items()],
        "events": [(event, event.seat) for event in state.events(seat)],
        "is_mid_move": session.is_mid_move,
        "why_final": session.why_final,
        "result": session.result(),
    }


def game_routes(lobby: Lobby, html: str) -> Blueprint:
    routes = Blueprint("game", __name__)
    locks: dict[int, threading.Lock] = {}

    @contextlib.contextmanager
    def game(number: int) -> Iterator[Session]:
        if number >= len(lobby.sessions):
            abort(404, f"there is no game {number}")
        with locks.setdefault(number, threading.Lock()):
            yield lobby.sessions[number]

    @contextlib.contextmanager
    def order(number: int) -> Iterator[tuple[Session, Json]]:
        """With a request's body. One from a page that is out of date changes nothing."""
        body = request.get_json()
        if not isinstance(body, dict) or "step" not in body:
            abort(400, 'expected a JSON object with the "step" of the view')
        with game(number) as session:
            if body["step"] != session.step:
                abort(409, "the game has moved on, perhaps in another tab")
            yield session, body

    def finished(number: int) -> Session:
        with game(number) as session:
            if not session.state.is_over:
                abort(409, "the replay shows every secret, so it comes at the end")
            return session

    @lru_cache(maxsize=4)
    def replay_html(session: Session, review: bool) -> str:
        return html_of(session.replay, session.seat, review=review)

    @routes.get("/")
    def page(number: int) -> str:
        with game(number):
            return html

    @routes.get("/view")
    def view(number: int) -> Json:
        with game(number) as session:
            return view_of(session)

    @routes.post("/move")
    def move(number: int) -> Json:
        with order(number) as (session, body):
            session.move(body.get("action", ""))
            return view_of(session)

    @routes.post("/take-back")
    def take_back(number: int) -> Json:
        with order(number) as (session, _):
            session.take_back()
            return view_of(session)

    @routes.post("/advance")
    def advance(number: int) -> Json:
        """The agents move until there is news, or with "all" until the person's turn."""
        with order(number) as (session, body):
            since = len(session.replay)
            try:
                while session.is_waiting:
                    session.let_agent_move()
                    if not body.get("all") and session.state.events(session.seat, since):
                        break
            except NotSavedError:
                raise
            except Exception:
                traceback.print_exc()
                abort(500, 'an agent failed, and the terminal says why. "Go on" lets it try again')
            return view_of(session)

    @routes.post("/targets")
    def targets(number: int) -> Json:
        with order(number) as (session, body):
            if not isinstance(actions := body.get("actions"), list):
                abort(400, 'expected a list of "actions"')
            found = session.targets(actions).items()
            return {"targets": [(a, *then) for a, labels in found for then in labels.items()]}

    @routes.post("/hint")
    def hint(number: int) -> Json:
        with order(number) as (session, _):
            return {"hints": [hint._asdict() for hint in session.hints()]}

    @routes.post("/rematch")
    def rematch(number: int) -> Json:
        with order(number) as (session, _):
            return {"number": lobby.rematch(session)}

    @routes.get("/replay.json")
    def replay_file(number: int) -> Response:
        return Response(finished(number).replay.to_json(), mimetype="application/json")

    @routes.get("/replay.html")
    def replay_page(number: int) -> str:
        return replay_html(finished(number), "review" in request.args)

    return routes
