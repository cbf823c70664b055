"""What single steps are worth, and the resources on cards."""

from tabletop_agents.games.terraforming_mars.heuristic.places import best_delegate_value, tile_value
from tabletop_agents.games.terraforming_mars.heuristic.prices import PATIENCE, Prices
from tabletop_envs.core import compiled, seat_after
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NUMBERS, STORMCRAFT
from tabletop_envs.games.terraforming_mars.rules.card_numbers import rate_of
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.targets import (
    can_be_raided,
    can_lose_production,
    can_receive,
)
from tabletop_envs.games.terraforming_mars.rules.tracks import steps_left
from tabletop_envs.games.terraforming_mars.scripts import Step
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo, owns
from tabletop_envs.games.terraforming_mars.tables import CARDS, HOLDERS, instructions
from tabletop_envs.games.terraforming_mars.terms import (
    Count,
    Op,
    Resource,
)

#: For the rare steps that are not looked into, such as copying a card.
GUESS = 6.0
#: Colonies' cards whose resources bring something that their first branches do not tell.
ATMO_COLLECTORS = CARD_NUMBERS["Atmo Collectors"]
FLOATING_STATION = CARD_NUMBERS["Jupiter Floating Station"]
LAUNCH_PAD = CARD_NUMBERS["Titan Floating Launch-pad"]
MARTIAN_ZOO = CARD_NUMBERS["Martian Zoo"]
TITAN_SHUTTLES = CARD_NUMBERS["Titan Shuttles"]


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
        times, per = rate_of(s, points)
        return 0.0 if is_full else p.point * times / per
    if card in (
        ATMO_COLLECTORS,
        FLOATING_STATION,
        LAUNCH_PAD,
        MARTIAN_ZOO,
        TITAN_SHUTTLES,
        STORMCRAFT,
    ):
        return _stored_value(s, p, card)
    for choice in instructions(CARDS[card].action):
        for script in range(choice.step.script, choice.step.script + choice.step.branches):
            branch = instructions(script)
            if branch[0].step.op == Op.SPEND_HERE:
                reward = _basic_value(s, p, branch[1].step, evaluate(s, branch[1].amount, p.seat))
                return reward / (evaluate(s, branch[0].amount, p.seat) + 1.2)
    return 0.5 * p.card


@compiled
def _stored_value(s: MarsState, p: Prices, card: int) -> float:
    """A little less than a resource brings when it is used, so that it does get used."""
    if card == MARTIAN_ZOO:
        return PATIENCE * p.horizon
    if card == FLOATING_STATION:
        return 0.5 * p.horizon * (s.cards.tokens[card] < 4)
    if card == STORMCRAFT:
        return 1.8 * p.stock[Resource.HEAT]
    each = 3.0 if card == LAUNCH_PAD else 0.7 * p.stock[Resource.TITANIUM]
    return each * min(1.0, p.horizon)


@compiled
def step_value(s: MarsState, p: Prices, card: int, step: Step, amount: int) -> float:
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
def plain_value(s: MarsState, p: Prices, card: int, script: int, picked: int = 0) -> float:
    """Of a script whose own branches are not looked into."""
    total = 0.0
    for instruction in instructions(script):
        amount = evaluate(s, instruction.amount, p.seat, card, picked)
        total += step_value(s, p, card, instruction.step, amount)
    return total
