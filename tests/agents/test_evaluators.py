from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from scripts.fit_evaluator import fit, self_play
from tabletop_agents.bundle import bundle_of
from tabletop_agents.evaluator import SeatFeatures, Weights, expected_points
from tabletop_envs.core.records import bytes_of
from tabletop_envs.games.terraforming_mars.terms import Resource
from tabletop_envs.testing.sampling import positions, random_options
from tests.every_game import GAMES

EVALUATED = [name for name in GAMES if name != "tectonica_v0"]


def test_a_weight_runs_straight_from_the_start_to_the_middle_to_the_end():
    weights, out, points = Weights(), SeatFeatures(), []
    weights.by_feature[2] = [8.0, 4.0, 3.0]
    out.features[2] = 10
    for progress in (0, 0.25, 0.5, 0.75, 1):
        out.progress = progress
        points.append(expected_points(weights, out))
    assert points == [80, 60, 40, 35, 30]


@pytest.mark.parametrize("name", EVALUATED)
@pytest.mark.parametrize("seed", range(4))
def test_any_position_is_read_within_bounds_and_left_as_it_was(name, seed):
    rng, evaluator = Random(seed), bundle_of(name).evaluator
    settings = bundle_of(name).heuristic.settings({})
    start = te.new_game(name, seed, **random_options(name, rng))
    for state in positions(start, rng, 4)[:-1]:
        before, out = bytes(bytes_of(state.record)), SeatFeatures()
        seat = rng.randrange(state.num_players)
        evaluator.extract(state.record, state.setup.config.tables, settings, seat, out)
        assert bytes_of(state.record) == before
        assert 0 <= out.progress <= 1
        assert np.isfinite(list(out.features)).all()
        assert not any(out.features[len(evaluator.weights) :])


def test_the_script_finds_terras_weights_again():
    evaluator = bundle_of("terra_v0").evaluator
    weights = fit(self_play(evaluator, 40_000), len(evaluator.weights))
    assert weights[:2, 1:] == pytest.approx(
        np.array([*evaluator.weights.values()])[:2, 1:], rel=0.2
    )


def test_a_hoard_in_mars_is_worth_no_more_than_modest_savings():
    name = "terraforming_mars_v0"
    state, evaluator, points = te.new_game(name, 0), bundle_of(name).evaluator, []
    player, settings = state.record.players[0], bundle_of(name).heuristic.settings({})
    for saved in (0, 12, 300):
        player.stock[Resource.MC], out = player.rating + saved, SeatFeatures()
        evaluator.extract(state.record, state.setup.config.tables, settings, 0, out)
        points.append(expected_points(evaluator.table, out))
    assert points[0] < points[1] == points[2]
