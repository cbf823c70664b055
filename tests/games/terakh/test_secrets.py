"""What is hidden is redrawn, and what was seen is kept."""

from collections import Counter
from functools import reduce
from operator import and_

import pytest

from tabletop_envs.games.terakh.state import Card
from tabletop_envs.testing.contract import view
from tests.games.terakh.positions import hand, play, position, public_deck, with_hit_points


def test_no_channel_tells_one_hand_from_another_even_in_combat():
    games = [
        position(hands=[["Fate"], cards], top=top, A3="0 Ready", B8="1 Guard")
        for cards, top in ((["Weakness", "Surge"], ["Peace"]), (["Mend", "Quake"], ["Rally"]))
    ]
    moves = "attack with A3", (1, 8), "B8", "pass", "pass", "end turn", *["flip B8"] * 5
    for move in moves:
        one, other = (play(state, move) for state in games)
        assert view(one, 0) == view(other, 0)
        assert view(one, 1)["observation"] != view(other, 1)["observation"]
    assert one.player == 1


def test_a_sampled_world_keeps_the_public_bottom_and_the_seen_cards():
    state = position(hands=[["Surge", "Wild Rune", "Surge", "Recycle", "Peace"], ["Fate"]])
    play(state, "cast Wild Rune", "cast Surge", "cast Surge", "cast Recycle")
    worlds = [state.sample_world(1, seed) for seed in range(300)]
    secrets, tops = Counter(), set()
    for world in worlds:
        assert public_deck(world) == ["Wild Rune", "Surge", "Recycle"]
        assert (hand(world, 1), len(hand(world, 0))) == (["Fate"], 2)
        cards = hand(world, 0)
        cards.remove("Surge")
        secrets.update(cards)
        tops.add(world.record.deck.cards[0])
    assert (len(secrets), tops) == (16, set(Card))
    # Of the 65 unseen cards that a hand can hold, 6 are Berserk and 6 are Weakness.
    assert (secrets["Berserk"] + secrets["Weakness"]) / 300 == pytest.approx(12 / 65, abs=0.06)


def test_a_card_drawn_from_the_public_part_is_seen_and_a_seen_copy_is_cast_first():
    state = position(hands=[["Surge"]], top=["Surge"], A5="0 Keeper A")
    state.record.deck.hidden = 0
    play(state, "Keeper: draw")
    assert (hand(state, 0), hand(state, 0, "seen")) == (["Surge", "Surge"], ["Surge"])
    assert "(seen: Surge)" in state.describe(1)
    play(state, "cast Surge")
    assert (hand(state, 0), hand(state, 0, "seen")) == (["Surge"], [])


def test_a_card_drawn_from_the_hidden_part_is_not_seen():
    state = play(position(top=["Surge"], A5="0 Keeper A"), "Keeper: draw")
    assert (hand(state, 0), hand(state, 0, "seen")) == (["Surge"], [])
    assert "Surge" in state.describe(0)
    assert "Surge" not in state.describe(1)


def test_a_player_who_is_out_knows_who_took_its_cards_until_they_are_cast():
    hands = [["Mend"], ["Surge", "Surge", "Quake"], ["Fate"]]
    state = position("hydra keeper shade", hands, A3="0 Ready", B8="1 Elder")
    play(with_hit_points(state, 4, 1, 4), "attack with A3", (8, 1), "B8", "pass", "pass")
    for cast, known in ((), ["Surge", "Surge", "Quake"]), (["cast Surge"], ["Surge", "Quake"]):
        worlds = [play(state, *cast).sample_world(1, 0)]
        worlds += [state.sample_world(1, seed) for seed in range(1, 30)]
        held = [Counter(hand(world, 0)) for world in worlds]
        assert reduce(and_, held) == Counter(known)
        assert view(worlds[0], 1) == view(state, 1)
        worlds[0].check()
    others = [state.sample_world(2, seed) for seed in range(30)]
    assert not reduce(and_, (Counter(hand(world, 0)) for world in others))
    assert not any(others[0].record.bequests[1].cards)
