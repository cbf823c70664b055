"""Venus Next: the track, the World Government, and Viron."""

from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.actions import ADVANCE, USE, Answers, allow
from tabletop_envs.games.terraforming_mars.card_sets import Listing, contains
from tabletop_envs.games.terraforming_mars.rules.agenda import announce, then, then_script
from tabletop_envs.games.terraforming_mars.rules.economy import change_rating
from tabletop_envs.games.terraforming_mars.rules.forecast import is_possible
from tabletop_envs.games.terraforming_mars.rules.piles import draw_cards
from tabletop_envs.games.terraforming_mars.rules.tracks import (
    TRACK_STEPS,
    VENUS_DRAWS_AT,
    VENUS_RATING_AT,
    steps_left,
)
from tabletop_envs.games.terraforming_mars.state import MarsState, Task, played, uses
from tabletop_envs.games.terraforming_mars.tables import ACTION_CARDS, CAN_ACT, CARDS
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    Happening,
    Kind,
    Module,
    Op,
    Parameter,
    Tile,
)


@compiled
def raise_venus(s: MarsState, seat: int) -> None:
    """One step, with its TR. Reaching 8% draws a card, and 16% brings another TR."""
    if steps_left(s, Parameter.VENUS) == 0:
        return
    s.venus += TRACK_STEPS[Parameter.VENUS]
    change_rating(s, seat, 2 if s.venus == VENUS_RATING_AT else 1)
    if s.venus == VENUS_DRAWS_AT and seat != NEUTRAL:
        draw_cards(s, seat, 1)
    announce(s, Happening.VENUS_STEP, seat)


@compiled
def _can_repeat(s: MarsState, seat: int, card: int) -> bool:
    was_used = contains(s.cards.used, card) and CARDS[card].kind == Kind.ACTIVE
    return was_used and is_possible(s, seat, card, CARDS[card].action)


@compiled
def has_action_to_repeat(s: MarsState, seat: int) -> bool:
    repeatable = 0
    for card in played(s, seat, CAN_ACT, Listing()):
        repeatable += _can_repeat(s, seat, card)
    return repeatable > 0


@compiled
def offer_answers(s: MarsState, task: Task, answers: Answers) -> None:
    if task.step.op == Op.REPEAT_ACTION:
        for card in played(s, task.seat, CAN_ACT, Listing()):
            if _can_repeat(s, task.seat, card):
                allow(answers, USE[CARDS[card].action_index])
        return
    for parameter in Parameter:
        if steps_left(s, parameter) and (parameter != Parameter.VENUS or uses(s, Module.VENUS)):
            allow(answers, ADVANCE[parameter])


@compiled
def answer(s: MarsState, task: Task, action: int) -> None:
    """The World Government advances a parameter for the neutral side."""
    if task.step.op == Op.REPEAT_ACTION:
        card = ACTION_CARDS[action - USE.start]
        then_script(s, CARDS[card].action, task.seat, card)
    elif action == ADVANCE[Parameter.OCEANS]:
        then(s, Op.PLACE, NEUTRAL, what=Tile.OCEAN)
    else:
        then(s, Op.RAISE, NEUTRAL, what=action - ADVANCE.start)
