from itertools import combinations

import numpy as np
import pytest

from tabletop_experiments.reports import Findings, as_text, of_tournament
from tabletop_experiments.resampling import Estimate, Resampler, across_seeds
from tabletop_experiments.tournament.analysis import Analysis
from tabletop_experiments.tournament.chunks import Played
from tabletop_experiments.tournament.plan import Plan
from tabletop_experiments.tournament.ratings import ELO, circles, ratings
from tabletop_experiments.tournament.tally import Tally

TRUTH = np.array([-150.0, 30.0, 120.0])


def simulated_wins(rng, seeds):
    """[seeds, rotations, winner, loser]. One stroke of luck decides all the games of a seed."""
    beat, luck = np.zeros((seeds, 2, 3, 3)), rng.random((seeds, 1))
    for first, second in combinations(range(3), 2):
        wins = luck < 1 / (1 + np.exp((TRUTH[second] - TRUTH[first]) / ELO))
        beat[:, :, first, second], beat[:, :, second, first] = wins, ~wins
    return beat


def coverage(blocks_of, trials):
    rng, hits = np.random.default_rng(1), []
    for _ in range(trials):
        beat = blocks_of(simulated_wins(rng, 60))
        resampler = Resampler(len(beat), draws=100)
        _, low, high = np.transpose([resampler.estimate(r) for r in ratings(resampler, beat).T])
        hits.append((low <= TRUTH) & (high >= TRUTH))
    return np.mean(hits)


def analysed(agents, seats, games, winner):
    """The findings of made-up games. `winner` picks the seat from who sits there."""
    options = {"num_players": seats}
    plan = Plan.checked("terra_v0", dict.fromkeys(agents, "random"), games, options=options)
    schedule, tally = plan.schedule(range(plan.total)), Tally.empty(plan)
    wins = np.eye(seats)[[winner(table) for table in schedule.seated]]
    timing, lengths = np.ones((len(agents), 2)), np.ones(plan.total, int)
    tally.add(Played(b"", schedule.deal, schedule.seated, wins, wins, lengths, 0, [], timing, []))
    facts = Analysis(plan, tally).facts()
    return facts, as_text(Findings({"out": ""}, of_tournament(options, facts)))


@pytest.mark.slow
def test_intervals_cover_the_true_ratings_about_95_times_in_100():
    assert 0.92 <= coverage(lambda beat: beat.sum(axis=1), 150) <= 0.98


@pytest.mark.slow
def test_they_would_not_if_games_were_resampled_instead_of_seeds():
    assert coverage(lambda beat: beat.reshape(-1, 3, 3), 30) < 0.9


@pytest.mark.parametrize(("truth", "seeds"), [(0.5, 12), (0.5, 100), (0.95, 50)])
def test_intervals_cover_a_true_win_rate(truth, seeds):
    wins = np.random.default_rng(0).binomial(2, truth, (seeds, 600)).astype(float)
    resampler = Resampler(seeds)
    rates = resampler.rate(wins, np.full(wins.shape, 2.0))
    hits = [low <= truth <= high for _, low, high in map(resampler.estimate, rates.T)]
    assert 0.93 <= np.mean(hits) <= 0.99


@pytest.mark.parametrize("games", [1, 10**6])
def test_a_ladder_of_clean_sweeps_has_finite_ratings_in_order(games):
    beat = np.tile(np.tri(6, k=-1) * games, (20, 1, 1))
    resampler = Resampler(20, draws=50)
    found = ratings(resampler, beat)
    assert np.isfinite(found).all()
    assert (np.diff(found[0]) > 0).all()
    best = resampler.estimate(found[:, -1])
    assert best.low < best.value < best.high


def test_ratings_at_a_table_of_three_recover_the_odds_of_winning():
    rng, odds = np.random.default_rng(0), np.array([1.0, 10.0])
    facts, _ = analysed(
        "ab", 3, 6000, lambda table: rng.choice(3, p=odds[table] / odds[table].sum())
    )
    assert facts["pairs"][0]["rating_difference"]["value"] == pytest.approx(400, abs=15)


@pytest.mark.slow
def test_rock_paper_scissors_is_called_a_circle():
    names = ["rock", "paper", "scissors"]
    facts, text = analysed(names, 2, 40, lambda table: int((table[1] - table[0]) % 3 == 1))
    assert facts["circles"] == [["rock", "scissors", "paper"]]
    assert "rock beats scissors, scissors beats paper, paper beats rock" in " ".join(text.split())


@pytest.mark.slow
def test_noise_is_not_called_a_circle():
    rng = np.random.default_rng(0)
    facts, _ = analysed("abcdefghij", 2, 40, lambda _: rng.integers(2))
    assert facts["circles"] == []


def test_each_tangle_gives_its_shortest_circle():
    beats = np.zeros((8, 8), bool)
    for winner, loser in [(0, 1), (1, 2), (2, 3), (3, 0), (2, 0), (3, 4), (4, 5), (5, 6), (6, 4)]:
        beats[winner, loser] = True
    assert circles(beats) == [[0, 1, 2], [4, 5, 6]]


def test_a_few_seeds_make_nothing_significant():
    facts, text = analysed("ab", 2, 18, lambda table: table.argmax())
    assert not facts["pairs"][0]["head_to_head"]["is_significant"]
    assert "too few seeds" in text


def test_the_band_across_seeds_is_students():
    exact = [Estimate(value, value, value) for value in (1, 2, 3)]
    assert across_seeds(exact) == pytest.approx((2, -0.484, 4.484), abs=1e-3)
    agreeing_by_luck = [Estimate(2, 0.04, 3.96)] * 3
    assert across_seeds(agreeing_by_luck) == pytest.approx((2, -0.484, 4.484), abs=1e-3)
