"""The local page. It answers only its own origin and token, with what the seat may know."""

import contextlib
import logging
import secrets
import socket
import threading
import traceback
import webbrowser
from collections.abc import Iterator
from string import Template
from typing import Any

from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from tabletop_envs.core import Integer, read_option
from tabletop_envs.core.drawing import font_file
from tabletop_experiments.play.session import Session
from tabletop_experiments.replays import Replay
from tabletop_experiments.replays.page import PAGES, html_of

HOST = "127.0.0.1"
_PORT = Integer(0, 0, 2**16 - 1, "")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
#: A replay is one file, with its script inside.
_REPLAY_POLICY = "default-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


def play_in_browser(session: Session, port: int, *, opens: bool) -> None:
    """Until Ctrl-C."""
    server, address = server_for(session, port)
    print(f"Play at {address} and press Ctrl-C here when you are done.", flush=True)
    if opens:  # a browser that runs in the terminal would block until it is closed
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.serve_forever()


def server_for(session: Session, port: int = 0) -> tuple[BaseWSGIServer, str]:
    """And its address, which has a token that other users of this machine cannot guess."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        listener = socket.create_server((HOST, read_option("port", _PORT, port)))
    except OSError as error:
        raise ValueError(f"cannot use port {port}: {error.strerror}") from None
    with listener:
        port, token = listener.getsockname()[1], secrets.token_hex(24)
        app = app_for(session, port, token)
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    return server, f"http://{HOST}:{port}/?token={token}"


def view_of(session: Session) -> dict[str, Any]:
    """All that the page is told about a game."""
    state, seat = session.state, session.seat
    return {
        "title": session.setup.game.title,
        "rules": session.setup.game.rules_text,
        "seat": seat,
        "agents": session.names,
        "has_hints": session.adviser is not None,
        "step": state.record.steps,
        "player": state.player,
        "picture": state.picture(seat).svg(),
        "text": state.describe(seat),
        "legal": list(session.legal_moves().items()),
        "log": session.log(),
        "result": session.result(),
    }


def app_for(session: Session, port: int, token: str) -> Flask:
    app = Flask(__name__, static_folder=str(PAGES), static_url_path="/pages")
    app.config["MAX_CONTENT_LENGTH"] = 4096
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    lock = threading.Lock()

    @app.before_request
    def refuse_strangers() -> None:
        host = request.headers.get("Host")
        if host not in hosts:
            abort(403, f"this game answers only at {HOST}:{port}")
        is_own = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if not is_own or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            abort(403, "this game answers only its own page: type its address into the browser")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "open the whole address that tabletop play printed, with its token")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.endpoint == "replay_page":
            response.headers["Content-Security-Policy"] = _REPLAY_POLICY
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    @contextlib.contextmanager
    def order() -> Iterator[dict[str, Any]]:
        """A request's body. One from a stale page, or from a double click, changes nothing."""
        body = request.get_json()
        if not isinstance(body, dict) or "step" not in body:
            abort(400, 'expected a JSON object with the "step" of the view')
        with lock:
            if body["step"] != session.state.record.steps:
                abort(409, "the game has moved on, perhaps in another tab")
            try:
                yield body
            except ValueError as error:
                abort(400, str(error))

    def finished_replay() -> Replay:
        with lock:
            if not session.state.is_over:
                abort(409, "the replay shows every secret, so it comes at the end")
            return session.replay()

    @app.get("/")
    def page() -> str:
        return Template((PAGES / "play.html").read_text("utf-8")).substitute(token=token)

    @app.get("/fonts/<any(regular, bold):weight>.ttf")
    def font(weight: str) -> Response:
        return send_file(font_file(bold=weight == "bold"), "font/ttf")

    @app.get("/view")
    def view() -> Response:
        with lock:
            return jsonify(view_of(session))

    @app.post("/move")
    def move() -> Response:
        with order() as body:
            session.move(body.get("action", ""))
            return jsonify(view_of(session))

    @app.post("/advance")
    def advance() -> Response:
        """One move of an agent, or with "all" every one up to the person's next."""
        with order() as body:
            try:
                while session.is_waiting:
                    session.let_agent_move()
                    if not body.get("all"):
                        break
            except Exception:
                traceback.print_exc()
                abort(500, "an agent failed, and the terminal says why. Reload to let it try again")
            return jsonify(view_of(session))

    @app.post("/hint")
    def hint() -> Response:
        with order():
            return jsonify(action=session.hint())

    @app.get("/replay.json")
    def replay_file() -> Response:
        return Response(finished_replay().to_json(), mimetype="application/json")

    @app.get("/replay.html")
    def replay_page() -> str:
        return html_of(finished_replay(), session.seat)

    return app
