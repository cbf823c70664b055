"""The test of edited positions passes a sound game, and finds what a lax check lets through."""

import threading

import numpy as np
import pytest

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker as kuhn
from tabletop_envs.core.header import MAX_STEPS
from tabletop_envs.core.records import bytes_of, numpy_dtype
from tabletop_envs.testing.fuzz import fuzz


def is_sound(s, config):
    try:
        kuhn.GAME.check(s, config)
    except ValueError:
        return False
    return True


def test_a_sound_game_passes_with_many_edits_accepted(add_game):
    tally = fuzz(add_game(kuhn.GAME), 30)
    assert tally["positions"] == 30
    assert tally["edits"] > 30


def test_an_error_after_an_accepted_edit_is_found_and_the_edits_are_listed(add_game):
    def describe(s, config, seat):
        return str(1 // is_sound(s, config))

    name = add_game(kuhn.GAME, name="lax_poker_v0", check=lambda s, c: None, describe=describe)
    with pytest.raises(ZeroDivisionError) as caught:
        fuzz(name, 30, agents=())
    assert "seed 0, position" in caught.value.__notes__[0]
    assert "\n  " in caught.value.__notes__[0]


def test_a_hang_is_found(add_game):
    release = threading.Event()

    def describe(s, config, seat):
        return str(is_sound(s, config) or release.wait())

    name = add_game(kuhn.GAME, name="lax_poker_v0", check=lambda s, c: None, describe=describe)
    with pytest.raises(AssertionError, match="hangs"):
        fuzz(name, 30, agents=(), seconds=1)
    release.set()


def test_a_running_game_cannot_be_at_the_last_countable_decision():
    state = te.new_game("tectonica_v0", 0)
    state.record.steps = MAX_STEPS
    with pytest.raises(ValueError, match="no game goes on"):
        state.check()


def test_a_value_that_was_written_past_the_fields_is_refused():
    state = te.new_game("tectonica_v0", 0)
    fields = np.frombuffer(bytes_of(state.record), numpy_dtype(type(state.record)))
    fields["players"]["frozen"][0, 1] = 9
    with pytest.raises(ValueError, match=r"state\.players\.frozen has a value"):
        state.check()
