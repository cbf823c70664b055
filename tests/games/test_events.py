"""What the smaller games say of positions that are set up by name."""

from tabletop_envs.games.tectonica.state import Phase
from tests.games.tectonica import test_rules as tectonica
from tests.games.terakh import positions as terakh
from tests.games.terra import positions as terra
from tests.games.terra.positions import play
from tests.games.unearth import positions as unearth


def label(state, name):
    return state.labels()[state.setup.action_number(name)]


def test_tectonica_tells_dice_that_were_used_up_at_once():
    state = tectonica.position("112266", Phase.ROLL)
    state.record.rerolls = 1
    tectonica.throwing(state, 6, 2).apply("keep 1 1 6 6")
    assert label(state, "earthquake on 3").startswith("Call 3: of 36 rolls, 2 freeze")
    assert label(state, "earthquake on 3").endswith("and 3 for one.")
    tectonica.throwing(state, 1, 3).apply("earthquake on 3")
    assert state.events(1)[-4:-1] == [
        "Seat 0 kept 1 1 6 6 and rolled the rest again: the dice show 1 1 2 6 6 6.",
        "Seat 0's plate advanced 5, to 9.",
        "Seat 0 called an earthquake on 3, and rolled 4: your plate is frozen for 1 turn.",
    ]


def test_tectonica_tells_the_roll_that_counted_in_a_first_turn():
    state = tectonica.position("", Phase.EARTHQUAKE, plates=(1, 4), me={"has_had_a_turn": False})
    tectonica.throwing(state, 1, 1, 4, 4).apply("earthquake on 8")
    assert "rolled 8: seat 1's plate is frozen for 2 turns" in state.events(0)[0]


def test_terra_tells_the_answers_and_each_markers_points():
    state = play(terra.game(), "Eastern Sahara", "Mexico")
    assert [*map(state.action_name, state.changed(0))] == ["Mexico"]
    events = play(state, "pass", "pass").events(0)
    assert "The card was scored, and the answer on the map was Eastern Sahara." in events
    assert events[-3:-1] == [
        "You scored 7 points, for a total of 7: 7 for Eastern Sahara.",
        "Seat 1 scored 0 points, for a total of 0: nothing for Mexico, whose marker went to the"
        " pool.",
    ]


def test_terakh_tells_a_combat_that_nobody_could_answer():
    state = terakh.play(terakh.position(A1="0 Ready", A2="1 Guard"), (6, 2), "attack with A1")
    assert label(state, "A2").endswith("Guard Inka on A2: before any cards, 44% of rolls win.")
    assert terakh.play(state, "A2").events(1)[-2:] == [
        "Seat 0 attacked your Guard Inka on A2 with their Ready Inka on A1 for 2 mana: the attack"
        " rolled 6 +1, and the defence 2 +1.",
        "The attack won with 7 against 3: your Guard Inka on A2 left the board, and the attacker"
        " advanced to A2.",
    ]
    assert {*map(state.action_name, state.changed(1))} == {"A1", "A2"}


def test_terakh_names_a_drawn_card_only_to_its_owner():
    state = terakh.play(terakh.position(top=["Fate", "Fate"]), "end turn", "end turn")
    assert state.events(0)[-2:] == ["You drew Fate.", "Seat 1 drew 1 card."]


def test_unearth_tells_a_tokens_worth_only_to_its_owner():
    state = play(unearth.close_ring("RRRRRR").state, "take a token")
    own, other = state.events(0)[-1], state.events(1)[-1]
    assert other == "Seat 0 closed a ring around g8, and built a Greater Wonder."
    assert own.startswith("You closed a ring around g8, and built a Greater Wonder, worth ")
