import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tabletop_agents import Policy, make_agent
from tabletop_agents.settings import Settings
from tabletop_envs.runtime.arena import Arena
from tabletop_experiments.run_folder import load_arrays, read_run, save_arrays
from tabletop_experiments.training import train
from tabletop_experiments.training.checkpoint import FORMAT, Checkpoint
from tabletop_experiments.training.learner import ALGORITHMS, Algorithm
from tests.experiments.runs import SAMPLES, TINY, tabletop, timeless
from tests.games.terra.positions import EXAMPLE_DECK

SMALL = {"num_envs": 8, "n_steps": 8, "batch_size": 32, "width": 8, "snapshot_every": 1}
SMALL |= {"network": "mlp"}
ROLLOUT, ROLLOUTS = 64, 6


def run(out, seed=0, revision=2, **settings):
    settings = Settings.read(SMALL | settings)
    choices = {"seed": seed, "settings": settings, "eval_games": 20, "revision": revision}
    return train("tectonica_v0", ROLLOUTS * ROLLOUT, out, **choices)


def interrupt(out, monkeypatch, **settings):
    """The disk fills up at the fourth checkpoint."""
    save = Checkpoint.save

    def save_or_fail(self):
        if self._learner.steps == 4 * ROLLOUT:
            raise OSError(28, "No space left on device")
        save(self)

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", save_or_fail)
        with pytest.raises(OSError, match="The same command resumes"):
            run(out, **settings)


def logged(folder, tag):
    return EventAccumulator(str(folder / "tensorboard")).Reload().Scalars(tag)


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [{}, {"bots": [], "network": "scorer", "optimizer": "muon", "imitation_steps": 4 * ROLLOUT}],
    ids=["usual", "other"],
)
def test_a_resumed_run_ends_with_the_very_same_weights(tmp_path, monkeypatch, settings):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    run(whole, **settings)
    interrupt(resumed, monkeypatch, **settings)
    kept = read_run(resumed)["curves"]["random"][:4]
    run(resumed, **settings)
    with np.load(whole / "weights.npz") as one, np.load(resumed / "weights.npz") as other:
        assert all(np.array_equal(one[name], other[name]) for name in one)
    curve = read_run(resumed)["curves"]["random"]
    assert curve[:4] == kept  # their seconds too, so they were not trained again
    assert timeless(curve) == timeless(read_run(whole)["curves"]["random"])
    assert not (resumed / "checkpoint").exists()
    events = logged(resumed, "eval/win_rate")
    assert [event.step for event in events] == [point["steps"] for point in curve]
    assert [event.value for event in events] == pytest.approx([p["win_rate"] for p in curve])
    assert logged(resumed, "train/value_loss")
    assert "<img" in (resumed / "report.html").read_text()


@pytest.mark.slow
def test_a_finished_run_is_neither_repeated_nor_overwritten(tmp_path):
    standing = run(tmp_path)
    written = (tmp_path / "weights.npz").stat().st_mtime_ns
    assert run(tmp_path) == standing
    with pytest.raises(ValueError, match="with width = 8, not 9"):
        run(tmp_path, width=9)
    assert (tmp_path / "weights.npz").stat().st_mtime_ns == written


@pytest.mark.slow
def test_a_folder_named_for_an_opponent_is_still_the_same_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("heuristic", bots="heuristic") == run("heuristic", bots="heuristic")


@pytest.mark.slow
def test_a_stored_checkpoint_of_format_1_is_resumed_unless_damaged(tmp_path, monkeypatch):
    good, bad = tmp_path / "good", tmp_path / "bad"
    interrupt(good, monkeypatch, revision=1)
    shutil.rmtree(good / "checkpoint")
    shutil.copytree(SAMPLES / "checkpoint-v1", good / "checkpoint")
    shutil.copytree(good, bad)
    kept = read_run(good)["curves"]["random"][:4]
    run(good, revision=1)
    assert read_run(good)["curves"]["random"][:4] == kept
    about, arrays = load_arrays(bad / "checkpoint" / "learner.npz", FORMAT)
    arrays["states"][:, 12:] = 99
    save_arrays(bad / "checkpoint" / "learner.npz", FORMAT, about, arrays)
    with pytest.raises(ValueError, match=r"learner.npz: it does not fit this run"):
        run(bad, revision=1)


@pytest.mark.slow
def test_it_is_measured_against_random_and_the_heuristic_unless_others_are_named(project):
    usual = tabletop(line := f"train tectonica_v0 {TINY} --eval-games 200")
    random, heuristic = usual["opponents"]
    assert (random["against"], heuristic["against"]) == ("random", "heuristic")
    assert [point["steps"] for point in heuristic["curve"]] == [0, 32, 64]
    assert heuristic["high"] < random["low"] == usual["low"]
    report = Path(usual["out"], "report.html").read_text()
    assert "random, which it trained against" in report
    assert "heuristic, which it did not train against" in report
    later = tabletop(f"{line} --against greedy --against heuristic")
    assert (later["out"], later["opponents"][1]) == (usual["out"], heuristic)
    fresh = tabletop(f"{line} --against greedy --out fresh")
    assert timeless(fresh["curve"][-1:]) == timeless(later["curve"])
    assert tabletop(line) == usual


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "trained", "measured"),
    [
        ("train terra_v0 --eval-games 2", "train", "test"),
        ("train terra_v0 --eval-games 2 -o split=train", "train", "test"),
        ("train terra_v0 --eval-games 2 -o split=all", "all", "all"),
        (f"train terra_v0 --eval-games 2 -o deck={EXAMPLE_DECK}", "all", "all"),
        ("league terra_v0 --seeds 1 --scheme latest --games 2 --workers 1", "train", "test"),
        ("league terra_v0 --seeds 1 --against random --games 2 --workers 1", "train", "test"),
    ],
)
def test_it_trains_on_the_training_cards_and_is_measured_on_the_others(
    project, monkeypatch, line, trained, measured
):
    splits, start = set(), Arena.start

    def note_split(arena, schedule):
        if (schedule.seated >= 0).all():  # no seat is the learner's
            splits.add(arena.setup.options["split"])
        return start(arena, schedule)

    monkeypatch.setattr(Arena, "start", note_split)
    findings = tabletop(f"{line} {TINY} --out run")
    (weights,) = Path("run").rglob("weights.npz")
    assert Policy.load(weights).about["options"]["split"] == trained
    assert splits == {measured} == {findings["measured_with"]["split"]}


@dataclass(frozen=True)
class CountingSettings:
    round_steps: int = 10
    bots: tuple = ()

    @classmethod
    def read(cls, given):
        return cls(given.get("round_steps", 10))


class Counter:
    """A learner that only adds up numbers from its workers, and plays by the shipped weights."""

    fails_at = None

    def __init__(self, plan):
        self.plan, self.steps, self.total = plan, 0, np.zeros(1)

    def learn(self, session):
        with session.open_pool() as pool:
            while self.steps < self.plan.steps:
                session.between_rounds()
                if self.steps == self.fails_at:
                    raise KeyboardInterrupt
                self.total += sum(pool.map(lambda call, n: call(abs, n), [-1, -self.steps]))
                self.steps += self.plan.settings.round_steps

    def agent(self, **notes):
        policy = make_agent("ppo", self.plan.setup())
        policy.about |= notes | {"total": self.total[0]}
        return policy

    def save(self, store):
        return {"steps": self.steps}, {"total": self.total}

    def restore(self, about, arrays, fetch):
        self.steps, self.total = about["steps"], arrays["total"]


def test_another_algorithm_shares_the_folder_the_curve_and_resuming(project, monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "count", Algorithm(CountingSettings, f"{__name__}:Counter"))
    line = "train tectonica_v0 --algorithm count --steps 35 --eval-games 2 --workers 1 --out run"
    monkeypatch.setattr(Counter, "fails_at", 20)
    assert tabletop(line) == "tabletop: interrupted"
    monkeypatch.setattr(Counter, "fails_at", 10)  # which it has passed
    assert [point["steps"] for point in tabletop(line)["curve"]] == [0, 10, 20, 30, 40]
    about = Policy.load("run").about
    assert (about["total"], "--algorithm=count" in about["command"]) == (64, True)
