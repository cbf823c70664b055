from collections import Counter
from itertools import product

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core import Chance, below
from tabletop_envs.games.tectonica.dice import faces_of
from tabletop_envs.games.tectonica.state import Phase


def position(dice="", phase=Phase.USE, plates=(4, 4), me=(), other=(), **options):
    """Seat 0 is to move, in a later turn."""
    state = te.new_game("tectonica_v0", seed=0, **options)
    s = state.record
    s.phase, s.rerolls = phase, 2 * (phase == Phase.ROLL)
    s.dice = [dice.count(str(face)) for face in range(1, 7)]
    for player, plate, changes in zip(s.players, plates, (me, other), strict=True):
        player.plate, player.has_had_a_turn = plate, True
        for name, value in dict(changes).items():
            setattr(player, name, value)
    state.check()
    return state


def throwing(state, *faces):
    """Make the next dice fall as given."""
    for seed in range(10**6):
        chance = Chance()
        chance.rng = seed
        if all(below(chance, 6) + 1 == face for face in faces):
            state.record.rng = seed
            return state
    raise AssertionError


def play(state, *moves):
    for move in moves:
        state.apply(move)
    return state


def names(state):
    return {state.action_name(action) for action in state.legal_actions()}


def test_any_part_of_the_dice_can_be_kept():
    assert names(position("111166", Phase.ROLL)) == {
        f"keep {' '.join('1' * ones + '6' * sixes) or 'none'}"
        for ones, sixes in product(range(5), range(3))
        if ones + sixes < 6
    } | {"stop rolling"}


def test_a_kept_die_may_be_rolled_later_and_two_rerolls_are_all():
    state = play(throwing(position("111166", Phase.ROLL), 4, 4), "keep 1 1 6 6")
    assert faces_of(state.record.dice) == [1, 1, 4, 4, 6, 6]
    play(throwing(state, 2, 3), "keep 4 4 6 6")
    assert faces_of(state.record.dice) == [2, 3, 4, 4, 6, 6]
    assert names(state) == {"ridge 2 3 4", "volcano with a 4", "advance"}


@pytest.mark.parametrize(("has_chip", "rerolls"), [(False, 2), (True, 3)])
def test_the_chip_gives_a_third_reroll(has_chip, rerolls):
    state = play(position(phase=Phase.EARTHQUAKE, other={"has_chip": has_chip}), "no earthquake")
    assert (state.player, state.record.rerolls) == (1, rerolls)


@pytest.mark.parametrize(
    ("dice", "spaces"), [("123445", 0), ("112345", 2), ("666444", 3), ("112233", 6), ("333166", 5)]
)
def test_sixes_and_low_pairs_advance(dice, spaces):
    assert play(position(dice), "advance").scores() == [4 + spaces, 4]


def test_a_run_can_be_taken_in_part_or_in_two():
    state = position("123456", plates=(4, 7))
    assert len([name for name in names(state) if name.startswith("ridge")]) == 10
    assert play(state.copy(), "ridge 2 3 4 5").scores() == [5, 3]
    assert play(state, "ridge 1 2 3", "ridge 4 5 6").scores() == [4, 1]


def test_a_die_serves_one_purpose():
    assert play(position("112366"), "ridge 1 2 3").scores() == [6, 1]


def test_a_push_below_zero_wins_at_once():
    assert not play(position("123555", plates=(4, 3)), "ridge 1 2 3").is_over
    state = play(position("123666", plates=(0, 2), me={"is_reversed": True}), "ridge 1 2 3")
    assert (state.returns(), state.scores()) == ([1, -1], [0, -1])


def test_reaching_or_passing_the_middle_wins():
    assert play(position("666444", plates=(8, 4)), "advance").returns() == [0, 0]
    assert play(position("666644", plates=(8, 4)), "advance").returns() == [1, -1]
    assert play(position("666664", plates=(8, 4)), "advance").returns() == [1, -1]


def test_a_volcano_takes_the_chip_one_time_in_six_and_rules_out_the_earthquake():
    hits = 0
    for face in range(1, 7):
        state = play(
            throwing(position("466111", other={"has_chip": True}), face), "volcano with a 4"
        )
        me, other = state.record.players
        assert me.plate == 9
        assert me.has_chip != other.has_chip
        assert state.player == me.has_chip
        hits += me.has_chip
    assert hits == 1


def test_a_miss_spends_the_die_and_the_next_can_be_tried():
    state = play(throwing(position("345566"), 6), "volcano with a 4")
    assert names(state) == {"volcano with a 5", "advance"}


def test_a_convergent_boundary_is_tested_after_the_pushes_and_before_the_move():
    assert play(position("234666", plates=(8, 8)), "advance").scores() == [8, 8]
    assert play(position("234666", plates=(8, 8)), "ridge 2 3 4").scores() == [11, 5]
    assert play(position("446666", plates=(7, 11)), "advance").scores() == [11, 11]


def test_a_reversed_plate_goes_back_and_can_lose_by_it():
    reverse = {"is_reversed": True}
    state = play(position("664444", me=reverse), "advance", "no earthquake")
    assert state.scores() == [2, 4]
    assert not state.record.players[0].is_reversed
    assert play(position("666664", me=reverse), "advance").returns() == [-1, 1]
    assert play(position("664444", plates=(8, 8), me=reverse), "advance").scores() == [8, 8]


def test_a_frozen_player_pushes_but_does_not_move_and_thaws_by_one():
    state = position("123666", me={"frozen": 2, "is_reversed": True})
    play(state, "ridge 1 2 3", "no earthquake")
    assert state.scores() == [4, 1]
    assert (state.record.players[0].frozen, state.record.players[0].is_reversed) == (1, False)


def test_any_number_but_seven_can_be_named():
    numbers = set(range(1, 13)) - {7}
    expected = {f"earthquake on {number}" for number in numbers} | {"no earthquake"}
    assert names(position(phase=Phase.EARTHQUAKE)) == expected


@pytest.mark.parametrize(
    ("named", "dice", "before", "frozen"),
    [
        (8, (4, 4), 0, 2),
        (8, (3, 4), 0, 1),
        (8, (4, 5), 1, 1),
        (8, (5, 5), 1, 1),
        (8, (1, 3), 0, 0),
        (2, (1, 2), 0, 1),
    ],
)
def test_earthquakes_freeze_and_freezes_do_not_add_up(named, dice, before, frozen):
    state = throwing(position(phase=Phase.EARTHQUAKE, other={"frozen": before}), *dice)
    other = play(state, f"earthquake on {named}").record.players[1]
    assert (other.frozen, other.is_reversed, state.scores()) == (frozen, False, [4, 4])


@pytest.mark.parametrize("named", [1, 2, 3, 9])
def test_a_two_is_a_normal_fault_whatever_was_named(named):
    state = throwing(position(phase=Phase.EARTHQUAKE, me={"frozen": 1}), 1, 1)
    other = play(state, f"earthquake on {named}").record.players[1]
    assert (other.frozen, other.is_reversed, state.scores()) == (0, True, [2, 4])
    state = throwing(position(phase=Phase.EARTHQUAKE, plates=(1, 4)), 1, 1)
    assert play(state, f"earthquake on {named}").returns() == [-1, 1]


def can_win_this_turn(state):
    seat = state.player
    for name in names(state):
        if not name.startswith(("keep", "earthquake", "no earthquake", "volcano")):
            after = play(state.copy(), name)
            if after.win_shares()[seat] or (after.player == seat and can_win_this_turn(after)):
                return True
    return False


@pytest.mark.parametrize("options", [{"middle": 9}, {"start": 0}])
def test_no_throw_of_a_first_turn_can_win(options):
    rng, seen = np.random.default_rng(0), 0
    for seed in range(100):
        state = te.new_game("tectonica_v0", seed, **options)
        while not state.is_over and not state.record.players[1].has_had_a_turn:
            assert not can_win_this_turn(state)
            seen += 1
            state.apply(rng.choice(state.legal_actions()))
    assert seen > 600


def test_a_void_throw_is_thrown_again_at_no_cost():
    for has_had_a_turn, last_face in ((True, 5), (False, 6)):
        state = position("123411", Phase.ROLL, me={"has_had_a_turn": has_had_a_turn})
        play(throwing(state, 5, 6), "keep 1 1 2 3 4")
        assert (faces_of(state.record.dice), state.record.rerolls) == (
            [1, 1, 2, 3, 4, last_face],
            1,
        )


FIRST_TURN = {"has_had_a_turn": False}


@pytest.mark.parametrize(("revision", "plate"), [(1, -2), (2, 0)])
def test_a_reversed_advance_stops_at_0_in_a_first_turn(revision, plate):
    me = FIRST_TURN | {"is_reversed": True}
    state = play(position("466611", plates=(3, 4), me=me, revision=revision), "advance")
    assert (state.scores(), state.is_over) == ([plate, 4], plate < 0)


def test_a_fault_that_would_lose_a_first_turn_is_rolled_again():
    state = position(phase=Phase.EARTHQUAKE, plates=(1, 4), me=FIRST_TURN)
    play(throwing(state, 1, 1, 2, 4), "earthquake on 6")
    other = state.record.players[1]
    assert (state.scores(), other.frozen, other.is_reversed) == ([1, 4], 2, False)


def test_a_fault_that_a_plate_survives_stands_in_a_first_turn():
    state = position(phase=Phase.EARTHQUAKE, plates=(2, 4), me=FIRST_TURN)
    play(throwing(state, 1, 1), "earthquake on 6")
    assert (state.scores(), state.record.players[1].is_reversed) == ([0, 4], True)


@pytest.mark.parametrize("start", [0, 1, 4])
def test_no_game_ends_in_the_first_two_turns(start):
    batch = te.make_batch("tectonica_v0", 2000, middle=9, start=start)
    step, has_replied, is_open = batch.reset(seed=0), np.zeros(2000, bool), np.ones(2000, bool)
    while is_open.any():
        step = batch.step(batch.random_actions(), is_open)
        assert not len(step.finished)
        has_replied |= step.player == 1
        is_open &= ~has_replied | (step.player == 1)


def test_a_run_of_six_comes_720_times_in_46656():
    batch = te.make_batch("tectonica_v0", 4096, middle=30, start=10)
    faces, runs, throws = batch.setup.observation_slices["has_face"], Counter(), 100
    for seed in range(throws):
        runs.update(batch.reset(seed).observation[:, faces].all(axis=1).tolist())
    expected = 4096 * throws * 720 / 46656
    assert abs(runs[True] - expected) < 4 * expected**0.5


def test_the_start_must_be_five_from_the_middle():
    assert te.new_game("tectonica_v0", middle=9, start=4).scores() == [4, 4]
    with pytest.raises(ValueError, match="start must be from 0 to 4 with middle=9"):
        te.new_game("tectonica_v0", middle=9, start=5)


def test_a_seat_sees_its_own_plate_first():
    state = position("123445", plates=(3, 9), other={"has_chip": True})
    slices = state.setup.observation_slices
    for seat, plates in enumerate(([3, 9], [9, 3])):
        seen = {name: state.observe(seat)[span].tolist() for name, span in slices.items()}
        assert seen["players[0].plate"] + seen["players[1].plate"] == [p / 12 for p in plates]
        assert (seen["players[0].has_chip"], seen["is_my_turn"]) == ([seat], [1 - seat])
    assert "1 2 3 4 4 5, which would advance 0" in state.describe(1)
