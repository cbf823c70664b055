"""Colonies' steps and questions, for the interpreter."""

from tabletop_envs.core import compiled, has
from tabletop_envs.games.terraforming_mars.actions import (
    COLONY,
    DECLINE,
    Answers,
    allow,
    allow_amounts,
    amount_of,
)
from tabletop_envs.games.terraforming_mars.modules.colonies import (
    building,
    stormcraft,
    survey,
    tiles,
    trading,
)
from tabletop_envs.games.terraforming_mars.modules.colonies.state import MOST_FLEETS
from tabletop_envs.games.terraforming_mars.rules.agenda import then
from tabletop_envs.games.terraforming_mars.state import MarsState, Task
from tabletop_envs.games.terraforming_mars.terms import Colony, Op


@compiled
def do_step(s: MarsState, task: Task) -> None:
    op, seat = task.step.op, task.seat
    if op == Op.COLONY_PRODUCTION:
        tiles.colony_production(s)
    elif op == Op.ADD_FLEET:
        s.colonies.fleets[seat] = min(MOST_FLEETS, s.colonies.fleets[seat] + 1)
    elif op == Op.TRADE_INCOME:
        trading.pay_income(s, seat, task.step.what)
    else:
        trading.pay_own_bonuses(s, seat)


@compiled
def offer_answers(s: MarsState, task: Task, answers: Answers) -> None:
    if task.step.op == Op.HEAT_WITH_FLOATERS:
        stormcraft.offer_floaters(s, task, answers)
    elif task.step.op == Op.BOOST_TRACK:
        allow(answers, DECLINE)
        allow_amounts(answers, trading.most_boost(s, task.seat, task.step.what))
    else:
        choices = _tiles_to_choose(s, task)
        for colony in Colony:
            if has(choices, colony):
                allow(answers, COLONY[colony])


@compiled
def _tiles_to_choose(s: MarsState, task: Task) -> int:
    op = task.step.op
    if op == Op.BUILD_COLONY:
        return building.open_sites(s, task)
    if op == Op.TRADE:
        return survey.trading_partners(s, task.seat)
    if op == Op.RAISE_TRACK:
        return survey.raisable_tracks(s)
    if op == Op.LOWER_TRACK:  # `what` has just been raised
        return survey.lowerable_tracks(s) & ~(1 << task.step.what)
    return ~tiles.in_play(s) if op == Op.ADD_COLONY_TILE else tiles.in_play(s)


@compiled
def answer(s: MarsState, task: Task, action: int) -> None:
    if task.step.op == Op.HEAT_WITH_FLOATERS:
        stormcraft.spend_floaters(s, task, action)
    elif task.step.op == Op.BOOST_TRACK:
        s.colonies.tiles[task.step.what].track += 0 if action == DECLINE else amount_of(action)
    else:
        _choose_tile(s, task, action - COLONY.start)


@compiled
def _choose_tile(s: MarsState, task: Task, colony: int) -> None:
    op, seat = task.step.op, task.seat
    if op == Op.BUILD_COLONY:
        building.build(s, seat, colony)
    elif op == Op.TRADE:
        trading.send_fleet(s, seat, colony)
    elif op == Op.RAISE_TRACK:
        s.colonies.tiles[colony].track += 1
        then(s, Op.LOWER_TRACK, seat, what=colony, card=task.card)
    elif op == Op.LOWER_TRACK:
        s.colonies.tiles[colony].track -= 1
    elif op == Op.ADD_COLONY_TILE:
        tiles.add_tile(s, colony)
    else:
        tiles.drop_tile(s, colony)
