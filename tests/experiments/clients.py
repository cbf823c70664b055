"""Requests to the playing page's server, without a socket."""

from urllib.parse import urljoin

from flask.testing import FlaskClient

from tabletop_experiments.play.server import app_for

TOKEN = "0123abcd"


class _Client(FlaskClient):
    def open(self, route, **request):
        if isinstance(route, str):
            route = urljoin("/games/0/", route) + f"?token={TOKEN}" * ("?" not in route)
        return super().open(route, **request)


def client_for(lobby):
    """A route without a leading slash is one of the first game's."""
    app = app_for(lobby, 8000, TOKEN)
    app.config["SERVER_NAME"] = "127.0.0.1:8000"
    app.test_client_class = _Client
    return app.test_client()
