from random import Random

import pytest

from tabletop_experiments.play.revealing import reveals
from tabletop_experiments.play.session import Session
from tabletop_experiments.replays import Replay
from tests.every_game import every_game
from tests.games.terraforming_mars import tables as mars


def at_the_table(name, seed=0, **settings):
    session = Session.new(name, {}, ["random"], seed=seed, **settings)
    while session.is_waiting:
        session.let_agent_move()
    return session


@pytest.mark.slow
@every_game
def test_a_move_that_can_be_taken_back_leaves_no_trace(name):
    session, rng, outcomes = at_the_table(name), Random(0), set()
    while len(session.replay) < 70 and not session.state.is_over:
        if session.is_waiting:
            session.let_agent_move()
            assert session.why_final == "another seat has moved since"
            continue
        before, is_whole = session.replay, not session.is_mid_move
        action = rng.choice([*session.legal_moves()])
        session.move(action)
        outcomes.add(bool(session.why_final))
        if is_whole and not session.why_final:
            after = session.state
            session.take_back()
            assert session.replay.to_dict() == before.to_dict()
            session.move(action)
            assert session.state.record == after.record
            assert session.state.events(0) == after.events(0)
    assert False in outcomes
    assert Replay.from_dict(session.replay.to_dict()).final.record == session.state.record


def test_a_roll_is_final_and_a_stop_is_not(tmp_path):
    session = at_the_table("tectonica_v0", save=tmp_path / "game.json")
    session.move("stop rolling")
    session.take_back()
    assert len(Replay.load(tmp_path / "game.json")) == 0
    with pytest.raises(ValueError, match="no move to take back"):
        session.take_back()
    session.move("keep none")
    with pytest.raises(ValueError, match="shown you something new"):
        session.take_back()
    assert (len(session.replay), session.step) == (1, 3)


def test_the_answers_of_a_terra_card_are_final():
    session = at_the_table("terra_v0")
    while not session.state.record.cards_scored:
        legal = session.legal_moves()
        if session.is_waiting:
            session.let_agent_move()
        else:
            is_last = session.state.record.players[1].has_passed
            session.move(max(legal) if is_last else min(legal))
            assert bool(session.why_final) == bool(session.state.record.cards_scored)


def test_a_move_of_several_decisions_goes_back_whole():
    session = at_the_table("terraforming_mars_v0")
    session.move(min(session.legal_moves()))
    while session.is_waiting:
        session.let_agent_move()
    start = session.state
    for answer in ("buy", "decline", "buy"):
        session.move(answer)
    assert session.is_mid_move
    session.take_back()
    assert session.state.record == start.record


def test_the_last_decision_of_a_move_reveals_nothing_by_completing_its_sentence():
    before = mars.play(mars.game(mars.player(mc=30), mars.player()), "project Greenery")
    action = before.setup.action_number("hex 48")
    assert not reveals(before, action, mars.play(before.copy(), action))


@pytest.mark.parametrize(
    ("action", "is_revealing"),
    [
        ("play Lagrange Observatory", True),
        ("use Search For Life", True),
        ("play Sponsors", False),
        ("project Aquifer", False),
    ],
)
def test_a_mars_card_that_is_drawn_or_turned_up_is_revealed(action, is_revealing):
    hand = ["Lagrange Observatory", "Sponsors"]
    before = mars.game(mars.player(mc=30, hand=hand, played=["Search For Life"]), mars.player())
    after = mars.play(before.copy(), action)
    assert reveals(before, before.setup.action_number(action), after) == is_revealing
