"""The heuristic plays as a sensible person does."""

import pytest

from tabletop_agents.heuristic import HeuristicAgent
from tabletop_envs.runtime.agent import Turns
from tabletop_experiments.match import play_match
from tests.games.unearth.positions import Table, close_ring, ruins, take


def choice(table):
    assert len(table.moves) > 1
    (action,) = HeuristicAgent("unearth_v0").act_batch(Turns.of(table.state, 0))
    return table.state.action_name(action)


def test_it_beats_random():
    result = play_match("unearth_v0", ["heuristic", "random"], 200)
    assert result.agents[0].low > 0.9


@pytest.mark.parametrize("players", [2, 4])
def test_it_does_not_stall_against_itself(players):
    assert play_match("unearth_v0", ["heuristic"] * players, 100).truncated == 0


def test_it_goes_for_its_own_colour_with_a_large_die():
    table = Table(sites=["grey 9", "teal 9", "green 9"])
    table.players[0].claimed = ruins("teal 11", "teal 13")
    table.s.removed ^= table.players[0].claimed
    assert choice(table) == "roll d8 on site 2"


def test_it_takes_a_small_die_for_the_stone_that_closes_a_ring():
    table = Table().stones("BBBBB").stones_on(2, "RB").stones_on(1, "R")
    assert choice(table) == "roll d4 on site 2"
    assert choice(table.throws(d4=1).play("roll d4 on site 2")) == "take blue"
    assert choice(table.play("take blue")) == "place on h7"


def test_it_builds_a_ring():
    assert choice(take(Table().stones("RYBK"), "R")) in ("place on h7", "place on h8")


def test_it_takes_the_better_wonder():
    assert choice(close_ring("RRRBBB", "Palace of Relics")) == "build Palace of Relics"
    table = close_ring(
        "RRRRRR",
        "Harmonious Columns",
        *(f"Temple of {x}" for x in ("Fate", "Clarity", "Prosperity")),
    )
    assert choice(table) == "take a token"


def test_it_plays_a_card_to_take_a_ruin_but_not_to_give_one_away():
    table = Table().dice(3, d6a=4).dice(3, seat=1, d8=4).cards("A New Discovery")
    assert choice(table) == "play A New Discovery"
    assert choice(table.play("play A New Discovery")) == "target my d6a"
    assert (
        choice(Table().dice(3, seat=1, d8=6, d4=1).cards("A New Discovery")) == "play no more cards"
    )
