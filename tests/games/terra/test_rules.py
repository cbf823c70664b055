import pytest

import tabletop_envs as te
from tests.games.terra.positions import game, lay_card, legal_names, play

FAR = ["Japan", "Korea", "Mongolia", "Alaska", "Iceland"]


def points(spots, **card):
    """What seat 0 gets for these markers, while seat 1 stays out of the way."""
    state = play(game(**card), spots[0], "Antarctica")
    for index, spot in enumerate(spots[1:]):
        play(state, spot, *["pass"] * (index == 0))
    while state.record.cards_scored == 0:
        state.apply("pass")
    return state.scores()[0]


@pytest.mark.parametrize(
    ("spots", "expected"),
    [
        (["Eastern Sahara"], 7),
        (["Sahel", "Mediterranean"], 6),
        (["Anatolia"], 0),
        (["Eastern Sahara", "Sahel", "Red Sea", "Anatolia", "year 1700 to 1800"], 20),
    ],
)
def test_the_pyramids_lie_in_eastern_sahara(spots, expected):
    assert points(spots) == expected


@pytest.mark.parametrize(
    ("space", "on_the_line", "past_the_line"),
    [
        ("1 to 1000", 0, 0),
        ("1000 to 1500", 3, 0),
        ("1500 to 1700", 7, 3),
        ("1700 to 1800", 7, 7),
        ("1800 to 1820", 3, 3),
        ("1820 to 1840", 0, 0),
    ],
)
def test_the_years_1700_and_1710(space, on_the_line, past_the_line):
    assert points([f"year {space}"], answers=("1700 year", "139 m")) == on_the_line
    assert points([f"year {space}"], answers=("139 m", "1710 year")) == past_the_line


def test_a_marker_scores_once_however_many_correct_areas_it_touches():
    assert points(["Sahel"], areas="Eastern Sahara, Central Sahara") == 3
    assert points(["Central Sahara"], areas="Eastern Sahara, Central Sahara") == 7
    assert points(["Maghreb"], areas="Eastern Sahara, Central Sahara") == 3


def test_the_end_of_one_bar_is_not_next_to_the_start_of_another():
    assert points(["length up to 10 m"], answers=("2020 year", "139 m")) == 0
    assert points(["year from 2010"], answers=("1710 year", "3 m")) == 0
    assert points(["year from 2010", "length up to 10 m"], answers=("2020 year", "3 m")) == 14


def test_the_imperial_side_has_its_own_lines():
    assert points(["length 300 ft to 750 ft"], units="imperial") == 7
    assert "length 100 m to 200 m" not in legal_names(game(units="imperial"))


def test_the_first_marker_is_compulsory():
    state = game()
    assert "pass" not in legal_names(state)
    assert "pass" not in legal_names(play(state, "Japan"))
    assert "pass" in legal_names(play(state, "Korea"))


def test_markers_go_on_free_areas_and_free_spaces_of_the_cards_two_bars():
    state = game()
    before = legal_names(state)
    assert len(before) == 89 + 2 * 24
    assert not any(name.startswith("number") for name in before)
    play(state, "Japan", "year 1700 to 1800")
    assert before - legal_names(state) == {"Japan", "year 1700 to 1800"}


def test_a_pass_is_final_for_the_card():
    state = play(game(num_players=3), "Japan", "Korea", "Iran", "Italy", "pass", "Iberia", "Alaska")
    assert state.player == 2
    assert play(state, "pass").player == 0
    assert play(state, "Mexico").player == 0
    assert state.record.cards_scored == 0
    assert play(state, "pass").record.cards_scored == 1


def test_a_player_with_no_marker_passes_unasked():
    state = game()
    state.record.players[0].in_hand, state.record.players[0].in_pool = 1, 4
    play(state, "Japan", "Korea")
    assert state.player == 1


@pytest.mark.parametrize(("missed", "in_hand"), [(1, 5), (2, 4), (3, 3), (4, 3), (5, 3)])
def test_the_refill_is_one_marker_or_enough_to_hold_three(missed, in_hand):
    state = play(game(), FAR[0], "Sahel")
    state.record.players[1].has_passed = True
    play(state, *FAR[1:missed], *["pass"] * (missed < 5))
    loser, scorer = state.record.players[0], state.record.players[1]
    assert (loser.in_hand, loser.in_pool) == (in_hand, 5 - in_hand)
    assert (scorer.in_hand, scorer.in_pool) == (5, 0)


def test_a_marker_left_in_the_pool_comes_back_after_the_next_card():
    state = game()
    state.record.players[0].in_hand, state.record.players[0].in_pool = 3, 2
    play(state, "Eastern Sahara", "Japan", "pass", "pass")
    assert state.record.players[0].in_hand == 4


@pytest.mark.parametrize(
    ("seats", "starters"), [(2, [0, 1] * 3), (4, [0, 1, 2, 3, 0, 1]), (6, [0, 1, 2, 3, 4, 5])]
)
def test_six_different_cards_with_the_start_moving_clockwise(seats, starters):
    state, seen = te.new_game("terra_v0", 0, num_players=seats), []
    while not state.is_over:
        seen.append(state.player)
        play(state, *[*FAR, "Iran"][:seats], *["pass"] * seats)
    assert seen == starters
    assert len(set(state.record.dealt)) == 6


def test_most_points_win_and_a_tie_is_shared():
    state = game(num_players=3)
    for _ in range(6):
        lay_card(state)
        for _ in range(3):
            state.apply(["Sahel", "Japan", "Red Sea"][state.player])
        play(state, "pass", "pass", "pass")
    assert state.scores() == [18, 0, 18]
    assert state.win_shares() == [0.5, 0, 0.5]
    assert state.summary(1) == {
        "points": 0,
        "correct_markers": 0,
        "near_markers": 0,
        "missed_markers": 6,
    }


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        (lambda s: s["players"][0].update(in_pool=1), "5 markers"),
        (lambda s: s["players"][0].update(score=7), "a score is"),
        (lambda s: s["players"][0].update(has_passed=True), "a pass is final"),
        (lambda s: s["dealt"].__setitem__(0, 1999), "from the deck"),
        (lambda s: s["card"]["face"].update(num_areas=0), "face"),
        (lambda s: s.update(cards_scored=6), "sixth card"),
    ],
)
def test_a_damaged_position_is_refused(damage, rule):
    data = te.new_game("terra_v0", 0).to_dict()
    damage(data["state"])
    with pytest.raises(ValueError, match=rule):
        te.load_state(data)
