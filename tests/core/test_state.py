import copy

import numpy as np
import pytest

import tabletop_envs as te
from examples.kuhn_poker import kuhn_poker
from tabletop_envs.core import Header, Record, compiled, finish
from tabletop_envs.runtime.kernels import result


@pytest.mark.parametrize(
    ("seats", "winners", "rewards"),
    [
        (1, 0b1, [1]),
        (1, 0b0, [-1]),
        (2, 0b10, [-1, 1]),
        (2, 0b11, [0, 0]),
        (3, 0b000, [0, 0, 0]),
        (3, 0b001, [1, -0.5, -0.5]),
        (3, 0b101, [0.25, -0.5, 0.25]),
        (6, 0b000110, [-0.2, 0.4, 0.4, -0.2, -0.2, -0.2]),
    ],
)
def test_losers_pay_and_winners_share(seats, winners, rewards):
    s = Header()
    s.num_players = seats
    finish(s, winners)
    assert [result(s, seat) for seat in range(seats)] == pytest.approx(rewards)


@compiled
def nobody_else(s: Header, t: Record, action: int) -> int:
    return 0


def test_a_secret_move_is_blank_for_others_and_gone_from_their_worlds(add_game):
    state = te.new_game(add_game(kuhn_poker.GAME, audience=nobody_else), seed=0)
    state.apply("pass")
    assert state.history(0) == [(0, 0, "pass")]
    assert state.history(1) == [(0, None, "?")]
    world = state.sample_world(1, seed=0)
    assert world.history(0) == te.load_state(world.to_dict()).history(0) == [(0, None, "?")]


def test_a_forfeit_costs_something_when_rewards_are_scores(kuhn):
    state = te.new_game(kuhn, seed=0, num_players=3, reward="score", on_illegal="forfeit")
    with pytest.warns(UserWarning, match="forfeited"):
        state.apply(7)
    assert state.returns() == [-0.5, 0.25, 0.25]
    assert "forfeited by seat 0" in state.describe(1)
    assert te.load_state(state.to_dict()).is_over


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        ("stop roling", "Did you mean 'stop rolling'"),
        (1.0, "whole number or a name"),
        (True, "whole number or a name"),
        (None, "whole number or a name"),
        (2**80, "no such action"),
    ],
)
def test_what_is_no_action_is_refused(action, complaint):
    env = te.make("tectonica_v0")
    env.reset(seed=0)
    for move in (te.new_game("tectonica_v0").apply, env.step):
        with pytest.raises(ValueError, match=complaint):
            move(action)


@pytest.mark.parametrize("seat", [-1, 2, 0.0, None, "player_0"])
def test_a_wrong_seat_is_refused(seat):
    state = te.new_game("tectonica_v0")
    for view in (state.observe, state.describe, state.history, state.summary, state.sample_world):
        with pytest.raises(ValueError, match="seat must be from 0 to 1"):
            view(seat)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda d: d.pop("format"), "not a tabletop-envs state"),
        (lambda d: d.update(format_version=3), "newer release"),
        (lambda d: d.update(game="chess_v0"), "not a known game"),
        (lambda d: d.pop("history"), "history is missing"),
        (lambda d: d.update(revision=9), "no rules revision 9"),
        (lambda d: d["state"].update(dice=[0] * 7), r"state\.dice must be a list of at most 6"),
        (lambda d: d["state"].update(die=1), r"state\.die is not a field"),
        (lambda d: d["state"].update(phase="NAP"), "'NAP' is not a Phase"),
        (lambda d: d["state"].update(dice=[6] * 6), "there are six dice"),
        (lambda d: d["state"].update(player=2), "do not fit a game of 2 seats"),
        (
            lambda d: d["state"]["players"][1].update(plate=99),
            r"players\[1\]\.plate: 99 is outside",
        ),
        (lambda d: d["history"].append({"seat": 0}), r"history\[0\] needs"),
    ],
)
def test_a_damaged_dict_is_refused_with_the_place(damage, complaint):
    data = te.new_game("tectonica_v0", seed=0).to_dict()
    damage(data)
    with pytest.raises(ValueError, match=complaint):
        te.load_state(data)


def test_a_whole_number_too_large_for_a_float_is_refused():
    data = te.new_game("terra_v0", seed=0).to_dict()
    data["state"]["card"]["answers"]["questions"][0]["figure"] = 10**400
    with pytest.raises(ValueError, match=r"questions\[0\].figure: int too large"):
        te.load_state(data)


def test_tables_and_options_cannot_be_changed_under_a_game():
    setup = te.Setup("tectonica_v0", {})
    setup.options["middle"] = 9
    with pytest.raises(TypeError):
        setup.config.tables.middle = 9
    assert copy.deepcopy(setup).options["middle"] == 12


def test_compiled_rules_keep_their_tables_when_the_setup_is_gone():
    rules = te.Setup("tectonica_v0", {"middle": 21}).rules
    memory = np.frombuffer(rules._memory, np.uint8)
    assert memory[rules.tables - memory.ctypes.data] == 21
