"""What is to be done next.

A rule never calls for a decision, or for anything that could lead to one. It queues tasks with
`then`, in the order in which they are to happen, and they all come before what was waiting already.
"""

from tabletop_envs.core import clear, compiled
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate, sum_of
from tabletop_envs.games.terraforming_mars.scripts import Step
from tabletop_envs.games.terraforming_mars.state import (
    MOST_TASKS,
    MarsState,
    in_turn_order,
    owner_of,
)
from tabletop_envs.games.terraforming_mars.tables import CARDS, TRIGGERS, TriggerFacts, instructions
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, NO_CARD, NOBODY, Op


@compiled
def then(
    s: MarsState,
    op: int,
    seat: int = NEUTRAL,
    amount: int = 1,
    what: int = 0,
    how: int = 0,
    card: int = NO_CARD,
) -> None:
    step = Step()
    step.op, step.what, step.how = Op(op), what, how
    then_step(s, step, seat, card, amount)


@compiled
def then_step(s: MarsState, step: Step, seat: int, card: int, amount: int) -> None:
    if s.depth == MOST_TASKS:
        raise OverflowError("too many tasks are waiting")
    task = s.stack[s.depth]
    task.step, task.seat, task.card, task.amount = step, seat, card, amount
    s.depth += 1


@compiled
def then_script(s: MarsState, script: int, seat: int, card: int = NO_CARD, picked: int = 0) -> None:
    """Its amounts are counted now."""
    for instruction in instructions(script):
        amount = evaluate(s, instruction.amount, seat, card, picked)
        then_step(s, instruction.step, seat, card, amount)


@compiled
def repeat(s: MarsState) -> None:
    """The present task again, if its amount was more than 1."""
    if s.task.amount > 1:
        then_step(s, s.task.step, s.task.seat, s.task.card, s.task.amount - 1)


@compiled
def stack_queued(s: MarsState, depth: int) -> None:
    """Turn over the tasks that were queued above `depth`, so that the first is on top."""
    for index in range((s.depth - depth) // 2):
        low, high = depth + index, s.depth - 1 - index
        s.task = s.stack[low]
        s.stack[low] = s.stack[high]
        s.stack[high] = s.task


@compiled
def take_next_task(s: MarsState) -> None:
    if s.depth == 0:
        raise IndexError("no task is waiting")
    s.depth -= 1
    s.task = s.stack[s.depth]
    clear(s.stack[s.depth])


@compiled
def announce(s: MarsState, happening: int, actor: int) -> None:
    """Queue the triggers that wait for this."""
    for trigger in TRIGGERS:
        if trigger.happening == happening and sees(s, trigger, actor):
            then_script(s, trigger.script, owner_of(s, trigger.card), trigger.card)


@compiled
def sees(s: MarsState, trigger: TriggerFacts, actor: int) -> bool:
    owner = owner_of(s, trigger.card)
    return owner != NOBODY and (owner == actor or trigger.by_anyone)


@compiled
def fire_per_tag(s: MarsState, trigger: TriggerFacts, card: int) -> None:
    for _ in range(sum_of(CARDS[card].tags, trigger.tags)):
        then_script(s, trigger.script, owner_of(s, trigger.card), trigger.card)


@compiled
def then_everyone(s: MarsState, op: int) -> None:
    for position in range(s.num_players):
        then(s, op, in_turn_order(s, position))
