"""What a card can do at once: each function gives a step for the interpreter, with its wording.

Effects are joined with `+`, and happen in that order.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import ParamSpec

from tabletop_envs.core.words import counted
from tabletop_envs.games.terraforming_mars.content.amounts import Amount, Condition, as_amount
from tabletop_envs.games.terraforming_mars.terms import (
    FLOATER_ICON,
    Currency,
    Deck,
    Labels,
    Op,
    Outpost,
    Parameter,
    Perk,
    Resource,
    Site,
    Tag,
    Target,
    Tile,
    Token,
    word,
)

_P = ParamSpec("_P")


def changeable(make: Callable[_P, Effect]) -> Callable[_P, Effect]:
    """The effect remembers this call, so that `numbers` can repeat it with other amounts."""

    @wraps(make)
    def remembered(*args: _P.args, **kwargs: _P.kwargs) -> Effect:
        effect = make(*args, **kwargs)
        return Effect(effect.clauses, effect.text, partial(make, *args, **kwargs))

    return remembered


@dataclass(frozen=True)
class Clause:
    """One step. What `what` and `how` mean depends on the op."""

    op: Op
    amount: Amount
    what: int = 0
    how: int = 0
    branches: tuple[Effect, ...] = ()


@dataclass(frozen=True)
class Effect:
    clauses: tuple[Clause, ...] = ()
    text: str = ""
    recipe: partial[Effect] | None = field(default=None, compare=False, repr=False)

    @changeable
    def __add__(self, other: Effect) -> Effect:
        return Effect(
            self.clauses + other.clauses, ", ".join(filter(None, (self.text, other.text)))
        )

    def __bool__(self) -> bool:
        return bool(self.clauses)

    def worded(self, text: str) -> Effect:
        return Effect(self.clauses, text)

    def every_clause(self) -> list[Clause]:
        """Those inside branches too."""
        inner = [branch for clause in self.clauses for branch in clause.branches]
        return [*self.clauses, *(clause for branch in inner for clause in branch.every_clause())]


NOTHING = Effect()

_SITES = {
    Site.USUAL: "",
    Site.LAND: " on any land",
    Site.OCEAN_HEX: " on an ocean hex",
    Site.ISOLATED: " next to no tile",
    Site.VOLCANIC: " on a volcanic hex, if the map has any",
    Site.NOCTIS: " on the hex kept for it, if the map has one",
    Site.METAL: " on a steel or titanium bonus",
    Site.METAL_BY_OWN_TILE: " on a steel or titanium bonus next to your tile",
    Site.BY_GREENERY: " next to a greenery",
    Site.BY_CITY: " next to a city",
    Site.BY_TWO_CITIES: " next to two or more cities",
}


def step(
    op: Op,
    text: str,
    amount: Amount | int = 1,
    what: int = 0,
    how: int = 0,
    branches: tuple[Effect, ...] = (),
) -> Effect:
    return Effect((Clause(op, as_amount(amount), what, how, branches),), text)


def _some(amount: Amount | int, thing: Resource | Token) -> str:
    count = as_amount(amount)
    if thing is Token.ANY:
        return f"{count} resource"
    return f"{count} {word(thing, count.constant or 0)}"


def _cards(amount: Amount | int) -> str:
    return "1 card" if amount == 1 else f"{as_amount(amount)} cards"


def _signed(amount: Amount | int) -> str:
    count = as_amount(amount)
    return f"{'-' if count.times < 0 else '+'}{count}"


# Stock, production and rating


@changeable
def gain(amount: Amount | int, resource: Resource) -> Effect:
    return step(Op.GAIN, f"gain {_some(amount, resource)}", amount, resource)


@changeable
def spend(amount: Amount | int, resource: Resource) -> Effect:
    return step(Op.SPEND, f"spend {_some(amount, resource)}", amount, resource)


def lose(amount: Amount | int, resource: Resource) -> Effect:
    """As much of it as the player has."""
    return step(Op.LOSE, f"lose {_some(amount, resource)}", amount, resource)


@changeable
def pay(mc: int, *, metal: Resource | None = None) -> Effect:
    if metal is None:
        return step(Op.PAY, f"pay {mc} mc", mc)
    return step(Op.PAY, f"pay {mc} mc ({word(metal)} allowed)", mc, 1 << Currency[metal.name])


@changeable
def produce(amount: Amount | int, resource: Resource) -> Effect:
    return step(Op.PRODUCE, f"{_signed(amount)} {word(resource, 1)} production", amount, resource)


def lose_production(resource: Resource) -> Effect:
    return step(Op.LOSE_PRODUCTION, f"-1 {word(resource, 1)} production if above 0", 1, resource)


@changeable
def rating(amount: Amount | int) -> Effect:
    return step(Op.RATING, f"{_signed(amount)} TR", amount)


# The planet


def _raise(parameter: Parameter, steps: int) -> Effect:
    text = f"raise {word(parameter)} {counted(steps, 'step')}"
    return step(Op.RAISE, text, steps, parameter)


@changeable
def raise_temperature(steps: int = 1) -> Effect:
    return _raise(Parameter.TEMPERATURE, steps)


@changeable
def raise_oxygen(steps: int = 1) -> Effect:
    return _raise(Parameter.OXYGEN, steps)


@changeable
def raise_venus(steps: int = 1) -> Effect:
    return _raise(Parameter.VENUS, steps)


def ocean(site: Site = Site.USUAL) -> Effect:
    return step(Op.PLACE, f"place an ocean{_SITES[site]}", 1, Tile.OCEAN, site)


def greenery(site: Site = Site.USUAL) -> Effect:
    return step(Op.PLACE, f"place a greenery{_SITES[site]}", 1, Tile.GREENERY, site)


def city(site: Site = Site.USUAL) -> Effect:
    return step(Op.PLACE, f"place a city{_SITES[site]}", 1, Tile.CITY, site)


def special_tile(site: Site = Site.USUAL) -> Effect:
    return step(Op.PLACE, f"place a special tile{_SITES[site]}", 1, Tile.SPECIAL, site)


def city_off_mars(outpost: Outpost) -> Effect:
    return step(Op.FOUND_OUTPOST, "place a city off Mars", 1, outpost)


def mine(site: Site) -> Effect:
    return special_tile(site) + step(Op.MINE, "+1 production of that metal")


# Resources on cards


@changeable
def add_here(amount: int = 1) -> Effect:
    return step(Op.ADD_HERE, f"add {amount} here", amount)


@changeable
def spend_here(amount: Amount | int) -> Effect:
    return step(Op.SPEND_HERE, f"spend {amount} from here", amount)


@changeable
def add(amount: Amount | int, token: Token, target: Target = Target.ANY) -> Effect:
    cards = "Venus " * (Target.VENUS_TAG in target) + "Jovian " * (Target.JOVIAN_TAG in target)
    held = " that already holds one" if Target.NOT_EMPTY in target else ""
    return step(
        Op.ADD,
        f"add {_some(amount, token)} to one of your {cards}cards{held}",
        amount,
        token,
        target,
    )


def spend_from_any(token: Token) -> Effect:
    return step(Op.SPEND_TOKEN, f"spend {_some(1, token)} from one of your cards", 1, token)


# Attacks


@changeable
def cut(amount: int, resource: Resource) -> Effect:
    return step(
        Op.CUT, f"a player must lose {amount} {word(resource, 1)} production", amount, resource
    )


@changeable
def remove(most: int, resource: Resource, target: Target = Target.ANY) -> Effect:
    whom = {
        Target.ANY: "a player",
        Target.VENUS_TAG: "a player with a Venus tag",
        Target.BY_LAST_TILE: "the owner of a tile next to it",
    }[target]
    return step(
        Op.REMOVE, f"remove up to {_some(most, resource)} from {whom}", most, resource, target
    )


@changeable
def steal(most: int, resource: Resource) -> Effect:
    return step(Op.STEAL, f"steal up to {_some(most, resource)}", most, resource)


@changeable
def hunt(most: int, token: Token) -> Effect:
    return step(Op.HUNT, f"remove up to {_some(most, token)} from any one card", most, token)


def take(token: Token) -> Effect:
    return step(Op.TAKE, f"remove {_some(1, token)} from any card", 1, token)


# Cards


@changeable
def draw(amount: Amount | int) -> Effect:
    return step(Op.DRAW, f"draw {_cards(amount)}", amount)


@changeable
def discard(amount: int) -> Effect:
    return step(Op.DISCARD, f"discard {_cards(amount)}", amount)


@changeable
def look(seen: int, *, keep: int) -> Effect:
    steps = step(Op.LOOK, "", seen) + step(Op.KEEP, "", keep) + step(Op.DISCARD_OFFER, "")
    return steps.worded(f"look at {_cards(seen)} and keep {keep}")


def look_to_buy() -> Effect:
    steps = step(Op.LOOK, "", 1, Deck.PROJECTS) + step(Op.BROWSE, "") + step(Op.CHECK_OUT, "")
    return steps.worded("look at 1 card, which you may buy")


@changeable
def dig(amount: int, icon: int) -> Effect:
    wanted = "a floater icon" if icon == FLOATER_ICON else f"a {word(Tag(icon))} tag"
    return step(Op.DIG, f"turn up cards until you can keep {amount} with {wanted}", amount, icon)


@changeable
def turn_up(tag: Tag, then: Effect) -> Effect:
    text = f"turn up and discard 1 card; if it has a {word(tag)} tag, {then.text}"
    return step(Op.TURN_UP, text, 1, tag, branches=(then,))


@changeable
def next_card(perk: Perk, amount: int) -> Effect:
    what = f"costs {amount} mc less" if perk is Perk.DISCOUNT else f"has {amount} steps of leeway"
    return step(Op.NEXT_CARD, f"your next card this generation {what}", amount, perk)


# Choices and conditions


@changeable
def choose(*branches: Effect) -> Effect:
    text = " or ".join(f"[{branch.text}]" for branch in branches)
    return step(Op.CHOOSE, text, 1, Labels.NUMBERS, branches=branches)


def choose_resource(text: str, branches: list[Effect]) -> Effect:
    """A branch for each of the six resources."""
    return step(Op.CHOOSE, text, 1, Labels.RESOURCES, branches=tuple(branches))


@changeable
def may(effect: Effect) -> Effect:
    branches = (effect, NOTHING)
    return step(
        Op.CHOOSE, f"you may [{effect.text}]", 1, Labels.ACCEPT_OR_DECLINE, branches=branches
    )


@changeable
def pick_x(most: Amount, then: Effect) -> Effect:
    return step(Op.PICK_AMOUNT, f"pick X from 1 to {most}, {then.text}", most, branches=(then,))


@changeable
def when(condition: Condition, then: Effect, otherwise: Effect = NOTHING) -> Effect:
    text = f"if {condition.text} [{then.text}]" + (f" else [{otherwise.text}]" if otherwise else "")
    if condition.is_maximum:
        return step(
            Op.WHEN, text, condition.amount, condition.limit + 1, branches=(otherwise, then)
        )
    return step(Op.WHEN, text, condition.amount, condition.limit, branches=(then, otherwise))


def only_if(condition: Condition) -> Effect:
    return step(Op.REQUIRE, f"only if {condition.text}", condition.amount, condition.limit)
