import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents.value import ValueAgent
from tabletop_agents.value.learner import TDLearner
from tabletop_experiments.training import train

SMALL = {"games": 16, "worlds": 1, "width": 64}


def run(folder, steps=48, settings=SMALL, workers=1, **more):
    more |= {"algorithm": "value", "against": "random", "eval_games": 4}
    train("tectonica_v0", steps, folder, settings=settings, workers=workers, **more)
    return ValueAgent.load(folder)


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_weights_with_other_workers(tmp_path, monkeypatch):
    whole, learn = run(tmp_path / "whole"), TDLearner.learn

    def interrupted(self, seen):
        if self.games == 32:
            raise KeyboardInterrupt
        return learn(self, seen)

    with monkeypatch.context() as patch:
        patch.setattr(TDLearner, "learn", interrupted)
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path / "cut")
    assert ValueAgent.load(tmp_path / "cut").about["steps"] == 32
    np.testing.assert_equal(run(tmp_path / "cut", workers=2).network.weights, whole.network.weights)
    assert "after 48 games" in (tmp_path / "cut" / "report.html").read_text()


@pytest.mark.slow
def test_a_run_starts_from_another_and_takes_its_shape(tmp_path):
    first = run(tmp_path / "first", 16)
    still = {"games": 16, "worlds": 1, "learning_rate": 0}
    second = run(tmp_path / "second", 16, still, start_from=tmp_path / "first")
    assert first.network.layers()[-1].any()
    np.testing.assert_equal(second.network.weights, first.network.weights)
    with pytest.raises(ValueError, match="same algorithm"):
        run(tmp_path / "third", start_from="ppo")


@pytest.mark.slow
def test_a_wider_network_starts_with_the_same_values_and_then_uses_its_new_units(tmp_path):
    first, start = run(tmp_path / "first", 16), {"start_from": tmp_path / "first"}
    wider = SMALL | {"width": 128, "top_width": 128}
    still = run(tmp_path / "still", 16, wider | {"learning_rate": 0}, **start)
    state = te.new_game("tectonica_v0", 1)
    np.testing.assert_allclose(still.move_values(state, 0, 4), first.move_values(state, 0, 4))
    assert first.move_values(state, 0, 4).std(axis=0).any()
    _, middle, last = run(tmp_path / "grown", 32, wider, **start).network.layers()
    assert middle[64:128, :64].any()
    assert last[64:128].any()
    with pytest.raises(ValueError, match="has width=128, so a run from it cannot have 64"):
        run(tmp_path / "narrower", start_from=tmp_path / "still")
