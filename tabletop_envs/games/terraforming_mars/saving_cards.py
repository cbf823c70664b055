"""Where the cards are, and where each seat thinks they could be, by their names."""

from collections.abc import Sequence
from typing import Any

from tabletop_envs.core import Array
from tabletop_envs.core.saving import Form, Members, Names
from tabletop_envs.games.terraforming_mars.card_sets import (
    as_integer,
    card_set,
    cards_of,
    deck_of,
    include,
)
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, NUM_CARDS
from tabletop_envs.games.terraforming_mars.state import NUM_PLACES, ONLOOKER, CardMove, Cards, Zone
from tabletop_envs.games.terraforming_mars.terms import Deck, word

CARDS = Names("card", CARD_NAMES)
VIEWERS = Names("viewer", [*(f"seat {seat}" for seat in range(ONLOOKER)), "onlooker"])
_SEATS = Names("seat", [])


def _place_name(place: int) -> str:
    zone = max(zone for zone in Zone if zone <= place)
    return word(zone) if zone < Zone.HAND else f"{word(zone)} {place - zone}"


PLACES = Names("place", map(_place_name, range(NUM_PLACES)))


def _cards_in(names: Any) -> list[int]:
    if not isinstance(names, list):
        raise ValueError(f"{names!r:.60} is not a list of cards")
    cards = [CARDS.read(name) for name in names]
    if not all(0 <= card < NUM_CARDS for card in cards):
        raise ValueError(f"{names!r:.60} is not a list of cards")
    return cards


class CardList(Form):
    """A `CardSet`."""

    def write(self, value: Array[int], owner: Any = None) -> list[Any]:
        return Members(CARDS).write(as_integer(value))

    def read(self, data: Any, owner: Any = None) -> Array[int]:
        return card_set(_cards_in(data))


class Piles(Form):
    """`Cards.at`, with `place` and `order`. "deck" has each deck from the bottom up.

    A card that is in no pile is out of the game.
    """

    def write(self, value: Array[Array[int]], owner: Cards) -> dict[Any, Any]:
        piles = {place: CardList().write(cards) for place, cards in enumerate(value)}
        decks = [deck_of(CARDS.read(name)) for name in piles[Zone.DECK]]
        piles[Zone.DECK] = [
            CARDS.write(owner.order[slot])
            for deck in Deck
            for slot in cards_of(deck)[: decks.count(deck)]
        ]
        del piles[Zone.OUT]
        return {PLACES.write(place): cards for place, cards in piles.items() if cards}

    def read(self, data: Any, owner: Cards) -> Array[Array[int]]:
        slots = [iter(cards_of(deck)) for deck in Deck]
        for name, cards in data.items():
            place = PLACES.read(name)
            for card in _cards_in(cards):
                if owner.place[card] != Zone.OUT:
                    raise ValueError(f"{CARDS.write(card)} is listed twice")
                owner.place[card] = place
                if place == Zone.DECK:
                    owner.order[next(slots[deck_of(card)])] = card
        for card, place in enumerate(owner.place):
            include(owner.at[place], card)
        return owner.at


class MoveLog(Form):
    """`Cards.moves`, with `num_moves`: a card, its source, its target and the seats that saw it."""

    def write(self, value: Array[CardMove], owner: Cards) -> list[Any]:
        return [
            [
                CARDS.write(move.card),
                PLACES.write(move.source),
                PLACES.write(move.target),
                *Members(_SEATS).write(move.witnesses),
            ]
            for move in value[: owner.num_moves]
        ]

    def read(self, data: Any, owner: Cards) -> Array[CardMove]:
        owner.num_moves = len(data)
        for move, (card, source, target, *seats) in zip(owner.moves, data, strict=False):
            move.card, move.witnesses = CARDS.read(card), Members(_SEATS).read(seats)
            move.source, move.target = PLACES.read(source), PLACES.read(target)
        return owner.moves


def doubts(suspected: Sequence[int], true: Sequence[int], cards: Names, places: Names) -> list[Any]:
    """The cards whose place a viewer does not know, grouped by where they could be."""
    unknown = 0
    for suspects, there in zip(suspected, true, strict=True):
        unknown |= suspects ^ there
    groups = {0: unknown} if unknown else {}
    for place, suspects in enumerate(suspected):
        groups = {
            key: part
            for where, group in groups.items()
            for key, part in ((where | 1 << place, group & suspects), (where, group & ~suspects))
            if part
        }
    return [
        {"places": Members(places).write(where), "cards": Members(cards).write(group)}
        for where, group in groups.items()
    ]


class Suspicions(Form):
    """`Cards.suspected`. A viewer knows the place of each card that is not among its doubts."""

    def write(self, value: Array[Array[Array[int]]], owner: Cards) -> dict[Any, Any]:
        true, views = [*map(as_integer, owner.at)], [[*map(as_integer, view)] for view in value]
        return {
            VIEWERS.write(viewer): doubts(view, true, CARDS, PLACES)
            for viewer, view in enumerate(views)
            if any(view)
        }

    def read(self, data: Any, owner: Cards) -> Any:
        for viewer, groups in data.items():
            view = owner.suspected[VIEWERS.read(viewer)]
            view[:] = owner.at
            for group in groups:
                cards = [*CardList().read(group["cards"])]
                places = {PLACES.read(name) for name in group["places"]}
                for place, suspects in enumerate(view):
                    suspects[:] = [
                        known | doubted if place in places else known & ~doubted
                        for known, doubted in zip(suspects, cards, strict=True)
                    ]
        return owner.suspected
