"""The start page, in a real browser."""

from pathlib import Path

import pytest
from selenium.webdriver import Keys

from tabletop_experiments.play.session import Session
from tests.browser.games import late

pytestmark = pytest.mark.slow

DECK = Path(__file__).parents[2] / "examples" / "terra-deck.csv"
MARKUP = "<img src=x onerror=document.title=1></text></script><b>&amp;"


def choose_game(page, title, option):
    page.settle()
    page.click(next(label for label in page.all("#games label") if label.text == title))
    page.wait(f'[name="{option}"]')


def test_a_game_is_set_up_and_a_mistake_is_named(page, lobby, address):
    page.open(address)
    choose_game(page, "Terraforming Mars", "prelude")
    page.select("#players", "3")
    page.select("#seat", "1")
    page.select("#opponents label:first-child select", "random (any legal move)")
    page.select("#opponents label:last-child select", "heuristic (rules of thumb)")
    page.select('[name="board"]', "hellas")
    page.click('[name="prelude"]')
    corporations = page.one('[name="corporations"]')
    corporations.clear()
    corporations.send_keys("None, Helios, None")
    page.click("#play")
    assert "Did you mean 'Helion'?" in page.text("#error")
    corporations.clear()
    corporations.send_keys("None, Helion, None", Keys.ENTER)
    page.wait("#board svg")
    [session] = lobby.sessions
    assert session.names == ["random", "human", "heuristic"]
    chosen = {"board": "hellas", "prelude": True, "corporations": [None, "Helion", None]}
    assert chosen.items() < session.setup.options.items()


def test_a_tab_of_an_earlier_game_never_moves_in_a_new_one(page, lobby, sit_down):
    first = sit_down(Session.new("tectonica_v0", {}, ["random"], seed=1))
    second = Session.new("tectonica_v0", {}, ["random"], seed=1)
    lobby.add(second)
    page.click("#choices button")
    page.browser.refresh()
    page.settle()
    page.click("#choices button")
    assert (first.step, second.step) == (2, 0)


def test_saved_games_are_continued(page, lobby, address, tmp_path):
    kept, sent = late("unearth_v0").replay, late("tectonica_v0").replay
    kept.save(lobby.folder / "kept.json")
    sent.save(tmp_path / "sent.json")
    page.open(address)
    page.point("#unfinished button", presses=1)
    page.wait("#choices button")
    assert page.texts("#log li") == kept.final.events(0)
    page.point("nav a", presses=1)
    page.wait("#options *")
    page.settle()
    assert "open now" in page.text("#unfinished")
    page.one("#upload").send_keys(str(tmp_path / "sent.json"))
    page.wait("#choices button")
    assert page.texts("#log li") == sent.final.events(0)


def test_a_decks_text_stays_text(page, lobby, address, tmp_path):
    version, heads, *rows = DECK.read_text(encoding="utf-8").splitlines()
    marked = [f'"{MARKUP}{row[1:]}' if row[0] == '"' else MARKUP + row for row in rows]
    (tmp_path / "deck.csv").write_text("\n".join([version, heads, *marked]), encoding="utf-8")
    page.open(address)
    choose_game(page, "Terra", "deck")
    page.select("#opponents select", "random (any legal move)")
    page.one('[name="deck"]').send_keys(str(tmp_path / "deck.csv"))
    page.point("#play", presses=1)
    page.wait("#choices button")
    [session] = lobby.sessions
    while not session.state.is_over:
        session.let_agent_move() if session.is_waiting else session.move(max(session.legal_moves()))
    page.browser.refresh()
    for is_replay in (False, True):
        if is_replay:
            page.point("#ending p a", presses=1)
            page.wait(".replay #board svg")
            page.click("#last")
        page.settle()
        page.point(page.piece("Card 6 was"))
        assert all(MARKUP in page.texts(part)[0] for part in ("#board", "#tip", "#log"))
        assert not page.all("img, #log b, #tip b")
        assert page.browser.title.startswith("Terra")
