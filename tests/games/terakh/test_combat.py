"""Modifiers, results, Mods, and the order of answers."""

from itertools import product

import pytest

import tabletop_envs as te
from tests.games.terakh.positions import GAME, legal, loose_orbs, play, position, unit_on


def least_lead_that_wins(attacker, defender, options=None):
    """By how much the attacker's die must be higher."""
    start = position(options=options, A3=f"0 {attacker}", B8=f"1 {defender}")
    play(start, "Hydra: attack" if "Hydra" in attacker else "attack with A3")
    for lead in range(-7, 8):
        state = play(start.copy(), (max(lead, 0) + 1, max(-lead, 0) + 1))
        state.apply("B8")
        if unit_on(state, "B8") != f"1 {defender}" or state.scores()[1] < 4:
            return lead
    return None


def test_with_no_modifiers_an_attack_wins_28_times_in_64_and_never_on_equal_strengths():
    start, won = play(position(A3="0 Guard", B8="1 Ready"), "attack with A3"), set()
    for dice in product(range(1, 9), repeat=2):
        state = play(start.copy(), dice)
        state.apply("B8")
        if unit_on(state, "B8") == "0 Guard":
            won.add(dice)
        else:
            assert (unit_on(state, "A3"), unit_on(state, "B8")) == ("0 Guard", "1 Ready")
    assert len(won) == 28
    assert all(attack > defence for attack, defence in won)


@pytest.mark.parametrize(
    ("attacker", "defender", "lead"),
    [
        ("Ready", "Ready", 0),
        ("Guard", "Guard", 2),
        ("Elder", "Ready", 3),
        ("Guard", "Elder", 3),
        ("Hydra", "Keeper", 1),
        ("Hydra AAD", "Ready", -1),
        ("Guard", "Keeper ADD", 3),
    ],
)
def test_the_combat_table(attacker, defender, lead):
    assert least_lead_that_wins(attacker, defender) == lead


def test_a_beaten_elder_loses_a_hit_point_and_keeps_its_tile():
    state = play(position(A3="0 Ready", B8="1 Elder"), "attack with A3", (8, 1), "B8")
    assert (unit_on(state, "A3"), unit_on(state, "B8")) == ("0 Ready", "1 Elder")
    assert (state.scores(), state.record.mana) == ([4, 3], 3)


@pytest.mark.parametrize("attacker", ["0 Ready", "0 Elder"])
def test_the_winner_advances_on_to_the_orb_of_a_beaten_idol(attacker):
    state = play(position(A6=attacker, B6="1 Keeper AD"), "attack with A6", (8, 1), "B6")
    assert (unit_on(state, "A6"), unit_on(state, "B6")) == (None, attacker)
    assert (loose_orbs(state)["keeper"], state.summary(1)["inkas_off_board"]) == ("B6", 6)
    if attacker == "0 Ready":
        assert unit_on(play(state, "acquire with B6"), "B6") == "0 Keeper", "its Mods are gone"


def test_an_idol_stays_where_it_is():
    state = play(position(A3="0 Hydra", B8="1 Ready"), "Hydra: attack", (8, 1), "B8", "pass")
    assert (unit_on(state, "A3"), unit_on(state, "B8")) == ("0 Hydra", None)


@pytest.mark.parametrize(
    ("choice", "idol"),
    [("A-mod for Keeper", "0 Keeper AAD"), ("D-mod for Keeper", "0 Keeper ADD"), ("pass", None)],
)
def test_a_win_may_give_a_mod_to_an_idol_with_fewer_than_three(choice, idol):
    state = position(A3="0 Ready", B8="1 Elder", A12="0 Hydra AAD", A14="0 Keeper AD")
    play(state, "attack with A3", (8, 1), "B8")
    assert legal(state) == {"A-mod for Keeper", "D-mod for Keeper", "pass"}
    assert unit_on(play(state, choice), "A14") == (idol or "0 Keeper AD")


def test_no_mod_is_offered_for_a_failure_or_when_all_idols_are_full():
    for dice, idol in (((1, 8), "0 Hydra"), ((8, 1), "0 Hydra AAD")):
        state = play(position(A3="0 Ready", B8="1 Elder", A12=idol), "attack with A3", dice, "B8")
        assert "end turn" in legal(state)


def test_the_defender_answers_first_and_two_passes_in_a_row_end_it():
    hands = [["Weakness", "Weakness", "Mend"], ["Weakness", "Mend"], ["Weakness"]]
    state = position("hydra keeper shade", hands, A6="0 Guard", B6="1 Ready")
    play(state, "attack with A6", (4, 4), "B6")
    answers = "pass", "cast Weakness", "cast Weakness", "pass", "pass"
    for seat, answer in zip((1, 0, 1, 0, 1), answers, strict=True):
        assert state.player == seat
        assert legal(state) <= {"pass", "cast Weakness"}
        play(state, answer)
    assert (unit_on(state, "B6"), state.player) == ("1 Ready", 0)
    assert "end turn" in legal(state)


@pytest.mark.parametrize(
    ("hands", "asked"),
    [([[], []], []), ([["Mend"], []], [0]), ([[], ["Mend"]], [1]), ([["Mend"], ["Fate"]], [1, 0])],
)
def test_whoever_holds_any_card_is_asked(hands, asked):
    state, seats = (
        play(position(hands=hands, A3="0 Guard", B8="1 Ready"), "attack with A3", "B8"),
        [],
    )
    while "pass" in legal(state):
        seats.append(state.player)
        play(state, "pass")
    assert seats == asked


def test_the_house_option_replaces_rows_of_each_table():
    options = {"house": {"Guard": (3, 1), "Hydra: attack two": [0, 5], "Fate": [9, "aqua"]}}
    assert least_lead_that_wins("Guard", "Ready", options) == -2
    units = {"A6": "0 Hydra", "A5": "1 Guard", "A7": "1 Guard"}
    state = position(hands=[["Fate"] * 9], options=options, **units)
    play(state, "Hydra: attack two", "A5", "A7")
    assert (state.record.mana, legal(state)) == (0, {"pass"})


@pytest.mark.parametrize(
    ("house", "reason"),
    [
        ({"Berserc": [1, None]}, "Did you mean 'Berserk'"),
        ({"Berserk": 4}, "needs two values"),
        ({"Berserk": [13, None]}, "copies of Berserk must be a whole number from 0 to 12"),
        ({"Berserk": [1, "fire"]}, "rune of Berserk"),
        ({"Terakh Crisis": [1, "aqua"]}, "rune of Terakh Crisis"),
        ({"Hydra: move": [0, 0]}, "mana of Hydra: move"),
        ({"Hydra: move": [4, 1]}, "Mods of Hydra: move"),
        ({"Elder": [0, 2.5]}, "defence of Elder"),
        (dict.fromkeys(["Mend", "Quake", "Recycle"], (12, None)), "100 cards, and 96 is the most"),
    ],
)
def test_a_bad_row_is_refused(house, reason):
    with pytest.raises(ValueError, match=reason):
        te.make(GAME, house=house)
