"""The cards of a typed position: those that are named, and stand-ins for the unseen ones."""

from collections.abc import Collection

from tabletop_envs.core import Section, below, clear
from tabletop_envs.games.terraforming_mars.card_sets import (
    Listing,
    card_set,
    cards_of,
    contains,
    deck_of,
)
from tabletop_envs.games.terraforming_mars.content.catalog import (
    BEGINNER_CORPORATION,
    CARD_MODULES,
    CARD_NAMES,
    CARD_NUMBERS,
    NUM_CARDS,
)
from tabletop_envs.games.terraforming_mars.rules.piles import look_through, relocate, shuffle_deck
from tabletop_envs.games.terraforming_mars.state import (
    NUM_PLACES,
    ONLOOKER,
    MarsState,
    Zone,
    pile,
    pile_size,
    uses,
)
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck

_NAMES = CARD_NUMBERS | {"UNMI": CARD_NUMBERS["United Nations Mars Initiative"]}


def named(typed: Section, key: str, decks: Collection[Deck]) -> list[int]:
    """They may be of any deck, but an unknown name is told the nearest ones of these."""
    try:
        return typed.names(key, "card", _NAMES)
    except ValueError:
        return typed.names(key, _kind_of(next(iter(decks))), _names_in(decks))


def _names_in(decks: Collection[Deck]) -> dict[str, int]:
    return {name: card for name, card in _NAMES.items() if deck_of(card) in decks}


def _kind_of(deck: int) -> str:
    return Deck(deck).name.lower().removesuffix("s")


class Dealer:
    """It moves cards unseen, and at the end works out what each seat knows of them."""

    def __init__(self, s: MarsState, seat: int) -> None:
        self.s, self.seat = s, seat
        #: Face-down cards whose place everybody knows, and those whose place you know.
        self._public = {card for card in s.variant.corporations if card != NO_CARD}
        self._named: set[int] = set()
        for card in range(NUM_CARDS):
            if s.cards.place[card] != Zone.OUT and card not in self._public:
                relocate(s, card, Zone.DECK)

    def place(self, typed: Section, key: str, decks: Collection[Deck], place: int) -> list[int]:
        for card in (cards := named(typed, key, decks)):
            name, module = CARD_NAMES[card], CARD_MODULES[card]
            if deck_of(card) not in decks:
                kind = _kind_of(deck_of(card))
                typed.refuse(key, f"{name} is a {kind}, which does not belong here")
            if not uses(self.s, module):
                typed.refuse(key, f"{name} needs {module.name.lower()} = true among the options")
            if contains(self.s.variant.banned, card):
                typed.refuse(key, f"{name} is banned by the changes")
            if card in self._named:
                typed.refuse(key, f"{name} is named twice, but there is one copy")
            if card != BEGINNER_CORPORATION:
                self._named.add(card)
                relocate(self.s, card, place)
        return cards

    def reveal_corporation(self, typed: Section, seat: int, zone: Zone) -> int:
        """The one that is named, or that the options fix, or `NO_CARD`."""
        fixed = self.s.variant.corporations[seat]
        card = typed.name("corporation", "corporation", _names_in([Deck.CORPORATIONS]), fixed)
        is_taken = card != BEGINNER_CORPORATION and card in self._public
        if card != fixed and (fixed != NO_CARD or is_taken):
            typed.refuse("corporation", "the option corporations says otherwise")
        self.place(typed, "corporation", [Deck.CORPORATIONS], zone + seat)
        if card not in (NO_CARD, BEGINNER_CORPORATION):
            relocate(self.s, card, zone + seat)
            self._public.add(card)
        return card

    def left(self, deck: Deck) -> int:
        return pile_size(self.s, deck, Zone.DECK)

    def deal(self, deck: Deck, place: int, count: int) -> None:
        cards = [*pile(self.s, deck, Zone.DECK, Listing())]
        if count > len(cards):
            raise ValueError(f"too few {deck.name.lower()} are left for the other players")
        for _ in range(count):
            relocate(self.s, cards.pop(below(self.s, len(cards))), place)

    def discard_up_to(self, drawn: int) -> None:
        """So that this many projects have left the deck, as far as it has them."""
        in_game = sum(self.s.cards.place[card] != Zone.OUT for card in cards_of(Deck.PROJECTS))
        left = self.left(Deck.PROJECTS)
        self.deal(Deck.PROJECTS, Zone.DISCARDS, min(left, max(0, drawn - (in_game - left))))

    def hide(self) -> None:
        """A face-down card could be wherever another of its deck is."""
        s, cards = self.s, self.s.cards
        cards.num_moves = 0
        clear(cards.moves)
        for deck in Deck:
            shuffle_deck(s, deck)
        places = [*cards.place]
        hidden = {c for c, p in enumerate(places) if Zone.OUT < p < Zone.TABLE} - self._public
        for viewer in *range(s.num_players), ONLOOKER:
            unknown = hidden - self._named if viewer == self.seat else hidden
            by_deck = [unknown.intersection(cards_of(deck)) for deck in Deck]
            for place in range(NUM_PLACES):
                there = {card for card in range(NUM_CARDS) if places[card] == place}
                suspects = there.union(*(some for some in by_deck if some & there))
                cards.suspected[viewer][place] = card_set(suspects)
            for zone in (Zone.HAND, Zone.OFFER, Zone.ASIDE) if viewer != ONLOOKER else ():
                look_through(s, viewer, zone + viewer)
