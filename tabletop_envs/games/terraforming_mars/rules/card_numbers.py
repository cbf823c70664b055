"""A card's numbers in this game: those of the tables, and what a designer's changes add to them.

The differences lie in the state, as the variant does, so that every rule has them at hand.
"""

from tabletop_envs.core import Array, compiled
from tabletop_envs.games.terraforming_mars.card_sets import contains
from tabletop_envs.games.terraforming_mars.scripts import Formula
from tabletop_envs.games.terraforming_mars.state import Differences, MarsState
from tabletop_envs.games.terraforming_mars.tables import (
    BONUS_SLOTS,
    CARDS,
    TRIGGERS,
    Requirement,
    instructions,
)


@compiled
def _difference(s: MarsState, slot: int) -> int:
    return s.cards.differences.numbers[slot] if slot and s.variant.is_changed else 0


@compiled
def cost_of(s: MarsState, card: int) -> int:
    """Before any discount. For a corporation, the mc that it starts with."""
    return CARDS[card].cost + (s.cards.differences.costs[card] if s.variant.is_changed else 0)


@compiled
def constant_of(s: MarsState, amount: Formula) -> int:
    """Of an amount that counts nothing."""
    return amount.times * amount.plus + _difference(s, amount.slot)


@compiled
def rate_of(s: MarsState, amount: Formula) -> tuple[int, int]:
    """The `times` and the `per` of an amount that counts something."""
    if amount.slot == 0 or not s.variant.is_changed:
        return amount.times, amount.per
    return amount.times + _difference(s, amount.slot), amount.per + _difference(s, amount.slot + 1)


@compiled
def perk_of(s: MarsState, card: int, which: int) -> int:
    return CARDS[card].perks[which] + _difference(s, BONUS_SLOTS[card].perks[which])


@compiled
def discount_of(s: MarsState, card: int, tag: int) -> int:
    return CARDS[card].discounts[tag] + _difference(s, BONUS_SLOTS[card].discounts[tag])


@compiled
def trigger_amount(s: MarsState, card: int) -> int:
    """What a card's first trigger brings, in the first branch if it has a choice."""
    for trigger in TRIGGERS:
        if trigger.card == card:
            first = instructions(trigger.script)[0]
            if first.step.branches:
                first = instructions(first.step.script)[0]
            return constant_of(s, first.amount)
    return 0


@compiled
def requirements_of(s: MarsState, card: int) -> Array[Requirement]:
    if s.variant.is_changed and contains(s.cards.differences.has_new_requirements, card):
        return _new_requirements(s.cards.differences, card)
    return CARDS[card].requirements[: CARDS[card].num_requirements]


@compiled
def _new_requirements(differences: Differences, card: int) -> Array[Requirement]:
    start = stop = 0
    for other in differences.required_by[: differences.num_requirements]:
        start += other < card
        stop += other <= card
    return differences.requirements[start:stop]
