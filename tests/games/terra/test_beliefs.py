from collections import Counter
from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_envs.core import Chance
from tabletop_envs.games.terra.areas import AREA_NUMBERS, AREAS, borders_from
from tabletop_envs.games.terra.beliefs import draw_belief, pick, scattered_area, scattered_space
from tabletop_envs.testing.sampling import random_play
from tests.games.terra.positions import game, lay_card, play

DISTANCE = np.array([borders_from(area) for area in range(len(AREAS))])
SPACE_DISTANCE = abs(np.arange(24)[:, None] - np.arange(24))


def chances(r, distance):
    """[truth, belief], straight from the model."""
    weights = r**distance
    return weights / weights.sum(axis=1, keepdims=True)


def assert_drawn_from(samples, expected):
    counts = np.bincount(samples, minlength=len(expected))
    mean = len(samples) * expected
    assert (abs(counts - mean) <= 4.5 * np.sqrt(mean * (1 - expected)) + (expected > 0) * 2).all()


@pytest.mark.parametrize("knowledge", [0, 0.3, 0.8, 1])
def test_a_belief_is_what_pick_draws_from_its_weights(knowledge):
    noise = game(knowledge=knowledge).setup.config.tables.minds[0].noise[1]
    by_borders, by_spaces = np.array([*noise.area_weights]), np.array([*noise.space_weights])
    chance, twin = Chance(), Chance()
    for truth in range(3 * len(AREAS)):
        area, space = truth % len(AREAS), truth % 24
        assert scattered_area(chance, noise, area) == pick(twin, by_borders[DISTANCE[area]])
        assert scattered_space(chance, noise, space) == pick(twin, by_spaces[SPACE_DISTANCE[space]])


def worlds(state, seat, count=3000):
    return [state.sample_world(seat, seed).record for seed in range(count)]


@pytest.mark.parametrize(
    ("difficulty", "r"),
    [("easy", 0.125), ("medium", 0.5**2.5), ("hard", 0.25), ("hardest", 0.5**1.5)],
)
def test_the_seat_is_told_its_noise(difficulty, r):
    state = lay_card(game(knowledge=[0.5, 1]), difficulty=difficulty)
    slices = state.setup.observation_slices
    assert state.observe(0)[slices["players[0].noise"]] == pytest.approx([r])
    assert state.observe(1)[slices["players[0].noise"]] == [0]


def test_beliefs_scatter_as_the_model_says():
    """The year lies on a line, so its belief centres on either space."""
    state = lay_card(game(knowledge=0.4), answers=("1700 year", "139 m"), difficulty="hard")
    drawn = []
    for _ in range(1000):
        draw_belief(state.record, state.setup.config.tables, 0)
        belief = state.record.players[0].belief
        drawn.append([belief.area, *belief.spaces])
    areas, years, lengths = np.transpose(drawn)
    on_a_bar = chances(0.36, SPACE_DISTANCE / 2)
    assert_drawn_from(areas, chances(0.36, DISTANCE)[AREA_NUMBERS["Eastern Sahara"]])
    assert_drawn_from(years, on_a_bar[4:6].mean(axis=0))
    assert_drawn_from(lengths, on_a_bar[4])


def test_full_knowledge_is_exact_on_every_card():
    for state in random_play(te.new_game("terra_v0", 0, knowledge=1), Random(0)):
        answers, belief = state.record.card.answers, state.record.players[1].belief
        assert belief.area == answers.areas[0]
        for space, answer in zip(belief.spaces, answers.questions, strict=True):
            assert answer.low <= space <= answer.high


def test_beliefs_are_drawn_once_and_differ_between_seats():
    state = te.new_game("terra_v0", 0, knowledge=0)
    part = state.setup.observation_slices["belief"]
    first = state.observe(0)[part]
    assert first.sum() == 3
    assert (first != state.observe(1)[part]).any()
    assert (first == play(state, "Japan", "Korea").observe(0)[part]).all()


def test_none_turns_a_seats_beliefs_off():
    state = te.new_game("terra_v0", 0, knowledge=[None, 1])
    part = state.setup.observation_slices["belief"]
    assert [state.observe(seat)[part].sum() for seat in (0, 1)] == [0, 3]
    assert ["You believe" in state.describe(seat) for seat in (0, 1)] == [False, True]


@pytest.mark.parametrize("knowledge", [-0.1, 1.1, float("nan"), True, "high", [0.5], [[1], [1]]])
def test_wrong_knowledge_is_refused(knowledge):
    with pytest.raises(ValueError, match="knowledge"):
        te.new_game("terra_v0", knowledge=knowledge)


@pytest.mark.parametrize("knowledge", [0.4, None])
def test_a_sampled_world_draws_answers_from_the_posterior(knowledge):
    state = lay_card(game(knowledge=knowledge), difficulty="hard")
    belief, r = state.record.players[0].belief, 0.36 if knowledge else 1.0
    if knowledge:
        belief.area, belief.spaces[:] = AREA_NUMBERS["Italy"], [1, 12]
    fits = np.array([state.record.card.face.quarter in area.quarters for area in AREAS])
    areas = chances(r, DISTANCE)[:, belief.area] * fits
    spaces = chances(r, SPACE_DISTANCE / 2)[:, belief.spaces[0]]
    sampled = [world.card.answers for world in worlds(state, 0)]
    assert_drawn_from([answers.areas[0] for answers in sampled], areas / areas.sum())
    assert_drawn_from([answers.questions[0].low for answers in sampled], spaces / spaces.sum())


def test_a_sampled_world_has_as_many_joined_areas_as_the_card_says():
    for world in worlds(game("Japan, Korea, Iran, Italy"), 0, 100):
        areas = list(world.card.answers.areas[:4])
        assert len(set(areas)) == 4
        assert all(DISTANCE[areas[n], areas[:n]].min() == 1 for n in (1, 2, 3))


def test_the_others_believe_in_the_sampled_answers():
    sampled = worlds(game(knowledge=[0, 1]), 0, 100)
    assert all(w.players[1].belief.area == w.card.answers.areas[0] for w in sampled)
    assert len({w.players[1].belief.area for w in sampled}) > 20


def test_the_coming_cards_are_drawn_afresh_from_those_not_shown():
    state = play(te.new_game("terra_v0", 0), "Japan", "Korea", "pass")
    coming = Counter(play(state.sample_world(1, s), "pass").record.dealt[1] for s in range(100))
    assert len(coming) > 60
    assert state.record.dealt[0] not in coming


@pytest.mark.parametrize("knowledge", [0.5, None])
def test_states_that_differ_only_in_secrets_look_and_sample_alike(knowledge):
    one = game("Eastern Sahara, Sahel", ("1700 year", "139 m"), knowledge=knowledge)
    play(one, "Japan", "Korea")
    other = lay_card(one.copy(), "Iran, Arabia", ("1955 year", "40 km"))
    other.record.rng += 1
    other.record.dealt[1:] = list(one.record.dealt[1:])[::-1]
    if knowledge:
        draw_belief(other.record, other.setup.config.tables, 1)
    assert one.record != other.record
    assert (one.observe(0) == other.observe(0)).all()
    assert one.describe(0) == other.describe(0)
    for seed in range(20):
        assert one.sample_world(0, seed).to_dict() == other.sample_world(0, seed).to_dict()


def test_the_observation_does_not_tell_which_card_it_is():
    one = te.new_game("terra_v0", 0)
    other = one.copy()
    other.record.dealt[0] += 1
    assert (one.observe(0) == other.observe(0)).all()


def test_scoring_a_sampled_world_shows_its_answers_and_not_the_true_ones():
    state = te.new_game("terra_v0", 3, knowledge=None)
    card = state.setup.config.cards[state.record.dealt[0]]
    moves = "Japan", "Korea", "pass", "pass"
    world = state.sample_world(0, 1)
    imagined = AREAS[world.record.card.answers.areas[0]].name
    text, true_text = play(world, *moves).describe(0), play(state, *moves).describe(0)
    assert imagined != AREAS[card.areas[0]].name
    assert f"Map: {imagined}" in text
    for question in card.questions:
        for secret in (f"{question.answer.on('metric')}, so", question.source):
            assert secret in true_text
            assert secret not in text


def test_the_observation_shows_beliefs_and_markers_by_action():
    state = play(game(), "Iran", "Korea", "Italy", "pass")
    belief = state.record.players[1].belief
    belief.area, belief.spaces[:] = AREA_NUMBERS["Japan"], [23, 0]

    def seen(part):
        values = state.observe(1)[state.setup.observation_slices[part]]
        return {state.action_name(int(spot)): values[spot] for spot in values.nonzero()[0]}

    believed = {"Japan", "year from 2010", "length up to 10 m"}
    beside = {"Northwestern Pacific", "year 2000 to 2010", "length 10 m to 20 m"}
    assert seen("belief").keys() == believed
    assert seen("near_belief").keys() == believed | beside
    assert seen("players[0].markers") == {"Korea": 1}
    assert seen("players[1].markers") == pytest.approx({"Iran": 1, "Italy": 0.8})
