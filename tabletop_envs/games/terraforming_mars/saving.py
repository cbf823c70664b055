"""Terraforming Mars in stored files.

A new field needs nothing here, provided that zero is its right value in older games. One of a
type that `FORMS` lists, such as `CardNumber`, is written by name.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from tabletop_envs.core import Config
from tabletop_envs.core.saving import Derived, Form, Forms, Members, Names, Rows, Saving
from tabletop_envs.games.terraforming_mars import tables
from tabletop_envs.games.terraforming_mars.card_sets import CardNumber, CardSet
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.content.maps import NUM_HEXES, hex_name
from tabletop_envs.games.terraforming_mars.geography import HexNumber, HexSet
from tabletop_envs.games.terraforming_mars.modules.colonies.check import ABOUT_A_TILE
from tabletop_envs.games.terraforming_mars.rules.plays import add_to_tableau
from tabletop_envs.games.terraforming_mars.saving_cards import (
    CARDS,
    CardList,
    MoveLog,
    Piles,
    Suspicions,
)
from tabletop_envs.games.terraforming_mars.saving_v1 import position_v1, tables_v1
from tabletop_envs.games.terraforming_mars.scripts import Step
from tabletop_envs.games.terraforming_mars.state import EventNumber, MarsState, Tables, Zone
from tabletop_envs.games.terraforming_mars.terms import (
    NO_HEX,
    NOBODY,
    Colony,
    Deck,
    Op,
    Outpost,
    Parameter,
    Party,
    Resource,
    Tile,
    Token,
    word,
)


def _scripts() -> Iterator[tuple[str, int]]:
    """Each script that is no branch of another, and where it comes from."""
    for name, card in zip(CARD_NAMES, tables.CARDS, strict=True):
        yield name, card.play
        yield f"{name}'s action", card.action
        yield f"{name}'s first action", card.first_action
        yield f"{name}'s production", card.production_box
    earlier: list[int] = []
    for trigger in tables.TRIGGERS:
        earlier.append(trigger.card)
        yield f"{CARD_NAMES[trigger.card]}'s effect {earlier.count(trigger.card)}", trigger.script
    for name, event in zip(tables.EVENT_NAMES, tables.EVENTS, strict=True):
        yield f"{name} for all", event.once
        yield f"{name} for each", event.each
    for party, facts in zip(Party, tables.PARTIES, strict=True):
        yield f"{word(party)} bonus", facts.ruling_bonus
        yield f"{word(party)} action", facts.action


def _branches(name: str, script: int) -> Iterator[tuple[int, str]]:
    """The first branch of each step that has some, as a pending task names it."""
    forks = [line.step for line in tables.instructions(script) if line.step.branches]
    for number, step in enumerate(forks, 1):
        yield step.script, f"{name}, fork {number}"
        for branch in range(step.branches):
            yield from _branches(
                f"{name}, fork {number}, branch {branch + 1}", step.script + branch
            )


def _fork_names() -> Names:
    forks = dict(fork for root in _scripts() for fork in _branches(*root))
    return Names("fork", map(forks.get, range(len(tables.SCRIPTS))))


def _words(terms: type[IntEnum]) -> Names:
    return Names(terms.__name__.lower(), map(word, terms))


class _Subject(Form):
    """What a step is about, where that is one of the game's terms."""

    def __init__(self, subjects: dict[type[IntEnum], list[Op]]) -> None:
        self._names = {op: _words(terms) for terms, ops in subjects.items() for op in ops}
        self._numbers = Names("subject", [])

    def write(self, value: int, owner: Step) -> Any:
        return self._names.get(owner.op, self._numbers).write(value)

    def read(self, data: Any, owner: Step) -> int:
        return self._names.get(owner.op, self._numbers).read(data)


_SUBJECTS: dict[type[IntEnum], list[Op]] = {
    Resource: [
        *(Op.GAIN, Op.SPEND, Op.LOSE, Op.PRODUCE, Op.LOSE_PRODUCTION),
        *(Op.CUT, Op.REMOVE, Op.STEAL, Op.SEIZE, Op.LOOT),
    ],
    Token: [Op.ADD, Op.TAKE, Op.HUNT, Op.SPEND_TOKEN],
    Tile: [Op.PLACE],
    Parameter: [Op.RAISE],
    Outpost: [Op.FOUND_OUTPOST],
    Deck: [Op.LOOK, Op.KEEP, Op.DISCARD_OFFER],
    Party: [Op.BAN_FROM],
    Colony: [*ABOUT_A_TILE],
}
_HEXES = Names("hex", map(hex_name, range(NUM_HEXES)))

FORMS: Forms = {
    CardNumber: CARDS,
    CardSet: CardList(),
    HexNumber: _HEXES,
    HexSet: Members(_HEXES),
    EventNumber: Names("global event", tables.EVENT_NAMES),
    "Step.what": _Subject(_SUBJECTS),
    "Step.script": _fork_names(),
    "Cards.at": Piles(),
    "Cards.place": Derived(),
    "Cards.order": Derived(),
    "Cards.suspected": Suspicions(),
    "Cards.num_moves": Derived(),
    "Cards.moves": MoveLog(),
    "Cards.tokens": Rows(CARDS),
    "Cards.hex": Rows(CARDS, blank=NO_HEX),
    "Board.tiles": Rows(_words(Tile)),
    "Board.outposts": Rows(_words(Outpost), blank=NOBODY),
    "Colonies.tiles": Rows(_words(Colony)),
    "Player.tableau": Derived(),
    "MarsState.variant": Derived(),
    "Cards.differences": Derived(),
    "MarsState.milestones": Rows(Names("milestone", tables.MILESTONE_NAMES), blank=NOBODY),
    "MarsState.funded": Rows(Names("award", tables.AWARD_NAMES)),
}


def derive(s: MarsState, config: Config[Tables]) -> None:
    s.variant, s.cards.differences = config.tables.variant, config.tables.differences
    for card, place in enumerate(s.cards.place):
        if place >= Zone.TABLE:
            add_to_tableau(s, s.players[place - Zone.TABLE].tableau, card)


def recall_v1(s: MarsState, replayed: MarsState) -> None:
    s.cards.num_moves, s.cards.moves = replayed.cards.num_moves, replayed.cards.moves


SAVING = Saving(
    forms=lambda _: FORMS,
    derive=derive,
    position_v1=position_v1,
    recall_v1=recall_v1,
    tables_v1=tables_v1,
)
