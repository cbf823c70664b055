"""What scripts and cards are worth, read from the same tables that the rules run."""

from tabletop_agents.games.terraforming_mars.heuristic.places import best_delegate_value, tile_value
from tabletop_agents.games.terraforming_mars.heuristic.prices import PATIENCE, Prices, set_prices
from tabletop_envs.core import Array, array_of, compiled, seat_after
from tabletop_envs.games.terraforming_mars.card_sets import is_project
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.forecast import Forecast, covered_by, is_possible
from tabletop_envs.games.terraforming_mars.rules.money import card_price, currencies_for
from tabletop_envs.games.terraforming_mars.rules.plays import steps_amiss
from tabletop_envs.games.terraforming_mars.rules.targets import (
    can_be_raided,
    can_lose_production,
    can_receive,
)
from tabletop_envs.games.terraforming_mars.rules.tracks import steps_left
from tabletop_envs.games.terraforming_mars.scripts import Step
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo, owns
from tabletop_envs.games.terraforming_mars.tables import CARDS, HOLDERS, TRIGGERS, instructions
from tabletop_envs.games.terraforming_mars.terms import Count, Happening, Kind, Op, Perk, Resource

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
}
FREQUENCY: Array[float] = array_of(float, [_FREQUENCY[happening] for happening in Happening])
PERK_INCOME: Array[float] = array_of(float, [_PERK_INCOME.get(which, 1.0) for which in Perk])
#: Cards with a given tag that are played in a generation.
TAG_FREQUENCY = 0.5
#: The share of the generations in which an action is used to the full.
DILIGENCE = 0.7
#: For the rare steps that are not looked into, such as copying a card.
GUESS = 6.0


@compiled
def _basic_value(s: MarsState, p: Prices, step: Step, amount: int) -> float:
    """Of a step that has no branches, and moves no resource on a card."""
    op, what = step.op, step.what
    if op == Op.GAIN:
        return amount * p.stock[what]
    if op == Op.SPEND:
        return -amount * p.stock[what]
    if op == Op.PAY:
        return -amount * (0.7 if what else 1.0)
    if op == Op.PRODUCE:
        return amount * p.production[what]
    if op == Op.MINE:
        return p.production[Resource.STEEL]
    if op == Op.RATING:
        return amount * p.rating
    if op == Op.RAISE:
        return min(amount, steps_left(s, what)) * p.steps[what]
    if op == Op.PLACE:
        return tile_value(s, p, what, step.how)
    if op in (Op.DRAW, Op.KEEP, Op.DIG):
        return amount * p.card * (1.0 if op == Op.DRAW else 1.4)
    if op == Op.DISCARD:
        return -0.6 * amount * p.card
    if op == Op.BROWSE:
        return 0.4 * p.card
    if op in (Op.CUT, Op.REMOVE, Op.STEAL):
        return _attack_value(s, p, step, amount)
    if op in (Op.DELEGATE, Op.RECRUIT):
        return amount * best_delegate_value(s, p)
    if op == Op.NEXT_CARD:
        return 0.7 * amount
    if op in (Op.COPY, Op.REPEAT_ACTION, Op.FUND_FREE, Op.OUST_CHAIRMAN):
        return GUESS
    return 3 * GUESS if op in (Op.PLAY_PRELUDE, Op.PLAY_FROM_HAND) else 0.0


@compiled
def _attack_value(s: MarsState, p: Prices, step: Step, amount: int) -> float:
    """A cut with no other victim falls on the player."""
    most, resource = amount if is_solo(s) else 0, step.what
    for places in range(1, s.num_players):
        victim = seat_after(s, p.seat, places)
        if step.op == Op.CUT:
            most = max(most, amount * can_lose_production(s, victim, resource, amount))
        elif can_be_raided(s, p.seat, victim, resource, step.how):
            most = max(most, min(amount, s.players[victim].stock[resource]))
    harm = p.w.attack / (s.num_players - 1) if s.num_players > 1 else 0.0
    if step.op == Op.CUT:
        return amount * p.production[resource] * (harm if most else -1.0)
    return most * p.stock[resource] * (harm + (step.op == Op.STEAL))


@compiled
def token_value(s: MarsState, p: Prices, card: int) -> float:
    """The points that one more resource on this card brings, or its share of what it buys."""
    points = CARDS[card].points
    if points.count == Count.HERE:
        is_full = points.cap > 0 and s.cards.tokens[card] >= points.cap
        return 0.0 if is_full else p.point * points.times / points.per
    for choice in instructions(CARDS[card].action):
        for script in range(choice.step.script, choice.step.script + choice.step.branches):
            branch = instructions(script)
            if branch[0].step.op == Op.SPEND_HERE:
                reward = _basic_value(s, p, branch[1].step, evaluate(s, branch[1].amount, p.seat))
                return reward / (evaluate(s, branch[0].amount, p.seat) + 1.2)
    return 0.5 * p.card


@compiled
def _step_value(s: MarsState, p: Prices, card: int, step: Step, amount: int) -> float:
    op = step.op
    if op == Op.ADD_HERE:
        return amount * token_value(s, p, card)
    if op == Op.SPEND_HERE:
        return -amount * token_value(s, p, card)
    if op == Op.ADD_TO_PLAYED:
        return 0.5 * p.point
    if op != Op.ADD:
        return _basic_value(s, p, step, amount)
    best = 0.0
    for holder in HOLDERS:
        is_itself = holder == card and CARDS[card].holds == step.what
        if is_itself or (owns(s, p.seat, holder) and can_receive(s, holder, step.what, step.how)):
            best = max(best, token_value(s, p, holder))
    return amount * best


@compiled
def branch_value(s: MarsState, p: Prices, card: int, script: int, picked: int = 0) -> float:
    """Of a script whose own branches are not looked into."""
    total = 0.0
    for instruction in instructions(script):
        amount = evaluate(s, instruction.amount, p.seat, card, picked)
        total += _step_value(s, p, card, instruction.step, amount)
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
            total += _step_value(s, p, card, step, amount)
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
    income = TAG_FREQUENCY * sum(facts.discounts)
    for which in Perk:
        income += PERK_INCOME[which] * facts.perks[which]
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
        return CARDS[card].cost + card_value(s, p, card)
    facts, wait = CARDS[card], 0.0
    for need in facts.requirements[: facts.num_requirements]:
        if need.measure.count != Count.PARAMETER:
            wait += 2.5 * max(0, need.limit - evaluate(s, need.measure, p.seat))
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
