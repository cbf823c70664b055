"""Unearth and Terakh under a designer's changes."""

import pytest

import tabletop_envs as te
from tabletop_agents.games.unearth.heuristic import wonder_value
from tabletop_envs.core.words import title
from tabletop_envs.games.unearth.actions import TOKEN
from tabletop_envs.games.unearth.components import Card, Wonder
from tabletop_envs.games.unearth.rings import RING_NUMBERS, RINGS
from tests.games.unearth.positions import Table, ruins


@pytest.mark.parametrize(("throw", "is_claimed"), [(4, False), (5, True)])
def test_a_ruin_is_claimed_at_its_new_value(throw, is_claimed):
    table = Table(changes={"green 17": {"claim value": 5}})
    assert table.seen("sites[0].claim_value") == pytest.approx([5 / 21])
    assert "green 17, at 0 of 5" in table.state.describe(0)
    assert "0 of 5" in table.state.picture(0).svg()
    table.throws(d8=throw).play("roll d8 on site 1")
    assert table.players[0].claimed == ruins("green 17") * is_claimed


def test_wonders_sets_and_cities_score_what_the_changes_say():
    changes = {
        "Palace of Relics": {"points": 11},
        "Temple of Flames": {"points each": 3},
        "Set of five colours": {"points": 1},
        "City of Ash": {"points": 2},
        "Greater token 8": {"points": 15},
    }
    table = Table(changes=changes).built("Palace of Relics", "Temple of Flames")
    me = table.players[0]
    me.claimed = ruins("green 9", "purple 9", "peach 11", "grey 9", "City of Ash")
    me.tokens[5] = 1
    summary = table.state.setup.game.summary(table.s, table.state.setup.config, 0)
    parts = [summary[f"{part}_points"] for part in ("named", "set", "city", "token")]
    assert parts == [11 + 3 * 3, 1, 2, 15]
    text = table.state.setup.game.describe(table.s, table.state.setup.config, 0)
    assert "Palace of Relics: 11 points" in text
    assert "Temple of Flames: 3 points per red stone" in text
    rules = table.state.setup.game.rules_text
    assert all(
        part in rules for part in ("worth 6 to 15", "colours 1 more", "points 11 instead of 6")
    )
    red = RINGS[RING_NUMBERS[6, 0, 0, 0]]
    assert wonder_value(table.s, red, TOKEN) == pytest.approx((6 + 4 * 7 + 15) / 6)


def test_the_deck_and_the_display_have_only_what_the_changes_leave():
    changes = {title(wonder): {"banned": True} for wonder in Wonder if wonder >= 4}
    changes |= {"Forlorn": {"banned": True}, "Restoration": {"copies": 5}}
    changes |= {"green 9": {"stones": 0}}
    s = te.new_game("unearth_v0", 0, changes=changes).record
    held = [s.deck[card] + sum(player.hand[card] for player in s.players) for card in Card]
    assert (held, s.display) == ([5, 5, 5, 5, 4, 4, 3, 0, 2, 5], 0b1111)
    with pytest.raises(ValueError, match="leave 4 Named Wonders, and this game needs 5"):
        te.Setup("unearth_v0", {"num_players": 3, "changes": changes})


def test_terakhs_changes_are_rows_of_its_tables():
    changes = {
        "elder": {"defence": 0},
        "Shade borrow": {"mods": 1},
        "Berserk": {"rune": "none", "copies": 9},
        "Fate": {"rune": "Aqua"},
        "Terakh Crisis": {"banned": True},
    }
    house = {"Elder": [-2, 0], "Shade: borrow": [1, 1], "Berserk": [9, None], "Fate": [6, "aqua"]}
    house["Terakh Crisis"] = [0, None]
    changed, housed = (te.Setup("terakh_v0", o) for o in ({"changes": changes}, {"house": house}))
    assert changed.config.tables == housed.config.tables != te.Setup("terakh_v0", {}).config.tables
    assert changed.game.rules_text.startswith(housed.game.rules_text)
    assert (
        "Berserk: copies 9 instead of 6, rune none instead of infernal." in changed.game.rules_text
    )
    with pytest.raises(ValueError, match="give only one"):
        te.Setup("terakh_v0", {"changes": changes, "house": house})


def test_terakhs_deck_has_a_limit():
    names = "Berserk", "Weakness", "Penetrate", "Fate"
    with pytest.raises(ValueError, match="the deck would have 97 cards, and 96 is the most"):
        te.Setup("terakh_v0", {"changes": {name: {"copies": 12} for name in names}})
