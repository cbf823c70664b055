"""Turns, generations, terraforming and the end of the game."""

import pytest

import tabletop_envs as te
from tests.games.terraforming_mars.tables import (
    TERRAFORMED,
    game,
    moves,
    play,
    player,
    seas,
    seat,
    senate,
    tile,
)
from tests.mars_vectors.positions import GAME, read_position


def test_a_turn_is_one_or_two_actions_and_cannot_be_passed_half_way():
    state = play(game(player(mc=50), player()), "project Power Plant")
    assert state.player == 0
    assert "end turn" in moves(state)
    assert "pass" not in moves(state)
    assert play(state.copy(), "end turn").player == 1
    assert play(state, "project Power Plant").player == 1


def test_who_has_passed_is_left_out():
    state = play(game(player(), player(mc=50)), "pass", *["project Power Plant"] * 3)
    assert (state.player, seat(state, 1).makes["energy"]) == (1, 3)


def test_a_first_action_cannot_be_put_off():
    state = game(player("Tharsis Republic", mc=30, first_action_owed=True), player())
    assert moves(state) == {"first action"}
    play(state, "first action", "hex 17")
    assert (seat(state).mc, seat(state).makes["mc"], state.player) == (33, 1, 0)


def test_production_turns_energy_into_heat_first():
    me = player(energy=3, heat=1, tr=22, makes={"mc": -2, "energy": 1, "heat": 2, "steel": 4})
    state = play(game(me, player()), "pass", "pass")
    assert seat(state).stock == {
        "mc": 20,
        "steel": 4,
        "titanium": 0,
        "plant": 0,
        "energy": 1,
        "heat": 6,
    }
    assert (state.record.generation, state.record.first_player, state.player) == (2, 1, 1)


def test_a_card_is_used_once_a_generation():
    state = play(game(player(played=["Tardigrades"]), player()), "use Tardigrades")
    assert not moves(state, "use")
    play(state, "end turn", "pass", "pass", *["decline"] * 8, "pass")
    assert moves(state, "use") == {"Tardigrades"}


@pytest.mark.parametrize(
    ("project", "cost", "extra", "tr"),
    [
        ("Asteroid", 14, [], 21),
        ("Aquifer", 18, ["hex 07"], 21),
        ("Greenery", 23, ["hex 17"], 21),
        ("City", 25, ["hex 17"], 20),
        ("Air Scrapping", 15, [], 21),
        ("Power Plant", 11, [], 20),
    ],
)
def test_standard_projects(project, cost, extra, tr):
    assert project not in moves(game(player(mc=cost - 1, steel=9), player()), "project")
    state = play(game(player(mc=cost), player()), f"project {project}", *extra)
    assert (seat(state).mc, seat(state).tr) == (0, tr)


def test_selling_patents_takes_at_least_one():
    state = play(game(player(hand=["Algae", "Fish", "Moss"]), player()), "sell patents")
    assert "done" not in moves(state)
    play(state, "choose Fish", "choose Moss", "done")
    assert (seat(state).mc, seat(state).hand) == (2, ["Algae"])


def test_bonuses_chain_with_their_rating():
    state = game(player(plant=8), player(), oxygen=7, temperature=-2)
    play(state, "convert plants", "hex 17", "hex 07")
    position = read_position(state)
    assert (position["oxygen"], position["temperature"], position["oceans"]) == (8, 0, 1)
    assert seat(state).tr == 23


@pytest.mark.parametrize(("temperature", "heat"), [(-26, 1), (-24, 0), (-22, 1)])
def test_two_temperatures_bring_heat_production(temperature, heat):
    state = play(game(player(heat=8), player(), temperature=temperature), "convert heat")
    assert seat(state).makes["heat"] == heat


def test_a_finished_parameter_is_legal_but_brings_nothing():
    state = game(player(mc=18, heat=8, plant=8), player(), passed=[1], **TERRAFORMED)
    play(state, "project Aquifer", "convert heat", "convert plants", "hex 17")
    assert (seat(state).tr, state.summary(0)["greeneries_points"]) == (20, 1)


def test_three_milestones_and_three_awards_at_rising_prices():
    state = game(player(mc=70, tr=35), player(), passed=[1], milestones={"Mayor": 1, "Builder": 1})
    assert moves(state, "claim") == {"Terraformer"}
    play(state, "claim Terraformer", "fund Banker", "fund Miner", "fund Landlord")
    assert (seat(state).mc, moves(state, "fund")) == (70 - 8 - 8 - 14 - 20, set())
    taken = {"Mayor": 1, "Builder": 1, "Planner": 1}
    assert not moves(game(player(mc=8, tr=35), player(), milestones=taken), "claim")


@pytest.mark.parametrize(("corporate_era", "needed"), [(True, 1), (False, 2)])
def test_generalist_allows_for_the_starting_production(corporate_era, needed):
    for level in (needed - 1, needed):
        me = player(
            mc=8, makes=dict.fromkeys(["mc", "steel", "titanium", "plant", "energy", "heat"], level)
        )
        state = game(me, player(), options={"board": "elysium", "corporate_era": corporate_era})
        assert ("Generalist" in moves(state, "claim")) == (level == needed)


@pytest.mark.parametrize(
    ("heat", "points"),
    [
        ([3, 1], [5, 0]),
        ([0, 0], [5, 5]),
        ([3, 1, 1], [5, 2, 2]),
        ([3, 3, 1], [5, 5, 0]),
        ([1, 2, 3], [0, 2, 5]),
    ],
)
def test_award_places(heat, points):
    state = game(*(player(heat=amount) for amount in heat), awards=["Thermalist"])
    assert [score - 20 for score in state.scores()] == points


def test_tiles_and_cards_score():
    tiles = {
        "17": tile("city", 0) | {"card": "Capital"},
        "16": tile("greenery", 0),
        "18": tile("greenery", 1),
        "01": tile("city", 0),
    } | seas(["24"])
    cards = ["Capital", "Ganymede Colony", "Research Coordination", "Ants", "Bribed Committee"]
    me = player(played=cards, resources={"Ants": 5}, hand=["Trees"])
    summary = game(me, player(), tiles=tiles, milestones={"Mayor": 0}).summary(0)
    parts = [summary[f"{part}_points"] for part in ("greeneries", "cities", "cards", "milestones")]
    assert parts == [1, 2, 1 + 1 + 2 - 2, 5]
    assert (summary["cards_played"], summary["milestones"]) == (", ".join(sorted(cards)), "Mayor")


def test_final_greeneries_come_after_the_last_production():
    me = player("Ecoline", plant=5, makes={"plant": 7}, played=["Herbivores"])
    state = play(game(me, player(), **TERRAFORMED), "pass", "pass")
    assert moves(state) == {"convert plants", "pass"}
    play(state, "convert plants", "hex 29", "convert plants", "hex 38")
    assert state.is_over
    assert (seat(state).tr, seat(state).resources) == (20, {"Herbivores": 2})


@pytest.mark.parametrize(
    ("first", "second", "shares"),
    [
        (player(tr=21), player(mc=9), [1, 0]),
        (player(mc=1), player(mc=2), [0, 1]),
        (player("Helion", heat=9), player(), [0.5, 0.5]),
    ],
)
def test_mc_break_a_tie(first, second, shares):
    assert play(game(first, second, **TERRAFORMED), "pass", "pass").win_shares() == shares


@pytest.mark.parametrize(
    ("options", "facts", "tr", "reward"),
    [
        ({}, TERRAFORMED, 20, 1),
        ({}, TERRAFORMED | {"oxygen": 13}, 70, -1),
        ({"venus": True}, TERRAFORMED, 20, -1),
        ({"venus": True}, TERRAFORMED | {"venus": 30}, 20, 1),
        ({"solo_goal": "tr63"}, {}, 63, 1),
        ({"solo_goal": "tr63"}, TERRAFORMED, 62, -1),
    ],
)
def test_solo_goals(options, facts, tr, reward):
    options = {"prelude": False, "venus": False} | options
    state = game(player(tr=tr, plant=8), options=options, generation=14, **facts)
    play(state, "pass", "convert plants", "hex 17")
    assert (state.returns(), seat(state).tr) == ([reward], tr)
    assert state.record.oxygen == facts.get("oxygen", 0)


@pytest.mark.parametrize(("prelude", "generations"), [(False, 14), (True, 12)])
def test_a_solo_game_has_a_fixed_length(prelude, generations):
    state = game(player(), options={"prelude": prelude}, **TERRAFORMED)
    while not state.is_over:
        state.apply("pass" if "pass" in moves(state) else "decline")
    assert state.record.generation == generations


def test_solo_has_buffer_gas_only_for_the_rating_goal_and_no_goals_to_take():
    for goal in ("terraform", "tr63"):
        state = game(player(mc=30, tr=40), options={"solo_goal": goal})
        assert ("Buffer Gas" in moves(state, "project")) == (goal == "tr63")
        assert not moves(state, "claim") | moves(state, "fund")


def test_the_solo_reds_favour_only_a_low_rating():
    for tr, after in ((21, 21), (22, 21)):
        state = play(game(player(tr=tr), turmoil=senate(parties={"Reds": ["neutral"]})), "pass")
        assert seat(state).tr == after


def test_action_numbers_are_the_same_whatever_the_options():
    every = {"prelude": True, "venus": True, "turmoil": True, "num_players": 5, "board": "hellas"}
    assert (
        te.Setup(GAME, every).action_names == te.Setup(GAME, {"corporate_era": False}).action_names
    )
