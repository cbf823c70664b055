"""The loop that takes tasks off the stack until one needs a decision.

A task is a step, which just happens, or a question. A question with no answer is dropped, and one
with a single answer answers itself, unless that would give away a secret.
"""

from collections.abc import Iterator
from copy import copy

from tabletop_envs.core import EVERYONE, Array, compiled, is_over
from tabletop_envs.games.terraforming_mars.actions import DONE, Answers
from tabletop_envs.games.terraforming_mars.modules import prelude, venus
from tabletop_envs.games.terraforming_mars.modules.colonies import tasks as colonies
from tabletop_envs.games.terraforming_mars.modules.turmoil import government, lobbying
from tabletop_envs.games.terraforming_mars.rules.agenda import stack_queued, take_next_task
from tabletop_envs.games.terraforming_mars.rules.opening import set_up
from tabletop_envs.games.terraforming_mars.rules.questions import answer_base, offer_base
from tabletop_envs.games.terraforming_mars.rules.scoring import total_points
from tabletop_envs.games.terraforming_mars.rules.steps import do_card_step, do_flow_step
from tabletop_envs.games.terraforming_mars.state import MarsState, Tables, Task
from tabletop_envs.games.terraforming_mars.terms import (
    BASE_QUESTIONS,
    CARD_STEPS,
    COLONIES_STEPS,
    FLOW_STEPS,
    NEUTRAL,
    PRELUDE_QUESTIONS,
    PRELUDE_STEPS,
    TURMOIL_QUESTIONS,
    TURMOIL_STEPS,
    VENUS_QUESTIONS,
    Op,
)

#: How many answers these have depends on hidden cards, or they open a move of their own.
_ALWAYS_ASKED = Op.ACT, Op.BUY
_ASKED_WITH_ONE_ANSWER = Op.PLAY_PRELUDE, Op.PLAY_FROM_HAND
_ANSWERED_IN_SECRET = Op.BUY, Op.KEEP, Op.DRAFT, Op.DISCARD, Op.SELL


@compiled
def start(s: MarsState, t: Tables) -> None:
    set_up(s, t)
    carry_on(s, 0)


@compiled
def legal(s: MarsState, t: Tables, mask: Array[bool]) -> None:
    answers = Answers()
    offer(s, answers)
    for action in answers.actions[: answers.count]:
        mask[t.numbers[action]] = True


@compiled
def apply(s: MarsState, t: Tables, number: int) -> None:
    depth = s.depth
    _answer(s, s.task, t.actions[number])
    carry_on(s, depth)


@compiled
def score(s: MarsState, t: Tables, seat: int) -> int:
    return total_points(s, seat)


@compiled
def audience(s: MarsState, t: Tables, number: int) -> int:
    is_secret = s.task.step.op in _ANSWERED_IN_SECRET and t.actions[number] != DONE
    return 1 << s.player if is_secret else EVERYONE


@compiled
def carry_on(s: MarsState, depth: int) -> None:
    """Go on to the next decision. The tasks above `depth` have just been queued."""
    while not is_over(s):
        stack_queued(s, depth)
        take_next_task(s)
        depth, task = s.depth, s.task
        if not is_question(task.step.op):
            _do(s, task)
            continue
        s.player = decider(s)
        if task.step.op in _ALWAYS_ASKED:
            return
        answers = Answers()
        offer(s, answers)
        if answers.count > 1 or (answers.count and task.step.op in _ASKED_WITH_ONE_ANSWER):
            return
        if answers.count == 1:
            _answer(s, task, answers.actions[0])


def step_through(s: MarsState, t: Tables, number: int) -> Iterator[tuple[Task, int | None]]:
    """`apply` in Python, which pauses after each task and gives it, with its answer if any."""
    action: int | None = t.actions[number]
    while True:
        depth, task = s.depth, copy(s.task)
        if action is not None:
            _answer(s, s.task, action)
        elif not is_question(task.step.op):
            _do(s, s.task)
        yield task, action
        if is_over(s):
            return
        stack_queued(s, depth)
        take_next_task(s)
        action, op = None, s.task.step.op
        if is_question(op):
            s.player = decider(s)
            if op in _ALWAYS_ASKED:
                return
            offer(s, answers := Answers())
            if answers.count > (op not in _ASKED_WITH_ONE_ANSWER):
                return
            action = answers.actions[0] if answers.count else None


@compiled
def decider(s: MarsState) -> int:
    """The first player decides for the neutral side."""
    return s.first_player if s.task.seat == NEUTRAL else s.task.seat


@compiled
def is_question(op: int) -> bool:
    is_base_step = op in CARD_STEPS or op in FLOW_STEPS
    return not (is_base_step or op in PRELUDE_STEPS or op in TURMOIL_STEPS or op in COLONIES_STEPS)


@compiled
def offer(s: MarsState, answers: Answers) -> None:
    op = s.task.step.op
    if op in BASE_QUESTIONS:
        offer_base(s, s.task, answers)
    elif op in PRELUDE_QUESTIONS:
        prelude.offer_answers(s, s.task, answers)
    elif op in VENUS_QUESTIONS:
        venus.offer_answers(s, s.task, answers)
    elif op in TURMOIL_QUESTIONS:
        lobbying.offer_answers(s, s.task, answers)
    else:
        colonies.offer_answers(s, s.task, answers)


@compiled
def _answer(s: MarsState, task: Task, action: int) -> None:
    op = task.step.op
    if op in BASE_QUESTIONS:
        answer_base(s, task, action)
    elif op in PRELUDE_QUESTIONS:
        prelude.answer(s, task, action)
    elif op in VENUS_QUESTIONS:
        venus.answer(s, task, action)
    elif op in TURMOIL_QUESTIONS:
        lobbying.answer(s, task, action)
    else:
        colonies.answer(s, task, action)


@compiled
def _do(s: MarsState, task: Task) -> None:
    op = task.step.op
    if op in CARD_STEPS:
        do_card_step(s, task)
    elif op in FLOW_STEPS:
        do_flow_step(s, task)
    elif op in PRELUDE_STEPS:
        prelude.do_step(s, task)
    elif op in TURMOIL_STEPS:
        government.do_step(s, task)
    else:
        colonies.do_step(s, task)
