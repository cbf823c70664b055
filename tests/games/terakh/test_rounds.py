"""The set-up, the order of play, a turn's actions and the end."""

from collections import Counter

import pytest

import tabletop_envs as te
from tabletop_envs.games.terakh.actions import tile_name
from tabletop_envs.games.terakh.house import DECK
from tabletop_envs.games.terakh.rounds import roll_for_order
from tabletop_envs.games.terakh.state import Clan
from tests.games.terakh.positions import (
    CLANS,
    GAME,
    hand,
    legal,
    loose_orbs,
    play,
    position,
    public_deck,
    unit_on,
    with_hit_points,
)

THREE = "hydra keeper ranger"


@pytest.mark.parametrize("seed", range(4))
def test_inkas_then_orbs_then_elders_are_placed_in_turns(seed):
    state = te.new_game(GAME, seed, num_players=3, clans=["red", "Shade", "green"])
    s = state.record
    order = [(s.first + place * (1 if s.is_clockwise else -1)) % 3 for place in range(3)]
    vacant, inkas = [tile_name(tile) for tile in range(48)], {0: [], 1: [], 2: []}
    for seat in order * 6:
        assert (state.player, legal(state)) == (seat, set(vacant))
        inkas[seat].append(tile := vacant.pop(seed * 2))
        assert unit_on(play(state, tile), tile) == f"{seat} Guard"
    for seat in order:
        assert (state.player, legal(state)) == (seat, set(inkas[seat]))
        play(state, tile := inkas[seat][2])
        assert unit_on(state, tile) == f"{seat} {['Hydra', 'Shade', 'Ranger'][seat]}"
    for seat in order:
        assert (state.player, legal(state), s.round) == (seat, set(vacant), 0)
        play(state, tile := vacant.pop())
        assert unit_on(state, tile) == f"{seat} Elder"
    assert (s.round, s.mana, state.player, s.deck.hidden) == (1, 5, s.first, 69)


def test_clans_the_first_player_and_the_direction_are_drawn_evenly():
    batch = te.make_batch(GAME, 1800, num_players=3)
    batch.reset(0)
    games = [batch.get_state(index).record for index in range(1800)]
    orders = Counter((s.first, s.is_clockwise) for s in games)
    for counts in (orders, *(Counter(s.players[seat].clan for s in games) for seat in (0, 2))):
        assert sorted(counts.values()) == pytest.approx([300] * 6, abs=55)


@pytest.mark.parametrize(("dice", "first"), [((3, 7, 5), 1), ((6, 2, 6, 1), 2)])
def test_the_highest_roller_starts_and_a_tie_rolls_again(dice, first):
    state = play(position(THREE), dice)
    roll_for_order(state.record)
    assert state.record.first == first


def test_all_draw_in_the_new_order_and_then_each_takes_a_turn():
    directions = set()
    for seed in range(6):
        state = position(THREE, top=["Fate", "Peace", "Berserk"])
        state.record.rng = seed
        s = play(state, *["end turn"] * 3).record
        directions.add(s.is_clockwise)
        order = [(s.first + place * (1 if s.is_clockwise else -1)) % 3 for place in range(3)]
        assert [hand(state, seat) for seat in order] == [["Fate"], ["Peace"], ["Berserk"]]
        for seat in order:
            assert (s.round, state.player, s.mana) == (2, seat, 5)
            play(state, "end turn")
        assert s.round == 3
    assert directions == {True, False}


def test_nothing_is_drawn_from_an_empty_deck():
    state = position(options={"house": {name: [0, None] for name in DECK}}, A5="0 Keeper A")
    assert "Keeper: draw" not in legal(state)
    play(state, "end turn", "end turn")
    assert (state.record.round, hand(state, 0), hand(state, 1)) == (2, [], [])


def test_the_actions_of_a_turn():
    state = position(A5="0 Guard", A1="1 Guard", A12="0 Hydra")
    assert legal(state) == {
        *("end turn", "rotate", "revive", "move A9", "Hydra: move"),
        *("move A5", "flip A5", "attack with A5"),
    }
    assert legal(play(state, "move A5")) == {"A4", "A6"}
    assert legal(play(state, "A6", "move A6")) == {"A5", "A7", "B6"}
    play(state, "B6", "flip B6")
    assert (unit_on(state, "B6"), unit_on(state, "A5"), state.record.mana) == ("0 Ready", None, 2)
    assert unit_on(play(state, "flip B6"), "B6") == "0 Guard"
    assert legal(state) == {"end turn", "move A9", "Hydra: move", "move B6", "flip B6"}


def test_a_unit_that_is_hemmed_in_cannot_move():
    assert legal(position(A10="0 Guard"), "move") == {"move A10"}


@pytest.mark.parametrize(("cards", "player"), [([], 1), (["Fate"], 0)])
def test_at_no_mana_only_a_player_with_cards_is_asked(cards, player):
    state = play(position(hands=[cards], A5="0 Guard"), *["flip A5"] * 5)
    assert state.player == player
    assert (legal(state) == {"end turn"}) == (player == 0)


@pytest.mark.parametrize("side", ["Guard", "Ready"])
def test_revive_on_any_vacant_portal(side):
    state = play(position(THREE, B6="1 Guard"), "revive")
    assert legal(state) == {"A6", "C6"}
    play(state, "C6", f"{side} side up")
    assert (unit_on(state, "C6"), state.record.mana) == (f"0 {side}", 3)
    assert state.summary(0)["inkas_off_board"] == 5


def test_revive_needs_a_defeated_inka_and_a_vacant_portal():
    assert "revive" not in legal(position(A6="1 Guard", B6="0 Guard"))
    assert "revive" not in legal(position(**{f"A{tile}": "0 Guard" for tile in range(6)}))


def test_an_inka_acquires_one_of_the_orbs_on_its_tile():
    state = play(position(THREE, loose=dict.fromkeys(["hydra", "ranger"], "A5"), A5="0 Ready"))
    assert legal(play(state, "acquire with A5")) == {"Hydra Orb", "Ranger Orb"}
    play(state, "Ranger Orb")
    assert (unit_on(state, "A5"), state.record.mana, legal(state, "A5")) == ("0 Ranger", 4, set())
    play(state, "Ranger: move", "A4")
    assert loose_orbs(state) == {"hydra": "A5", "keeper": "C0"}


def test_an_elder_cannot_acquire():
    assert not legal(position(loose={"hydra": "A9"}), "acquire")


def test_green_commands_yellows_inkas_for_exactly_as_long_as_it_holds_the_yellow_orb():
    units = {"A5": "0 Guard", "A4": "1 Ready", "B12": "1 Guard", "B13": "1 Guard"}
    state = position("green yellow", loose={"keeper": "A5"}, **units)
    assert not legal(state, "B1")
    play(state, "acquire with A5")
    assert legal(state, "B12") == {"move B12", "flip B12", "attack with B12"}
    assert not legal(state, "B9"), "never the Elder"
    assert legal(state, "A4") == {"flip A4", "move A4"}, "never against the commander's clan"
    play(state, "flip B12", "end turn")
    assert unit_on(state, "B12") == "1 Ready"
    assert legal(state, "B12") == {"move B12", "flip B12"}, "the owner still can"
    play(state, "attack with A4", (8, 1), "A5")
    assert loose_orbs(state)["keeper"] == "A5"
    while state.player != 0:
        play(state, "end turn")
    assert not legal(state, "B1")


def test_a_commanded_inka_attacks_its_own_clan_and_earns_no_mod():
    state = position(A5="0 Keeper", B12="1 Ready", B13="1 Guard")
    play(state, "attack with B12", (8, 1), "B13")
    assert (unit_on(state, "B13"), unit_on(state, "B12")) == ("1 Ready", None)
    assert "end turn" in legal(state)


def test_a_commanded_inka_that_takes_an_orb_is_its_owners_idol():
    state = play(position(A5="0 Keeper", B0="1 Guard"), "acquire with B0")
    assert (unit_on(state, "B0"), legal(state, "Hydra")) == ("1 Hydra", set())


def test_the_last_elder_wins():
    state = with_hit_points(position(A3="0 Ready", B8="1 Elder"), 2, 1)
    play(state, "attack with A3", (8, 1), "B8")
    assert (state.returns(), state.scores()) == ([1, -1], [2, 0])
    assert (state.summary(1)["ending"], state.summary(1)["put_out_by"]) == ("last Elder", "attack")


def test_a_player_who_is_out_leaves_orbs_and_cards_behind_and_takes_no_turn():
    units = {"A6": "0 Ready", "B6": "1 Elder", "B2": "1 Keeper AD", "C3": "1 Guard"}
    state = with_hit_points(position(THREE, hands=[[], ["Mend", "Surge"]], **units), 4, 1)
    play(state, "attack with A6", (8, 1), "B6", "pass")
    assert [unit_on(state, tile) for tile in units] == [None, "0 Ready", None, None]
    assert loose_orbs(state)["keeper"] == "B2"
    assert (hand(state, 0), hand(state, 0, "seen"), hand(state, 1)) == (["Surge", "Mend"], [], [])
    assert play(state, "end turn").player == 2
    assert hand(play(state, "end turn"), 1) == []


def test_a_commanded_inka_that_fells_its_own_elder_leaves_with_it():
    state = with_hit_points(position(THREE, A5="0 Keeper", B10="1 Ready"), 4, 1)
    play(state, "attack with B10", (8, 1), "B9")
    assert (unit_on(state, "B9"), unit_on(state, "B10"), state.player) == (None, None, 0)


@pytest.mark.parametrize(
    ("points", "returns"), [((2, 3, 1), [-0.5, 1, -0.5]), ((3, 1, 3), [0.25, -0.5, 0.25])]
)
def test_at_the_round_limit_the_most_hit_points_win(points, returns):
    state = with_hit_points(position(THREE, options={"max_rounds": 2}), *points)
    assert not play(state, *["end turn"] * 5).is_over
    assert play(state, "end turn").returns() == returns
    assert state.summary(0)["ending"] == "round limit"


def test_terakh_crisis_wounds_every_elder_and_replaces_no_draw():
    state = play(position(top=["Terakh Crisis", "Fate", "Peace"]), "end turn", "end turn")
    first = state.record.first
    assert (state.scores(), public_deck(state)) == ([3, 3], ["Terakh Crisis"])
    assert (hand(state, first), hand(state, 1 - first)) == ([], ["Fate"])


def test_elders_that_fall_together_leave_no_winner():
    state = with_hit_points(position(top=["Terakh Crisis"]), 1, 1)
    play(state, "end turn", "end turn")
    assert (state.is_over, state.returns(), state.win_shares()) == (True, [0, 0], [0, 0])
    assert state.summary(0)["ending"] == "fell together"


def crisis_drawn_by_seat_0(*points):
    hands = [["Surge"], ["Mend", "Berserk"]]
    state = position(THREE + " shade", hands, ["Terakh Crisis"], A5="0 Keeper A")
    return play(with_hit_points(state, *points), "Keeper: draw")


def test_whoever_draws_the_crisis_gets_the_cards_of_its_victims():
    state = crisis_drawn_by_seat_0(2, 1)
    assert (hand(state, 0), state.player) == (["Berserk", "Surge", "Mend"], 0)
    assert state.summary(1)["put_out_by"] == "crisis"


def test_if_the_drawer_falls_too_the_cards_go_under_the_deck_in_the_tables_order():
    state = crisis_drawn_by_seat_0(1, 1)
    assert public_deck(state) == ["Berserk", "Surge", "Mend", "Terakh Crisis"]
    assert (state.player, state.scores()) == (2, [0, 0, 3, 3])


@pytest.mark.parametrize(
    ("clans", "reason"),
    [
        (["hydra"], "each of 2 players, not 1"),
        (["hydra", "red"], "two seats have the Hydra's clan"),
        (["hidra", "red"], "Did you mean 'hydra'"),
        ("hydra", "a list with a clan for each seat"),
    ],
)
def test_bad_clans_are_refused(clans, reason):
    with pytest.raises(ValueError, match=reason):
        te.make(GAME, clans=clans)


def test_a_clan_can_be_named_by_its_colour():
    colours = ["blue", "red", "yellow", "green", "grey", "purple"]
    state = te.new_game(GAME, 0, num_players=6, clans=colours)
    assert [player.clan for player in state.record.players] == list(Clan)
    assert state.setup.options["clans"] == CLANS
