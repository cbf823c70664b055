import math
from collections import Counter

import pytest

from tabletop_agents import Agent
from tabletop_experiments import match
from tabletop_experiments.match import play_match, wilson_interval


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
    monkeypatch.setattr(match, "_BATCH", 7)
    assert whole == play_match("tectonica_v0", ["greedy", "random"], games=50, seed=3)


def test_nobody_wins_a_truncated_game():
    result = play_match("tectonica_v0", ["random", "random"], games=10, max_steps=2)
    assert (result.truncated, [standing.win_rate for standing in result.agents]) == (10, [0, 0])


@pytest.mark.parametrize("truth", [0.03, 0.5, 0.85])
def test_the_interval_covers_the_truth_about_95_times_in_100(truth):
    games, coverage = 200, 0
    for wins in range(games + 1):
        low, high = wilson_interval(wins / games, games)
        assert 0 <= low <= wins / games <= high <= 1
        chance = math.comb(games, wins) * truth**wins * (1 - truth) ** (games - wins)
        coverage += chance * (low <= truth <= high)
    assert 0.935 < coverage < 0.97
