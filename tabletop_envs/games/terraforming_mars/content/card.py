"""A card's declaration, and the description that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict, Unpack

from tabletop_envs.games.terraforming_mars.content.amounts import Amount, Condition, as_amount
from tabletop_envs.games.terraforming_mars.content.effects import NOTHING, Clause, Effect
from tabletop_envs.games.terraforming_mars.content.lasting import Lasting, Trigger
from tabletop_envs.games.terraforming_mars.terms import Count, Kind, Op, Tag, Token, word

_PRODUCTION_OPS = (Op.PRODUCE, Op.CUT, Op.MINE)


@dataclass(frozen=True)
class Card:
    name: str
    kind: Kind
    #: For a corporation, the mc that it starts with.
    cost: int
    tags: tuple[Tag, ...]
    needs: Sequence[Condition] = ()
    holds: Token = Token.NONE
    play: Effect = NOTHING
    action: Effect = NOTHING
    first_action: Effect = NOTHING
    lasting: Sequence[Lasting] = ()
    vp: Amount | int = 0

    @property
    def effects(self) -> list[Effect]:
        triggered = (part.effect for part in self.lasting if isinstance(part, Trigger))
        return [self.play, self.first_action, self.action, *triggered]

    @property
    def clauses(self) -> list[Clause]:
        return [clause for effect in self.effects for clause in effect.every_clause()]

    @property
    def production_box(self) -> Effect:
        """What Robotic Workforce can repeat."""
        if self.kind is Kind.EVENT or not {Tag.BUILDING, Tag.WILD} & set(self.tags):
            return NOTHING
        return Effect(tuple(c for c in self.play.clauses if c.op in _PRODUCTION_OPS))

    @property
    def shows_floater(self) -> bool:
        clauses = (self.play + self.action).every_clause()
        amounts = [part.amount for part in clauses] + [need.amount for need in self.needs]
        return (
            self.holds is Token.FLOATERS
            or any(c.op in (Op.ADD, Op.SPEND_TOKEN) and c.what == Token.FLOATERS for c in clauses)
            or any((a.count, a.of) == (Count.TOKENS, Token.FLOATERS) for a in amounts)
        )

    @property
    def description(self) -> str:
        money = {Kind.PRELUDE: "", Kind.CORPORATION: f"starts with {self.cost} mc"}
        head = [word(self.kind), money.get(self.kind, f"{self.cost} mc"), *map(word, self.tags)]
        vp = as_amount(self.vp)
        parts = [
            ("Needs", " and ".join(need.text for need in self.needs)),
            ("Holds", word(self.holds) if self.holds else ""),
            ("Now", self.play.text),
            ("First action", self.first_action.text),
            ("Action", self.action.text),
            ("Effect", "; ".join(part.text for part in self.lasting)),
            ("VP", vp.text if vp.constant is None else str(vp.constant or "")),
        ]
        sentences = [f"{label}: {text}." for label, text in parts if text]
        return " ".join([f"({', '.join(filter(None, head))})", *sentences])


class Parts(TypedDict, total=False):
    needs: Sequence[Condition]
    holds: Token
    play: Effect
    action: Effect
    first_action: Effect
    lasting: Sequence[Lasting]
    vp: Amount | int


def automated(name: str, cost: int, *tags: Tag, **parts: Unpack[Parts]) -> Card:
    return Card(name, Kind.AUTOMATED, cost, tags, **parts)


def active(name: str, cost: int, *tags: Tag, **parts: Unpack[Parts]) -> Card:
    return Card(name, Kind.ACTIVE, cost, tags, **parts)


def event(name: str, cost: int, *tags: Tag, **parts: Unpack[Parts]) -> Card:
    return Card(name, Kind.EVENT, cost, tags, **parts)


def corporation(name: str, mc: int, *tags: Tag, **parts: Unpack[Parts]) -> Card:
    return Card(name, Kind.CORPORATION, mc, tags, **parts)


def prelude(name: str, *tags: Tag, play: Effect) -> Card:
    return Card(name, Kind.PRELUDE, 0, tags, play=play)
