import numpy as np
import pytest

from tabletop_agents import RandomAgent, make_agent
from tabletop_envs import Setup
from tabletop_envs.runtime import progress
from tabletop_experiments.league import League, run_league
from tabletop_experiments.run_folder import read_run
from tabletop_experiments.training.schemes import Scheme
from tabletop_experiments.training.session import TrainingSession
from tests.experiments.runs import TINY, tabletop, wait_for

GAME = "tectonica_v0"
SMALL = {"num_envs": 16, "n_steps": 8, "batch_size": 64, "width": 8, "snapshot_every": 1}
SMALL |= {"network": "mlp"}


@pytest.mark.parametrize(
    ("name", "shares"),
    [("latest", [0, 0, 1]), ("uniform", [1 / 3] * 3), ("prioritised", [0.18, 0.64, 0.18])],
)
def test_a_scheme_draws_its_opponents(name, shares):
    """A random learner loses half of its games to random, and 95% to the heuristic."""
    setup, rng = Setup(GAME, {}), np.random.default_rng(0)
    scheme = Scheme(name, setup, 1)
    *scheme.snapshots, latest = pool = RandomAgent(), make_agent("heuristic", setup), RandomAgent()
    mixes = [dict(scheme.snapshot_mix(latest, rng)) for _ in range(25)]
    drawn = [np.mean([mix.get(agent, 0) for mix in mixes]) for agent in pool]
    assert drawn == pytest.approx(shares, abs=0.11)


@pytest.mark.slow
def test_snapshots_are_rated_over_time_on_one_scale(tmp_path):
    schemes, sizes = ["latest", "prioritised"], {"seeds": 2, "snapshots": 2, "games": 4}
    facts = run_league(GAME, 256, tmp_path, schemes=schemes, settings=SMALL, workers=1, **sizes)
    rated = read_run(tmp_path / "ratings")["findings"]["agents"]
    rated = {agent["name"]: agent["rating"]["value"] for agent in rated}
    assert len(rated) == 1 + 2 * 2 * 2
    for scheme in facts["schemes"]:
        assert [point["steps"] for point in scheme["ratings"]] == [128, 256]
        last = [rated[f"{scheme['name']}-seed{seed} at 256"] - rated["random"] for seed in (0, 1)]
        assert scheme["ratings"][-1]["value"] == pytest.approx(np.mean(last))
    (pair,) = facts["pairs"]
    assert not pair["rating_difference"]["is_significant"]
    assert (tmp_path / "report.html").read_text().count("<img") == 3


def test_progress_moves_during_a_run(project, monkeypatch):
    """The run waits after its first round, until the bar has shown that."""
    shown, between_rounds = set(), TrainingSession.between_rounds

    def wait_for_the_bar(session):
        between_rounds(session)
        wait_for(lambda: session._learner.steps != 32 or 32 in shown)

    monkeypatch.setattr(TrainingSession, "between_rounds", wait_for_the_bar)
    monkeypatch.setattr(progress._Lines, "update", lambda bar, steps: shown.add(steps))
    tabletop(f"league {GAME} {TINY} --against random --seeds 1 --games 2 --workers 1")
    assert {32, 64} <= shown


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"schemes": ["prioritized"]}, "Did you mean 'prioritised'"),
        ({"schemes": ["latest", "latest"]}, "each only once"),
        ({"schemes": ["latest"], "against": "random"}, "no schemes"),
        ({"against": "heuristc"}, "Did you mean 'heuristic'"),
        ({"against": "random", "settings": {"bot_share": 0.5}}, "bot_share cannot be set"),
        ({"seeds": 10}, "150 snapshots"),
    ],
)
def test_a_mistake_is_refused_before_any_training(given, complaint):
    with pytest.raises(ValueError, match=complaint):
        League.checked(GAME, **given)
