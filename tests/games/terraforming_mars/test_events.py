from copy import copy
from itertools import islice
from random import Random

import pytest

import tabletop_envs as te
from tabletop_envs.games.terraforming_mars import text_choices
from tabletop_envs.games.terraforming_mars.rules.interpreter import is_question, step_through
from tabletop_envs.games.terraforming_mars.terms import Op
from tests.games.terraforming_mars.tables import game, play, player, senate

EVERYTHING = dict.fromkeys(("prelude", "venus", "turmoil", "colonies"), True)


def labels(state):
    return {state.action_name(action): label for action, label in state.labels().items()}


def test_a_card_its_payment_and_its_victim_are_one_sentence():
    state = game(player(mc=20, titanium=2, hand=["Asteroid"]), player(plant=5))
    assert labels(state)["play Asteroid"].startswith("Play Asteroid for 14 mc (event, space). Now")
    play(state, "play Asteroid")
    assert state.question().startswith("Asteroid: You owe 14 mc. How much titanium")
    assert labels(state)["pay 2 titanium"] == "Pay 2 titanium, which leaves 8 mc to pay."
    play(state, "pay 2 titanium")
    assert labels(state)["target +1"] == "Remove up to 3 plants from seat 1, out of 5."
    assert state.events(1) == []
    play(state, "target +1", "amount 3")
    assert state.events(1) == [
        "Seat 0 played Asteroid for 8 mc and 2 titanium: seat 0 gained 2 titanium and 1 TR,"
        " the temperature rose to -28 °C, and you lost 3 plants."
    ]
    assert {*map(state.action_name, state.changed(1))} == {
        "choose Asteroid",
        "advance temperature",
        "resource plants",
    }
    assert state.changed(0) == []


def test_another_players_trigger_has_a_sentence_of_its_own():
    state = play(game(player(mc=25), player("Tharsis Republic")), "project City")
    assert labels(state)["hex 03"] == "Hex 03: gain 2 steel."
    assert play(state, "hex 03").events(1) == [
        "Seat 0 used the standard project City for 25 mc: seat 0 placed a city on hex 03 and"
        " gained 2 steel and 1 mc production.",
        "Your card Tharsis Republic took effect: you gained 1 mc production.",
    ]


def test_cards_are_named_only_to_those_who_saw_them():
    state = game(player(mc=11, hand=["Research", "Comet"]), player())
    play(state, "sell patents", "choose Comet", "done", "play Research")
    assert state.events(1) == [
        "Seat 0 sold 1 card and gained 1 mc.",
        "Seat 0 played Research for 11 mc: seat 0 drew 2 cards and gained 1 point.",
    ]
    assert state.events(0)[0] == "You sold Comet and gained 1 mc."
    assert "2 cards" not in state.events(0)[1]


def test_each_step_between_generations_is_told_apart():
    turmoil = senate(parties={"Kelvinists": [0]}, current="Scientific Community")
    one = player(energy=2, hand=["Comet"], makes={"heat": 3})
    assert play(game(one, player(), turmoil=turmoil), "pass", "pass").events(0)[2:10] == [
        "Generation 1 ended.",
        "You produced 20 mc and 3 heat, and turned 2 leftover energy into heat.",
        "Seat 1 produced 20 mc.",
        "The terraform ratings were revised, as after every generation: you lost 1 TR, and seat 1"
        " lost 1 TR.",
        "The global event Scientific Community came due. Each player: gain (cards in your hand +"
        " influence) mc.",
        "Scientific Community took effect: you gained 2 mc.",
        "The Kelvinists took power. The policy is now: party action: pay 10 mc, +1 energy"
        " production, +1 heat production.",
        "The ruling bonus (gain (your heat production) mc) was paid: you gained 3 mc.",
    ]


def test_a_banned_delegate_is_named_by_its_owner():
    parties = {"Unity": [1, 1, 0, "neutral"], "Reds": ["neutral", 1]}
    turmoil = senate(chairman=0, parties=parties)
    state = game(player(hand=["Banned Delegate"]), player(), turmoil=turmoil)
    play(state, "play Banned Delegate", "party Unity")
    assert state.question() == "Banned Delegate: Whose delegate will leave Unity?"
    assert labels(state) == {
        "target self": "Ban a delegate of yours.",
        "target +1": "Ban a delegate of seat 1.",
        "target neutral": "Ban a delegate of the neutral side.",
    }
    assert play(state, "target +1").events(1) == [
        "Seat 0 played Banned Delegate: seat 0 banned one of your delegates from Unity."
    ]


@pytest.mark.parametrize("seats", [1, 3])
def test_stepping_through_a_decision_is_applying_it(seats):
    state = te.new_game("terraforming_mars_v0", seats, num_players=seats, **EVERYTHING)
    rng = Random(0)
    for _ in islice(iter(lambda: state.is_over, True), 400):
        action, record = rng.choice([*state.labels()]), copy(state.record)
        assert [*step_through(record, state.setup.config.tables, action)]
        state.apply(action)
        record.steps += 1
        assert record == state.record


def test_every_question_has_its_words():
    assert {op for op in Op if is_question(op)} == text_choices._QUESTIONS.keys()
