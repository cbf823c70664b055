"""Positions that were changed by hand are refused, or else play on."""

import pytest

import tabletop_envs as te
from tabletop_envs.games.terraforming_mars.rules.agenda import then
from tabletop_envs.games.terraforming_mars.state import PLENTY
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, Op, Resource
from tests.games.terraforming_mars.tables import game, moves, play, player, seat, senate, tile
from tests.mars_vectors.positions import GAME


def placing(*others, **facts):
    """Seat 0 is to choose the hex of an ocean, so other tasks can wait behind that."""
    return play(game(player(mc=18), *others, **facts), "project Aquifer")


@pytest.mark.parametrize(
    ("task", "rule"),
    [
        ((Op.NEXT_GENERATION, NEUTRAL), "only the last task carries the game on"),
        ((Op.FOUND_CORPORATION, 0), "belongs to its phase"),
        ((Op.BUY, 0), "does not wait"),
        ((Op.RAISE, 0, 2**31 - 1), "an amount of its step"),
        ((Op.DRAW, 0, 10**6), "an amount of its step"),
        ((Op.RATING, 0, 60), "there is room"),
        ((Op.GAIN, NEUTRAL), "has a seat"),
        ((Op.ADD_HERE, 0), "has its card"),
        ((Op.LOOK, 0), "deals with every card on offer"),
    ],
)
def test_a_task_that_the_rules_would_not_queue_is_refused(task, rule):
    state = placing(player())
    then(state.record, *task)
    with pytest.raises(ValueError, match=rule):
        state.check()


def test_nobody_shops_or_starts_without_a_corporation():
    state = te.new_game(GAME, 0)
    s = state.record
    keep = next(task for task in s.stack if task.step.op == Op.KEEP)
    keep.step.op = Op.DISCARD_OFFER
    with pytest.raises(ValueError, match="a corporation is chosen first"):
        state.check()


def test_a_solo_game_cannot_be_past_its_last_generation():
    with pytest.raises(ValueError, match="ends with its last generation"):
        game(player(), generation=13)


def test_the_oceans_must_keep_their_room():
    with pytest.raises(ValueError, match="only through a card"):
        game(player(), player(), tiles={"04": tile("greenery", 0)})
    game(player(played=["Mangrove"]), player(), tiles={"04": tile("greenery", 0)})


def test_a_debt_takes_what_there_is():
    state = placing(player())
    assert not state.record.is_overdrawn
    then(state.record, Op.SPEND, 0, 8, Resource.HEAT)
    play(state, "hex 04")
    assert (seat(state).heat, state.record.is_overdrawn) == (0, True)


def test_a_question_that_has_lost_its_answers_is_dropped():
    state = placing(player(), turmoil=senate(parties={"Unity": [0] * 6}))
    then(state.record, Op.PLAY_PRELUDE, 0)
    then(state.record, Op.DELEGATE, 0)
    assert "end turn" in moves(play(state, "hex 04"))


def test_counters_stop_at_the_top_of_their_range():
    rich = player(tr=PLENTY, mc=PLENTY, heat=PLENTY, makes={"mc": PLENTY, "energy": PLENTY})
    state = play(game(rich, player()), "project Power Plant", "convert heat", "pass", "pass")
    assert (seat(state).tr, seat(state).mc, seat(state).makes["energy"]) == (PLENTY,) * 3
