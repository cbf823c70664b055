"""The playing page and the replay page, in a real browser."""

import json
from pathlib import Path
from random import Random

import tabletop_envs as te
from tabletop_envs.testing.sampling import random_play
from tabletop_experiments.play.session import Session
from tabletop_experiments.replay_export import html_of
from tabletop_experiments.replays import Replay
from tests.every_game import every_game

DECK = Path(__file__).parents[2] / "examples" / "terra-deck.csv"
SHORT = {"terakh_v0": {"max_rounds": 4}}
MARKUP = "<img src=x onerror=document.title=1></text></script><b>&amp;"

#: Waits until the page is idle. Gives a point on a clickable shape, or else on a move's button.
TARGET = """async ([onBoard, share]) => {
  while (document.body.ariaBusy !== "false") await new Promise((resume) => setTimeout(resume, 2));
  const pick = (query) => {
    const all = document.querySelectorAll(query);
    return all[Math.floor(share * all.length)];
  };
  for (const target of [onBoard && pick("#board .open:not(.chosen)"), pick("#moves button")]) {
    if (!target) continue;
    target.scrollIntoView({ block: "nearest" });
    const box = target.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (document.elementFromPoint(x, y) === target) return [x, y, target.matches(".open")];
  }
}"""


def settle(page):
    page.wait_for_selector('body[aria-busy="false"]')


def sit_down(page, address):
    page.goto(address)
    page.uncheck("#slowly")
    settle(page)


def click_to_the_end(page):
    """Gives the number of clicks on the board."""
    rng, on_board = Random(0), 0
    while target := page.evaluate(TARGET, [rng.random() < 0.6, rng.random()]):
        page.mouse.click(*target[:2])
        on_board += target[2]
    assert page.text_content("#error") == ""
    return on_board


def names(page):
    return page.locator("#moves button").all_text_contents()


@every_game
def test_each_game_is_played_to_its_end_by_clicking(name, page, serve):
    session = Session(name, SHORT.get(name, {}), ["heuristic"], seed=1)
    sit_down(page, serve(session))
    assert click_to_the_end(page) > 0
    state = session.state
    assert (state.is_over, state.is_truncated) == (True, False)
    assert page.locator("#log li").count() == state.record.steps
    scores = page.locator("#result tr").nth(3).locator("td").all_inner_texts()
    assert scores == [str(score) for score in state.scores()]
    with page.expect_download() as download:
        page.click("text=as JSON")
    assert Replay.load(download.value.path()).final.record == state.record


def test_clicks_narrow_the_moves_and_a_reload_keeps_the_game(page, serve):
    deals = (te.new_game("tectonica_v0", seed) for seed in range(10_000))
    seed = next(n for n, deal in enumerate(deals) if [*deal.record.dice] == [1, 1, 1, 0, 1, 2])
    session = Session("tectonica_v0", {}, ["random"], seed=seed)
    sit_down(page, serve(session))
    dice = page.locator("#board .open")
    dice.nth(5).click()
    dice.nth(0).click()
    assert (names(page)[0], len(names(page))) == ("keep 1 6 6", 7)
    assert page.locator("#board .chosen").count() == 3
    page.click("#moves button")
    settle(page)
    before = page.inner_html("#board")
    page.reload()
    settle(page)
    assert page.locator("#log li").all_text_contents() == ["You: keep 1 6 6"]
    assert page.inner_html("#board") == before
    page.fill("#filter", "STOP")
    page.press("#filter", "Enter")
    settle(page)
    assert session.log()[1] == (0, "stop rolling")


def test_a_hint_and_the_others_moves(page, serve):
    session = Session("terra_v0", {}, ["random", "heuristic"], seat=2, seed=1)
    page.goto(serve(session))
    settle(page)
    seen = [f"Seat {seat} ({session.names[seat]}): {move}" for seat, move in session.log()]
    assert page.locator("#log .fresh").all_text_contents() == seen != []
    hint = session.setup.action_names[session.hint()]
    page.click("#hint")
    settle(page)
    assert page.text_content("#status") == f"Hint: {hint}"
    page.click("#moves .chosen")
    settle(page)
    assert session.log()[len(seen)] == (2, hint)


def test_a_stale_tab_catches_up(page, serve):
    session = Session("tectonica_v0", {}, ["random"], seed=1)
    sit_down(page, serve(session))
    session.move("keep none")
    page.click("#moves button")
    settle(page)
    assert "moved on" in page.text_content("#error")
    assert (names(page), len(session.log())) == ([*session.legal_moves().values()], 1)


def test_a_decks_text_stays_text(page, serve, tmp_path):
    version, heads, *rows = DECK.read_text(encoding="utf-8").splitlines()
    marked = [f'"{MARKUP}{row[1:]}' if row[0] == '"' else MARKUP + row for row in rows]
    (tmp_path / "deck.csv").write_text("\n".join([version, heads, *marked]), encoding="utf-8")
    session = Session("terra_v0", {"deck": tmp_path / "deck.csv"}, ["random"], seed=1)
    session.names[1] = MARKUP
    sit_down(page, serve(session))
    click_to_the_end(page)
    with page.expect_popup() as popup:
        page.click("text=watch it")
    popup.value.wait_for_selector("#board svg")
    popup.value.click("#last")
    for tab in (page, popup.value):
        assert MARKUP in tab.text_content("#board")
        assert MARKUP in tab.text_content("#result")
        assert tab.locator("img, b").count() == 0
        assert tab.title().startswith("Terra")


def test_a_replay_page_steps_through_each_seats_view_offline(page, tmp_path):
    *_, state = random_play(te.new_game("terraforming_mars_v0", 0, max_steps=6), Random(0))
    replay, file, fetched = Replay.of(state, 0), tmp_path / "game.html", []
    file.write_text(html_of(replay, seat=1), encoding="utf-8")
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(file.as_uri())
    page.wait_for_selector("#board svg")

    def shows(number, seat):
        svg = json.dumps([*replay.states()][number].picture(seat).svg())
        parsed = f"new DOMParser().parseFromString({svg}, 'image/svg+xml').documentElement"
        assert page.evaluate(f"{parsed}.isEqualNode(document.querySelector('#board svg'))")
        assert page.text_content("#status") == f"{number} of 6. {replay.captions(seat)[number]}"

    shows(0, 1)
    page.click("#next")
    shows(1, 1)
    page.select_option("#seat", "0")
    shows(1, 0)
    page.keyboard.press("End")
    shows(6, 0)
    assert page.is_visible("#result")
    page.click("#log li >> nth=5")
    shows(5, 0)
    assert not page.is_visible("#result")
    page.click("#run")
    page.wait_for_selector("#result")
    assert page.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"] * 2
    assert fetched == [file.as_uri()]
