"""The shipped agents under changes, and the comparison of a game with and without them."""

import json

import numpy as np
import pytest

import tabletop_envs as te
from tabletop_agents import make_agent
from tabletop_experiments.cli import main
from tabletop_experiments.comparison import _Key, _measure, compare
from tabletop_experiments.match import play_match
from tests.changes.test_safety import CHANGEABLE
from tests.games.terraforming_mars.tables import game, player


@pytest.mark.parametrize("name", CHANGEABLE)
def test_every_shipped_agent_finishes_a_game(name):
    (changes,) = te.Setup(name, {}).game.options["changes"].examples
    limit = {"max_rounds": 4} if name == "terakh_v0" else {}
    for agents in ["ppo", "ismcts:2"], ["champion", "heuristic"]:
        assert play_match(name, agents, 1, changes=changes, **limit).truncated == 0


@pytest.mark.parametrize("agent", ["heuristic", "ismcts:100"])
@pytest.mark.parametrize(("better", "worse"), [("Mine", "Sponsors"), ("Sponsors", "Mine")])
def test_an_agent_plays_the_card_that_the_changes_favour(agent, better, worse):
    changes = {better: {"cost": 9, "points": 20}, worse: {"cost": 9, "points": -10}}
    state = game(player(mc=9, hand=[better, worse]), player(), options={"changes": changes})
    assert state.action_name(make_agent(agent, state.setup).choose(state, 0)) == f"play {better}"


def test_a_trained_agent_sees_a_changed_card_in_its_hand():
    def seen(changes):
        state = game(player(hand=["Mine"]), player(), options={"changes": changes})
        return make_agent("champion", state.setup).values(te.Turns.of(state, 0))[1][0, 0]

    changed = {"cost": 0}, {"points": 5}, {"steel_production": 4}, {"min_oceans": 9}
    assert len({seen({"Mine": values}) for values in ({}, *changed)}) == 5


def test_a_comparison_finds_a_planted_difference_and_no_other():
    """Random players take no notice of points, so each pair of games has the same moves."""
    found = compare("unearth_v0", "random", 60, changes={"Set of five colours": {"points": 15}})
    measures = {measure.name: measure for measure in found.measures}
    sets = measures["set points"]
    assert sets.changed == pytest.approx(3 * sets.printed)
    assert 0 < sets.low < measures["score"].difference < sets.high
    assert sets.is_significant
    assert measures["decisions"].difference == 0
    clear = {measure.name for measure in found.measures if measure.is_significant}
    assert clear <= {"set points", "score", "winning margin"}


@pytest.mark.slow
def test_the_command_leaves_blank_what_a_ban_leaves_nothing_of(capsys):
    changes = 'changes={"Palace of Relics": {"banned": true}, "Eternal Flame": {"points": 9}}'
    assert main(["compare", "unearth_v0", "-o", changes, "--games", "80", "--json"]) == 0
    measures = {row["name"]: row for row in json.loads(capsys.readouterr().out)["measures"]}
    seats, wins = (measures[f"{what} with Palace of Relics"] for what in ("seats", "wins"))
    assert seats["printed"] > seats["changed"] == 0
    assert wins["changed"] is wins["difference"] is None


@pytest.mark.parametrize(
    ("name", "message"), [("unearth_v0", "nothing differs"), ("terra_v0", "no numbers that can")]
)
def test_there_must_be_something_to_compare(name, message):
    with pytest.raises(ValueError, match=message):
        compare(name)


@pytest.mark.parametrize("is_share", [True, False])
@pytest.mark.parametrize(("agreeing", "counted"), [(0, 1), (0.5, 1), (0.9, 1), (0.5, 0.2)])
def test_intervals_cover_the_true_difference_19_times_in_20(is_share, agreeing, counted):
    """Some pairs are the same game, and a measure may count only some games."""
    rng, chances, covered = np.random.default_rng(0), [[0.3], [0.6], [agreeing], [counted]], []
    for _ in range(1000):
        printed, other, is_same, counts = rng.random((4, 60)) < chances
        sums = [[wins * counts, counts] for wins in (printed, np.where(is_same, printed, other))]
        measure = _measure(_Key("wins", is_share), np.array(sums, float), 1)
        covered.append(measure.low <= 0.3 * (1 - agreeing) <= measure.high)
    assert 0.935 <= np.mean(covered) <= 0.99


@pytest.mark.slow
def test_a_comparison_does_not_depend_on_the_workers():
    changes = {"Forlorn": {"banned": True}}
    one, two = (compare("unearth_v0", "random", 130, workers=n, changes=changes) for n in (1, 2))
    assert one == two
