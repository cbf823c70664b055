"""Milestones and awards."""

from typing import Annotated

from tabletop_envs.core import Array, Record, array_of, compiled
from tabletop_envs.games.terraforming_mars.actions import CLAIM, FUND, Answers, allow
from tabletop_envs.games.terraforming_mars.rules.agenda import then
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.money import cash
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo, uses
from tabletop_envs.games.terraforming_mars.tables import GOALS_PER_MAP, MILESTONE_NAMES, MILESTONES
from tabletop_envs.games.terraforming_mars.terms import MAX_SEATS, NOBODY, Module, Op

MOST_GOALS = 3
MILESTONE_COST = 8
AWARD_COSTS: Array[int] = array_of(int, [8, 14, 20])
VENUS_GOAL = len(MILESTONES) - 1
TERRAFORMER = MILESTONE_NAMES.index("Terraformer")
GENERALIST = MILESTONE_NAMES.index("Generalist")
TERRAFORMER_WITH_TURMOIL = 26
FIRST, SECOND = 0, 1


class BySeat(Record):
    values: Annotated[Array[int], MAX_SEATS]


@compiled
def num_goals(s: MarsState) -> int:
    """How many milestones this game has, and how many awards."""
    return 0 if is_solo(s) else GOALS_PER_MAP + uses(s, Module.VENUS)


@compiled
def goal_at(s: MarsState, index: int) -> int:
    return s.variant.map * GOALS_PER_MAP + index if index < GOALS_PER_MAP else VENUS_GOAL


def goals_in_play(s: MarsState) -> list[int]:
    return [goal_at(s, index) for index in range(num_goals(s))]


@compiled
def milestones_claimed(s: MarsState) -> int:
    claimed = 0
    for owner in s.milestones:
        claimed += owner != NOBODY
    return claimed


@compiled
def awards_funded(s: MarsState) -> int:
    return sum(s.funded)


@compiled
def milestone_threshold(s: MarsState, milestone: int) -> int:
    """Generalist asks for one more where every production starts at 1."""
    if milestone == TERRAFORMER and uses(s, Module.TURMOIL):
        return TERRAFORMER_WITH_TURMOIL
    is_head_start = milestone == GENERALIST and not uses(s, Module.CORPORATE_ERA)
    return MILESTONES[milestone].limit + is_head_start


@compiled
def offer_milestones(s: MarsState, seat: int, answers: Answers) -> None:
    if milestones_claimed(s) == MOST_GOALS or cash(s, seat) < MILESTONE_COST:
        return
    for index in range(num_goals(s)):
        milestone = goal_at(s, index)
        reached = evaluate(s, MILESTONES[milestone].measure, seat)
        if s.milestones[milestone] == NOBODY and reached >= milestone_threshold(s, milestone):
            allow(answers, CLAIM[milestone])


@compiled
def offer_awards(s: MarsState, seat: int, answers: Answers, is_free: bool = False) -> None:
    funded = awards_funded(s)
    if funded == MOST_GOALS or (not is_free and cash(s, seat) < AWARD_COSTS[funded]):
        return
    for index in range(num_goals(s)):
        if not s.funded[goal_at(s, index)]:
            allow(answers, FUND[goal_at(s, index)])


@compiled
def claim_milestone(s: MarsState, seat: int, milestone: int) -> None:
    then(s, Op.PAY, seat, MILESTONE_COST)
    s.milestones[milestone] = seat


@compiled
def fund_award(s: MarsState, seat: int, award: int) -> None:
    then(s, Op.PAY, seat, AWARD_COSTS[awards_funded(s)])
    s.funded[award] = True


@compiled
def ranking(s: MarsState, contest: BySeat, seat: int) -> int:
    """How many players do better. So ties share a place, and a tie for first leaves no second."""
    better = 0
    for value in contest.values[: s.num_players]:
        better += value > contest.values[seat]
    return better
