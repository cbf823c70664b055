"""The benchmark counts what it says. No test here judges a time."""

import json
from importlib.util import find_spec

import pytest

import tabletop_envs as te
from tabletop_agents.settings import Settings
from tabletop_experiments.bench import loops, peers, scaling, tournament
from tabletop_experiments.bench.training import UsualEnv, measure_training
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


def test_the_usual_route_plays_whole_games():
    class Lowest:
        def predict(self, observation, action_masks):
            return action_masks.argmax(), None

    env, results = UsualEnv(te.Setup("terra_v0", {})), set()
    env.opponent = Lowest()
    env.reset(seed=0)
    for _ in range(400):
        _, reward, terminated, *_ = env.step(env.action_masks().argmax())
        if terminated:
            results.add(reward)
            env.reset()
    assert {-1, 1} <= results


def test_training_is_measured_on_both_routes():
    tiny = Settings(num_envs=4, n_steps=8, batch_size=16, n_epochs=1, width=16)
    speed = measure_training(SETUP, tiny, rounds=1)
    assert 0 < speed.environment_share < 1
    assert speed.ratio == pytest.approx(speed.per_second / speed.usual_per_second)


@pytest.mark.parametrize(
    ("part", "agents"),
    [("tournament", ["random", "heuristic"]), ("tournament-workers", ["heuristic"])],
)
def test_a_tournaments_speed_is_a_ratio(part, agents, capsys):
    line = f"bench tectonica_v0 --part {part} --seconds 0.01 --rounds 1 --json"
    assert main(line.split()) == 0
    (speeds,) = json.loads(capsys.readouterr().out).values()
    assert [speed["agent"] for speed in speeds] == agents
    assert all(s["ratio"] == s["per_second"] / s["peer_per_second"] for s in speeds)


def test_a_tournaments_memory_is_in_bytes(monkeypatch, capsys):
    monkeypatch.setattr(tournament, "MEMORY_GAMES", [2])
    assert main(["bench", "tectonica_v0", "--part", "tournament-memory", "--json"]) == 0
    (found,) = json.loads(capsys.readouterr().out)["tournament_memory"]
    assert found["games"] == 2
    assert 2**24 < found["bytes"] < 2**34
