from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest

from tabletop_agents import Agent
from tabletop_experiments import match
from tabletop_experiments.match import WinRate, play_match
from tabletop_experiments.tournament import run_tournament


class Passer(Agent):
    def __init__(self):
        self.seats = Counter()

    def act(self, turn):
        self.seats[turn.seat] += 1
        return "pass"


def test_every_agent_has_every_seat_equally_in_exactly_the_games_asked_for(kuhn):
    agents = [Passer() for _ in range(3)]
    result = play_match(kuhn, agents, games=30)
    assert all(agent.seats == {0: 10, 1: 10, 2: 10} for agent in agents)
    assert sum(standing.win_rate for standing in result.agents) == pytest.approx(1)


def test_results_go_to_the_agent_and_not_to_the_seat(kuhn):
    result = play_match(kuhn, [Passer(), lambda observation, mask: 1, Passer()], games=20)
    assert [(s.win_rate, s.mean_score) for s in result.agents] == [(0, -1), (1, 2), (0, -1)]


def test_the_size_of_the_batches_changes_nothing(monkeypatch):
    whole = play_match("tectonica_v0", ["greedy", "random"], games=50, seed=3)
    assert whole != play_match("tectonica_v0", ["greedy", "random"], games=50, seed=4)
    monkeypatch.setattr(match, "_BATCH", 6)
    assert whole == play_match("tectonica_v0", ["greedy", "random"], games=50, seed=3)


def test_nobody_wins_a_truncated_game():
    result = play_match("tectonica_v0", ["random", "random"], games=10, max_steps=2)
    assert (result.truncated, [standing.win_rate for standing in result.agents]) == (10, [0, 0])


@pytest.mark.slow
@pytest.mark.parametrize("agents", [["heuristic", "random"], ["random", "greedy", "heuristic"]])
def test_a_match_and_a_tournament_give_the_same_answer(agents, tmp_path):
    standings = play_match("unearth_v0", agents, 12, seed=4).agents
    facts = run_tournament(
        "unearth_v0", agents, 12, tmp_path, seed=4, num_players=len(agents), workers=1
    )
    found = {agent["name"]: (agent["win_rate"], agent["mean_score"]) for agent in facts["agents"]}
    for standing in standings:
        assert (standing.win_rate, standing.mean_score) == pytest.approx(found[standing.name])


def test_pairing_cancels_the_luck_of_the_deal(kuhn):
    standing = play_match(kuhn, [Passer(), Passer()], games=200).agents[0]
    assert standing.win_rate == 0.5
    assert 0.48 < standing.low < 0.5 < standing.high < 0.52


def estimate(wins, games):
    rate = WinRate()
    rate.add(np.broadcast_to(games, len(wins)), wins)
    return rate.estimate()


@pytest.mark.parametrize(("won", "games"), [(0, 1), (1, 1), (0, 30), (7, 30), (30, 30)])
def test_for_games_of_their_own_the_interval_is_wilsons(won, games):
    expected = won / games, *binomtest(won, games).proportion_ci(method="wilson")
    assert estimate(np.arange(games) < won, 1) == pytest.approx(expected)
    assert estimate(2 * (np.arange(games) < won), 2) == pytest.approx(expected)


def test_a_last_deal_that_is_cut_short_counts_by_its_games():
    rate, low, high = estimate([3, 0, 1], [3, 3, 1])
    assert 0 < low < 0.3 < rate == 4 / 7 < 0.8 < high < 1


@pytest.mark.parametrize("deals", [3, 20, 500])
@pytest.mark.parametrize(
    "chances",  # of winning none of a deal's games, one, and so on
    [
        [0.16, 0.48, 0.36],  # luck that owes nothing to the deal
        [0.05, 0.8, 0.15],  # the deal decides most games
        [0.0, 0.99, 0.01],  # twins
        [0.3, 0.0, 0.7],  # the deal suits an agent in either seat
        [0.001, 0.029, 0.97],
        [0.97, 0.029, 0.001],
        [0.25, 0.5, 0.2, 0.05, 0.0],
    ],
)
def test_the_interval_covers_the_truth_95_times_in_100(deals, chances):
    games, rng = len(chances) - 1, np.random.default_rng(0)
    truth = np.dot(chances, range(games + 1)) / games
    samples = rng.choice(games + 1, (1500, deals), p=chances)
    rates, lows, highs = np.transpose([estimate(wins, games) for wins in samples])
    assert ((lows >= 0) & (lows <= rates) & (rates <= highs) & (highs <= 1)).all()
    coverage = np.mean((lows <= truth) & (truth <= highs))
    assert coverage > (0.935 if deals == 500 else 0.9)  # as Wilson's, it dips near 0% and 100%
    if deals == 500 and max(chances) < 0.9:
        assert coverage < 0.97
