"""The declarations of cards, goals and politics, as constant tables for the compiled rules.

They have the printed numbers. For those that a designer can change, ask `rules.card_numbers`.
"""

from typing import Annotated

from tabletop_envs.core import Array, Record, array_of, compiled, has, set_of
from tabletop_envs.games.terraforming_mars.card_sets import CardNumber, card_set
from tabletop_envs.games.terraforming_mars.content import goals, senate, standard
from tabletop_envs.games.terraforming_mars.content.amounts import Amount, Condition, as_amount
from tabletop_envs.games.terraforming_mars.content.card import Card
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_MODULES, CATALOG
from tabletop_envs.games.terraforming_mars.content.colony_tiles import COLONY_TILES, ColonyTile
from tabletop_envs.games.terraforming_mars.content.effects import NOTHING
from tabletop_envs.games.terraforming_mars.content.lasting import Bonus, Discount, Trigger
from tabletop_envs.games.terraforming_mars.content.numbers import AMOUNTS
from tabletop_envs.games.terraforming_mars.modules.colonies.state import TRACK_END
from tabletop_envs.games.terraforming_mars.scripts import (
    Formula,
    Instruction,
    Number,
    ScriptNumber,
    ScriptWriter,
    Small,
    formula,
)
from tabletop_envs.games.terraforming_mars.terms import (
    FLOATER_ICON,
    Colony,
    Happening,
    Kind,
    Module,
    Op,
    Party,
    Perk,
    Tag,
    Token,
)

#: CrediCor's and Celebrity's threshold.
COSTLY = 20
MOST_REQUIREMENTS = 3


class Requirement(Record):
    measure: Formula
    limit: Small
    is_maximum: bool


class CardFacts(Record):
    kind: Kind
    module: Module
    cost: Small
    tags: Annotated[Array[Small], len(Tag)]
    icons: Number
    holds: Token
    num_requirements: Small
    requirements: Annotated[Array[Requirement], MOST_REQUIREMENTS]
    play: ScriptNumber
    action: ScriptNumber
    first_action: ScriptNumber
    production_box: ScriptNumber
    perks: Annotated[Array[Small], len(Perk)]
    discounts: Annotated[Array[Small], len(Tag)]
    points: Formula
    #: Its place in `ACTION_CARDS`, if it is there.
    action_index: Number


class BonusSlots(Record):
    perks: Annotated[Array[Number], len(Perk)]
    discounts: Annotated[Array[Number], len(Tag)]


class TriggerFacts(Record):
    card: CardNumber
    happening: Happening
    by_anyone: bool
    tags: Number
    #: One that discards waits until the card that set it off has drawn all it will.
    is_late: bool
    script: ScriptNumber


class ProjectFacts(Record):
    module: Module
    cost: Small
    script: ScriptNumber


class PartyFacts(Record):
    ruling_bonus: ScriptNumber
    action: ScriptNumber


class EventFacts(Record):
    on_reveal: Party
    on_current: Party
    once: ScriptNumber
    each: ScriptNumber


class ColonyFacts(Record):
    placement: ScriptNumber
    incomes: Annotated[Array[ScriptNumber], TRACK_END + 1]
    bonus: ScriptNumber
    activated_by: Token


def _slots() -> tuple[dict[int, int], int]:
    """A slot for each number that can change, and two for a rate. Slot 0 stands for none."""
    slots, count = {}, 1
    for card in CATALOG:
        parts: list[tuple[object, Amount | int]] = [(card, card.vp)]
        parts += [(clause, clause.amount) for clause in card.clauses if clause.op in AMOUNTS]
        parts += [(part, part.amount) for part in card.lasting if not isinstance(part, Trigger)]
        for part, amount in parts:
            slots[id(part)] = count
            count += 2 if as_amount(amount).constant is None else 1
    return slots, count


#: By the id of a clause, a bonus or a discount, and for its points by that of a card.
SLOTS, NUM_SLOTS = _slots()
_writer = ScriptWriter()
_action_cards = [number for number, card in enumerate(CATALOG) if card.action]
_holders = [number for number, card in enumerate(CATALOG) if card.holds]


def requirement(condition: Condition) -> Requirement:
    measure = formula(condition.amount)
    return Requirement(measure=measure, limit=condition.limit, is_maximum=condition.is_maximum)


def _card(number: int, card: Card) -> CardFacts:
    facts = CardFacts(
        kind=card.kind,
        module=CARD_MODULES[number],
        cost=card.cost,
        tags=[card.tags.count(tag) for tag in Tag],
        icons=set_of(card.tags) | card.shows_floater << FLOATER_ICON,
        holds=card.holds,
        num_requirements=len(card.needs),
        play=_writer.add(card.play),
        action=_writer.add(card.action),
        first_action=_writer.add(card.first_action),
        production_box=_writer.add(card.production_box),
        points=formula(as_amount(card.vp), SLOTS[id(card)]),
        action_index=_action_cards.index(number) if card.action else 0,
    )
    facts.requirements[: len(card.needs)] = [requirement(need) for need in card.needs]
    for part in card.lasting:
        if isinstance(part, Bonus):
            facts.perks[part.perk] = part.amount
        elif isinstance(part, Discount):
            facts.discounts[part.tag] = part.amount
    return facts


def _bonus_slots(card: Card) -> BonusSlots:
    slots = BonusSlots()
    for part in card.lasting:
        if isinstance(part, Bonus):
            slots.perks[part.perk] = SLOTS[id(part)]
        elif isinstance(part, Discount):
            slots.discounts[part.tag] = SLOTS[id(part)]
    return slots


def _trigger(card: int, trigger: Trigger) -> TriggerFacts:
    return TriggerFacts(
        card=card,
        happening=trigger.happening,
        by_anyone=trigger.by_anyone,
        tags=trigger.tags,
        is_late=any(clause.op is Op.DISCARD for clause in trigger.effect.every_clause()),
        script=_writer.add(trigger.effect),
    )


def _party(party: Party) -> PartyFacts:
    bonus, action = senate.RULING_BONUSES[party], senate.PARTY_ACTIONS.get(party, NOTHING)
    return PartyFacts(ruling_bonus=_writer.add(bonus), action=_writer.add(action))


def _event(event: senate.GlobalEvent) -> EventFacts:
    once, each = _writer.add(event.once), _writer.add(event.each)
    return EventFacts(on_reveal=event.on_reveal, on_current=event.on_current, once=once, each=each)


def _colony(tile: ColonyTile) -> ColonyFacts:
    return ColonyFacts(
        placement=_writer.add(tile.placement),
        incomes=[*map(_writer.add, tile.incomes)],
        bonus=_writer.add(tile.bonus),
        activated_by=tile.activated_by,
    )


CARDS: Array[CardFacts] = array_of(CardFacts, [_card(*numbered) for numbered in enumerate(CATALOG)])
BONUS_SLOTS: Array[BonusSlots] = array_of(BonusSlots, [*map(_bonus_slots, CATALOG)])
ACTION_CARDS: Array[int] = array_of(CardNumber, _action_cards)
HOLDERS: Array[int] = array_of(CardNumber, _holders)
CAN_ACT, CAN_HOLD = card_set(_action_cards), card_set(_holders)
#: The cards whose points are not a fixed number.
COUNTS_POINTS = card_set(n for n, card in enumerate(CATALOG) if not isinstance(card.vp, int))
CAN_BE_COPIED = card_set(n for n, card in enumerate(CATALOG) if card.production_box)
TRIGGERS: Array[TriggerFacts] = array_of(
    TriggerFacts,
    [
        _trigger(number, part)
        for number, card in enumerate(CATALOG)
        for part in card.lasting
        if isinstance(part, Trigger)
    ],
)

PROJECT_NAMES = list(standard.STANDARD_PROJECTS)
STANDARD_PROJECTS: Array[ProjectFacts] = array_of(
    ProjectFacts,
    [
        ProjectFacts(module=project.module, cost=project.cost, script=_writer.add(project.effect))
        for project in standard.STANDARD_PROJECTS.values()
    ],
)

HEAT_CONVERSION = _writer.add(standard.HEAT_CONVERSION)

MILESTONE_NAMES, AWARD_NAMES = list(goals.MILESTONES), list(goals.AWARDS)
MILESTONES: Array[Requirement] = array_of(
    Requirement, [*map(requirement, goals.MILESTONES.values())]
)
AWARDS: Array[Formula] = array_of(Formula, [*map(formula, goals.AWARDS.values())])
GOALS_PER_MAP = goals.PER_MAP

EVENT_NAMES = [event.name for event in senate.GLOBAL_EVENTS]
EVENTS: Array[EventFacts] = array_of(EventFacts, [*map(_event, senate.GLOBAL_EVENTS)])
PARTIES: Array[PartyFacts] = array_of(PartyFacts, [*map(_party, Party)])
PAID_DELEGATE = _writer.add(senate.PAID_DELEGATE)

COLONIES: Array[ColonyFacts] = array_of(ColonyFacts, [_colony(COLONY_TILES[c]) for c in Colony])

INSTRUCTIONS, SCRIPTS = _writer.tables(SLOTS)
#: The effect behind each script, for its wording.
SCRIPT_EFFECTS = _writer.effects


@compiled
def instructions(script: int) -> Array[Instruction]:
    return INSTRUCTIONS[SCRIPTS[script].start : SCRIPTS[script].stop]


@compiled
def has_icon(card: int, icon: int) -> bool:
    return has(CARDS[card].icons, icon)
