"""Exported replays, opened as files in a real browser."""

from functools import partial
from random import Random

import pytest
from selenium.webdriver import Keys

import tabletop_envs as te
from tabletop_envs.testing.sampling import random_play
from tabletop_experiments import analysis
from tabletop_experiments.cli import main
from tabletop_experiments.play.session import Session
from tabletop_experiments.replays import Replay
from tests.every_game import every_game

pytestmark = pytest.mark.slow


@pytest.fixture
def export(page, tmp_path):
    def export(name, *flags, **options):
        *_, state = random_play(te.new_game(name, 0, **options), Random(0))
        replay, file, html = Replay.of(state, 0), tmp_path / "game.json", tmp_path / "game.html"
        replay.save(file)
        assert main(["replay", str(file), "--html", str(html), *flags]) == 0
        page.open(html.as_uri())
        return replay

    return export


@pytest.fixture
def review(monkeypatch):
    """With few playouts, which exact chances do not need."""
    monkeypatch.setattr(analysis, "review", partial(analysis.review, playouts=8))
    return analysis.review


@every_game
def test_a_replay_tells_each_seats_view_offline(name, page, export):
    replay = export(name, "--seat", "1", max_steps=16)
    states = [*replay.states()]

    def shows(number, seat):
        picture = states[number].picture(seat)
        abouts = "return [...document.querySelectorAll('#board [data-about]')]"
        abouts = page.run(abouts + ".map((piece) => piece.dataset.about)")
        assert abouts == [piece.about.strip() for piece in picture.pieces if piece.about]
        assert page.texts("#caption") == [" ".join(replay.events(seat)[number])]

    shows(0, 1)
    page.click("#next")
    first = next(number for number, told in enumerate(replay.events(1)) if told and number)
    shows(first, 1)
    page.select("#seat", "seat 0 (player)")
    page.press(Keys.END)
    shows(len(replay), 0)
    assert " ".join(page.texts("#log li")[1:]) == " ".join(replay.final.events(0))
    assert page.text("#result")
    page.press(Keys.LEFT)
    assert not page.text("#result")
    page.click("#run")
    page.wait("#result:not([hidden])")
    page.point(page.all("#board [data-about]")[-1])
    assert page.text("#tip h3")
    page.click("#rules")
    assert page.texts("dialog p") == replay.setup.game.rules_text.split("\n")
    assert not page.text("#review, #curve")
    assert page.run("return [...document.fonts].map((font) => font.status)") == ["loaded"] * 2
    assert page.run("return performance.getEntriesByType('resource').length") == 0


def test_a_review_leads_to_the_costliest_moves(page, export, review):
    replay = export("tectonica_v0", "--review", middle=9)
    found = review(replay)
    worst = found.seats[0].costliest[0]
    labels = [*replay.states()][worst.move - 1].labels()
    assert len(page.all("#curve polyline")) == 2
    assert page.place("#curve svg")
    page.click("#mistakes button")
    for move in (worst.played, worst.better):
        assert (move.text if move.line else labels[move.action]) in page.text("#caption")
    assert page.text("#count") == f"{worst.move - 1} of {len(replay)}"
    assert f"seat 0: {found.curve[worst.move - 1][0]:.0%}" in page.text("#curve p")


def test_the_end_of_a_game_links_to_its_review(page, sit_down, review):
    session = Session.new("tectonica_v0", {"middle": 9}, ["random"], seed=0)
    while not session.state.is_over:
        session.let_agent_move() if session.is_waiting else session.move(max(session.legal_moves()))
    sit_down(session)
    page.point("#review", presses=1)
    page.wait("#mistakes button")
    assert page.place("#mistakes button")
