"""The base game's questions: which answers each allows, and what an answer does."""

from tabletop_envs.core import Array, array_of, compiled
from tabletop_envs.games.terraforming_mars.actions import (
    ACCEPT,
    AMOUNT,
    BUY,
    CHOOSE,
    CONVERT_PLANTS,
    DECLINE,
    DONE,
    HEX,
    MORE,
    OPTION,
    PASS,
    RESOURCE,
    Answers,
    allow,
    allow_amounts,
    allow_hexes,
    amount_of,
)
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.rules.agenda import repeat, then, then_script, then_step
from tabletop_envs.games.terraforming_mars.rules.attacks import attack, offer_victims, take_amount
from tabletop_envs.games.terraforming_mars.rules.economy import add_tokens, gain
from tabletop_envs.games.terraforming_mars.rules.forecast import can_copy, can_take_branch
from tabletop_envs.games.terraforming_mars.rules.payment import offer_units, pay_units
from tabletop_envs.games.terraforming_mars.rules.piles import allow_cards, move_card
from tabletop_envs.games.terraforming_mars.rules.research import can_buy, consider
from tabletop_envs.games.terraforming_mars.rules.sites import claimable_hexes
from tabletop_envs.games.terraforming_mars.rules.targets import can_receive
from tabletop_envs.games.terraforming_mars.rules.tiles import offer_hexes, place_tile
from tabletop_envs.games.terraforming_mars.rules.turn import (
    can_convert_plants,
    convert_plants,
    offer_actions,
    take_action,
)
from tabletop_envs.games.terraforming_mars.scripts import MOST_PICKED
from tabletop_envs.games.terraforming_mars.state import MarsState, Task, Zone, played
from tabletop_envs.games.terraforming_mars.tables import CAN_BE_COPIED, CAN_HOLD, CARDS
from tabletop_envs.games.terraforming_mars.terms import Deck, Op, Resource, Target

_VICTIMS = Op.CUT, Op.REMOVE, Op.STEAL, Op.HUNT, Op.TAKE
_AMOUNTS_TAKEN = Op.SEIZE, Op.LOOT, Op.CULL
#: By `Labels`: the action that takes the first branch of a choice.
FIRST_BRANCH: Array[int] = array_of(int, [OPTION.start, RESOURCE.start, ACCEPT])


@compiled
def offer_base(s: MarsState, task: Task, answers: Answers) -> None:
    op, seat = task.step.op, task.seat
    if op == Op.ACT:
        offer_actions(s, seat, answers)
    elif op == Op.PAY_WITH:
        offer_units(s, task, answers)
    elif op == Op.PLACE:
        offer_hexes(s, task, answers)
    elif op == Op.CLAIM_LAND:
        allow_hexes(answers, claimable_hexes(s))
    elif op == Op.CHOOSE:
        for branch in range(task.step.branches):
            if can_take_branch(s, task, task.step.script + branch):
                allow(answers, FIRST_BRANCH[task.step.what] + branch)
    elif op == Op.PICK_AMOUNT or op in _AMOUNTS_TAKEN:
        allow_amounts(answers, task.amount)
    elif op in _VICTIMS:
        offer_victims(s, task, answers)
    elif op == Op.BUY:
        allow(answers, DECLINE)
        if can_buy(s, seat):
            allow(answers, BUY)
    elif op == Op.BEGINNER:
        allow(answers, ACCEPT)
        allow(answers, DECLINE)
    elif op == Op.FINAL_GREENERY:
        allow(answers, PASS)
        if can_convert_plants(s, seat):
            allow(answers, CONVERT_PLANTS)
    else:
        _offer_cards(s, task, answers)


@compiled
def _offer_cards(s: MarsState, task: Task, answers: Answers) -> None:
    op, what, seat = task.step.op, task.step.what, task.seat
    if op == Op.KEEP or op == Op.DRAFT:
        allow_cards(s, answers, what, Zone.OFFER + seat, CHOOSE.start)
    elif op == Op.DISCARD or op == Op.SELL:
        allow_cards(s, answers, Deck.PROJECTS, Zone.HAND + seat, CHOOSE.start)
        if op == Op.SELL and task.amount > 0:
            allow(answers, DONE)
    elif op == Op.COPY:
        for card in played(s, seat, CAN_BE_COPIED, Listing()):
            if can_copy(s, seat, card):
                allow(answers, CHOOSE[card])
    elif task.amount > 0:
        target = Target.NOT_EMPTY if op == Op.SPEND_TOKEN else task.step.how
        for card in played(s, seat, CAN_HOLD, Listing()):
            if can_receive(s, card, what, target):
                allow(answers, CHOOSE[card])


@compiled
def answer_base(s: MarsState, task: Task, action: int) -> None:
    op, seat = task.step.op, task.seat
    if op == Op.ACT:
        take_action(s, seat, action)
    elif op == Op.PAY_WITH:
        pay_units(s, task, action)
    elif op == Op.PLACE:
        place_tile(s, seat, task.step.what, action - HEX.start, task.card)
    elif op == Op.CLAIM_LAND:
        s.board.claimed[seat] |= 1 << (action - HEX.start)
    elif op == Op.CHOOSE:
        then_script(s, task.step.script + action - FIRST_BRANCH[task.step.what], seat, task.card)
    elif op == Op.PICK_AMOUNT:
        _pick_amount(s, task, action)
    elif op in _AMOUNTS_TAKEN:
        take_amount(s, task, amount_of(action))
    elif op in _VICTIMS:
        attack(s, task, action)
    elif op == Op.BUY:
        consider(s, seat, action == BUY)
        repeat(s)
    elif op == Op.BEGINNER:
        s.players[seat].is_beginner = action == ACCEPT
    elif action == CONVERT_PLANTS:
        convert_plants(s, seat)
        then(s, Op.FINAL_GREENERY, seat)
    elif action in CHOOSE:
        _choose_card(s, task, action - CHOOSE.start)


@compiled
def _pick_amount(s: MarsState, task: Task, action: int) -> None:
    """`what` is how much earlier answers have already taken."""
    if action == MORE:
        task.step.what += len(AMOUNT)
        rest = min(task.amount - len(AMOUNT), MOST_PICKED - task.step.what)
        then_step(s, task.step, task.seat, task.card, rest)
    else:
        then_script(s, task.step.script, task.seat, task.card, task.step.what + amount_of(action))


@compiled
def _choose_card(s: MarsState, task: Task, card: int) -> None:
    op, seat = task.step.op, task.seat
    if op == Op.ADD:
        add_tokens(s, card, task.amount)
    elif op == Op.SPEND_TOKEN:
        add_tokens(s, card, -task.amount)
    elif op == Op.COPY:
        then_script(s, CARDS[card].production_box, seat, card)
    elif op == Op.DRAFT:
        move_card(s, card, Zone.ASIDE + seat, 1 << seat)
    elif op == Op.SELL:  # its amount is how many have been sold
        move_card(s, card, Zone.DISCARDS, 1 << seat)
        gain(s, seat, Resource.MC, 1)
        then(s, Op.SELL, seat, task.amount + 1)
    else:
        move_card(s, card, Zone.HAND + seat if op == Op.KEEP else Zone.DISCARDS, 1 << seat)
        repeat(s)
