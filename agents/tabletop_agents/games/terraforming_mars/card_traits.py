"""What cards bring, in terms that all cards share. What is learned of one then holds for its like.

The rough prices here only put the terms on one scale. The network learns what each is worth.
"""

from copy import copy
from dataclasses import replace
from functools import cache
from operator import mul
from typing import Annotated, Any

from tabletop_agents.value.features import Input
from tabletop_envs.core import Array, Record, array_of, compiled, lowest_bit
from tabletop_envs.core.compiler import LANES, add_rows
from tabletop_envs.games.terraforming_mars.actions import ACTIONS
from tabletop_envs.games.terraforming_mars.content.amounts import as_amount
from tabletop_envs.games.terraforming_mars.content.card import Card
from tabletop_envs.games.terraforming_mars.content.catalog import CATALOG, NUM_CARDS
from tabletop_envs.games.terraforming_mars.content.lasting import Discount, Trigger
from tabletop_envs.games.terraforming_mars.feature_records import NUM_FEATURES, Feature
from tabletop_envs.games.terraforming_mars.features import totals_of
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.tracks import steps_left
from tabletop_envs.games.terraforming_mars.scripts import Number
from tabletop_envs.games.terraforming_mars.state import MarsState
from tabletop_envs.games.terraforming_mars.tables import CARDS, instructions
from tabletop_envs.games.terraforming_mars.terms import Count, Op, Parameter, Perk, Resource, Tag

#: Where each part of a card's traits starts: the effects of its play, those of each generation,
#: its points, those that it gains in each generation, and its tags.
NOW, RECURRING, POINTS, GROWTH, TAGS = 0, NUM_FEATURES, *range(2 * NUM_FEATURES, LANES)[:3]
Traits = Annotated[Array[Input], LANES]

#: The mc that a trait of 1 stands for.
UNIT = 16
_POINT = 5
_NO_TRACK = -1
_RESOURCES = 1, 1.7, 2.6, 2.2, 1.3, 1
#: By `Feature`, in mc. Production is for one generation.
_PRICES = *_RESOURCES, *_RESOURCES, 9, 9, 11, 8, 9, 15, 14, 3, 3, 2, 0.7, 4, 2
#: What an effect of 1 mc goes on to bring in each generation.
_INCOMES = *[1] * 6, *[0] * 6, *[0.1] * 5, 0.07, *[0] * 7
#: In a generation: how often something sets off a trigger, and the cards that a player plays.
_TRIGGERED, _PLAYED = 0.5, 2.5


@compiled
def _is_counted(op: int, count: int) -> bool:
    """Such an amount is left out of a card's traits, and worked out in each position."""
    return op in (Op.PRODUCE, Op.GAIN) and count not in (Count.NOTHING, Count.PICKED)


def _traits(card: Card) -> list[float]:
    fixed = [part for part in card.play.clauses if not _is_counted(part.op, part.amount.count)]
    now = totals_of(replace(card.play, clauses=tuple(fixed)), card.first_action)
    recurring, points = totals_of(card.action), as_amount(card.vp)
    for part in card.lasting:
        if isinstance(part, Trigger):
            for index, total in enumerate(totals_of(part.effect)):
                recurring[index] += total * _TRIGGERED * (1 + part.by_anyone)
        elif isinstance(part, Discount):
            recurring[Feature.STOCK] += part.amount * _TRIGGERED
        elif part.perk is Perk.DISCOUNT:
            recurring[Feature.STOCK] += part.amount * _PLAYED
        else:
            recurring[Feature.OTHER] += 1
    growth = 0.0
    if points.count is Count.HERE:
        growth, recurring[Feature.TOKENS] = recurring[Feature.TOKENS] * points.times / points.per, 0
    effects = zip([*now, *recurring], _PRICES * 2, strict=True)
    mc = [*(total * price for total, price in effects), (points.constant or 0) * _POINT]
    return [value / UNIT for value in (*mc, growth * _POINT)] + [
        card.tags.count(tag) / 4 for tag in Tag
    ]


class Worth(Record):
    """A rough estimate of a card, in units."""

    at_once: float
    each_generation: float
    points: float
    #: Whether what it brings depends on the position.
    counts: bool
    #: The resources on it that make a point, or 1 if none do.
    tokens_per_point: int
    #: What its action spends of energy, what it brings for that, and the track that it raises.
    energy: float
    for_energy: float
    track: int
    #: The energy production that its play takes.
    energy_given_up: float
    #: The tags that it rewards its owner for playing, as a set, and what each brings.
    rewarded_tags: int
    reward: float


def _rewards(card: Card) -> tuple[int, float]:
    """Discounts are left out, since they are in the prices of the cards."""
    points = as_amount(card.vp)
    if points.count is Count.PRINTED_TAGS:
        return points.of, _POINT * points.times / points.per / UNIT
    for part in card.lasting:
        if isinstance(part, Trigger) and part.tags:
            return part.tags, sum(map(mul, totals_of(part.effect), _PRICES)) / UNIT
    return 0, 0.0


def _worth(card: Card, traits: list[float]) -> Worth:
    now, points = traits[:RECURRING], as_amount(card.vp)
    income = sum(value * share for value, share in zip(now, _INCOMES, strict=True))
    is_counted = any(_is_counted(clause.op, clause.amount.count) for clause in card.play.clauses)
    energy = max(0.0, -totals_of(card.action)[Feature.STOCK + Resource.ENERGY])
    recurring = sum(traits[RECURRING:POINTS]) + traits[GROWTH]
    raised = (track for track in Parameter if traits[RECURRING + Feature.STEPS + track] > 0)
    rewarded_tags, reward = _rewards(card)
    return Worth(
        at_once=sum(now[Feature.STOCK :]) + sum(traits[TAGS:]) / 4,
        each_generation=income + recurring,
        points=traits[POINTS],
        counts=is_counted or points.count not in (Count.NOTHING, Count.HERE),
        tokens_per_point=points.per if points.count is Count.HERE else 1,
        energy=energy,
        for_energy=recurring + energy * _RESOURCES[Resource.ENERGY] / UNIT,
        track=next(raised, _NO_TRACK),
        energy_given_up=max(0.0, -totals_of(card.play)[Feature.PRODUCTION + Resource.ENERGY]),
        rewarded_tags=rewarded_tags,
        reward=reward,
    )


class CardTables(Record):
    traits: Annotated[Array[Input], NUM_CARDS * LANES]
    worths: Annotated[Array[Worth], NUM_CARDS]
    #: As in the game's tables.
    numbers: Annotated[Array[Number], len(ACTIONS.names)]


def card_tables(config: Any) -> CardTables:
    """With a designer's changes, if the game has any."""
    t = copy(_printed_tables())
    t.numbers = config.tables.numbers
    for number, card in enumerate(config.cards):
        if card is not CATALOG[number]:
            _enter(t, number, card)
    return t


@cache
def _printed_tables() -> CardTables:
    t = CardTables()
    for number, card in enumerate(CATALOG):
        _enter(t, number, card)
    return t


def _enter(t: CardTables, number: int, card: Card) -> None:
    t.traits[number * LANES : (number + 1) * LANES] = traits = _traits(card)
    t.worths[number] = _worth(card, traits)


_UNITS: Array[float] = array_of(float, [price / UNIT for price in _PRICES])


class _Term(Record):
    start: Annotated[Array[int], 1]
    factor: Annotated[Array[Input], 1]


class Room(Record):
    traits: Traits


@compiled
def add_traits(t: CardTables, sums: Array[Input], card: int, factor: float) -> None:
    term = _Term()
    term.start[0], term.factor[0] = card * LANES, factor
    add_rows(sums, t.traits, term.start, term.factor)


@compiled
def add_rewards(by_tag: Array[Input], worth: Worth, factor: float) -> None:
    tags = worth.rewarded_tags
    while tags:
        by_tag[lowest_bit(tags)] += worth.reward * factor
        tags &= tags - 1


@compiled
def powered(s: MarsState, worth: Worth, energy: float, generations: float) -> float:
    """What an action that spends energy will bring in all, with so much in each generation."""
    if worth.track != _NO_TRACK:
        generations = min(generations, steps_left(s, Parameter(worth.track)) / 2)
    return worth.for_energy * generations * min(1.0, energy / worth.energy)


@compiled
def appraise(
    s: MarsState, t: CardTables, seat: int, card: int, generations: float, more: Array[Input]
) -> float:
    """Its rough worth in units. What it counts on the table, beyond the usual, goes to `more`."""
    worth = t.worths[card]
    at_once, income, points = worth.at_once, worth.each_generation, worth.points
    if worth.counts:
        if CARDS[card].points.count not in (Count.NOTHING, Count.HERE):
            more[POINTS] = (evaluate(s, CARDS[card].points, seat, card) + 1) * _POINT / UNIT
            points += more[POINTS]
        for instruction in instructions(CARDS[card].play):
            op, amount = instruction.step.op, instruction.amount
            if _is_counted(op, amount.count):
                trait = instruction.step.what + (Feature.STOCK if op == Op.GAIN else 0)
                more[trait] = evaluate(s, amount, seat, card) * _UNITS[trait]
                at_once += more[trait] * (op == Op.GAIN)
                income += more[trait] * (op == Op.PRODUCE)
    return at_once + income * 0.8 * generations + points * (0.8 + 2 / (1 + generations))
