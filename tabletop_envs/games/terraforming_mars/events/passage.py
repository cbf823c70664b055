"""A cause with its effects, which add up until they are read as one sentence."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tabletop_envs.core.words import joined, sentence
from tabletop_envs.games.terraforming_mars.terms import Resource, Token, word


class Noun(NamedTuple):
    one: str
    many: str

    def times(self, count: int) -> str:
        return f"{count} {self.one if count == 1 else self.many}"


CARD = Noun("card", "cards")
#: The objects of a verb: things with their counts, and names.
Objects = dict[Noun | str, int]


def noun(thing: Resource | Token, after: str = "") -> Noun:
    """Such as "plant", or "microbe on Ants"."""
    return Noun(word(thing, 1) + after, word(thing) + after)


@dataclass
class Passage:
    """Things are told in the order in which they came up, but gains and losses after deeds."""

    headline: str = ""
    #: The seat that acted, for as long as what it spends is the price of its action.
    payer: int | None = None
    #: Whether the headline is worth telling even if nothing came of it.
    is_news: bool = True
    #: What stands between the headline and the price.
    link: str = "for "
    price: Objects = field(default_factory=dict)
    deeds: dict[str, dict[str, Objects]] = field(default_factory=dict)
    #: Actions as the rules list them.
    marks: list[int] = field(default_factory=list)

    def charge(self, amount: int, thing: Noun) -> None:
        paid = {thing: self.price.pop(thing, 0) + amount}
        self.price = paid | self.price if thing.one == "mc" else self.price | paid

    def count(self, subject: str, verb: str, amount: int, thing: Noun) -> None:
        objects = self._objects(subject, verb)
        objects[thing] = objects.get(thing, 0) + amount

    def tell(self, subject: str, verb: str, name: str = "", marks: Iterable[int] = ()) -> None:
        self._objects(subject, verb)[name] = 1
        self.marks += marks

    def update(self, subject: str, verb: str, value: str, mark: int) -> None:
        """Only the last value is told."""
        self._objects(subject, verb).clear()
        self.tell(subject, verb, value, [mark])

    def text(self) -> str:
        price = f" {self.link}{_listed(self.price)}" if self.price else ""
        clauses = []
        for subject, verbs in self.deeds.items():
            ordered = sorted(verbs, key=lambda verb: verb in ("gained", "lost"))
            *first, last = (f"{verb} {_listed(verbs[verb])}".rstrip() for verb in ordered)
            is_crowded = any(" and " in deed for deed in first)
            deeds = f"{', '.join(first)}{',' * is_crowded} and {last}" if first else last
            clauses.append(f"{subject} {deeds}")
        return sentence(self.headline + price, clauses)

    def _objects(self, subject: str, verb: str) -> Objects:
        self.payer = None
        return self.deeds.setdefault(subject, {}).setdefault(verb, {})


def _listed(objects: Objects) -> str:
    return joined(it if isinstance(it, str) else it.times(count) for it, count in objects.items())
