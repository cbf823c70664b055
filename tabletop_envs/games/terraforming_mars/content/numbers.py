"""The numbers of a card that a designer may change, and the card that has the new ones.

Their limits keep the rules safe. An amount keeps its sign, since only some effects are checked
before they happen. One that queues a task for each unit stays small. Rebates stay below the price
of any standard project, so that no turn can go on for ever.
"""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from tabletop_envs.core import Custom, Integer, Option, Switch, is_integer
from tabletop_envs.games.terraforming_mars.content import amounts, lasting
from tabletop_envs.games.terraforming_mars.content.amounts import Amount, Condition
from tabletop_envs.games.terraforming_mars.content.card import Card
from tabletop_envs.games.terraforming_mars.content.catalog import (
    BEGINNER_CORPORATION,
    CARD_NUMBERS,
    CATALOG,
)
from tabletop_envs.games.terraforming_mars.content.effects import Clause, Effect
from tabletop_envs.games.terraforming_mars.terms import (
    Count,
    Happening,
    Kind,
    Op,
    Parameter,
    Perk,
    Resource,
    Tag,
    Token,
    word,
)

HIGHEST_COST = 60
_MOST_STARTING_MC = 100
_MOST_REBATE = 5

#: By step: the name of its amount, what the braces stand for, and the least and most of it.
AMOUNTS: dict[Op, tuple[str, Any, int, int]] = {
    Op.GAIN: ("{}", Resource, 0, 60),
    Op.PRODUCE: ("{} production", Resource, 0, 15),
    Op.RATING: ("tr", None, 0, 8),
    Op.RAISE: ("{}", Parameter, 0, 5),
    Op.PAY: ("pay", None, 0, 40),
    Op.SPEND: ("spend {}", Resource, 1, 16),
    Op.ADD: ("add {}", Token, 0, 10),
    Op.ADD_HERE: ("add here", None, 0, 10),
    Op.SPEND_HERE: ("spend here", None, 1, 10),
    Op.CUT: ("cut {} production", Resource, 0, 5),
    Op.REMOVE: ("remove {}", Resource, 0, 20),
    Op.STEAL: ("steal {}", Resource, 0, 20),
    Op.HUNT: ("remove {}", Token, 0, 20),
    Op.DRAW: ("draw", None, 0, 12),
    Op.DISCARD: ("discard", None, 1, 5),
    Op.LOOK: ("look at", None, 1, 10),
    Op.KEEP: ("keep", None, 1, 10),
    Op.DIG: ("keep", None, 1, 5),
    Op.NEXT_CARD: ("next card {}", Perk, 0, 40),
    Op.PLAY_FROM_HAND: ("discount", None, 0, HIGHEST_COST),
}
#: Those that may also have another rate for what they count.
_COUNTED = Op.GAIN, Op.PRODUCE, Op.ADD
#: What the functions of `effects` call the amount of their first step, and of their second.
_PARAMETERS = {"amount": 0, "mc": 0, "most": 0, "steps": 0, "seen": 0, "keep": 1}
PERKS = {
    Perk.DISCOUNT: (0, 10),
    Perk.LEEWAY: (0, 10),
    Perk.VENUS_LEEWAY: (0, 10),
    Perk.STEEL_VALUE: (0, 5),
    Perk.TITANIUM_VALUE: (0, 5),
    Perk.CHEAP_GREENERY: (0, 5),
    Perk.CHEAP_POWER_PLANT: (0, _MOST_REBATE),
    Perk.CHEAP_RESEARCH: (0, 3),
    Perk.DEAR_RESEARCH: (0, 5),
    Perk.OCEAN_BONUS: (0, 5),
    Perk.MICROBES_PAY: (1, 5),
    Perk.FLOATERS_PAY: (1, 5),
}
_TRACKS = {
    amounts.TEMPERATURE: range(-30, 9, 2),
    amounts.OXYGEN: range(15),
    amounts.OCEANS: range(10),
    amounts.VENUS_SCALE: range(0, 31, 2),
}
#: The requirements that any project can be given: a measure, whether it is a maximum, and limits.
_ANY_REQUIREMENT = {
    **{(track, False): values[1:] for track, values in _TRACKS.items()},
    **{(track, True): values[:-1] for track, values in _TRACKS.items()},
    **{(amounts.tags(tag), False): range(1, 11) for tag in Tag if tag is not Tag.WILD},
}


@cache
def numbers_of(name: str) -> dict[str, Option]:
    editor = _Editor({})
    editor.card(CATALOG[CARD_NUMBERS[name]])
    return editor.numbers


def changed_card(name: str, values: Mapping[str, Any]) -> Card:
    return _Editor(values).card(CATALOG[CARD_NUMBERS[name]])


@dataclass
class _Editor:
    """Declares a card again. It names each number that it meets, and takes any new value for it."""

    values: Mapping[str, Any]
    numbers: dict[str, Option] = field(default_factory=dict)

    def card(self, card: Card) -> Card:
        is_dealt = card is not CATALOG[BEGINNER_CORPORATION]
        is_project = card.kind not in (Kind.CORPORATION, Kind.PRELUDE)
        cost = card.cost
        if is_project:
            cost = self._whole("cost", cost, 0, HIGHEST_COST)
        elif card.kind is Kind.CORPORATION:
            cost = self._whole("starting mc", cost, 0, _MOST_STARTING_MC)
        changed = replace(
            card,
            cost=cost,
            vp=self._amount("points", card.vp, -10, 20) if is_dealt else card.vp,
            play=self._effect("", card.play),
            first_action=self._effect("first action", card.first_action),
            action=self._effect("action", card.action),
            lasting=[*map(self._lasting, card.lasting)],
            needs=self._requirements(card) if is_project else card.needs,
        )
        if is_dealt:
            self._value("banned", Switch(False, ""))
        return changed

    def _value(self, name: str, number: Option) -> Any:
        """A name that comes again gets a 2, and then a 3."""
        key = first = "_".join(name.lower().split())
        for count in range(2, len(self.numbers) + 2):
            key = f"{first}_{count}" if key in self.numbers else key
        self.numbers[key] = number
        return self.values.get(key, number.default)

    def _whole(self, name: str, printed: int, low: int, high: int) -> int:
        return int(self._value(name, Integer(printed, low, high, "")))

    def _amount(self, name: str, amount: Amount | int, low: int, high: int) -> Amount | int:
        if isinstance(amount, int):
            return self._whole(name, amount, low, high)
        times = self._whole(name, amount.times, 1, 5)
        return amount.at_rate(times, self._whole(f"{name} per", amount.per, 1, 10))

    def _effect(self, part: str, effect: Effect, most: int = HIGHEST_COST) -> Effect:
        if effect.recipe is None:
            return effect
        make = effect.recipe.func
        call = inspect.signature(make).bind(*effect.recipe.args, **effect.recipe.keywords)
        call.apply_defaults()
        for name, given in call.arguments.items():
            if isinstance(given, Effect):
                call.arguments[name] = self._effect(part, given, most)
            elif name == "branches":
                call.arguments[name] = tuple(self._effect(part, one, most) for one in given)
            elif name in _PARAMETERS:
                clause = effect.clauses[_PARAMETERS[name]]
                call.arguments[name] = self._step_amount(part, clause, given, most)
        return make(*call.args, **call.kwargs)

    def _step_amount(self, part: str, step: Clause, amount: Amount | int, most: int) -> Any:
        is_rate = step.op in _COUNTED and step.amount.times > 0
        if step.op not in AMOUNTS or not (isinstance(amount, int) or is_rate):
            return amount
        name, subject, low, high = AMOUNTS[step.op]
        if subject:
            noun = word(subject(step.what), name.endswith("production"))
            name = name.format(noun.replace("any", "resources"))
        low, high = (-high, 0) if step.amount.times < 0 else (low, min(high, most))
        return self._amount(f"{part} {name}", amount, low, high)

    def _lasting(self, part: lasting.Lasting) -> lasting.Lasting:
        if isinstance(part, lasting.Trigger):
            most = _MOST_REBATE if part.happening is Happening.STANDARD_PROJECT else HIGHEST_COST
            effect = self._effect("effect", part.effect, most)
            text = part.text.removesuffix(part.effect.text) + effect.text
            return replace(part, effect=effect, text=text)
        if isinstance(part, lasting.Discount):
            amount = self._whole("effect discount", part.amount, *PERKS[Perk.DISCOUNT])
            return lasting.discount(amount, part.tag)
        if part.perk not in PERKS:
            return part
        amount = self._whole(f"effect {word(part.perk)}", part.amount, *PERKS[part.perk])
        return lasting.perk(part.perk, amount)

    def _requirements(self, card: Card) -> list[Condition]:
        printed = {(need.amount, need.is_maximum): need for need in card.needs}
        needs = []
        for measure, is_maximum in {**printed, **_ANY_REQUIREMENT}:
            need = printed.get((measure, is_maximum))
            if need and measure.count in (Count.SUPPORT, Count.CHAIR):
                name = "party" if measure.count is Count.SUPPORT else "chair"
                needs += [need] * self._value(f"needs {name}", Switch(True, ""))
                continue
            usual = range(not is_maximum, 61 if measure.count is Count.RATING else 11)
            limits = _ANY_REQUIREMENT.get((measure, is_maximum), usual)
            name = ("max " if is_maximum else "min ") + re.sub("^(your|all) ", "", measure.text)
            limit = self._value(name, _limit(need.limit if need else None, limits))
            if limit is not None:
                needs.append(measure <= limit if is_maximum else measure >= limit)
        return needs


def _limit(printed: int | None, limits: range) -> Option:
    def read(value: Any) -> int | None:
        if value is not None and not (is_integer(value) and value in limits):
            raise ValueError
        return None if value is None else int(value)

    kind = "an even" if limits.step == 2 else "a whole"
    return Custom(printed, f"{kind} number from {limits[0]} to {limits[-1]}, or none", read, "")
