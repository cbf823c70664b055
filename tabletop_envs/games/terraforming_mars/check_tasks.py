"""What the interpreter relies on in the pending decision, and in the tasks that wait behind it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tabletop_envs.core import require
from tabletop_envs.games.terraforming_mars.content.catalog import BEGINNER_CORPORATION, NUM_CARDS
from tabletop_envs.games.terraforming_mars.modules.colonies import check as colonies
from tabletop_envs.games.terraforming_mars.modules.turmoil.observation import MOST_INFLUENCE
from tabletop_envs.games.terraforming_mars.rules.card_numbers import constant_of
from tabletop_envs.games.terraforming_mars.rules.generation import solo_generations
from tabletop_envs.games.terraforming_mars.rules.interpreter import decider, is_question
from tabletop_envs.games.terraforming_mars.scripts import MOST_PICKED, Formula, Instruction, Step
from tabletop_envs.games.terraforming_mars.state import (
    MOST_TASKS,
    MarsState,
    Task,
    Zone,
    is_solo,
    owner_of,
    pile_size,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import CARDS, INSTRUCTIONS, TRIGGERS, instructions
from tabletop_envs.games.terraforming_mars.terms import (
    COLONIES_QUESTIONS,
    COLONIES_STEPS,
    FLOW_STEPS,
    NEUTRAL,
    NO_CARD,
    NOBODY,
    Colony,
    Count,
    Currency,
    Deck,
    Module,
    Op,
    Party,
    Phase,
    Resource,
    Tile,
)

#: By phase, the task at the bottom of the stack, which queues all that comes later.
_LAST_TASKS = {
    Phase.SETUP: {Op.DEAL, Op.OPEN_ACTIONS},
    Phase.PRELUDE: {Op.OPEN_ACTIONS},
    Phase.RESEARCH: {Op.OPEN_ACTIONS},
    Phase.ACTION: {Op.ACT, Op.END_ACTION},
    Phase.SOLAR: {Op.SOLAR_PHASE, Op.NEXT_GENERATION},
    Phase.FINAL_GREENERIES: {Op.END_GAME},
}
#: Tasks that lie right on such a last one, each with its phase.
_NEXT_TO_LAST = {
    Op.OPEN_PRELUDES: (Phase.SETUP, Op.OPEN_ACTIONS),
    Op.TURMOIL_STEP: (Phase.SOLAR, Op.NEXT_GENERATION),
    Op.NEW_GOVERNMENT: (Phase.SOLAR, Op.NEXT_GENERATION),
}
_ONLY_IN = {
    Op.BEGINNER: Phase.SETUP,
    Op.FOUND_CORPORATION: Phase.SETUP,
    Op.DRAFT: Phase.RESEARCH,
    Op.PASS_PACKS: Phase.RESEARCH,
    Op.END_DRAFT: Phase.RESEARCH,
    Op.FINAL_GREENERY: Phase.FINAL_GREENERIES,
}
_BEFORE_FOUNDING = {
    *(Op.BEGINNER, Op.KEEP, Op.DISCARD_OFFER, Op.BROWSE, Op.BUY),
    *(Op.DROP_COLONY_TILE, Op.FOUND_CORPORATION, Op.DEAL, Op.OPEN_PRELUDES, Op.OPEN_ACTIONS),
}
#: These are taken off the stack as soon as they are queued, so what led to them still holds.
_NEVER_WAIT = {Op.ACT, Op.PAY_WITH, Op.BUY, Op.ADD_TO_PLAYED, Op.SEAT_CHAIRMAN}
_START_A_CARD = {Op.PLAY_PRELUDE, Op.PLAY_FROM_HAND, Op.REPEAT_ACTION}
#: The room on the stack for all that a card, and all that any other task, can lead to at once.
_ROOM_FOR_A_CARD, _ROOM_FOR_A_TASK = 40, 16
_NEED_MORE_ROOM = {*_START_A_CARD, Op.COLONY_BONUSES}

_ON_THEIR_CARD = {Op.ADD_HERE, Op.SPEND_HERE, Op.MINE}
_FOR_NO_PLAYER = {
    *{*FLOW_STEPS} - {Op.END_ACTION, Op.FOUND_CORPORATION},
    *_NEXT_TO_LAST,
    *(Op.WORLD_GOVERNMENT, Op.RAISE, Op.REMOVE_OCEAN, Op.COOL, Op.ELECTION, Op.REVOLUTION),
    Op.COLONY_PRODUCTION,
}
#: Their amounts count resources, of which there can be any number. Others count cards at most.
_OF_ANY_AMOUNT = {
    *(Op.GAIN, Op.SPEND, Op.LOSE, Op.PRODUCE, Op.ADD, Op.SPEND_HERE),
    *(Op.PICK_AMOUNT, Op.WHEN, Op.REQUIRE),
}
_ANY_AMOUNT, _SOME = range(-(2**31), 2**31), range(-NUM_CARDS, NUM_CARDS + 1)
#: Steps that the rules make up, with how many values `what` and `how` can have.
_MADE_UP = {
    Op.PAY: (1 << len(Currency), 1),
    Op.PAY_WITH: (1 << len(Currency), len(Currency)),
    Op.KEEP: (len(Deck), 1),
    Op.DISCARD_OFFER: (len(Deck), 1),
    Op.SEIZE: (len(Resource), NEUTRAL + 1),
    Op.LOOT: (len(Resource), NEUTRAL + 1),
    Op.BAN_FROM: (len(Party), 1),
    Op.PLAY_PRELUDE: (1, 1),
    **dict.fromkeys(colonies.ABOUT_A_TILE, (len(Colony), 1)),
}

_Key = tuple[int, ...]


def _key(step: Step) -> _Key:
    what = 0 if step.op == Op.PICK_AMOUNT else step.what
    return step.op, what, step.how, step.script, step.branches


def _amounts(s: MarsState, op: Op, amount: Formula) -> range:
    """A question that repeats counts its amount down to 1."""
    if amount.count != Count.NOTHING:
        return _ANY_AMOUNT if op in _OF_ANY_AMOUNT else _SOME
    values = [constant_of(s, amount)]
    if amount.influence:
        counts = (amount.plus + amount.influence * most for most in (0, MOST_INFLUENCE))
        values = [amount.times * (max(0, count) // amount.per) for count in counts]
    values += [1] * is_question(op)
    return range(min(values), max(values) + 1)


def _within(script: int) -> Iterator[Instruction]:
    for instruction in instructions(script):
        yield instruction
        for branch in range(instruction.step.branches):
            yield from _within(instruction.step.script + branch)


def _declarations() -> tuple[dict[_Key, list[Formula]], dict[_Key, set[int]]]:
    """The amounts of each declared step, and the cards of those that work on no other."""
    amounts, cards = defaultdict(list), defaultdict(set)
    for one in INSTRUCTIONS:
        amounts[_key(one.step)].append(one.amount)
    scripts = [(trigger.card, trigger.script) for trigger in TRIGGERS]
    for card, facts in enumerate(CARDS):
        own = facts.play, facts.action, facts.first_action, facts.production_box
        scripts += [(card, script) for script in own if script]
    for card, script in scripts:
        for one in _within(script):
            if one.step.branches or one.step.op in _ON_THEIR_CARD:
                cards[_key(one.step)].add(card)
    return dict(amounts), dict(cards)


_AMOUNTS, _CARDS = _declarations()
_DECLARED_OPS = {key[0] for key in _AMOUNTS}


def check_tasks(s: MarsState) -> None:
    tasks = [*s.stack[: s.depth], s.task]
    require(is_question(s.task.step.op) and s.player == decider(s), "a decision is pending")
    _check_order(s, [task.step.op for task in tasks])
    for below, task in enumerate(tasks):
        _check_step(s, task)
        _check_subjects(s, task)
        if task.step.op in (*COLONIES_STEPS, *COLONIES_QUESTIONS):
            colonies.check_task(s, task)
        room = _ROOM_FOR_A_CARD if task.step.op in _NEED_MORE_ROOM else _ROOM_FOR_A_TASK
        room += max(0, task.amount) if task.step.op in (Op.RATING, Op.TIMES) else 0
        require(below + room <= MOST_TASKS, "there is room for all that the tasks lead to")
    _check_offers(s, tasks)


def _check_order(s: MarsState, ops: list[Op]) -> None:
    last = ops[0]
    require(last in _LAST_TASKS[s.phase], "the last task carries the phase on")
    require(_NEVER_WAIT.isdisjoint(ops[:-1]), "a task that is due at once does not wait")
    for below, op in enumerate(ops[1:], 1):
        require((op == Op.BEGINNER) == (last == Op.DEAL), "only beginners decide before the deal")
        if op in _ONLY_IN:
            require(s.phase == _ONLY_IN[op], "a task belongs to its phase")
        elif op in _NEXT_TO_LAST:
            require((s.phase, last) == _NEXT_TO_LAST[op] and below == 1, "tasks are in order")
        else:
            require(op not in FLOW_STEPS and op != Op.ACT, "only the last task carries the game on")
    if is_solo(s):
        generation = s.generation + (last == Op.NEXT_GENERATION)
        require(generation <= solo_generations(s), "a solo game ends with its last generation")


def _check_step(s: MarsState, task: Task) -> None:
    step, op = task.step, task.step.op
    whats, hows = _MADE_UP.get(op, (1, 1))
    declared = _AMOUNTS.get(_key(step), [])
    amounts: Iterable[range] = (_amounts(s, op, amount) for amount in declared)
    is_plain = 0 <= step.what < whats and 0 <= step.how < hows and step.script == step.branches == 0
    if is_plain and (op in _MADE_UP or op not in _DECLARED_OPS):
        amounts = [_SOME if op == Op.PAY else range(NUM_CARDS + 1)]
    else:
        require(declared, "a task is a step of the rules")
    require(any(task.amount in some for some in amounts), "a task has an amount of its step")
    if op == Op.PICK_AMOUNT:
        is_whole = step.what == 0 or 0 < step.what <= MOST_PICKED - task.amount
        require(is_whole, f"an amount that is picked is {MOST_PICKED} at most")
    is_political = Op.TURMOIL_STEP <= op <= Op.REMOVE_OCEAN
    require(not is_political or uses(s, Module.TURMOIL), "Turmoil's tasks need Turmoil")


def _check_subjects(s: MarsState, task: Task) -> None:
    step, op, card = task.step, task.step.op, task.card
    is_neutral = op in _FOR_NO_PLAYER or (op, step.what) == (Op.PLACE, Tile.OCEAN)
    require(task.seat < s.num_players or (task.seat == NEUTRAL and is_neutral), "a task has a seat")
    if op in (Op.SEIZE, Op.LOOT):
        require(step.how < s.num_players or step.how == NEUTRAL, "a victim is in the game")
    is_shown = card in (NO_CARD, BEGINNER_CORPORATION) or owner_of(s, card) != NOBODY
    require(is_shown, "a task comes from a card that has been played")
    has_card = card in _CARDS.get(_key(step), {card}) and (op != Op.CULL or card != NO_CARD)
    require(has_card, "a task has its card")


@dataclass
class _Shopper:
    """What may lie before a seat when a task's turn comes."""

    is_founded: bool
    has_corporation: bool
    has_picks: bool
    has_considered: bool
    #: The decks that it has cards of on offer.
    offers: set[int] = field(default_factory=set)


def _shopper(s: MarsState, seat: int) -> _Shopper:
    player, kept = s.players[seat], pile_size(s, Deck.CORPORATIONS, Zone.HAND + seat)
    is_founded = player.corporation != NO_CARD
    require(kept <= 1, "a player keeps one corporation")
    picks = {deck for deck in Deck if pile_size(s, deck, Zone.ASIDE + seat)}
    require(picks <= {Deck.PROJECTS}, "only projects are drafted")
    offers: set[int] = {deck for deck in Deck if pile_size(s, deck, Zone.OFFER + seat)}
    has_corporation = is_founded or player.is_beginner or kept > 0
    return _Shopper(is_founded, has_corporation, bool(picks), player.considered > 0, offers)


def _check_offers(s: MarsState, tasks: list[Task]) -> None:
    """Go through the tasks in turn. Each finds what it needs, and together they clear the table."""
    shoppers = [_shopper(s, seat) for seat in range(s.num_players)]
    if s.task.step.op == Op.BUY:
        left = pile_size(s, Deck.PROJECTS, Zone.OFFER + s.player) - s.players[s.player].considered
        require(s.task.amount == left > 0, "each offer is asked about")
    for task in reversed(tasks):
        if task.step.op in (Op.PASS_PACKS, Op.END_DRAFT):
            for shopper in shoppers:
                require(not shopper.has_considered, "buying comes after the draft")
                shopper.offers.add(Deck.PROJECTS)
                shopper.has_picks &= task.step.op == Op.PASS_PACKS
        elif task.seat != NEUTRAL:
            is_due = shoppers[task.seat].is_founded or task.step.op in _BEFORE_FOUNDING
            require(is_due, "a player only chooses until its corporation is founded")
            _foresee(shoppers[task.seat], task)
    for shopper in shoppers:
        is_done = not (shopper.offers or shopper.has_picks or shopper.has_considered)
        require(is_done, "a task deals with every card on offer")
        is_due = tasks[0].step.op != Op.DEAL
        require(shopper.is_founded == is_due, "corporations are founded after the deal")


def _foresee(shopper: _Shopper, task: Task) -> None:
    op, deck = task.step.op, task.step.what
    if op in (Op.LOOK, Op.KEEP, Op.DRAFT, Op.DISCARD_OFFER, Op.BROWSE, *_START_A_CARD):
        require(not shopper.has_considered, "an offer stays as it is until it is paid for")
    if op in (Op.BUY, Op.BROWSE, Op.CHECK_OUT, Op.FOUND_CORPORATION):
        require(shopper.has_corporation, "a corporation is chosen first")
    if op == Op.KEEP and deck == Deck.CORPORATIONS:
        is_first = not shopper.has_corporation and deck in shopper.offers and task.amount == 1
        require(is_first, "a player keeps one corporation")
        shopper.has_corporation = True
    elif op == Op.LOOK:
        shopper.offers.add(deck)
    elif op == Op.DISCARD_OFFER:
        shopper.offers.discard(deck)
    elif op == Op.PLAY_PRELUDE and task.card != NO_CARD:
        shopper.offers.discard(Deck.PRELUDES)
    elif op == Op.DRAFT:
        shopper.has_picks = True
    elif op in (Op.BUY, Op.BROWSE):
        shopper.has_considered = True
    elif op in (Op.CHECK_OUT, Op.FOUND_CORPORATION):
        require(shopper.is_founded == (op == Op.CHECK_OUT), "a corporation is founded once")
        shopper.is_founded, shopper.has_considered = True, False
        shopper.offers.discard(Deck.PROJECTS)
