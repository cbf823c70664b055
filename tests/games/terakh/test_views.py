"""The observation, the text and the picture."""

import re

import numpy as np
import pytest

import tabletop_envs as te
from tests.games.terakh.positions import GAME, card, number, play, position


def part(state, seat, name):
    return state.observe(seat)[state.setup.observation_slices[name]].tolist()


def ones(state, seat, name):
    return np.flatnonzero(part(state, seat, name)).tolist()


@pytest.mark.parametrize(("seats", "actions", "values"), [(2, 251, 733), (6, 571, 2777)])
def test_the_sizes_of_the_spaces(seats, actions, values):
    setup = te.Setup(GAME, {"num_players": seats})
    assert (setup.num_actions, setup.observation_size) == (actions, values)


def test_units_and_players_are_seen_from_the_observers_seat():
    state = position("hydra keeper shade", A5="0 Ready", B3="2 Keeper AAD", loose={"hydra": "A2"})
    assert [ones(state, seat, "tiles[5].unit") for seat in range(3)] == [[1], [5], [5]]
    assert [ones(state, seat, "tiles[19].unit") for seat in range(3)] == [[6], [6], [2]]
    assert part(state, 0, "tiles[2]") == [0] * 8 + [1, 0, 0, 1, 0, 0]
    assert [ones(state, 1, f"players[{place}].clan") for place in range(3)] == [[2], [4], [1]]
    assert part(state, 2, "players[2].orb") == pytest.approx([1, 1, 0, 2 / 3, 1 / 3, 0])
    assert ones(state, 1, "orb_tiles") == [number("B3"), 48 + number("C0"), 96 + number("A2")]
    assert ones(state, 1, "owners") == [number("B3"), number("C9"), 48 + 5, 48 + 9]


def test_a_combat_is_observed_with_its_dice_and_its_waiting_targets():
    state = position(hands=[["Fate"], ["Weakness"]], A6="0 Hydra A", A5="1 Guard", A7="1 Ready")
    play(state, "Hydra: attack two", "A5", (6, 4), "A7", "cast Weakness")
    assert [part(state, 0, f"tiles[{tile}]")[-2:] for tile in (5, 6, 7)] == [
        [0, 1],
        [1, 0],
        [0, 0.5],
    ]
    assert part(state, 0, "combat.now") == [6 / 8, 1 / 16, -2 / 16, 4 / 8, 1 / 16, 0, 0, 0, 0, 0]
    assert part(state, 0, "combat.before.lead") == [2 / 16]
    assert ones(state, 0, "mana") == [0, 1]
    assert ones(state, 0, "deck.bottom") == ones(state, 0, "deck.soonest") == [card("Weakness")]
    assert part(state, 0, "deck.soonest")[card("Weakness")] == pytest.approx(1 / 71)
    assert [part(state, seat, "deck.unseen")[card("Fate")] * 6 for seat in (0, 1)] == pytest.approx(
        [5, 6]
    )
    text = state.describe(0)
    assert "Attack by seat 0's Hydra on A6: 5 (die 6, unit +1, answers -2)." in text
    assert "the attack fails. Seat 0 may answer Weakness." in text
    assert "Still to be attacked: A7." in text


def past_combats(state, seat=0):
    return [line for line in state.describe(seat).splitlines() if line.startswith("In round")]


def test_every_seat_is_told_the_dice_of_a_combat_that_nobody_could_answer():
    state = position("hydra keeper shade", A5="0 Ready", A6="1 Keeper DD")
    assert past_combats(state) == []
    play(state, "attack with A5", (7, 3), "A6")
    told = (
        "In round 1, seat 0's Ready on A5 attacked seat 1's Keeper on A6:"
        " 8 (die 7, unit +1, answers +0) to 5 (die 3, unit +2, answers +0). The attack won."
    )
    assert [past_combats(state, seat) for seat in range(3)] == [[told]] * 3
    assert "Keeper on A6" in " ".join(re.findall(r">([^<]+)<", state.picture(2).svg()))


def test_the_last_three_combats_are_told_in_order():
    units = {"A6": "0 Hydra AD", "A5": "1 Guard", "A7": "1 Ready", "A12": "1 Elder"}
    state = position(hands=[["Surge"]], **units)
    play(state, "cast Surge", "Hydra: attack", (1, 8), "A12")
    play(state, "Hydra: attack three", "A7", "A5", (1, 6, 2, 7), "A12")
    told = [re.findall(r"on (A\d+):.*?die (\d).*die (\d)", line)[0] for line in past_combats(state)]
    assert told[:2] == [("A7", "1", "6"), ("A5", "2", "7")]
    assert [tile for tile, _, _ in told] == ["A7", "A5", "A12"]


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        ("Weakness", "answers -2) to 9 (die 8, unit +1, answers +0). The attack failed."),
        ("Reflect", "The attack failed, and Reflect beat the attacker."),
        ("Peace", "Peace left no result."),
    ],
)
def test_a_past_combat_is_told_as_the_answers_left_it(answer, ending):
    state = position(hands=[[], [answer]], A3="0 Ready", B8="1 Guard", B2="1 Guard", B14="1 Guard")
    [told] = past_combats(play(state, "attack with A3", (1, 8), "B8", f"cast {answer}"))
    assert ending in told


def test_a_past_combat_off_the_board_is_refused():
    state = play(position(A3="0 Ready", B8="1 Guard"), "attack with A3", (1, 8), "B8")
    state.record.past_combats[2].defender.tile = number("C0")
    with pytest.raises(ValueError, match="a past combat was fought in this game"):
        state.check()


def test_the_text_gives_the_combat_table_that_is_in_use():
    text = position(options={"house": {"Ready": [3, -1]}}).describe(0)
    assert "Attack/defence: Elder -2/+2, Ready +3/-1, Guard +0/+1, Mod +1/+1" in text


def test_a_random_layout_is_observed():
    joins = {}
    for seed in range(20):
        state = te.new_game(GAME, seed, layout="random")
        joins[state.setup.config.shapes[state.record.board]] = ones(state, 0, "joins")
    assert joins == {((0, 0), (0, 1)): [1, 6], ((0, 0), (1, 0)): [3, 8], ((0, 1), (0, 2)): [5, 10]}


BOARD = r"""
                 ______  ______  ______  ______
               /\      /\      /\      /\ 1ELD /
              /  \B15 /vi\B13 /  \B11 /in\ B9 /
             / A0 \  /B14 \  /B12 \  /B10 \  /
            /______\/______\/______\/______\/
           /\      /\ 1Grd /\      /\      /
          /  \ A2 /  \ B8 /  \ B6 /  \ B4 /
         / A1 \aq/ A3 \  / B7 \()/ B5 \  /
        /______\/0Hyd*_\/______\/______\/
"""


def test_the_text_draws_the_board_and_explains_the_hand():
    state = position(hands=[["Quake"]], A3="0 Hydra D", B8="1 Guard", loose={"keeper": "A3"})
    text = state.describe(0)
    assert BOARD in text
    assert "Hydra on A3: A-mods 0, D-mods 1" in text
    assert "The Keeper Orb lies on A3." in text
    assert "Quake - rotate any panel [infernal, which you lack]" in text


def test_the_picture_has_a_click_for_each_unit_card_and_portal():
    state = position(hands=[["Surge"]], A3="0 Hydra", B8="1 Guard", A5="0 Ready")
    svg = state.picture(0).svg()
    clicks = {int(n) for group in re.findall(r'data-actions="([^"]*)"', svg) for n in group.split()}
    assert [*map(state.action_name, set(state.legal_actions()) - clicks)] == ["end turn"]
    assert ">0Hyd<" in svg
    assert "Surge" not in state.picture(1).svg()
