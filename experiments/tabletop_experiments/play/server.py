"""The local server. It answers only its own origin and token."""

import logging
import secrets
import socket
import threading
import webbrowser
from string import Template

from flask import Flask, Response, abort, jsonify, redirect, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server
from werkzeug.wrappers import Response as BaseResponse

from tabletop_envs.core import Integer, read_option
from tabletop_envs.core.drawing import font_file
from tabletop_experiments.play.lobby import Lobby
from tabletop_experiments.play.routes import game_routes, start_routes
from tabletop_experiments.replays.page import PAGES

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


def play_in_browser(lobby: Lobby, port: int, *, opens: bool) -> None:
    """Until Ctrl-C."""
    ticket = secrets.token_hex(24)
    server, address = server_for(lobby, port, ticket if opens else None)
    print(f"Play at {address} and press Ctrl-C here when you are done.", flush=True)
    if opens:  # a browser that runs in the terminal would block until it is closed
        entrance = f"http://{HOST}:{server.port}/?ticket={ticket}"
        threading.Thread(target=webbrowser.open, args=(entrance,), daemon=True).start()
    server.serve_forever()


def server_for(
    lobby: Lobby, port: int = 0, ticket: str | None = None
) -> tuple[BaseWSGIServer, str]:
    """And its address, which has a token that other users of this machine cannot guess."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        listener = socket.create_server((HOST, read_option("port", _PORT, port)))
    except OSError as error:
        raise ValueError(f"cannot use port {port}: {error.strerror}") from None
    with listener:
        port, token = listener.getsockname()[1], secrets.token_hex(24)
        app = app_for(lobby, port, token, ticket)
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    return server, f"http://{HOST}:{port}/?token={token}"


def app_for(lobby: Lobby, port: int, token: str, ticket: str | None = None) -> Flask:
    """A `ticket` leads to the token once, since other users can read a browser's command line."""
    tickets = {ticket: token} if ticket else {}
    app = Flask(__name__, static_folder=str(PAGES), static_url_path="/pages")
    app.config["MAX_CONTENT_LENGTH"] = 4096
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    @app.before_request
    def refuse_strangers() -> BaseResponse | None:
        host = request.headers.get("Host")
        if host not in hosts:
            abort(403, f"this game answers only at {HOST}:{port}")
        is_own = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if not is_own or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            abort(403, "this game answers only its own page: type its address into the browser")
        if tickets.pop(request.args.get("ticket", ""), None):
            return redirect(f"/?token={token}")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "open the whole address that tabletop play printed last, with its token")
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.endpoint == "game.replay_page":
            response.headers["Content-Security-Policy"] = _REPLAY_POLICY
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int]:
        is_bug = getattr(error, "original_exception", None)
        message = "something failed, and the terminal says why" if is_bug else error.description
        return jsonify(error=message), error.code or 500

    @app.errorhandler(ValueError)
    def refuse(error: ValueError) -> tuple[Response, int]:
        return jsonify(error=str(error)), 400

    @app.get("/")
    def home() -> BaseResponse:
        place = f"/games/{len(lobby.sessions) - 1}/" if lobby.sessions else "/start/"
        return redirect(f"{place}?token={token}")

    @app.get("/fonts/<any(regular, bold):weight>.ttf")
    def font(weight: str) -> Response:
        return send_file(font_file(bold=weight == "bold"), "font/ttf")

    def page(name: str) -> str:
        return Template((PAGES / name).read_text("utf-8")).substitute(token=token)

    app.register_blueprint(start_routes(lobby, page("start.html")), url_prefix="/start")
    app.register_blueprint(game_routes(lobby, page("play.html")), url_prefix="/games/<int:number>")
    return app
