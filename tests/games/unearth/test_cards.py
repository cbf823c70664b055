"""Each Delver card, and the steps of a roll."""

import pytest

from tabletop_envs.games.unearth.components import Card
from tests.games.unearth.positions import CARDS, Table

DONE = "play no more cards"


def test_the_deck():
    copies = [Table().s.deck[card] for card in Card]
    assert copies == [5, 5, 5, 5, 4, 4, 3, 3, 2, 2]


@pytest.mark.parametrize(("throw", "stones"), [(1, 1), (3, 1), (4, 0)])
def test_a_low_roll_takes_a_stone_from_the_bag_if_the_ruin_has_none(throw, stones):
    table = Table().throws(d6a=throw).play("roll d6 on site 1")
    assert sum(table.players[0].tableau.stones) == stones == 60 - sum(table.s.bag)


def test_the_stone_is_chosen_from_the_ruin():
    table = Table().stones_on(1, "RKK").throws(d4=2).play("roll d4 on site 1")
    assert table.moves == ["take red", "take black"]
    table.play("take black")
    assert list(table.s.sites[0].stones) == [1, 0, 0, 1]
    assert list(table.players[0].tableau.stones) == [0, 0, 0, 1]


def test_with_an_empty_bag_there_is_no_stone():
    table = Table().empty_bag(seat=1).throws(d4=2).play("roll d4 on site 1")
    assert (sum(table.players[0].tableau.stones), table.state.player) == (0, 1)


def test_the_stone_is_taken_before_the_ruin_is_claimed():
    table = Table().stones_on(3, "RY").dice(3, seat=1, d8=8).throws(d4=1).play("roll d4 on site 3")
    assert table.players[1].claimed == 0
    assert table.play("take red").players[1].claimed


def test_whoever_holds_a_card_is_asked_even_if_it_cannot_be_played():
    table = Table().cards("Restoration", seat=1).throws(d8=8).play("roll d8 on site 1")
    assert (table.state.player, table.moves) == (1, [DONE])


def test_cards_that_act_on_dice_need_one():
    free = ["Ancient Map", "Reading the Stones", "Expedition", "Ancestral Claim", "Band of Delvers"]
    table = Table().cards(*CARDS)
    assert table.moves == [*(f"play {name}" for name in free), DONE]
    table.dice(1, seat=1, d4=1)
    assert table.moves == [*(f"play {name}" for name in CARDS if name != "Restoration"), DONE]
    assert len(table.dice(1, d4=1).moves) == 11


def test_a_card_just_drawn_can_be_played():
    table = Table().dice(3, d4=1).dice(3, seat=1, d8=6).cards("A New Discovery")
    table.play("play A New Discovery", "target player +1's d8")
    assert table.players[1].claimed
    assert (table.hand(0), table.state.player, table.moves[-1]) == (1, 0, DONE)


def test_ancient_map_replaces_a_throw_once_for_each_copy():
    table = Table().cards("Ancient Map", "Ancient Map").play(*["play Ancient Map"] * 2)
    table.throws(d8=1, d8_=2, d8__=7).play("roll d8 on site 1")
    assert table.moves == ["keep the throw", "use Ancient Map"]
    table.play("use Ancient Map", "use Ancient Map")
    assert (table.die("d8").value, table.state.player) == (7, 1)
    assert not any(table.players[0].tableau.stones), "a replaced throw has no effect"


def test_an_unused_map_waits_for_the_second_excavation_and_then_lapses():
    table = Table().cards("Ancient Map", "Band of Delvers")
    table.play("play Ancient Map", "play Band of Delvers").throws(d8=8, d6a=6, d6b=5)
    table.play("roll d8 on site 1", "keep the throw", "excavate again", "roll d6 on site 2")
    table.play("keep the throw", "roll d6 on site 2")
    assert (table.die("d6a", 1).value, table.state.player) == (5, 0)


@pytest.mark.parametrize(("copies", "results"), [(1, [4, 6]), (2, [3, 5, 7])])
def test_reading_the_stones_is_chosen_after_the_throw(copies, results):
    table = Table().cards(*["Reading the Stones"] * copies)
    table.play(*["play Reading the Stones"] * copies).throws(d8=5).play("roll d8 on site 1")
    assert table.moves == [f"make it {value}" for value in results]
    table.play(table.moves[0])
    assert table.die("d8").value == results[0]
    assert sum(table.players[0].tableau.stones) == (results[0] == 3)


def test_reading_the_stones_is_for_one_roll():
    table = Table().cards("Reading the Stones", "Band of Delvers")
    table.play("play Reading the Stones", "play Band of Delvers").throws(d8=5, d6a=5)
    table.play("roll d8 on site 1", "make it 6", "excavate again", "roll d6 on site 2")
    assert (table.die("d6a").value, table.state.player) == (5, 1)


def test_modifiers_are_added_up_before_the_result_is_held():
    table = Table().cards("Reading the Stones", "Ancestral Claim")
    table.play("play Reading the Stones", "play Ancestral Claim")
    table.throws(d6a=5).play("roll d6 on site 1")
    assert (table.die("d6a").value, table.state.player) == (6, 1)


def test_ancestral_claim_stacks_and_waits_for_one_d6():
    hand = ["Ancestral Claim"] * 2 + ["Band of Delvers"] * 2
    table = Table().cards(*hand).play(*(f"play {card}" for card in hand))
    table.throws(d8=4, d6a=1, d6b=4).play("roll d8 on site 1", "excavate again")
    table.play("roll d6 on site 2", "excavate again", "roll d6 on site 4")
    assert [table.die(die).value for die in ("d8", "d6a", "d6b")] == [4, 5, 4]


def test_cards_for_an_excavation_leave_a_reroll_alone():
    hand = "Ancestral Claim", "Reading the Stones", "Ancient Map", "Restoration"
    table = Table().dice(1, d6a=1).cards(*hand).throws(d6a=4, d6b=2)
    table.play(*(f"play {card}" for card in hand))
    assert table.die("d6a").value == 4
    assert table.play("roll d6 on site 2", "keep the throw").moves == ["make it 3", "make it 5"]


@pytest.mark.parametrize(
    ("card", "before", "after"),
    [("A New Discovery", 1, 3), ("A New Discovery", 5, 6), ("Forlorn", 5, 3), ("Forlorn", 2, 1)],
)
def test_a_shift_is_held_to_the_faces_and_gives_no_stone(card, before, after):
    table = Table(3).dice(1, d4=1).dice(2, seat=2, d6b=before).cards(card).play(f"play {card}")
    assert table.moves == ["target my d4", "target player +2's d6b"]
    table.play("target player +2's d6b")
    assert table.die("d6b", 2).value == after
    assert (sum(table.s.bag), table.s.discards[CARDS[card]]) == (60, 1)


def test_expedition_chooses_each_ruin_after_the_throw():
    table = Table().cards("Expedition", "Band of Delvers")
    table.play("play Expedition", "play Band of Delvers").throws(d8=7, d6a=4)
    assert table.moves == ["throw d4", "throw d6", "throw d8"]
    assert table.play("throw d8").moves == [f"put it on site {n}" for n in (1, 2, 3, 4)]
    assert table.seen("roll.throw") == [0, 0, 0, 0, 0, 0, 1, 0]
    table.play("put it on site 4", "excavate again", "throw d6", "put it on site 2")
    assert [(table.die(d).site + 1, table.die(d).value) for d in ("d8", "d6a")] == [(4, 7), (2, 4)]
    assert table.moves[0] == "roll d4 on site 1"


def test_lost_in_the_ruins_gives_the_dies_owner_a_stone_out_of_turn():
    table = Table().dice(1, d4=1).dice(2, seat=1, d8=8).stones_on(2, "RB")
    table.cards("Lost in the Ruins").play("play Lost in the Ruins")
    table.throws(d8=2).play("target player +1's d8")
    assert (table.state.player, table.moves) == (1, ["take red", "take blue"])
    table.play("take blue")
    assert (table.die("d8", 1).site, table.die("d8", 1).value) == (1, 2)
    assert (list(table.players[1].tableau.stones), table.state.player) == ([0, 0, 1, 0], 0)


def test_forgotten_song_goes_clockwise_then_in_table_order_then_small_die_first():
    table = Table(3).dice(2, seat=2, d6a=4).dice(1, seat=2, d8=4, d6b=4).dice(1, seat=0, d6a=4)
    table.dice(4, seat=1, d8=4, d4=2).cards("Forgotten Song", seat=1)
    table.s.active = table.s.player = 1
    table.state.apply("play Forgotten Song")
    assert table.moves == ["re-roll every 2", "re-roll every 4"]
    table.throws(d8=7, d6b=4, d8_=6, d6a=5, d6a_=6).play("re-roll every 4")
    dice = ("d8", 1), ("d6b", 2), ("d8", 2), ("d6a", 2), ("d6a", 0), ("d4", 1)
    assert [table.die(*die).value for die in dice] == [7, 4, 6, 5, 6, 2]


def test_restoration_rerolls_all_ones_own_dice_before_any_claim():
    table = Table().dice(3, d6a=1, d8=6).dice(1, seat=1, d8=8).cards("Restoration")
    table.throws(d6a=4, d8=4).play("play Restoration")
    assert [table.die("d6a").value, table.die("d8").value, table.die("d8", 1).value] == [4, 4, 8]
    assert table.players[0].claimed == 0


def test_band_of_delvers_comes_after_the_first_claim_and_may_be_declined():
    table = Table().dice(3, d6a=4).cards("Band of Delvers").play("play Band of Delvers")
    table.throws(d8=8).play("roll d8 on site 3")
    assert table.players[0].claimed
    assert table.moves == ["end the turn", "excavate again"]
    again = table.state.copy()
    again.apply("excavate again")
    again.apply("roll d8 on site 3")
    assert again.record.players[0].dice[4].site == 2
    assert table.play("end the turn").state.player == 1
