"""The observation and the text."""

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.games.unearth.actions import PLACE
from tabletop_envs.games.unearth.components import Wonder
from tabletop_envs.games.unearth.grid import HEX_NAMES, INNER_HEXES
from tests.games.unearth.positions import Table, ruins, take


def sixths(table, name):
    values = table.seen(f"offer.{name}")
    return {spot: round(6 * value) for spot, value in zip(HEX_NAMES, values, strict=False) if value}


def test_the_observation_says_what_a_stone_would_do_on_each_hex():
    display = "Palace of Relics", "Temple of Flames", "Temple of Fate", "Temple of Clarity"
    same, other = (take(Table().show(*display).stones("RRRR"), letter) for letter in "RY")
    for table in (same, other):
        assert {spot for spot, size in sixths(table, "ring").items() if size == 5} == {"h7", "h8"}
        assert sixths(table, "spoils")["g8"] == 4
        assert sixths(table, "named")["h8"] == 5
        assert not any(table.seen("offer", seat=1))
    assert sixths(same, "greater")["h8"] == 5
    assert not sixths(other, "greater")
    mixed = take(Table().show(*display).stones("RYBR"), "K")
    assert (sixths(mixed, "ring")["h8"], sixths(mixed, "named")["h8"]) == (5, 2)


def test_the_observation_is_from_the_observers_seat():
    table = Table(3, tableaus="all").dice(2, seat=2, d8=6).stones("YB", seat=2)
    assert table.seen("players[1].leads", seat=1) == [0, 1, 0, 0, 0]
    assert table.seen("players[2].dice[4]") == [0, 1, 0, 0, 0, 0.75, 0]
    assert table.seen("sites[1].missing") == pytest.approx([11 / 21])
    assert table.seen("tableaus[2].red_or_yellow")[HEX_NAMES.index("g7")] == -1
    assert table.seen("tableaus[1].blue_or_black", seat=1)[HEX_NAMES.index("f8")] == 1
    assert not np.any(table.seen("tableaus[0]"))


def test_a_sites_gain_counts_the_observers_secret_ruin():
    table = Table(sites=["teal 9", "grey 9"])
    assert table.players[0].dealt == ruins("teal 17")
    assert table.seen("sites[0].gain") + table.seen("sites[1].gain") == pytest.approx([0.4, 0.2])


def test_the_text_names_the_hexes_on_offer():
    text = take(Table().stones("RYB"), "K").state.describe(0)
    picture = ["        e8  e9  e10", "      f7  Y   B   f10", "    g6  R   g8  g9", "      h6  h7"]
    assert "\n".join(picture) in text
    assert "Seat 0 places a black stone." in text


def test_the_text_counts_one_point_in_the_singular():
    table = Table()
    table.players[1].wonders = 1 << Wonder.ETERNAL_FLAME
    assert "Seat 1 (player +1): 1 point in the open." in table.state.describe(0)


def latest_claims(table, seat=0):
    return [line for line in table.state.describe(seat).splitlines() if "Latest claim" in line]


def test_the_text_gives_the_roll_that_ended_a_contest():
    table = Table().dice(3, seat=1, d6a=5).dice(4, d6b=6, d4=2)
    assert latest_claims(table) == []
    table.throws(d6a=5).play("roll d6 on site 3", "play no more cards")
    boxed = "Latest claim: peach 9 was boxed. Seat 0 had d6a = 5. Seat 1 had d6a = 5."
    assert latest_claims(table, 0) == latest_claims(table, 1) == [boxed]
    table.throws(d8=7).play("roll d8 on site 4")
    assert latest_claims(table) == [
        "Latest claim: grey 15 went to seat 1. Seat 0 had d4 = 2, d6b = 6. Seat 1 had d8 = 7."
    ]


def test_the_text_gives_each_claim_of_one_card():
    table = Table(sites=("green 9", "peach 9")).dice(1, d6a=4, d4=4).dice(2, d6b=4, d6c=4)
    table.cards("Restoration").throws(d4=4, d6a=5, d6b=6, d6c=5).play("play Restoration")
    assert latest_claims(table) == [
        "Latest claim: green 9 went to seat 0. Seat 0 had d4 = 4, d6a = 5.",
        "Latest claim: peach 9 went to seat 0. Seat 0 had d6b = 6, d6c = 5.",
    ]


def test_a_linear_rule_on_the_offer_builds_rings():
    """With all other moves random, it builds over ten times as many Wonders."""
    wonders = {}
    for uses_offer in (False, True):
        batch = te.make_batch("unearth_v0", 40)
        step, live, parts = batch.reset(0), np.ones(40, bool), batch.setup.observation_slices
        wonders[uses_offer] = 0
        while live.any():
            actions, on_offer = batch.random_actions(), step.action_mask[:, PLACE]
            worth = np.where(on_offer, step.observation[:, parts["offer.ring"]], -9)
            worth[:, :INNER_HEXES] -= step.observation[:, parts["offer.spoils"]] / 2
            if uses_offer:
                actions = np.where(on_offer.any(1), PLACE.start + worth.argmax(1), actions)
            step = batch.step(actions, where=live)
            live[step.finished] = False
            wonders[uses_offer] += sum(
                batch.final_state(i).summary(0)["wonders"] for i in step.finished
            )
    assert wonders[True] > 10 * wonders[False] > 0
