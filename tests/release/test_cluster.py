"""A real scheduler with two worker processes on 127.0.0.1."""

import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import LocalCluster

from tabletop_agents.value import ValueAgent
from tabletop_experiments.effect import measure_effects
from tabletop_experiments.league import run_league
from tabletop_experiments.parallel import cluster as our_cluster
from tabletop_experiments.tournament import run_tournament
from tabletop_experiments.training import train
from tabletop_experiments.tuning import tune
from tests.experiments.runs import USERS, timeless, wait_for

GAME = "tectonica_v0"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")


@pytest.fixture(scope="module")
def cluster():
    private = {"host": "127.0.0.1", "dashboard_address": None}
    quiet = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **private, **quiet) as local:
        processes = psutil.Process(), *(psutil.Process(n.pid) for n in local.workers.values())
        sockets = [found for process in processes for found in process.net_connections()]
        assert {found.laddr.ip for found in sockets if not found.raddr} == {"127.0.0.1"}
        yield local


def with_a_worker_killed(cluster, gate, work):
    """The first worker whose agent waits at the gate is killed there."""
    gate.touch()
    with ThreadPoolExecutor(1) as thread:
        try:
            result = thread.submit(work)
            wait_for(lambda: any(gate.parent.glob("waiting-*")) or result.done())
            assert not result.done(), result.result()
            pid = int(next(gate.parent.glob("waiting-*")).name.partition("-")[2])
            assert pid in [nanny.pid for nanny in cluster.workers.values()]
            os.kill(pid, signal.SIGKILL)
        finally:
            gate.unlink()
        return result.result()


def test_a_tournament_equals_the_local_one_though_a_worker_is_killed(cluster, tmp_path):
    agents = ["heuristic", "random", f"{USERS}:Gated:gate={tmp_path / 'gate'},after=200"]
    here, there, address = tmp_path / "here", tmp_path / "there", cluster.scheduler_address
    local = run_tournament(GAME, agents, 100, here, workers=1)
    remote = with_a_worker_killed(
        cluster,
        tmp_path / "gate",
        lambda: run_tournament(GAME, agents, 100, there, cluster=address),
    )
    assert timeless(remote) == timeless(local)
    assert (there / "results.csv").read_bytes() == (here / "results.csv").read_bytes()


def test_effects_and_tuning_equal_the_local_ones(cluster, tmp_path):
    for command, arguments in (
        (measure_effects, ("terakh_v0", "clans", "heuristic", 40)),
        (tune, (GAME, "heuristic", ["random"], 300)),
    ):
        folder = tmp_path / command.__name__
        local = command(*arguments, folder / "here", workers=1)
        remote = command(*arguments, folder / "there", cluster=cluster.scheduler_address)
        assert timeless(remote) == timeless(local)


def test_a_value_function_equals_the_local_one(cluster, tmp_path):
    sizes = {"algorithm": "value", "settings": {"games": 32}, "eval_games": 10}
    train(GAME, 96, tmp_path / "here", workers=1, **sizes)
    train(GAME, 96, tmp_path / "there", cluster=cluster.scheduler_address, **sizes)
    here, there = (ValueAgent.load(tmp_path / name).network for name in ("here", "there"))
    assert here.layers()[-1].any()
    assert (here.weights == there.weights).all()


def test_a_league_equals_the_local_one_though_a_worker_is_killed(cluster, tmp_path):
    bot = f"{USERS}:Gated:gate={tmp_path / 'gate'},after=400"
    settings = {"num_envs": 16, "n_steps": 8, "batch_size": 64, "width": 8, "snapshot_every": 1}
    sizes = {"schemes": ["uniform"], "seeds": 2, "snapshots": 1, "games": 10}
    sizes["settings"] = settings | {"bots": [bot], "bot_share": 0.5, "network": "mlp"}
    here, there, address = tmp_path / "here", tmp_path / "there", cluster.scheduler_address
    local = run_league(GAME, 768, here, workers=1, **sizes)
    remote = with_a_worker_killed(
        cluster, tmp_path / "gate", lambda: run_league(GAME, 768, there, cluster=address, **sizes)
    )
    assert timeless(remote) == timeless(local)
    for name in ("uniform-seed0/weights.npz", "uniform-seed1/weights.npz", "ratings/results.csv"):
        assert (there / name).read_bytes() == (here / name).read_bytes()
    assert len([*there.glob("*/tensorboard/*")]) == 3  # one of the runs was resumed


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(our_cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(OSError, match=f"cannot reach a Dask scheduler at {address}"):
            run_tournament(GAME, ["random"], 2, tmp_path, cluster=address)
