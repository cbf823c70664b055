from random import Random

import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_envs.core.compiler import Mode, running
from tabletop_envs.testing.sampling import positions
from tabletop_experiments.match import play_match
from tests.every_game import every_game
from tests.games.tectonica.test_rules import position


def choices(spec, state):
    agent = make_agent(spec, state.setup)
    return {state.action_name(agent.choose(state, seed)) for seed in range(20)}


def test_greedy_takes_a_win_over_a_larger_lead():
    assert choices("greedy", position("123666", plates=(4, 9))) == {"ridge 1 2 3"}
    assert choices("greedy", position("123666", plates=(9, 5), me={"frozen": 1})) == {"ridge 1 2 3"}
    assert choices("greedy", position("456666", plates=(8, 7))) == {"advance"}


def test_search_finds_a_win_that_takes_two_moves():
    state = position("112233", plates=(0, 5), me={"frozen": 1})
    assert choices("ismcts:200,rollout=random", state) == {"ridge 1 2 3"}


@pytest.mark.parametrize("mode", Mode)
def test_search_calls_with_the_best_card_in_every_mode(kuhn, mode):
    with running(mode):
        state = te.new_game(kuhn, seed=0, num_players=3)
    state.record.cards = [0, 3, 1, 2]
    state.apply("bet")
    assert choices("ismcts:12", state) == {"bet"}


def test_search_in_the_tree_plays_the_same_compiled_and_plain():
    picks = []
    for mode in Mode:
        with running(mode):
            state = position("123456", plates=(5, 9))
        agent = make_agent("ismcts:60,horizon=4", state.setup)
        picks.append([agent.choose(state, seed) for seed in range(3)])
    assert picks[0] == picks[1] == picks[2]


@pytest.mark.slow
def test_more_simulations_win_more():
    agents = ["ismcts:300,rollout=random", "ismcts:10,rollout=random"]
    assert play_match("tectonica_v0", agents, games=80).agents[0].low > 0.5


@every_game
def test_a_width_of_one_leaves_the_heuristics_choice(name):
    for state in positions(te.new_game(name, seed=0), Random(0), 6)[:-1]:
        narrow, heuristic = (make_agent(a, state.setup) for a in ("ismcts:9,width=1", "heuristic"))
        assert narrow.choose(state, seed=3) == heuristic.choose(state, seed=3)


@pytest.mark.slow
def test_search_wins_solo_mars_which_points_alone_do_not():
    standing = play_match("terraforming_mars_v0", ["ismcts:30"], games=4).agents[0]
    assert standing.win_rate > 0.7
    assert standing.mean_score > 75
