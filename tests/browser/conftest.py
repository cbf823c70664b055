import os
import threading

import pytest

from tabletop_experiments.play.lobby import Lobby
from tabletop_experiments.play.server import server_for
from tests.browser.driving import Page, find_driver, launch


@pytest.fixture(scope="session")
def browser():
    """TABLETOP_TEST_BROWSER is chromium or firefox. With it, these tests are never skipped."""
    name = os.environ.get("TABLETOP_TEST_BROWSER")
    if not name and not find_driver("chromium"):
        pytest.skip("no browser: put chromedriver on PATH, or set TABLETOP_TEST_BROWSER")
    with launch(name or "chromium") as driver:
        yield driver


@pytest.fixture
def page(browser):
    """A window of 1280 by 720, whose page must raise no script error."""
    page = Page(browser)
    yield page
    assert "has a fault" not in page.text("#error")
    browser.get("about:blank")


@pytest.fixture
def lobby(tmp_path):
    return Lobby(tmp_path / "games")


@pytest.fixture
def address(lobby):
    server, address = server_for(lobby)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    yield address
    server.shutdown()


@pytest.fixture
def sit_down(page, lobby, address):
    """Opens a session's page."""

    def sit_down(session, pace="at once"):
        lobby.add(session)
        page.open(address)
        page.select("#pace", pace)
        page.settle()
        return session

    return sit_down
