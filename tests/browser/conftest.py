import os
import shutil
import threading

import pytest

from tabletop_experiments.play.server import server_for

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """TABLETOP_TEST_BROWSER names the program, and then these tests are never skipped."""
    names = "chromium", "chromium-browser", "google-chrome"
    path = os.environ.get("TABLETOP_TEST_BROWSER") or next(
        filter(None, map(shutil.which, names)), ""
    )
    if not path:
        pytest.skip("no browser: put chromium on PATH, or set TABLETOP_TEST_BROWSER")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS, timeout=180_000)


@pytest.fixture
def page(browser):
    """A page that must raise no script error."""
    context, errors = browser.new_context(viewport={"width": 1500, "height": 950}), []
    context.set_default_timeout(120_000)
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture
def serve():
    """Gives the address of a session's page."""
    servers = []

    def start(session):
        server, address = server_for(session)
        servers.append(server)
        threading.Thread(target=servers[-1].serve_forever, args=(0.05,), daemon=True).start()
        return address

    yield start
    for server in servers:
        server.shutdown()
