from random import Random

import numpy as np
import pytest

import tabletop_envs as te
from scripts.fit_appraisals import fit, self_play
from tabletop_agents.appraiser import Reading, Scales, appraiser_of, weigh
from tabletop_agents.heuristic import heuristic_of
from tabletop_envs.core.records import bytes_of
from tabletop_envs.games.terraforming_mars.terms import Resource
from tabletop_envs.testing.sampling import positions, random_options
from tests.every_game import GAMES

APPRAISED = [name for name in GAMES if name != "tectonica_v0"]


def test_a_worth_runs_straight_from_the_start_to_the_middle_to_the_end():
    scales, reading, points = Scales(), Reading(), []
    scales.worths[2] = [8.0, 4.0, 3.0]
    reading.signs[2] = 10
    for progress in (0, 0.25, 0.5, 0.75, 1):
        reading.progress = progress
        points.append(weigh(scales, reading))
    assert points == [80, 60, 40, 35, 30]


@pytest.mark.parametrize("name", APPRAISED)
@pytest.mark.parametrize("seed", range(4))
def test_any_position_is_read_within_bounds_and_left_as_it_was(name, seed):
    rng, appraiser, settings = Random(seed), appraiser_of(name), heuristic_of(name).settings({})
    start = te.new_game(name, seed, **random_options(name, rng))
    for state in positions(start, rng, 4)[:-1]:
        before, reading = bytes(bytes_of(state.record)), Reading()
        seat = rng.randrange(state.num_players)
        appraiser.read(state.record, state.setup.config.tables, settings, seat, reading)
        assert bytes_of(state.record) == before
        assert 0 <= reading.progress <= 1
        assert np.isfinite(list(reading.signs)).all()
        assert not any(reading.signs[len(appraiser.worths) :])


def test_the_script_finds_terras_worths_again():
    appraiser = appraiser_of("terra_v0")
    worths = fit(self_play(appraiser, 40_000), len(appraiser.worths))
    assert worths[:2, 1:] == pytest.approx(np.array([*appraiser.worths.values()])[:2, 1:], rel=0.2)


def test_a_hoard_in_mars_is_worth_no_more_than_modest_savings():
    name = "terraforming_mars_v0"
    state, appraiser, points = te.new_game(name, 0), appraiser_of(name), []
    player, settings = state.record.players[0], heuristic_of(name).settings({})
    for saved in (0, 12, 300):
        player.stock[Resource.MC], reading = player.rating + saved, Reading()
        appraiser.read(state.record, state.setup.config.tables, settings, 0, reading)
        points.append(weigh(appraiser.scales, reading))
    assert points[0] < points[1] == points[2]
