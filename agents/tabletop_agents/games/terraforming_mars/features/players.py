"""The players' stocks and production, and their races for milestones and awards."""

from tabletop_agents.games.common import add
from tabletop_agents.games.terraforming_mars.features.views import LEAD_UNIT, Summary
from tabletop_envs.core import Array, compiled, count_up
from tabletop_envs.games.terraforming_mars.observation import Observation, PlayerView
from tabletop_envs.games.terraforming_mars.rules.goals import VENUS_GOAL
from tabletop_envs.games.terraforming_mars.rules.tracks import (
    TRACK_GOALS,
    TRACK_STARTS,
    TRACK_STEPS,
)
from tabletop_envs.games.terraforming_mars.scripts import Formula
from tabletop_envs.games.terraforming_mars.state import Tables
from tabletop_envs.games.terraforming_mars.tables import AWARDS, GOALS_PER_MAP, MILESTONES
from tabletop_envs.games.terraforming_mars.terms import Count, Module, Parameter, Resource, Tile


@compiled
def unsquashed(value: float, half: float) -> float:
    return value * half / max(1 - abs(value), 1e-6)


@compiled
def stock_of(player: PlayerView, resource: int) -> float:
    return unsquashed(player.stock[resource], 32 if resource == Resource.MC else 8)


@compiled
def summarise_players(o: Observation, summary: Summary) -> None:
    me, left = o.players[0], 0.0
    for track in Parameter:
        steps = (1 - o.parameters[track]) * (TRACK_GOALS[track] - TRACK_STARTS[track])
        summary.steps_left[track] = min(steps / TRACK_STEPS[track] / 3, 1.0)
        left += steps / TRACK_STEPS[track] * (track != Parameter.VENUS)
    count_up(summary.time_left, (round(left) + 2) // 3)
    count_up(summary.cash, round(stock_of(me, Resource.MC)) // 4)
    summary.can_convert[0] = round(stock_of(me, Resource.PLANTS)) >= 8
    summary.can_convert[1] = round(stock_of(me, Resource.HEAT)) >= 8
    for place, player in enumerate(o.players):
        side = summary.sides[place > 0]
        side.rating = max(side.rating, unsquashed(player.rating, 30) / 20 - 0.5)
        side.hand_size = max(side.hand_size, 2 * player.hand_size)
        side.is_playing = max(side.is_playing, 1 - player.has_passed)
        add(side.engine, player.engine, 1 / (len(o.players) - 1) if place else 1.0)
        for resource in Resource:
            unit = 4 if resource == Resource.MC else 1
            made = unsquashed(player.production[resource], 3 * unit) / (4 * unit) + 0.25
            side.production[resource] = max(side.production[resource], min(made, 5.0))
            held = stock_of(player, resource) / (8 * unit)
            side.stock[resource] = max(side.stock[resource], min(held, 4.0))
        if place:
            lead = lead_on(me, player)
            summary.lead += lead / (len(o.players) - 1)
            summary.lead_on_best = lead if place == 1 else min(summary.lead_on_best, lead)


@compiled
def summarise_goals(o: Observation, t: Tables, summary: Summary) -> None:
    for index in range(GOALS_PER_MAP + t.variant.modules[Module.VENUS]):
        goal = t.variant.map * GOALS_PER_MAP + index if index < GOALS_PER_MAP else VENUS_GOAL
        best = 0.0
        for place, player in enumerate(o.players):
            progress = summary.sides[place > 0].milestones
            if not o.milestone_owners[index]:
                part = measure(player, MILESTONES[goal].measure) / MILESTONES[goal].limit
                progress[index] = max(progress[index], min(part, 1.0))
            best = max(best, measure(player, AWARDS[goal])) if place else best
        own = measure(o.players[0], AWARDS[goal])
        summary.award_leads[index] = 2 * (own - best) / (abs(own) + best + 4)
        summary.funded_lead += o.awards_funded[index] * summary.award_leads[index]
        summary.funded_won += o.awards_funded[index] * min(max(own - best, -1), 1)


@compiled
def measure(player: PlayerView, formula: Formula) -> float:
    """What a goal counts. The few that a player's view does not show count as 0."""
    count, of = formula.count, formula.of
    if count == Count.STOCK:
        total = 0.0
        for resource in Resource:
            total += stock_of(player, resource) * (of >> resource & 1)
        return total
    if count == Count.PRODUCTION:
        return unsquashed(player.production[of], 12 if of == Resource.MC else 3)
    if count in (Count.TAGS, Count.PRINTED_TAGS):
        return 8 * sum_among(player.tags, of)
    if count == Count.OWN_TILES:
        return 8 * sum_among(player.tiles, of >> Tile.GREENERY)
    if count == Count.CARDS:
        return 16 * sum_among(player.cards, of)
    if count == Count.HAND:
        return unsquashed(player.hand_size, 8)
    return unsquashed(player.rating, 30) if count == Count.RATING else 0.0


@compiled
def sum_among(values: Array[float], members: int) -> float:
    total = 0.0
    for index, value in enumerate(values):
        total += value * (members >> index & 1)
    return total


@compiled
def lead_on(me: PlayerView, other: PlayerView) -> float:
    return (unsquashed(me.points, 60) - unsquashed(other.points, 60)) / LEAD_UNIT
