"""The playing page, in a real browser."""

from random import Random

import pytest
from selenium.webdriver import Keys

import tabletop_envs as te
from tabletop_envs.games.terra.areas import AREAS
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NUMBERS, CATALOG
from tabletop_experiments.play.session import Session
from tests.browser.driving import WINDOW
from tests.browser.games import late
from tests.every_game import every_game

pytestmark = pytest.mark.slow

MARS = "terraforming_mars_v0"
#: For each name on Terra's map: its area, and the areas that points on each of its letters lead to.
LABELS = """
return [...document.querySelectorAll("#board text[data-actions]")].map((label) => {
  const hits = [...label.textContent].flatMap((_, n) => [1, 3.5, 6].map((up) => {
    const [start, end] = [label.getStartPositionOfChar(n), label.getEndPositionOfChar(n)];
    const point = new DOMPoint((start.x + end.x) / 2, start.y - up);
    const { x, y } = point.matrixTransform(label.getScreenCTM());
    return document.elementFromPoint(x, y);
  }));
  return [label.textContent, [...new Set(hits.map((hit) => Number(hit.dataset.actions)))]];
});
"""


def last_move(session):
    return [move.name for move in session.state.history(0) if move.seat == 0][-1]


def has_moved_after_others(state):
    return [event.seat != 0 for event in state.events(0)[-1:]] == [True]


@every_game
def test_a_crowded_game_is_followed_and_played_to_its_end(name, page, sit_down, lobby):
    session, rng = sit_down(late(name, 2, has_moved_after_others)), Random(0)
    state = session.state
    assert page.run("return [innerWidth, document.documentElement.scrollHeight]") == [*WINDOW]
    for part in ("#board svg", "#question", "#choices button", "#log .fresh", "#undo", "#hint"):
        assert page.place(part), part
    assert page.text("#question") == state.question()
    assert page.texts("#choices button") == [*state.labels().values()]
    assert page.texts("#log li") == state.events(0)
    assert page.all("#board .changed")
    while not session.state.is_over:
        pieces = page.all("#board .open:not(.chosen)") if rng.random() < 0.5 else []
        place = page.place(rng.choice(pieces)) if pieces else None
        page.click(place or "#choices button")
        assert page.text("#error") == ""
    assert page.text("#question") == session.state.events(0)[-1]
    assert page.texts("#result tr:nth-child(4) td") == [*map(str, session.state.scores())]
    page.point("#rematch", presses=1)
    page.wait("#tools:not([hidden]) ~ * #choices button")
    assert [other.names for other in lobby.sessions] == [session.names] * 2


@pytest.mark.parametrize("target", ["#choices button", "#board .open"])
def test_a_double_click_makes_one_move(target, page, sit_down):
    session = Session.new(MARS, {"num_players": 1, "corporations": ["Helion"]}, ["random"], seed=0)
    sit_down(session)
    page.click(target, presses=2)
    assert len(session.replay) == 1
    page.click(target)
    assert len(session.replay) == 2


def test_every_name_on_terras_map_is_its_own_area(page, sit_down):
    session = sit_down(Session.new("terra_v0", {}, ["random"], seed=0), "when I say")
    names = {}
    for words, areas in page.run(LABELS):
        assert len(areas) == 1, words
        names.setdefault(areas[0], []).append(words)
    assert [" ".join(names[number]) for number in sorted(names)] == [area.name for area in AREAS]
    for name in ("Philippines", "Central America", "Northern Chile"):
        page.click(page.one(f'#board text[data-about^="{name}"]'))
        assert last_move(session) == name
        page.click("#undo")
        assert len(session.replay) == 0
    page.click("#choices button")
    page.click("#go")
    page.click("#undo")
    assert "another seat has moved since" in page.text("#error")
    assert len(session.replay) == 2


def test_a_terakh_unit_is_picked_shows_its_targets_and_is_put_back(page, sit_down):
    def moves(state):
        return [name for name in map(state.action_name, state.legal_actions()) if "move " in name]

    session = sit_down(late("terakh_v0", 1, lambda state: moves(state) and state.record.mana == 5))
    before, move = session.state, moves(session.state)[0]
    aiming, unit = before.copy(), f'#board [data-about*=", on {move.split()[1]}\\a"]'
    aiming.apply(move)
    page.click(unit)
    assert session.state is before
    targets = [page.one(f'#board [data-actions^="{action} "]') for action in aiming.legal_actions()]
    assert set(targets) <= set(page.all("#board .target"))
    assert page.text("#undo") == "Cancel"
    page.press(Keys.ESCAPE)
    assert not page.all("#board .target, #board .chosen")
    page.click(unit)
    page.click(targets[0])
    aiming.apply(aiming.legal_actions()[0])
    assert session.state.record == aiming.record
    page.click("#undo")
    assert session.state is before
    page.click(unit)
    page.click(f'#choices [value="{before.setup.action_number(move)}"]')
    assert (len(page.all("#board .offered")), page.text("#undo")) == (len(targets), "Cancel")
    page.click("#undo")
    assert session.state is before


def test_picked_dice_narrow_the_choices_and_a_reload_keeps_the_game(page, sit_down):
    deals = (te.new_game("tectonica_v0", seed) for seed in range(10_000))
    seed = next(n for n, deal in enumerate(deals) if [*deal.record.dice] == [1, 1, 1, 0, 1, 2])
    session = sit_down(Session.new("tectonica_v0", {}, ["random"], seed=seed))
    for die in (5, 0):
        page.click(page.all("#board .open")[die])
    assert (len(page.all("#choices button")), len(page.all("#board .chosen"))) == (7, 3)
    page.click("#choices button")
    assert last_move(session) == "keep 1 6 6"
    page.browser.refresh()
    page.settle()
    assert page.texts("#log li") == session.state.events(0)
    page.click("#undo")
    assert "shown you something new" in page.text("#error")


def test_an_opponents_cards_are_read_by_hover_focus_and_tap(page, sit_down):
    sit_down(late(MARS))
    pile = page.one('#board [data-about*="Played by seat 1"][data-about*="\\a\\a"]')
    names = [card.split(" (")[0] for card in pile.get_dom_attribute("data-about").split("\n\n")]

    def tells(shown, name):
        text = f"{name} {CATALOG[CARD_NUMBERS[name]].description}"
        return text in " ".join(shown.split())

    chips = [page.one(f'#board [data-actions][data-about^="{name} ("]') for name in names]
    page.point(chips[0])
    assert tells(page.text("#tip"), names[0])
    assert page.run("return document.querySelector('#tip').getBoundingClientRect().right") < 1280
    page.run("arguments[0].focus()", chips[0])
    page.press(Keys.RIGHT)
    assert tells(page.text("#tip"), names[1])
    page.click(chips[2], kind="touch")
    assert tells(page.text("#tip"), names[2])
    page.click(pile)
    assert all(tells(page.text("dialog"), name) for name in names)
    page.press(Keys.ESCAPE)
    assert not page.all("dialog[open]")


def test_a_first_tap_reads_a_card_and_a_second_one_plays_it(page, sit_down):
    session = sit_down(Session.new(MARS, {}, ["random"], seed=0))
    page.click("#board .open", kind="touch")
    assert ("Tap again" in page.text("#tip"), session.step) == (True, 0)
    page.click("#board .open", kind="touch")
    assert last_move(session).startswith("choose ")


def test_the_keyboard_alone_plays_and_keeps_its_focus(page, sit_down):
    session = sit_down(Session.new("terra_v0", {}, ["random"], seed=0))
    page.browser.refresh()
    page.settle()
    page.press(Keys.DOWN, Keys.ENTER)
    assert last_move(session) == AREAS[1].name
    assert page.focus == page.one("#choices button")
    page.press("/", "iceland", Keys.ENTER)
    assert (last_move(session), page.focus) == ("Iceland", page.one("#choices button"))
    page.press("b", *[Keys.DOWN] * 4)
    assert "Enter: Put a marker" in page.text("#tip")
    title, place = page.text("#tip h3"), page.focus.rect
    page.press(Keys.ENTER)
    assert (last_move(session), page.focus.rect["x"]) == (title, pytest.approx(place["x"], abs=9))
    page.press("r")
    assert session.setup.game.rules_text.splitlines()[0] in page.text("dialog")


def test_a_hint_shows_the_best_moves_with_their_chances(page, sit_down):
    session = sit_down(late("unearth_v0", 1, lambda state: len(state.legal_actions()) > 3))
    hints, labels = session.hints(), session.state.labels()
    page.press("h")
    shown = page.text("#choices button:has(mark)")
    assert len(page.all("#choices mark")) == len(hints) == 3
    assert page.texts("#choices mark") == [f"{int(100 * h.win_chance + 0.5)}%" for h in hints]
    assert all(labels[hint.action] in shown for hint in hints)
    played = len(session.replay)
    page.press(Keys.ENTER)
    assert session.state.history(0)[played].action == hints[0].action


def test_the_others_wait_a_moment_and_what_they_change_is_marked(page, sit_down):
    session = sit_down(Session.new("terra_v0", {}, ["random"], seed=0), "one by one")
    page.point("#choices button", presses=1)
    page.wait("#log .fresh")
    page.settle()
    marker = f"Seat 1's marker: {session.state.history(0)[1].name}"
    assert page.piece(marker) in page.all("#board .changed")
    assert page.piece("Seat 0's marker") not in page.all("#board .changed")


def test_a_tab_that_is_out_of_date_catches_up(page, sit_down):
    session = sit_down(Session.new("tectonica_v0", {}, ["random"], seed=1))
    session.move("keep none")
    page.click("#choices button")
    assert "moved on" in page.text("#error")
    assert (page.texts("#choices button"), session.step) == ([*session.state.labels().values()], 1)
