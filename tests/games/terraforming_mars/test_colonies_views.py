"""Colonies in observations, text, pictures and saved states, and as the agents play it."""

import re

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_agents.encoder import Encoding
from tabletop_envs.games.terraforming_mars.terms import Colony, Op
from tests.games.terraforming_mars.tables import INACTIVE, game, moon, moves, play, player
from tests.mars_vectors.positions import GAME

LUNA = f"colonies[0].tiles[{Colony.LUNA:d}]"


@pytest.fixture
def trading():
    """Seat 0 has sent its fleet to Luna, and may move the marker up."""
    me = player(energy=3, played=["Trade Envoys"], fleets=2)
    colonies = {"Luna": moon(1, 0, track=3), "Io": moon(fleet=1), "Titan": INACTIVE}
    return play(game(me, player(hand=["Birds"]), colonies=colonies), "trade with energy")


def part(state, name, viewer=0):
    return state.observe(viewer)[state.setup.observation_slices[name]].tolist()


def test_it_adds_a_block_of_actions_and_sections_only_when_it_is_on():
    off, on = te.Setup(GAME, {}), te.Setup(GAME, {"colonies": True})
    assert on.action_names[:972] == off.action_names
    assert (off.num_actions, on.num_actions) == (972, 972 + 1 + 49 + 12 + 54 + 3 + 3 + 11)
    assert {"colonies", "traders"} <= on.observation_slices.keys() - off.observation_slices.keys()


def test_the_observation_is_from_its_seat(trading):
    assert part(trading, f"{LUNA}.owners") == [-1, 1, 0]
    assert part(trading, f"{LUNA}.owners", viewer=1) == [1, -1, 0]
    assert [part(trading, f"{LUNA}.{name}") for name in ("track", "fleet", "is_in_question")] == [
        [0.5],
        [1],
        [1],
    ]
    assert part(trading, "traders[0]") == part(trading, "traders[1]", viewer=1)
    assert part(trading, "traders[0]") == [0.25, 0.5, 0.25, 0, 0.5, 0, 0]
    assert (
        sum(part(trading, "decision.question")),
        sum(part(trading, "colonies[0].question")),
    ) == (0, 1)


def test_the_text_and_the_summary(trading):
    text = " ".join(trading.describe(0).split())
    assert (
        "Luna (colony of seat 1, colony of seat 0, fleet of seat 0). Income in mc: 1 2 4 [7] 10"
        in text
    )
    assert "Titan (inactive until a card can hold floaters)" in text
    assert "seat 0 has 1 of 2, seat 1 has 0 of 1" in text
    assert "Seat 0 may move the marker of Luna up" in text
    assert (trading.summary(0)["colonies"], trading.summary(0)["fleets"]) == (1, 2)
    assert "colonies" not in te.new_game(GAME, 0).summary(0)


def test_a_click_on_the_picture_means_the_action_of_that_name():
    me = player("Aridor", first_action_owed=True, hand=["Airliners"])
    state = play(game(me, player(), colonies={"Luna": moon()}), "first action")
    groups = re.findall(r'data-actions="([\d ]+)"', state.picture(0).svg())
    names = [[state.action_name(int(number)) for number in group.split()] for group in groups]
    for expected in (*moves(state), "trade with energy", "project Build Colony", "hex 63"):
        assert [expected] in names
    assert ["choose Airliners", "play Airliners"] in names


def test_a_saved_trade_goes_on(trading):
    saved = trading.to_dict()
    assert saved["state"]["colonies"]["tiles"]["Luna"]["owners"] == [1]
    assert saved["state"]["task"]["step"]["what"] == "Luna"
    twin = te.load_state(saved)
    assert play(twin, "amount 1").record == play(trading, "amount 1").record


def test_a_sampled_world_keeps_all_that_is_public(trading):
    worlds = [trading.sample_world(0, seed) for seed in range(40)]
    assert all(world.record.colonies == trading.record.colonies for world in worlds)
    hands = {
        name for world in worlds for name in re.findall(r"hand:\n  (.*?) \(", world.describe(1))
    }
    assert hands & {name[5:] for name in trading.setup.action_names[972:] if name[:5] == "play "}


@pytest.mark.parametrize(
    ("tile", "field", "value", "rule"),
    [
        (Colony.LUNA, "track", 1, "a marker stands on no colony"),
        (Colony.LUNA, "trader", 1, "a fleet is on one tile at most"),
        (Colony.LUNA, "owners", [2, 0, 0], "colonies and fleets are players'"),
        (Colony.TITAN, "track", 1, "an inactive tile is empty"),
        (Colony.CERES, "is_in_play", True, "a tile is active once"),
        (Colony.CERES, "is_active", True, "an active tile is in play"),
    ],
)
def test_an_impossible_tile_is_refused(trading, tile, field, value, rule):
    setattr(trading.record.colonies.tiles[tile], field, value)
    with pytest.raises(ValueError, match=rule):
        trading.check()


def test_an_impossible_task_is_refused(trading):
    trading.record.task.step.what = Colony.TITAN
    with pytest.raises(ValueError, match="colony tile is active"):
        trading.check()
    without = play(game(player(mc=18), player()), "project Aquifer")
    without.record.task.step.op, without.record.task.step.what = Op.ADD_COLONY_TILE, 0
    with pytest.raises(ValueError, match="need Colonies"):
        without.check()


def choices(state, count):
    agent, names = make_agent("heuristic", state.setup), []
    for _ in range(count):
        names.append(state.action_name(agent.choose(state, 0)))
        state.apply(names[-1])
    return names


def test_the_heuristic_trades_with_the_best_tile_for_the_cheapest_fee():
    colonies = {"Io": moon(track=2), "Luna": moon(track=5), "Ceres": moon()}
    state = game(player(mc=9, energy=3, titanium=3), player(), colonies=colonies)
    assert choices(state, 2) == ["trade with energy", "colony Luna"]
    poor = game(player(mc=9), player(), colonies={"Io": moon(), "Luna": moon(track=3)})
    assert choices(poor, 1) == ["pass"]


def test_the_heuristic_builds_early_but_not_at_the_end_nor_for_what_it_cannot_hold():
    colonies = {"Luna": moon(), "Enceladus": moon()}
    players = player(mc=17), player(played=["Ants"])
    assert choices(game(*players, colonies=colonies), 2) == ["project Build Colony", "colony Luna"]
    late = game(*players, colonies=colonies, temperature=8, oxygen=14, generation=12)
    assert choices(late, 1) != ["project Build Colony"]


def test_the_features_show_what_a_tile_brings():
    def view(track):
        colonies = {"Io": moon(), "Luna": moon(track=track)}
        state = play(game(player(energy=3), player(), colonies=colonies), "trade with energy")
        encoding = Encoding(state.setup)
        encoded = encoding(state.observe(0)[None], state.action_mask()[None])
        assert [encoding.kinds[kind] for kind in encoded.kinds] == ["colony Io", "colony Luna"]
        return encoded.views

    low, high = view(1), view(6)
    assert np.array_equal(low[0], high[0])
    assert high[1].sum() > low[1].sum() > 0
