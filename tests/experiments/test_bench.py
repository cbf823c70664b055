"""The benchmark counts what it says. Where a time matters, the test sets the clock."""

import csv
import json
from functools import partial
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from matplotlib.figure import Figure
from sb3_contrib import MaskablePPO

import tabletop_envs as te
from tabletop_agents.settings import Settings
from tabletop_experiments.bench import (
    layers,
    loops,
    peers,
    scaling,
    self_play,
    tournament,
    training,
)
from tabletop_experiments.bench.plot import draw_speeds
from tabletop_experiments.bench.training import UsualEnv
from tabletop_experiments.cli import main

SETUP = te.Setup("tectonica_v0", {})


class Clock:
    """It moves only when the work says so."""

    def __init__(self):
        self.now = 0.0
        self.module = SimpleNamespace(process_time=self, perf_counter=self)

    def __call__(self):
        return self.now

    def work(self, decisions, seconds):
        self.now += seconds
        return decisions


def spy(monkeypatch, owner, name, after):
    """Call `after` with the arguments of each call of `owner.name`, once that is done."""
    real = getattr(owner, name)

    def watched(*args, **kwargs):
        result = real(*args, **kwargs)
        after(*args)
        return result

    monkeypatch.setattr(owner, name, watched)


def test_a_rate_counts_all_the_work_and_all_the_time_that_it_overran():
    clock = Clock()
    assert loops.rate(lambda: clock.work(30, 0.75), 2, clock) == 40
    assert clock.now >= 2


def test_a_layers_ratio_is_the_median_of_its_rounds(monkeypatch):
    """The machine slows down for the second round, and for us alone in the third."""
    clock, paces = Clock(), iter([(1, 1), (5, 5), (1, 4)])
    pace = SimpleNamespace(now=(1, 1), peer_calls=0)

    def peer():
        pace.peer_calls += 1
        pace.now = next(paces) if pace.peer_calls % 2 == 0 else pace.now
        return clock.work(100, pace.now[0])

    def ours():
        return clock.work(800, pace.now[1])

    layer = layers.Layer("ours", lambda _: ours, ("peer", "gone"), observes=True)
    installed = {"peer": lambda: peers.Peer(peer, 9), "gone": lambda: __import__("gone")}
    monkeypatch.setattr(layers, "LAYERS", [layer])
    monkeypatch.setattr(layers, "PEERS", installed)
    monkeypatch.setattr(layers, "rate", partial(loops.rate, clock=clock))
    [speed] = layers.measure_layers([SETUP], seconds=1, rounds=3)
    assert (speed.peer, speed.per_second, speed.peer_per_second) == ("peer", 200, 100)
    assert (speed.low, speed.ratio, speed.high) == (2, 8, 8)
    assert (speed.values_per_second, speed.peer_values_per_second) == (200 * (57 + 488), 900)


def test_the_plot_has_a_bar_for_each_game_and_for_each_like_peer(monkeypatch, tmp_path):
    rows = [("a", 900, layers.PGX, 300), ("b", 450, layers.PGX, 300), ("a", 900, layers.LIMIT, 5)]
    rows.insert(0, ("a", 900, layers.ENVPOOL, 100))
    speeds = [
        layers.Speed(g, "batch", 1, own, *peer, own / peer[1], 0, 0) for g, own, *peer in rows
    ]
    figures = []
    spy(monkeypatch, Figure, "savefig", lambda figure, _: figures.append(figure))
    draw_speeds(speeds, tmp_path / "speed.svg")
    [axes] = figures[0].axes
    assert [bar.get_width() for bar in axes.patches] == [900, 450, 300, 100]
    assert [label.get_text() for label in axes.texts] == ["3.0x", "1.50x", "", ""]


def test_the_batch_loop_counts_the_decisions_that_its_games_took():
    batch = te.Batch(SETUP, 7)
    work = loops.batch_loop(batch)
    assert work() + work() == sum(batch.get_state(game).record.steps for game in range(7))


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
def test_open_spiels_playouts_count_decisions_and_not_dice(monkeypatch):
    games = []
    spy(monkeypatch, __import__("pyspiel"), "evaluate_bots", lambda state, *_: games.append(state))
    work = peers.open_spiel_playouts().work
    counted = [work() for _ in range(5)]
    assert counted == [sum(step.player >= 0 for step in g.full_history()) for g in games[-5:]]


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("envpool"), reason="needs the bench extra")
def test_envpools_moves_are_legal_and_its_resets_are_not_counted():
    """An illegal move would end its game, and no game of Connect Four ends before its seventh."""
    work, values = peers.envpool("ConnectFour-v1")
    counts = [work() for _ in range(12)]
    assert counts[:7] == [loops.BATCH] * 7
    assert 0.9 * loops.BATCH < counts[-1] < loops.BATCH
    assert values == 2 * 6 * 7 * 2 + 7


def test_self_play_counts_the_games_that_the_champion_played(monkeypatch, capsys):
    """Here a game takes a quarter of a second."""
    clock, played = Clock(), []

    def after(network, setup, settings, seed, games):
        played.extend(games)
        clock.work(0, len(games) / 4)

    spy(monkeypatch, self_play, "self_play", after)
    monkeypatch.setattr(self_play, "rate", partial(loops.rate, clock=clock))
    assert main(["bench", "tectonica_v0", "--part", "self-play", "--rounds", "2", "--json"]) == 0
    (speed,) = json.loads(capsys.readouterr().out)["self_play"]
    assert (speed["low"], speed["per_second"], speed["high"]) == (4, 4, 4)
    assert played == [*range(len(played))]
    assert 10 < speed["decisions_per_game"] < 200


@pytest.mark.slow
def test_the_command_measures_the_layers_and_draws_them(tmp_path, capsys):
    plot = tmp_path / "speed.png"
    line = ["bench", "tectonica_v0", "--seconds", "0.01", "--rounds", "1", "--json"]
    assert main([*line, "--plot", str(plot)]) == 0
    speeds = json.loads(capsys.readouterr().out)["speeds"]
    assert {"AEC loop", "batch"} <= {speed["layer"] for speed in speeds}
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_scaling_gives_each_ratio_the_right_way_up(monkeypatch):
    """Here a second thread saves a third of the time, and a large batch's games take double."""
    clock, caches = Clock(), []

    def timed(batch):
        each = (2 if batch.num_envs == 2048 else 1) / (1.5 if batch._workers._threads == 2 else 1)
        return lambda: clock.work(batch.num_envs, each * batch.num_envs)

    def first_move(setup, cache):
        caches.append(cache)
        return 9.0 if len(caches) == 1 else 0.5

    loops.batch_loop(te.Batch(SETUP, 1))()  # so that loading the rules is not counted as memory
    monkeypatch.setattr(scaling, "LARGE_BATCH", 2048)
    monkeypatch.setattr(scaling, "THREADED_BATCH", 64)
    monkeypatch.setattr(scaling, "time", clock.module)
    monkeypatch.setattr(scaling, "_mixed", timed)
    monkeypatch.setattr(scaling, "_first_move", first_move)
    found = scaling.measure_scaling(SETUP, seconds=1, rounds=2)
    assert (found.two_threads, found.large_batch) == pytest.approx((1.5, 2))
    assert (found.first_use, found.warm_start, len(set(caches))) == (9, 0.5, 1)
    assert found.bytes_needed < found.bytes_per_game < 3 * found.bytes_needed


@pytest.mark.slow
def test_scalings_games_are_at_every_stage_and_its_new_process_moves(tmp_path):
    batch = te.Batch(SETUP, 32)
    scaling._mixed(batch)
    assert len({batch.get_state(game).record.steps for game in range(32)}) > 8
    scaling._first_move(SETUP, str(tmp_path))
    assert any(tmp_path.iterdir())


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


@pytest.mark.slow
def test_both_routes_train_a_like_network_for_as_many_steps(monkeypatch):
    """Here the usual route's update takes 6 s. Ours takes 1 s, and its games 1 s a rollout."""
    clock, models = Clock(), {}

    def trained(model):
        is_usual = type(model) is MaskablePPO
        models[is_usual] = model
        clock.work(0, 6 if is_usual else 1)

    monkeypatch.setattr(training, "time", clock.module)
    spy(monkeypatch, MaskablePPO, "train", trained)
    spy(monkeypatch, training.SelfPlayVecEnv, "step_wait", lambda _: clock.work(0, 1 / 8))
    tiny = Settings(num_envs=4, n_steps=8, batch_size=16, n_epochs=1, width=16)
    speed = training.measure_training(SETUP, tiny, rounds=1)
    assert (speed.per_second, speed.usual_per_second) == (16, 32 / 6)
    assert (speed.ratio, speed.environment_share) == (3, 0.5)
    ours, usual = ([p.shape for p in models[key].policy.parameters()] for key in (False, True))
    assert ours == usual


@pytest.mark.slow
def test_a_tournaments_speed_counts_the_decisions_in_its_results(monkeypatch):
    """Here a game takes 1 s, and a second worker halves that."""
    clock, rates = Clock(), {}

    def played(plan, folder, workers, *_):
        with (folder / "results.csv").open() as file:
            rows = list(csv.DictReader(file))
        seconds = len({row["game"] for row in rows}) / workers
        rates[workers] = sum(int(row["moves"]) for row in rows) / seconds
        clock.work(0, seconds)

    monkeypatch.setattr(tournament, "time", clock.module)
    spy(monkeypatch, tournament, "play", played)
    speed = tournament.two_workers(SETUP, seconds=20, rounds=1)
    assert (speed.per_second, speed.peer_per_second) == pytest.approx((rates[2], rates[1]))
    assert speed.ratio == pytest.approx(2)


def test_the_command_measures_tournaments_beside_bare_playouts(capsys):
    line = "bench tectonica_v0 --part tournament --seconds 0.01 --rounds 1 --json"
    assert main(line.split()) == 0
    speeds = json.loads(capsys.readouterr().out)["tournament"]
    assert [speed["agent"] for speed in speeds] == ["random", "heuristic"]


@pytest.mark.slow
def test_a_tournaments_memory_is_in_bytes(monkeypatch, capsys):
    monkeypatch.setattr(tournament, "MEMORY_GAMES", [2])
    assert main(["bench", "tectonica_v0", "--part", "tournament-memory", "--json"]) == 0
    (found,) = json.loads(capsys.readouterr().out)["tournament_memory"]
    assert found["games"] == 2
    assert 2**24 < found["bytes"] < 2**34
