"""Checks of playing strength that take too long for `make test`."""

import pytest

from tabletop_agents import make_agent
from tabletop_agents.solver import best_response
from tabletop_envs import Setup
from tabletop_experiments.league import run_league
from tabletop_experiments.match import play_match

GAME = "tectonica_v0"


@pytest.mark.parametrize(
    ("name", "search", "games"),
    [
        ("tectonica_v0", "ismcts:200", 600),
        ("unearth_v0", "ismcts:40", 60),
        ("terra_v0", "ismcts:200", 300),
        ("terakh_v0", "ismcts:100", 60),
        ("terraforming_mars_v0", "ismcts:30", 20),
    ],
)
def test_even_a_small_search_wins_more_than_its_heuristic(name, search, games):
    assert play_match(name, [search, "heuristic"], games, seed=1).agents[0].win_rate > 0.5


#: Against the heuristic, as docs/ladder.md has them, by game and number of players.
PUBLISHED = {
    ("tectonica_v0", 2): 0.572,
    ("unearth_v0", 2): 0.788,
    ("unearth_v0", 4): 0.375,
    ("terra_v0", 2): 0.493,
    ("terakh_v0", 2): 0.613,
    ("terraforming_mars_v0", 2): 0.650,
    ("terraforming_mars_v0", 4): 0.422,
}


def wins_as_published(agent, name, seats):
    """On other deals. The margin is about 2.5 standard errors of the difference."""
    result = play_match(name, [agent, *["heuristic"] * (seats - 1)], 2000, seed=7)
    return abs(result.agents[0].win_rate - PUBLISHED[name, seats]) < 0.04


@pytest.mark.parametrize(("name", "seats"), PUBLISHED)
def test_the_shipped_weights_win_as_often_as_is_published(name, seats):
    assert wins_as_published("ppo", name, seats)


def test_weights_that_have_lost_their_embedding_do_not():
    damaged = make_agent("ppo", Setup("unearth_v0", {}))
    damaged.network.embedding[:] = 0
    assert not wins_as_published(damaged, "unearth_v0", 2)


def test_a_trained_response_is_a_lower_bound_on_the_exact_one(tmp_path):
    settings = {"num_envs": 128, "width": 64, "batch_size": 256, "network": "mlp"}
    sizes = {"seeds": 1, "games": 4000, "workers": 1, "middle": 9}
    facts = run_league(GAME, 30_000, tmp_path, against="random", settings=settings, **sizes)
    exact = best_response("random", Setup(GAME, {"middle": 9})).exploitability
    assert exact / 2 < facts["exploitability_at_least"] < exact


#: Against the heuristic, as docs/champion.md has them.
CHAMPION = {"unearth_v0": 0.883, "terakh_v0": 0.816, "terraforming_mars_v0": 0.955}


@pytest.mark.parametrize("name", CHAMPION)
def test_the_champion_wins_as_often_as_is_published(name):
    result = play_match(name, ["champion", "heuristic"], 600, seed=7)
    assert abs(result.agents[0].win_rate - CHAMPION[name]) < 0.06


def test_terakhs_champion_wins_more_than_its_share_at_a_table_of_four():
    assert play_match("terakh_v0", ["champion", *["heuristic"] * 3], 200, 7).agents[0].low > 0.3


def test_terras_champion_is_no_better_on_the_cards_that_it_trained_on():
    """Its opponent knows neither part. Counting where the answers lie would give 9 points."""
    known, new = (
        play_match("terra_v0", ["champion", "heuristic:experience=0"], 12_000, 7, split=split)
        for split in ("train", "test")
    )
    assert known.agents[0].win_rate - new.agents[0].win_rate < 0.025
