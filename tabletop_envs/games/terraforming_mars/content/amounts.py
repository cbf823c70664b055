"""Amounts that depend on the position, and conditions on them.

They are written as formulas: `tags(MICROBE) // 2`, `OXYGEN <= 5`, `2 * (CITIES + INFLUENCE)`.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import IntEnum

from tabletop_envs.core import set_of
from tabletop_envs.games.terraforming_mars.terms import (
    Count,
    Kind,
    Parameter,
    Party,
    Resource,
    Tag,
    Tile,
    Token,
    word,
)

NO_CAP = 0
PARTY_SUPPORT = 2


@dataclass(frozen=True)
class Amount:
    """`times * max(0, (min(cap, count) + plus + influence * the player's influence) // per)`.

    Stock, production and temperature are counted as they are, even below zero, when nothing is
    added to them.
    """

    text: str
    count: Count = Count.NOTHING
    of: int = 0
    cap: int = NO_CAP
    plus: int = 0
    influence: int = 0
    per: int = 1
    times: int = 1
    #: What was multiplied or divided to make it.
    unit: Amount | None = field(default=None, compare=False, repr=False)

    @property
    def constant(self) -> int | None:
        is_fixed = self.count is Count.NOTHING and not self.influence
        return self.times * self.plus if is_fixed else None

    def __str__(self) -> str:
        return self.text if self.constant is not None else f"({self.text})"

    def up_to(self, cap: int) -> Amount:
        return replace(self, text=f"min({cap}, {self.text})", cap=cap)

    def at_rate(self, times: int, per: int) -> Amount:
        """So many for every `per` of what it counts."""
        unit = self.unit or self
        share = unit if per == 1 else unit // per
        return share if times == 1 else times * share

    def __add__(self, other: Amount) -> Amount:
        return self._with(other, 1, "+")

    def __sub__(self, other: Amount | int) -> Amount:
        return self._with(as_amount(other), -1, "-")

    def __rsub__(self, other: int) -> Amount:
        return as_amount(other) - self

    def __floordiv__(self, per: int) -> Amount:
        return replace(self, text=f"{self._factor()} / {per}", per=per, unit=self.unit or self)

    def __rmul__(self, times: int) -> Amount:
        text = f"{times} x {self._factor()}"
        return replace(self, text=text, times=times * self.times, unit=self.unit or self)

    def __neg__(self) -> Amount:
        """The same amount as a loss. Its text stays, since the effect's wording has the sign."""
        return replace(self, times=-self.times)

    def __ge__(self, least: int) -> Condition:
        return Condition(self, least, f"{self.text} >= {least}")

    def __le__(self, most: int) -> Condition:
        return Condition(self, most, f"{self.text} <= {most}", is_maximum=True)

    def _factor(self) -> str:
        return f"({self.text})" if any(sign in self.text for sign in "+-/") else self.text

    def _with(self, other: Amount, sign: int, symbol: str) -> Amount:
        if other.count is not Count.NOTHING or self.per != 1 or self.times != 1:
            raise ValueError(f"{self} {symbol} {other} does not fit the form of an amount")
        return replace(
            self,
            text=f"{self.text} {symbol} {other.text}",
            plus=self.plus + sign * other.plus,
            influence=self.influence + sign * other.influence,
        )


@dataclass(frozen=True)
class Condition:
    amount: Amount
    limit: int
    text: str
    is_maximum: bool = False


def as_amount(value: Amount | int) -> Amount:
    if isinstance(value, Amount):
        return value
    return Amount(str(abs(value)), plus=abs(value), times=-1 if value < 0 else 1)


def _listed(members: tuple[IntEnum, ...]) -> str:
    return " and ".join(map(word, members))


def tags(*kinds: Tag) -> Amount:
    """Wild tags count."""
    return Amount(f"your {_listed(kinds)} tags", Count.TAGS, set_of(kinds))


def printed_tags(*kinds: Tag) -> Amount:
    """Wild tags do not count."""
    return replace(tags(*kinds), count=Count.PRINTED_TAGS)


def opponents_tags(kind: Tag) -> Amount:
    return Amount(f"opponents' {word(kind)} tags", Count.OPPONENTS_TAGS, 1 << kind)


def everyones_tags(kind: Tag) -> Amount:
    return Amount(f"everyone's {word(kind)} tags", Count.EVERYONES_TAGS, 1 << kind)


def stock(*resources: Resource) -> Amount:
    return Amount(f"your {_listed(resources)}", Count.STOCK, set_of(resources))


def production(resource: Resource) -> Amount:
    return Amount(f"your {word(resource, 1)} production", Count.PRODUCTION, resource)


def cards(*kinds: Kind) -> Amount:
    return Amount(f"your {_listed(kinds)} cards", Count.CARDS, set_of(kinds))


def next_to_this(tile: Tile) -> Amount:
    return Amount(f"{word(tile)} tiles next to this card's", Count.NEIGHBOURS, tile)


def tiles_from_row(row: int) -> Amount:
    return Amount(f"your tiles in the last {9 - row} rows", Count.OWN_TILES_FROM_ROW, row)


def party(which: Party) -> Condition:
    text = f"{word(which)} in power, or {PARTY_SUPPORT} of your delegates there"
    return Condition(Amount(text, Count.SUPPORT, which), PARTY_SUPPORT, text)


def is_lowest(resource: Resource) -> Condition:
    return _fact("no production of yours is lower", Count.IS_LOWEST_PRODUCTION, resource)


def _fact(text: str, count: Count, of: int = 0) -> Condition:
    return Condition(Amount(text, count, of), 1, text)


TEMPERATURE = Amount("temperature", Count.PARAMETER, Parameter.TEMPERATURE)
OXYGEN = Amount("oxygen", Count.PARAMETER, Parameter.OXYGEN)
OCEANS = Amount("oceans", Count.PARAMETER, Parameter.OCEANS)
VENUS_SCALE = Amount("Venus", Count.PARAMETER, Parameter.VENUS)

X = Amount("X", Count.PICKED)
HERE = Amount("resources here", Count.HERE)
TR = Amount("your TR", Count.RATING)
HAND = Amount("cards in your hand", Count.HAND)
INFLUENCE = Amount("influence", influence=1)
LOWEST_PRODUCTION = Amount("your lowest production", Count.LOWEST_PRODUCTION)
HIGHEST_PRODUCTION = Amount("your highest production", Count.HIGHEST_PRODUCTION)
DIFFERENT_TAGS = Amount("your different tags", Count.DIFFERENT_TAGS)
DIFFERENT_PRINTED_TAGS = Amount("your different tags", Count.DIFFERENT_PRINTED_TAGS)
EVERYONES_EVENTS = Amount("everyone's played events", Count.EVERYONES_EVENTS)
CARDS_WITH_REQUIREMENTS = Amount("your cards with requirements", Count.CARDS_WITH_REQUIREMENTS)
COSTLY_CARDS = Amount("your cards that cost 20 or more", Count.COSTLY_CARDS)
OWN_FLOATERS = Amount("your floaters", Count.TOKENS, Token.FLOATERS)
OWN_TOKENS = Amount("resources on your cards", Count.TOKENS, Token.ANY)
CITIES = Amount("all cities", Count.CITIES)
CITIES_ON_MARS = Amount("cities on Mars", Count.CITIES_ON_MARS)
OWN_CITIES = Amount("your cities", Count.OWN_TILES, 1 << Tile.CITY)
OWN_GREENERIES = Amount("your greeneries", Count.OWN_TILES, 1 << Tile.GREENERY)
OWN_TILES = Amount("your tiles", Count.OWN_TILES, set_of([Tile.CITY, Tile.GREENERY, Tile.SPECIAL]))
OWN_TILES_BY_OCEANS = Amount("your tiles next to oceans", Count.OWN_TILES_BY_OCEANS)
FREE_HEXES_BY_OWN_TILES = Amount("free hexes next to your tiles", Count.FREE_HEXES_BY_OWN_TILES)
PARTIES_LED = Amount("parties you lead", Count.PARTIES_LED)
PARTIES_JOINED = Amount("parties with a delegate of yours", Count.PARTIES_JOINED)

SOLO = _fact("you play solo", Count.SOLO)
TR_RAISED = _fact("your TR has risen this generation", Count.RATING_RAISED)
TR_NOT_RAISED = Condition(
    TR_RAISED.amount, 0, "your TR has not risen this generation", is_maximum=True
)
CHAIRMAN = _fact("you hold the chair", Count.CHAIR)
LOWEST_TR = _fact("nobody's TR is lower (solo: TR <= 20)", Count.LOWEST_RATING)
