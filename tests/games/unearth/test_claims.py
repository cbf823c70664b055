"""Set-up, turns, claims and the End of Age."""

from itertools import zip_longest
from random import Random

import pytest

import tabletop_envs as te
from tabletop_envs.games.unearth.claims import NOBODY, leader, set_value
from tabletop_envs.games.unearth.components import FACES, RUIN_NAMES, STONES_ON, EndOfAge
from tabletop_envs.games.unearth.state import HOME, NO_RUIN, UnearthState
from tests.games.unearth.positions import Table, ruins


@pytest.mark.parametrize(
    ("players", "removed", "sites", "deck"), [(2, 10, 4, 9), (3, 5, 5, 12), (4, 5, 5, 11)]
)
def test_set_up(players, removed, sites, deck):
    games = [te.new_game("unearth_v0", seed, num_players=players).record for seed in range(60)]
    for s in games:
        assert (s.removed.bit_count(), s.ruins_deck.bit_count()) == (removed, deck)
        assert s.display.bit_count() == players + 2
        shown = [site for site in s.sites if site.ruin != NO_RUIN]
        assert len(shown) == sites
        for site in shown:
            assert sum(site.stones) == (3 if RUIN_NAMES[site.ruin][-2:] in ("15", "17") else 2)
        for player in s.players[:players]:
            assert (sum(player.hand), player.dealt.bit_count()) == (2, 1)
    assert {s.player for s in games} == set(range(players))
    assert {s.end_of_age for s in games} == set(EndOfAge)


def test_any_free_die_may_go_on_any_ruin():
    table = Table().dice(1, d4=1, d6a=2)
    assert table.moves == [f"roll {d} on site {n}" for d in ("d6", "d8") for n in (1, 2, 3, 4)]


def test_with_no_free_die_one_is_lifted_and_may_go_back():
    table = Table().dice(1, d4=1, d6a=2, d6b=2).dice(2, d6c=3, d8=4)
    assert table.moves == ["lift d4", "lift d6a", "lift d6b", "lift d6c", "lift d8"]
    assert table.play("lift d8").moves == [f"roll d8 on site {n}" for n in (1, 2, 3, 4)]
    table.throws(d8=7).play("roll d8 on site 2")
    assert (table.die("d8").site, table.die("d8").value, table.state.player) == (1, 7, 1)


def test_a_ruin_is_claimed_at_its_value_and_not_before():
    table = Table().dice(3, seat=1, d4=2, d6a=2).stones_on(3, "RK")
    table.throws(d8=4).play("roll d8 on site 3")
    assert table.players[0].claimed == 0

    table = Table().dice(3, seat=1, d4=2, d6a=2).stones_on(3, "RK")
    deck = table.s.ruins_deck
    table.throws(d8=5).play("roll d8 on site 3")
    assert table.players[0].claimed == ruins("peach 9")
    assert (table.hand(0), table.hand(1)) == (0, 2)
    assert {die.site for player in table.players for die in player.dice} == {HOME}
    site = table.s.sites[2]
    assert deck == table.s.ruins_deck + (1 << site.ruin)
    assert sum(site.stones) == STONES_ON[site.ruin] == 60 - sum(table.s.bag)


def test_a_4_on_a_d8_beats_a_4_on_a_d6():
    table = Table(3).dice(3, seat=1, d6a=4).dice(3, seat=2, d4=1)
    table.throws(d8=4).play("roll d8 on site 3")
    assert table.players[0].claimed == ruins("peach 9")


def test_equal_best_dice_go_to_the_second_best():
    table = Table().dice(1, d6a=5).dice(1, seat=1, d6a=5, d8=4)
    table.throws(d6b=4).play("roll d6 on site 1")
    assert table.players[1].claimed == ruins("green 17")


def test_two_lone_equal_dice_box_the_ruin_and_both_draw():
    table = Table().dice(3, seat=1, d6a=5).throws(d6a=5).play("roll d6 on site 3")
    assert table.s.boxed == ruins("peach 9")
    assert [(player.claimed, sum(player.hand)) for player in table.players] == [(0, 1), (0, 1)]


def slow_leader(dice_by_seat):
    """The rulebook's words: lists of (value, faces), best first, compared item by item."""
    lists = {seat: sorted(dice, reverse=True) for seat, dice in enumerate(dice_by_seat)}
    running = list(lists)
    for items in zip_longest(*lists.values(), fillvalue=(0, 0)):
        best = max(items[seat] for seat in running)
        running = [seat for seat in running if items[seat] == best]
    return running[0] if len(running) == 1 else NOBODY


def test_the_claim_order_agrees_with_a_slow_reference():
    rng, results = Random(0), set()
    for _ in range(1500):
        s, highest = UnearthState(), rng.choice([1, 2, 8])
        s.num_players = rng.randint(2, 4)
        on_sites = [[[] for _ in range(s.num_players)] for _ in range(2)]
        for seat in range(s.num_players):
            for number, faces in enumerate(FACES):
                die = s.players[seat].dice[number]
                die.site = rng.choice([HOME, 0, 0, 1])
                if die.site != HOME:
                    set_value(s, seat, number, rng.randint(1, faces))
                    set_value(s, seat, number, rng.randint(1, min(faces, highest)))
                    on_sites[die.site][seat].append((die.value, faces))
        for dice, contest in zip(on_sites, (site.contest for site in s.sites), strict=False):
            assert leader(contest) == slow_leader(dice), dice
            assert contest.total == sum(value for own in dice for value, _ in own)
            results.add(leader(contest))
    assert results == {NOBODY, 0, 1, 2, 3}


def test_the_last_cards_go_clockwise_from_the_active_player_after_a_reshuffle():
    table = Table(4).dice(3, seat=3, d4=1).dice(3, seat=1, d4=1, d6a=1).dice(3, seat=2, d4=1)
    s = table.s
    for card, count in enumerate(s.deck):
        table.players[3].hand[card], s.deck[card] = count, 0
    table.players[3].hand[0], s.deck[0], s.discards[0] = 2, 1, 2
    table.throws(d8=8).play("roll d8 on site 3")
    assert [table.hand(seat) for seat in range(4)] == [0, 2, 1, 35]


def test_a_new_ruin_gets_the_stones_that_the_bag_has():
    table = Table().dice(3, d6a=4).stones_on(3, "R").empty_bag(seat=1)
    table.throws(d8=8).play("roll d8 on site 3")
    assert list(table.s.sites[2].stones) == [1, 0, 0, 0]


def test_several_claims_go_in_table_order():
    table = Table(sites=("green 9", "peach 9")).last_ruins(EndOfAge.CITY_OF_GOLD)
    table.dice(1, d6a=4, d4=4).dice(2, d6b=4, d6c=4).cards("Restoration")
    table.throws(d4=4, d6a=5, d6b=5, d6c=5).play("play Restoration")
    assert [site.ruin for site in table.s.sites[:2]] == [RUIN_NAMES.index("City of Gold"), NO_RUIN]


def end_the_age(card, players=2):
    table = Table(players).last_ruins(card).dice(3, d6a=4)
    return table.throws(d8=8).play("roll d8 on site 3")


def test_day_of_rest():
    table = end_the_age(EndOfAge.DAY_OF_REST, 3)
    assert [table.hand(seat) for seat in range(3)] == [3, 3, 3]
    assert table.s.sites[2].ruin == NO_RUIN


@pytest.mark.parametrize(
    ("card", "throw", "value"),
    [
        (EndOfAge.THE_GATHERING, 6, 5),
        (EndOfAge.THE_GATHERING, 1, 1),
        (EndOfAge.FESTIVAL_OF_RECLAMATION, 4, 5),
        (EndOfAge.FESTIVAL_OF_RECLAMATION, 6, 6),
    ],
)
def test_the_gathering_and_the_festival_change_rolls_once_they_are_up(card, throw, value):
    before = Table().last_ruins(card).throws(d6a=throw).play("roll d6 on site 1")
    assert before.die("d6a").value == throw
    after = end_the_age(card).throws(d6a=throw).play("roll d6 on site 1")
    assert after.die("d6a", 1).value == value
    reroll = Table().last_ruins(card, has_come_up=True).dice(1, d6a=2).cards("Restoration")
    assert reroll.throws(d6a=throw).play("play Restoration").die("d6a").value == value


@pytest.mark.parametrize(
    ("card", "claim", "stones", "points"),
    [(EndOfAge.CITY_OF_GOLD, 21, 5, 7), (EndOfAge.CITY_OF_ASH, 17, 3, -4)],
)
def test_a_city_is_a_ruin_of_no_colour(card, claim, stones, points):
    for throw, worth in ((4, 0), (5, points)):
        table = end_the_age(card)
        assert sum(table.s.sites[2].stones) == stones
        table.dice(3, seat=1, d6a=6, d6b=5, d6c=claim - 16)
        table.throws(d8=throw).play("roll d8 on site 3")
        assert table.state.summary(1)["city_points"] == worth
        assert table.state.scores()[1] == 2 + worth
    assert table.s.sites[2].ruin == NO_RUIN


def test_the_game_ends_in_mid_turn_with_the_last_ruin():
    table = Table(sites=["peach 9"]).last_ruins(EndOfAge.DAY_OF_REST, has_come_up=True)
    table.dice(1, d8=7).cards("A New Discovery", "Ancient Map").dice(1, seat=1, d4=1)
    table.play("play A New Discovery", "target my d8")
    assert table.state.is_over
    assert table.state.returns() == [1, -1]
