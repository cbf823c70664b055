import shutil

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tabletop_agents.settings import Settings
from tabletop_experiments.run_folder import load_arrays, read_run, save_arrays
from tabletop_experiments.training import train
from tabletop_experiments.training.checkpoint import Checkpoint
from tests.experiments.runs import SAMPLES, timeless

SMALL = {"num_envs": 8, "n_steps": 8, "batch_size": 32, "width": 8, "snapshot_every": 1}
SMALL |= {"network": "mlp"}
ROLLOUT, ROLLOUTS = 64, 6
FORMAT = "tabletop-envs checkpoint"


def run(out, seed=0, **settings):
    settings = Settings.read(SMALL | settings)
    return train(
        "tectonica_v0", ROLLOUTS * ROLLOUT, out, seed=seed, settings=settings, eval_games=20
    )


def interrupt(out, monkeypatch, **settings):
    """The disk fills up at the fourth checkpoint."""
    save = Checkpoint.save

    def save_or_fail(self, curve):
        if curve[-1]["steps"] == 4 * ROLLOUT:
            raise OSError(28, "No space left on device")
        save(self, curve)

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", save_or_fail)
        with pytest.raises(OSError, match="The same command resumes"):
            run(out, **settings)


def logged(folder, tag):
    return EventAccumulator(str(folder / "tensorboard")).Reload().Scalars(tag)


@pytest.mark.parametrize(
    "settings",
    [{}, {"bots": [], "network": "scorer", "optimizer": "muon", "imitation_steps": 4 * ROLLOUT}],
    ids=["usual", "other"],
)
def test_a_resumed_run_ends_with_the_very_same_weights(tmp_path, monkeypatch, settings):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    run(whole, **settings)
    interrupt(resumed, monkeypatch, **settings)
    kept = read_run(resumed)["curve"][:4]
    run(resumed, **settings)
    with np.load(whole / "weights.npz") as one, np.load(resumed / "weights.npz") as other:
        assert all(np.array_equal(one[name], other[name]) for name in one)
    curve = read_run(resumed)["curve"]
    assert curve[:4] == kept  # their seconds too, so they were not trained again
    assert timeless(curve) == timeless(read_run(whole)["curve"])
    assert not (resumed / "checkpoint").exists()
    events = logged(resumed, "eval/win_rate")
    assert [event.step for event in events] == [point["steps"] for point in curve]
    assert [event.value for event in events] == pytest.approx([p["win_rate"] for p in curve])
    assert logged(resumed, "train/value_loss")
    assert "<img" in (resumed / "report.html").read_text()


def test_a_finished_run_is_neither_repeated_nor_overwritten(tmp_path):
    standing = run(tmp_path)
    written = (tmp_path / "weights.npz").stat().st_mtime_ns
    assert run(tmp_path) == standing
    with pytest.raises(ValueError, match="with width = 8, not 9"):
        run(tmp_path, width=9)
    assert (tmp_path / "weights.npz").stat().st_mtime_ns == written


def test_a_folder_named_for_an_opponent_is_still_the_same_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("heuristic", bots="heuristic") == run("heuristic", bots="heuristic")


def test_a_stored_checkpoint_of_format_1_is_resumed_unless_damaged(tmp_path):
    good, bad = tmp_path / "good", tmp_path / "bad"
    run(good)
    (good / "run.json").write_text(
        (good / "run.json").read_text().replace('"is_complete": true', '"is_complete": false')
    )
    shutil.copytree(SAMPLES / "checkpoint-v1", good / "checkpoint")
    shutil.copytree(good, bad)
    about, arrays = load_arrays(bad / "checkpoint" / "learner.npz", FORMAT, {})
    run(good)
    assert read_run(good)["curve"][:4] == about["curve"]
    arrays["states"][:, 12:] = 99
    save_arrays(bad / "checkpoint" / "learner.npz", FORMAT, about, arrays)
    with pytest.raises(ValueError, match="does not fit this run"):
        run(bad)
