import pytest

from tabletop_agents.heuristic import HeuristicAgent
from tabletop_agents.heuristics.terakh.balance import self_play
from tabletop_envs.core.compiler import Mode, running
from tabletop_experiments.match import play_match
from tests.games.terakh.positions import GAME, play, position, with_hit_points


def choices(state, count=1):
    """The heuristic's next moves, which it also makes."""
    names = []
    for _ in range(count):
        names.append(state.action_name(HeuristicAgent(GAME).choose(state, 0)))
        play(state, names[-1])
    return names


def test_it_beats_random():
    assert play_match(GAME, ["heuristic", "random"], 200).agents[0].low > 0.95


def test_no_clan_dominates_and_few_games_reach_the_round_limit():
    balance = self_play(400)
    assert len(balance.win_rates) == 6
    assert max(balance.win_rates.values()) < 0.65
    assert balance.endings.get("round limit", 0) < 0.1


def test_it_stays_inside_its_arrays_with_six_players():
    with running(Mode.CHECKED):
        result = play_match(GAME, ["heuristic"] * 6, 12, layout="random")
    assert sum(agent.win_rate for agent in result.agents) > 0.8


def test_it_attacks_an_elder_before_an_inka_and_with_its_best_odds():
    state = position(A6="1 Elder", A5="0 Guard", A7="0 Hydra AAA", A8="1 Ready")
    assert choices(state, 2) == ["Hydra: attack two", "A6"]
    state = position(A6="1 Elder", A5="0 Guard", A7="0 Ready", A8="1 Ready", B6="1 Guard")
    state.record.mana = 2
    assert choices(state, 2) == ["attack with A7", "A6"]


def test_it_takes_its_elder_away_from_enemies():
    state = position(A5="0 Elder", A6="1 Ready", A1="1 Ready")
    state.record.mana = 1
    assert choices(state, 2) == ["move A5", "A4"]


def test_it_picks_up_an_orb_and_mends():
    state = position(hands=[["Mend"]], A14="0 Guard", loose={"keeper": "A14"})
    assert choices(with_hit_points(state, 2), 2) == ["cast Mend", "acquire with A14"]


@pytest.mark.parametrize(
    ("dice", "answer"),
    [((6, 4), "cast Weakness"), ((8, 1), "cast Peace"), ((1, 8), "cast Reflect")],
)
def test_it_answers_with_a_card_that_changes_the_result(dice, answer):
    cards = {"cast Weakness": ["Weakness"], "cast Peace": ["Weakness", "Peace"]}
    hand = cards.get(answer, ["Weakness", "Peace", "Reflect"])
    state = position(hands=[[], hand], A3="0 Hydra A", B8="1 Elder", B2="1 Guard", B14="1 Guard")
    assert choices(play(state, "Hydra: attack", dice, "B8")) == [answer]


@pytest.mark.parametrize("dice", [(1, 8), (8, 1)])
def test_it_keeps_a_card_that_would_change_nothing(dice):
    state = position(hands=[[], ["Weakness"]], A3="0 Ready", B8="1 Elder")
    assert choices(play(state, "attack with A3", dice, "B8")) == ["pass"]
