"""Runs of a game or a bundle that was registered, and that worker processes would not know."""

import pytest

from tabletop_agents import Bundle, bundle_of
from tabletop_agents.heuristic import Heuristic
from tabletop_experiments.match import play_match
from tabletop_experiments.tournament import run_tournament

GAME = "tectonica_v0"


@pytest.fixture
def timid(add_bundle):
    """Tectonica's bundle, with a heuristic that sees no worth in a push."""
    usual = bundle_of(GAME).heuristic
    settings = {"push": -5.0, "reroll": 0.9, "volcano": 0.0}
    heuristic = Heuristic(GAME, usual.choose, type(usual.settings({})), **settings)
    add_bundle(Bundle(GAME, heuristic=heuristic))


def mean_scores(game, agents, out, **given):
    facts = run_tournament(game, agents, 40, out, **given)
    return {agent["name"]: agent["mean_score"] for agent in facts["agents"]}


def mean_scores_here(game, agents):
    return pytest.approx({s.name: s.mean_score for s in play_match(game, agents, 40).agents})


def test_a_registered_game_runs_with_the_default_workers(kuhn, tmp_path):
    agents = ["greedy", "random"]
    assert mean_scores(kuhn, agents, tmp_path) == mean_scores_here(kuhn, agents)


@pytest.mark.slow
def test_a_registered_bundle_plays_in_place_of_the_installed_one(request, tmp_path):
    agents = ["heuristic", "random"]
    installed = mean_scores_here(GAME, agents)
    request.getfixturevalue("timid")
    found = mean_scores(GAME, agents, tmp_path)
    assert found == mean_scores_here(GAME, agents)
    assert found != installed


@pytest.mark.usefixtures("timid")
def test_more_workers_are_refused_with_the_cause(tmp_path):
    with pytest.raises(ValueError, match="only this process knows"):
        mean_scores(GAME, ["heuristic", "random"], tmp_path, workers=2)
