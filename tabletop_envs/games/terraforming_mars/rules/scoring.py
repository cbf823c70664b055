"""Points, and who wins."""

from tabletop_envs.core import Leaders, Record, compete, compiled, lowest_bit, popcount
from tabletop_envs.games.terraforming_mars.card_sets import Listing, size_of
from tabletop_envs.games.terraforming_mars.geography import NEIGHBOURS
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.goals import FIRST, SECOND, BySeat, ranking
from tabletop_envs.games.terraforming_mars.rules.tracks import mars_steps_left, steps_left
from tabletop_envs.games.terraforming_mars.state import MarsState, Zone, is_solo, played, uses
from tabletop_envs.games.terraforming_mars.tables import AWARDS, CARDS, COUNTS_POINTS
from tabletop_envs.games.terraforming_mars.terms import Module, Parameter, Resource, SoloGoal, Tile

MILESTONE_POINTS = 5
AWARD_POINTS = 5
RUNNER_UP_POINTS = 2
SOLO_RATING_GOAL = 63


class Points(Record):
    rating: int
    milestones: int
    awards: int
    greeneries: int
    cities: int
    cards: int
    turmoil: int


@compiled
def count_points(s: MarsState, seat: int, points: Points) -> int:
    """Fill in the parts of a seat's score, and give their sum."""
    for award in range(len(AWARDS)):
        if s.funded[award]:
            points.awards += award_points(s, seat, award)
    return points.awards + count_sure_points(s, seat, points)


@compiled
def count_sure_points(s: MarsState, seat: int, points: Points) -> int:
    """The same without the awards, which are open until the end."""
    points.rating = s.players[seat].rating
    for owner in s.milestones:
        points.milestones += MILESTONE_POINTS * (owner == seat)
    greeneries = s.board.tiles[Tile.GREENERY]
    points.greeneries = popcount(greeneries & s.board.owned[seat])
    cities = s.board.tiles[Tile.CITY] & s.board.owned[seat]
    while cities:
        points.cities += popcount(NEIGHBOURS[lowest_bit(cities)] & greeneries)
        cities &= cities - 1
    points.cards = s.players[seat].tableau.fixed_points
    if size_of(s.cards.at[Zone.TABLE + seat], COUNTS_POINTS):  # which is quicker than listing none
        for card in played(s, seat, COUNTS_POINTS, Listing()):
            points.cards += evaluate(s, CARDS[card].points, seat, card)
    points.turmoil = politics.points(s, seat)
    on_board = points.greeneries + points.cities
    return points.rating + points.milestones + on_board + points.cards + points.turmoil


@compiled
def total_points(s: MarsState, seat: int) -> int:
    return count_points(s, seat, Points())


@compiled
def award_points(s: MarsState, seat: int, award: int) -> int:
    """With two players there is no second place."""
    contest = BySeat()
    for other in range(s.num_players):
        contest.values[other] = evaluate(s, AWARDS[award], other)
    place = ranking(s, contest, seat)
    if place == FIRST:
        return AWARD_POINTS
    return RUNNER_UP_POINTS if place == SECOND and s.num_players > 2 else 0


@compiled
def meets_solo_goal(s: MarsState) -> bool:
    if s.variant.solo_goal == SoloGoal.TR63:
        return s.players[0].rating >= SOLO_RATING_GOAL
    is_venus_done = not uses(s, Module.VENUS) or steps_left(s, Parameter.VENUS) == 0
    return mars_steps_left(s) == 0 and is_venus_done


@compiled
def winners(s: MarsState) -> int:
    """The most points win, and among those the most mc."""
    if is_solo(s):
        return int(s.solo_won)
    best = Leaders()
    for seat in range(s.num_players):
        compete(best, seat, total_points(s, seat), s.players[seat].stock[Resource.MC])
    return best.seats
