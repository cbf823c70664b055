"""The benchmark counts what it says. No test here judges a time."""

import json
from importlib.util import find_spec

import pytest

import tabletop_envs as te
from tabletop_experiments.bench import loops, peers, scaling
from tabletop_experiments.cli import main

SETUP = te.Setup("tectonica_v0", {})


def test_the_aec_loop_counts_the_decisions_of_a_whole_game():
    env = te.TabletopEnv(SETUP)
    assert loops.aec_loop(env)() == env.game_state.record.steps
    assert env.game_state.is_over


def test_playouts_are_the_batchs_random_games():
    batch, decisions = te.Batch(SETUP, 100), 0
    live = batch.reset(seed=0).player == 0
    while live.any():
        decisions += live.sum()
        live[batch.step(batch.random_actions(), live).finished] = False
    assert loops.playout_loop(SETUP)() == decisions


def test_search_counts_the_simulations_that_ran():
    search = loops.search_loop(SETUP)
    assert all(0.9 * loops.SIMULATIONS < search() <= loops.SIMULATIONS for _ in range(10))


@pytest.mark.skipif(not find_spec("pyspiel"), reason="needs the bench extra")
def test_open_spiels_work_is_counted_alike():
    assert peers.open_spiel_search()() == 20
    assert 30 < peers.open_spiel_playouts()() < 1000


def test_the_command_gives_ratios_and_a_plot(tmp_path, capsys):
    plot = tmp_path / "speed.png"
    line = ["bench", "tectonica_v0", "--seconds", "0.01", "--rounds", "1", "--json"]
    assert main([*line, "--plot", str(plot)]) == 0
    speeds = json.loads(capsys.readouterr().out)["speeds"]
    assert {"AEC loop", "batch"} <= {speed["layer"] for speed in speeds}
    assert all(s["ratio"] == s["per_second"] / s["peer_per_second"] for s in speeds)
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_scaling_counts_the_states_and_outputs(monkeypatch):
    monkeypatch.setattr(scaling, "LARGE_BATCH", 2048)
    monkeypatch.setattr(scaling, "THREADED_BATCH", 64)
    found = scaling.measure_scaling(SETUP, seconds=0.01, rounds=1)
    assert found.bytes_per_game > found.bytes_needed > 4 * SETUP.observation_size
