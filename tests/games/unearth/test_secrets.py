"""What a seat is told, and what `sample_world` deals again."""

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.games.unearth.components import Card, EndOfAge
from tabletop_envs.games.unearth.grid import HEX_NAMES
from tabletop_envs.testing.contract import view
from tests.games.unearth.positions import RING, Table, close_ring, ruins, take


def worlds(table, seat, count=150):
    states = [table.state.sample_world(seat, seed) for seed in range(count)]
    for state in states[:5]:
        state.check()
        assert view(state, seat) == view(table.state, seat)
    return [state.record for state in states]


def test_secret_ruins_and_the_end_of_age_are_dealt_from_the_unseen():
    table = Table()
    s, samples = table.s, worlds(table, 0)
    unseen = s.ruins_deck | s.removed | s.players[1].dealt
    assert sum({world.players[1].dealt for world in samples}) == unseen
    assert {world.players[0].dealt for world in samples} == {s.players[0].dealt}
    assert len({world.removed for world in samples}) > 100
    assert {world.end_of_age for world in samples} == set(EndOfAge)
    table.last_ruins(EndOfAge.THE_GATHERING, has_come_up=True)
    assert {world.end_of_age for world in worlds(table, 0)} == {EndOfAge.THE_GATHERING}


def held(samples, seat):
    return {card for world in samples for card in Card if world.players[seat].hand[card]}


def test_hands_are_dealt_from_the_unseen_cards():
    table = Table().cards("Restoration", "Band of Delvers", "Band of Delvers")
    table.cards("Forlorn", seat=1).dice(1, d8=1).throws(d8=8).play("play Restoration")
    table.cards("Restoration")
    samples = worlds(table, 0)
    assert held(samples, 1) == set(Card) - {Card.RESTORATION, Card.BAND_OF_DELVERS}
    assert held(samples, 0) == {Card.RESTORATION, Card.BAND_OF_DELVERS}


def test_a_reshuffle_shows_which_cards_were_held():
    table = Table().cards("Forlorn", "Expedition", seat=1).dice(3, d4=1).dice(3, seat=1, d8=8)
    table.s.discards[:], table.s.deck[:] = table.s.deck, [0] * len(Card)
    table.throws(d6a=4).play("roll d6 on site 3")
    assert table.hand(0) == 2
    assert held(worlds(table, 0), 1) == {Card.FORLORN, Card.EXPEDITION}


@pytest.mark.parametrize(("letters", "kinds"), [("KKKKKK", {3, 4, 5}), ("KKKKKR", {0, 1, 2})])
def test_a_tokens_value_is_secret_and_its_kind_is_not(letters, kinds):
    table = close_ring(letters).play("take a token")
    assert {list(world.players[0].tokens).index(1) for world in worlds(table, 1)} == kinds
    assert len({tuple(world.players[0].tokens) for world in worlds(table, 0)}) == 1


def test_the_memorial_shows_the_removed_ruins_to_its_builder_alone():
    table = close_ring("RRRRRR", "Crumbling Memorial").play("build Crumbling Memorial")
    assert {world.removed for world in worlds(table, 0)} == {table.s.removed}
    assert len({world.removed for world in worlds(table, 1)}) > 100
    other = table.state.copy()
    other.apply("take Ruin grey 9")
    table.play("take Ruin teal 9")
    assert view(other, 1) == view(table.state, 1)
    assert [table.state.history(seat)[-1].name for seat in (0, 1)] == ["take Ruin teal 9", "?"]
    assert table.seen("unseen_ruins").count(-1) == 9
    assert {world.removed for world in worlds(table, 0)} == {table.s.removed}
    assert len({world.players[0].from_memorial for world in worlds(table, 1)}) > 15


@pytest.mark.parametrize("cenotaph_first", [True, False])
def test_the_memorials_builder_knows_only_where_a_later_cenotaph_drew_from(cenotaph_first):
    table = Table().show("Crumbling Memorial", "Blackened Cenotaph")
    memorial = int(cenotaph_first)
    for seat in range(2):
        letters = "RRRRRR" if seat == memorial else "YYBBKK"
        take(table.stones(letters[:5], seat=seat), letters[5], RING[5])
        if seat == memorial:
            shown = table.s.removed
            table.play("build Crumbling Memorial")
            table.play(table.moves[0])
        else:
            table.play("build Blackened Cenotaph")
    guesses = sum({w.players[1 - memorial].from_cenotaph for w in worlds(table, memorial)})
    if cenotaph_first:
        assert guesses.bit_count() == 11
        assert not guesses & shown
    else:
        assert guesses == shown ^ table.players[memorial].from_memorial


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


@pytest.mark.parametrize(
    ("path", "value", "rule"),
    [
        (["bag", 0], 0, "15 stones"),
        (["players", 0, "hand", 9], 5, "every Delver card"),
        (["players", 0, "dice", 0, "value"], 5, "shows one of its faces"),
        (["players", 0, "dice", 0, "site"], 4, "at home or on a Ruin"),
        (["players", 0, "tableau", "rings", 3], 209, "follows from its stones"),
        (["players", 0, "tableau", "hexes", 3], "WONDER", "enclose a Wonder"),
        (["removed"], 0, "every Ruin"),
        (["phase"], "BUILD_WONDER", "a die is rolled onto a Ruin"),
    ],
)
def test_a_damaged_state_is_refused(path, value, rule):
    data = te.new_game("unearth_v0", 0).to_dict()
    holder = data["state"]
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    with pytest.raises(ValueError, match=rule):
        te.load_state(data)
