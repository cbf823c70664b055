"""What scripts and cards are worth, read from the same tables that the rules run."""

from tabletop_agents.games.terraforming_mars.heuristic import colonies
from tabletop_agents.games.terraforming_mars.heuristic.prices import PATIENCE, Prices, set_prices
from tabletop_agents.games.terraforming_mars.heuristic.steps import GUESS, plain_value, step_value
from tabletop_envs.core import Array, array_of, compiled
from tabletop_envs.games.terraforming_mars.card_sets import is_project
from tabletop_envs.games.terraforming_mars.rules.card_numbers import (
    cost_of,
    discount_of,
    perk_of,
    requirements_of,
)
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.forecast import Forecast, covered_by, is_possible
from tabletop_envs.games.terraforming_mars.rules.money import card_price, currencies_for
from tabletop_envs.games.terraforming_mars.rules.plays import shortfall, steps_amiss
from tabletop_envs.games.terraforming_mars.rules.tracks import steps_left
from tabletop_envs.games.terraforming_mars.scripts import Step
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.tables import CARDS, TRIGGERS, instructions
from tabletop_envs.games.terraforming_mars.terms import (
    COLONIES_STEPS,
    NO_CARD,
    Count,
    Happening,
    Kind,
    Module,
    Op,
    Perk,
    Tag,
)

#: How often a trigger fires in a generation, by what it waits for.
_FREQUENCY = {
    Happening.TAG: 0.6,
    Happening.EVENT: 0.6,
    Happening.SPACE_EVENT: 0.3,
    Happening.COSTLY_PROJECT: 0.7,
    Happening.SCORING_CARD: 0.9,
    Happening.STANDARD_PROJECT: 0.9,
    Happening.CITY: 0.6,
    Happening.CITY_ON_MARS: 0.6,
    Happening.OCEAN: 0.6,
    Happening.GREENERY: 0.7,
    Happening.TILE_ON_METAL: 0.25,
    Happening.VENUS_STEP: 1.0,
    Happening.PRODUCTION_PHASE: 0.5,
    Happening.COSTLY_CARD: 0.5,
    Happening.NEW_TAG: 1.4,
    Happening.COLONY: 1.2,
}
#: The mc that a unit of a perk brings in a generation, where that is not about 1.
_PERK_INCOME = {
    Perk.DISCOUNT: 2.2,
    Perk.LEEWAY: 0.4,
    Perk.VENUS_LEEWAY: 0.2,
    Perk.CHEAP_POWER_PLANT: 0.1,
    Perk.CHEAP_RESEARCH: 2.0,
    Perk.PRODUCTION_PAYS: 3.0,
    Perk.MICROBES_PAY: 0.0,
    Perk.FLOATERS_PAY: 0.0,
    Perk.SAFE_HERE: 0.0,
    Perk.DEAR_RESEARCH: -2.0,
    Perk.CHEAP_TRADE: 2.0,
    Perk.TRADE_BOOST: 2.5,
    Perk.FLOATERS_HEAT: 0.0,
}
FREQUENCY: Array[float] = array_of(float, [_FREQUENCY[happening] for happening in Happening])
PERK_INCOME: Array[float] = array_of(float, [_PERK_INCOME.get(which, 1.0) for which in Perk])
#: Cards with a given tag that are played in a generation.
TAG_FREQUENCY = 0.5
#: The share of the generations in which an action is used to the full.
DILIGENCE = 0.7


@compiled
def _value(s: MarsState, p: Prices, card: int, step: Step, amount: int) -> float:
    if step.op >= COLONIES_STEPS.start:
        return colonies.step_value(s, p, step)
    return step_value(s, p, card, step, amount)


@compiled
def branch_value(s: MarsState, p: Prices, card: int, script: int, picked: int = 0) -> float:
    """Of a script whose own branches are looked into only on Colonies' cards."""
    total = 0.0
    for instruction in instructions(script):
        step, amount = instruction.step, evaluate(s, instruction.amount, p.seat, card, picked)
        total += _value(s, p, card, step, amount)
        if step.branches and card != NO_CARD and CARDS[card].module == Module.COLONIES:
            best = 0.0
            for branch in range(step.script, step.script + step.branches):
                best = max(best, plain_value(s, p, card, branch, amount))
            total += best
    return total


@compiled
def script_value(s: MarsState, p: Prices, card: int, script: int) -> float:
    total = 0.0
    for instruction in instructions(script):
        step, amount = instruction.step, evaluate(s, instruction.amount, p.seat, card)
        if step.op == Op.CHOOSE:
            best = -GUESS
            for branch in range(step.script, step.script + step.branches):
                best = max(best, branch_value(s, p, card, branch))
            total += best
        elif step.op == Op.WHEN:
            total += branch_value(s, p, card, step.script + (amount < step.what))
        elif step.op == Op.PICK_AMOUNT:
            total += branch_value(s, p, card, step.script, amount)
        elif step.op == Op.TURN_UP:
            total += 0.1 * branch_value(s, p, card, step.script)
        else:
            total += _value(s, p, card, step, amount)
    return total


@compiled
def card_value(s: MarsState, p: Prices, card: int) -> float:
    """If it were played now, before its price."""
    facts = CARDS[card]
    total = script_value(s, p, card, facts.play) + script_value(s, p, card, facts.first_action)
    points = 1.0 * evaluate(s, facts.points, p.seat, card)
    if facts.points.count != Count.NOTHING and facts.points.count != Count.HERE:
        points += min(2.0, 0.5 + p.horizon / 4)
    if facts.kind != Kind.EVENT:
        total += 0.1 * p.horizon * sum(facts.tags)
    return total + p.point * points + p.w.engine * lasting_value(s, p, card)


@compiled
def lasting_value(s: MarsState, p: Prices, card: int) -> float:
    """Production that comes later is worth half as much, on average."""
    facts, later = CARDS[card], Prices()
    set_prices(s, p.w, p.horizon / 2, later)
    income = 0.0
    for tag in Tag:
        income += TAG_FREQUENCY * discount_of(s, card, tag)
    for which in Perk:
        income += PERK_INCOME[which] * perk_of(s, card, which)
    for trigger in TRIGGERS:
        if trigger.card == card:
            income += FREQUENCY[trigger.happening] * script_value(s, later, card, trigger.script)
    use = max(0.0, script_value(s, later, card, facts.action))
    for cost in instructions(facts.action):
        if cost.step.op == Op.SPEND:  # it is used only as often as production pays for it
            supply = 1 + s.players[p.seat].production[cost.step.what]
            use *= min(1.0, supply / max(1, evaluate(s, cost.amount, p.seat, card)))
    return PATIENCE * income * p.horizon + DILIGENCE * use * (p.horizon + 1)


@compiled
def net_price(s: MarsState, p: Prices, card: int) -> float:
    """Metals that it takes are worth less than they pay for."""
    price = card_price(s, p.seat, card)
    in_metals = min(price, covered_by(s, Forecast(), p.seat, currencies_for(card)))
    return price - 0.3 * in_metals


@compiled
def promise(s: MarsState, p: Prices, card: int) -> float:
    """What having a card in hand will bring, by the time that it can be played."""
    if CARDS[card].kind == Kind.CORPORATION:
        return cost_of(s, card) + card_value(s, p, card)
    facts, wait = CARDS[card], 0.0
    for need in requirements_of(s, card):
        if need.measure.count != Count.PARAMETER:
            if need.is_maximum and shortfall(s, p.seat, need) > 0:
                return -GUESS
            wait += 2.5 * max(0, shortfall(s, p.seat, need))
        elif steps_amiss(s, p.seat, need) > 0:
            if need.is_maximum:
                return -GUESS
            wait += (p.horizon + 1) * steps_amiss(s, p.seat, need) / steps_left(s, need.measure.of)
    if is_project(card) and not is_possible(s, p.seat, card, facts.play):
        wait += 2
    if wait > p.horizon + 0.5:
        return -GUESS
    later = Prices()
    set_prices(s, p.w, max(min(0.5, p.horizon), p.horizon - wait), later)
    return (card_value(s, later, card) - net_price(s, p, card)) / (1 + 0.1 * wait)
