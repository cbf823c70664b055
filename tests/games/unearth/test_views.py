"""The observation and the text."""

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.games.unearth.actions import PLACE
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
