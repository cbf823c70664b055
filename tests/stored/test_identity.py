import json
import pickle
import shutil

import pytest

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker
from tabletop_envs.formats.envelope import Format, reading
from tabletop_envs.formats.exact_json import integer, to_json
from tests.every_game import SAMPLES

MARS = "terraforming_mars_v0"
NOTE = Format("note", {"seed": int}, [lambda old: old | {"seed": old["key"]}])


def through_doubles(text):
    """As `jq` and JavaScript read it."""
    return json.loads(text, parse_int=lambda digits: int(float(digits)))


@pytest.mark.parametrize("number", [0, 2**53 - 1, 2**53 + 1, -(2**53) - 1, 2**64 - 1])
def test_integers_survive_a_reader_that_has_only_doubles(number):
    assert integer(through_doubles(to_json({"a": [(number,)]}))["a"][0][0]) == number
    assert NOTE.open(through_doubles(json.dumps(NOTE.wrap({"seed": number}))))["seed"] == number


def test_an_older_version_is_upgraded_and_a_newer_one_is_refused():
    old = {"format": "note", "format_version": 1, "key": 2**60}
    assert NOTE.open(old)["seed"] == 2**60
    with pytest.raises(ValueError, match="reads up to 2"):
        NOTE.open(old | {"format_version": 3})
    with pytest.raises(ValueError, match=r"a\.json: a part is missing.*key"), reading("a.json"):
        NOTE.open({"format": "note", "format_version": 1})


def test_a_setup_keeps_its_revision(add_game):
    game = kuhn_poker.GAME
    name = add_game(game, revision=2, earlier_revisions={1: game.configure})
    assert te.Setup(name, {}).revision == 2
    for revision in (1, 2):
        setup = te.Setup(name, {}, revision)
        assert pickle.loads(pickle.dumps(setup)).revision == revision
        assert te.Setup.from_identity(setup.identity).revision == revision
    with pytest.raises(ValueError, match="no rules revision 3"):
        te.Setup.from_identity(setup.identity | {"revision": 3})


def test_a_setup_keeps_its_deck_when_the_file_changes_or_goes(tmp_path):
    deck = shutil.copy(SAMPLES / "0.1.0/decks/landmarks.csv", tmp_path / "mine.csv")
    setup = te.Setup("terra_v0", {"deck": deck})
    deck.write_bytes(deck.read_bytes().replace(b"2888", b"2850"))
    assert "deck file has changed" in te.Setup("terra_v0", {"deck": deck}).differences(
        setup.identity
    )
    assert te.Setup.from_identity(setup.identity).config.cards == setup.config.cards
    deck.unlink()
    twin = pickle.loads(pickle.dumps(setup))
    assert (twin.config.cards, twin.identity) == (setup.config.cards, setup.identity)


@pytest.mark.parametrize(
    ("name", "table", "change"),
    [
        (MARS, {}, {"world_government": False}),
        (MARS, {"venus": True}, {"world_government": True}),
        (MARS, {}, {"corporations": [None, None]}),
        (MARS, {}, {"solo_goal": "tr63"}),
        (MARS, {"num_players": 1}, {"draft": True}),
        (MARS, {"corporations": ["Helion", "Ecoline"]}, {"beginner": True}),
        ("terra_v0", {}, {"knowledge": [0.5, 0.5]}),
        ("terakh_v0", {"house": {"Elder": [0, -2]}}, {"reward": "score", "max_steps": 9}),
        ("terakh_v0", {}, {"layout": "strip"}),
        ("unearth_v0", {}, {"tableaus": "all"}),
    ],
)
def test_options_that_change_nothing_are_no_difference(name, table, change):
    one, other = te.Setup(name, table), te.Setup(name, table | change)
    assert one.differences(other.identity) == other.differences(one.identity) == ""


@pytest.mark.parametrize(
    ("name", "table", "change", "culprit"),
    [
        (MARS, {}, {"world_government": True}, "world_government"),
        (MARS, {}, {"corporations": [None, None], "turmoil": True}, "turmoil"),
        (MARS, {"num_players": 1}, {"solo_goal": "tr63"}, "solo_goal"),
        (MARS, {"corporations": ["Helion", None]}, {"beginner": True}, "beginner"),
        ("terra_v0", {}, {"knowledge": [0.5, 0.6]}, "knowledge"),
        ("unearth_v0", {}, {"num_players": 3}, "num_players"),
        ("tectonica_v0", {}, {"middle": 13}, "middle"),
    ],
)
def test_an_option_that_changes_the_game_is_named(name, table, change, culprit):
    fault = te.Setup(name, table).differences(te.Setup(name, table | change).identity)
    assert fault.startswith(f"it has {culprit}=")
