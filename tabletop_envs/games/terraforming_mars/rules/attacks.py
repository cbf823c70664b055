"""Taking production, stock and resources on cards from others, or from oneself.

In a solo game, the neutral opponent has all of these without limit.
"""

from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.actions import (
    CHOOSE,
    DECLINE,
    TARGET_NEUTRAL,
    Answers,
    allow,
    target_action,
    target_of,
)
from tabletop_envs.games.terraforming_mars.rules.agenda import then
from tabletop_envs.games.terraforming_mars.rules.economy import add_tokens, change_production, gain
from tabletop_envs.games.terraforming_mars.rules.targets import (
    can_be_raided,
    can_lose_production,
    is_prey,
)
from tabletop_envs.games.terraforming_mars.state import MarsState, Task, is_solo
from tabletop_envs.games.terraforming_mars.tables import HOLDERS
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, Op


@compiled
def offer_victims(s: MarsState, task: Task, answers: Answers) -> None:
    op, seat, what = task.step.op, task.seat, task.step.what
    if task.amount == 0:
        return
    if op == Op.HUNT or op == Op.TAKE:
        for card in HOLDERS:
            if is_prey(s, seat, card, what):
                allow(answers, CHOOSE[card])
    else:
        for victim in range(s.num_players):
            if _is_victim(s, task, victim):
                allow(answers, target_action(s, victim))
    if op != Op.CUT and op != Op.TAKE:
        allow(answers, DECLINE)
    if is_solo(s) and op != Op.REMOVE and op != Op.HUNT:
        allow(answers, TARGET_NEUTRAL)


@compiled
def _is_victim(s: MarsState, task: Task, victim: int) -> bool:
    if task.step.op == Op.CUT:
        return can_lose_production(s, victim, task.step.what, task.amount)
    return can_be_raided(s, task.seat, victim, task.step.what, task.step.how)


@compiled
def attack(s: MarsState, task: Task, action: int) -> None:
    """Where a part may be taken, a second question asks how much."""
    op, seat, what = task.step.op, task.seat, task.step.what
    if action == DECLINE or (action == TARGET_NEUTRAL and op != Op.STEAL):
        return
    if op == Op.TAKE:
        s.cards.tokens[action - CHOOSE.start] -= 1
    elif op == Op.HUNT:
        prey = action - CHOOSE.start
        then(s, Op.CULL, seat, min(task.amount, s.cards.tokens[prey]), card=prey)
    elif op == Op.CUT:
        change_production(s, target_of(s, action), what, -task.amount)
    else:
        victim = target_of(s, action)
        most = task.amount if victim == NEUTRAL else min(task.amount, s.players[victim].stock[what])
        then(s, Op.LOOT if op == Op.STEAL else Op.SEIZE, seat, most, what, victim, task.card)


@compiled
def take_amount(s: MarsState, task: Task, amount: int) -> None:
    op, resource, victim = task.step.op, task.step.what, task.step.how
    if op == Op.CULL:
        add_tokens(s, task.card, -amount)
    elif victim != NEUTRAL:
        gain(s, victim, resource, -amount)
    if op == Op.LOOT:
        gain(s, task.seat, resource, amount)
