import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_agents.games.terra.heuristic import HEURISTIC, infer
from tabletop_envs.games.terra.areas import AREA_NUMBERS
from tests.games.terra.positions import game, play


def win_rate(agents, seat, games=400, **options):
    """The share of two-player games that the agent in `seat` wins."""
    batch = te.make_batch("terra_v0", num_envs=games, **options)
    players = [make_agent(agent, batch.setup) for agent in agents]
    step, live, rewards = batch.reset(seed=0), np.ones(games, bool), np.zeros(games)
    while live.any():
        actions = batch.random_actions()
        for mover, player in enumerate(players):
            rows = np.flatnonzero(live & (step.player == mover))
            if len(rows):
                actions[rows] = player.act_batch(batch.turns(step, rows))
        step = batch.step(actions)
        rewards += live * step.rewards[:, seat]
        live &= ~step.terminated
    return (rewards.mean() + 1) / 2


def choice(state, settings=""):
    return state.action_name(make_agent("heuristic" + settings, state.setup).choose(state, seed=0))


def test_it_beats_random_from_either_seat():
    assert win_rate(["heuristic", "random"], 0) >= 0.95
    assert win_rate(["random", "heuristic"], 1) >= 0.95


def test_more_knowledge_wins_more():
    rates = [win_rate(["heuristic"] * 2, 0, knowledge=[k, 0.5]) for k in (0.1, 0.3, 0.5, 0.7, 0.9)]
    assert (np.diff(rates) > 0.03).all(), rates
    assert 0.4 < rates[2] < 0.6


def test_with_full_knowledge_it_never_misses():
    state = te.new_game("terra_v0", 0, knowledge=1)
    while not state.is_over:
        state.apply(choice(state))
    assert state.summary(0)["missed_markers"] == 0
    assert state.summary(0)["correct_markers"] >= 6


def test_it_follows_a_seat_that_knows_more():
    state = play(game(knowledge=[1, 0]), "Eastern Sahara")
    near = {"Sahel", "Congo Basin", "Horn of Africa", "East Africa", "Levant and Mesopotamia"}
    near |= {"Central Sahara", "Mediterranean", "Red Sea"}
    assert choice(state, ":trust=1") in near
    assert choice(state, ":trust=0") not in near


def test_it_heeds_the_compass_over_a_vague_belief():
    state = game("Patagonia", knowledge=0.1)
    state.record.players[0].belief.area = AREA_NUMBERS["Mongolia"]
    assert choice(state, ":experience=0") in {
        "South Atlantic",
        "Southeastern Pacific",
        "Central Andes",
    }


@pytest.mark.parametrize(
    ("in_pool", "cards_scored", "passes"), [(1, 0, True), (1, 5, False), (3, 0, False)]
)
def test_it_keeps_a_marker_only_when_losing_it_would_hurt(in_pool, cards_scored, passes):
    state = game(knowledge=0)
    state.record.cards_scored = cards_scored
    state.record.players[0].in_hand, state.record.players[0].in_pool = 5 - in_pool, in_pool
    play(state, "Japan", "Korea")
    assert (choice(state, ":marker=10") == "pass") == passes


def test_search_imagines_answers_and_beliefs_that_fit_an_experts_marker():
    state = te.new_game("terra_v0", seed=0, knowledge=[1.0, 0.0])
    marked, tables, near = state.record.card.answers.areas[0], state.setup.config.tables, []
    state.apply(marked)
    for seed in range(20):
        world = state.sample_world(1, seed)
        before = world.record.card.answers.areas[0]
        infer(world.record, tables, HEURISTIC.settings({}))
        world.check()
        assert world.record.players[0].belief.area == marked
        assert (world.observe(1) == state.observe(1)).all()
        near.append((before == marked, world.record.card.answers.areas[0] == marked))
    plain, inferred = np.mean(near, axis=0)
    assert plain < 0.3 < 0.6 < inferred
