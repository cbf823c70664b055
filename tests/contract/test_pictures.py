"""Every game's picture, from its start to its end."""

import dataclasses
import re
from itertools import combinations
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st

import tabletop_envs as te
from tabletop_envs.core.drawing import Box, Picture, width_of
from tabletop_envs.core.drawing.lettering import font_file
from tabletop_envs.runtime import registry
from tabletop_envs.testing.contract import nothing_leaks
from tabletop_envs.testing.sampling import positions, random_options
from tests.every_game import every_game, every_table

DOCS = Path(__file__).parents[2] / "docs"
GLYPHS = set(map(chr, TTFont(font_file(bold=False)).getBestCmap()))


def faults(picture):
    """Text that is cut off by the edge, lies on other text, or is not in the typeface."""
    boxes = []
    for node in ElementTree.fromstring(picture.svg()).iterfind("{*}text"):
        x, y, size = (float(node.get(key)) for key in ("x", "y", "font-size"))
        width = width_of(node.text, size, "font-weight" in node.attrib)
        left = x - width * {"middle": 0.5, "end": 1}.get(node.get("text-anchor"), 0)
        boxes.append((node.text, Box(left, y - 0.72 * size, width, 0.9 * size)))
    for text, box in boxes:
        if min(box.x, box.y, picture.width - box.right, picture.height - box.bottom) < 0:
            yield f"{text!r} is clipped"
        if set(text) - GLYPHS:
            yield f"{text!r} lacks a glyph"
    for (text, a), (other, b) in combinations(boxes, 2):
        if a.x < b.right and b.x < a.right and a.y < b.bottom and b.y < a.bottom:
            yield f"{text!r} overlaps {other!r}"


def clickable(picture):
    lists = re.findall(r'data-actions="([^"]*)"', picture.svg())
    return {int(action) for actions in lists for action in actions.split()}


def test_faults_are_found():
    picture = Picture(100, 40)
    for text, x in (("one", 10), ("two", 20), ("語", 90)):
        picture.write(text, (x, 20))
    assert [*faults(picture)] == ["'語' is clipped", "'語' lacks a glyph", "'one' overlaps 'two'"]


@every_table
@given(seed=st.integers(0, 2**32))
def test_pictures_are_tidy_and_of_one_size(name, seats, seed):
    rng = Random(seed)
    start = te.new_game(name, seed, **random_options(name, rng, seats))
    sizes = set()
    for state in positions(start, rng, 5):
        picture = state.picture(rng.choice([max(state.player, 0), rng.randrange(seats)]))
        assert not [*faults(picture)]
        sizes.add((picture.width, picture.height))
    [(width, height)] = sizes
    assert width % 2 == height % 2 == 0, "video codecs need even sizes"


@every_game
def test_most_decisions_can_be_made_on_the_board(name):
    states = positions(te.new_game(name, 0), Random(0), 60)[:-1]
    hits = [bool(clickable(s.picture(s.player)) & set(s.legal_actions())) for s in states]
    assert sum(hits) > len(hits) / 2


@every_game
def test_a_game_has_its_rules_in_brief_and_its_picture_on_its_page(name):
    assert 100 < len(te.Setup(name, {}).game.rules_text.split()) < 450
    stem = name.rpartition("_")[0]
    assert (DOCS / "pictures" / f"{stem}.png").is_file()
    assert f"(../pictures/{stem}.png)" in (DOCS / "games" / f"{stem}.md").read_text("utf-8")


def test_the_contract_finds_a_picture_that_leaks(monkeypatch):
    def draw(s, config, seat):
        picture = Picture(400, 40)
        picture.write(s.rng, (0, 20))
        return picture

    leaky = dataclasses.replace(registry.find_game("tectonica_v0"), name="leaky_v0", draw=draw)
    monkeypatch.setitem(registry._added, leaky.name, leaky)
    with pytest.raises(AssertionError, match="picture leaks a secret"):
        nothing_leaks(leaky.name, {}, 0)


@pytest.mark.parametrize("seat", [-1, 2, "0"])
def test_a_wrong_seat_is_refused(seat):
    with pytest.raises(ValueError, match="seat must be from 0 to 1"):
        te.new_game("tectonica_v0").picture(seat)
