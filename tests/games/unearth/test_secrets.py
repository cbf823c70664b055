"""What a seat is told, and what `sample_world` deals again."""

from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.games.unearth.components import CARD_COPIES, Card, EndOfAge
from tabletop_envs.testing.contract import view
from tests.games.unearth.positions import RING, Table, close_ring, take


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


def test_a_hand_has_no_more_cards_from_a_new_deck_than_it_has_drawn_since():
    """It is told from the discards and the sizes of the hands, which everybody sees."""
    tight = 0
    for seed, seats in [*enumerate([4] * 8), *enumerate([3] * 3)]:
        state, rng = te.new_game("unearth_v0", seed, num_players=seats), Random(seed)
        s, kept, drawn = state.record, np.array(list(CARD_COPIES)), np.zeros(seats, int)
        while not state.is_over:
            discards, mover = np.array(list(s.discards)), state.player
            sizes = np.array([sum(player.hand) for player in s.players[:seats]])
            legal = state.legal_actions()
            is_saving = legal[0] < len(Card) and rng.random() < 0.8
            action = legal[-1] if is_saving else rng.choice(legal)
            if action < len(Card):
                discards[action] += 1
                sizes[mover] -= 1
            state.apply(action)
            if sum(s.discards) < discards.sum():
                kept, drawn = np.array(list(CARD_COPIES)) - discards, 0 * drawn
            drawn += [sum(player.hand) for player in s.players[:seats]] - sizes
            if kept.sum() < sum(CARD_COPIES) and s.steps % 3 == 0:
                for world in (state, *(state.sample_world(0, number) for number in range(5))):
                    for seat in range(1, seats):
                        hand = np.array(list(world.record.players[seat].hand))
                        assert np.maximum(hand - kept, 0).sum() <= drawn[seat]
                        tight += hand.sum() > drawn[seat]
    assert tight > 50
