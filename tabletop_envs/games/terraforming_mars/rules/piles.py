"""Moving cards between decks, hands and the table, and keeping track of who has seen what."""

from tabletop_envs.core import EVERYONE, Array, array_of, clear, compiled, shuffle
from tabletop_envs.games.terraforming_mars.actions import Answers, allow
from tabletop_envs.games.terraforming_mars.content.catalog import (
    CORPORATIONS,
    NUM_CARDS,
    PRELUDES,
    PROJECTS,
)
from tabletop_envs.games.terraforming_mars.state import ONLOOKER, MarsState, PlaceSet, Zone
from tabletop_envs.games.terraforming_mars.tables import has_icon
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck

#: Where each deck's card numbers start, and where the last one's end.
DECK_STARTS: Array[int] = array_of(
    int, [PROJECTS.start, PRELUDES.start, CORPORATIONS.start, NUM_CARDS]
)


@compiled
def deck_of(card: int) -> int:
    if card in PROJECTS:
        return Deck.PROJECTS
    return Deck.PRELUDES if card in PRELUDES else Deck.CORPORATIONS


@compiled
def pile_size(s: MarsState, deck: int, place: int) -> int:
    return s.cards.sizes[deck][place]


@compiled
def nth_card(s: MarsState, deck: int, place: int, index: int) -> int:
    """Among a deck's cards in one place, in the order of their numbers."""
    for card in range(DECK_STARTS[deck], DECK_STARTS[deck + 1]):
        if s.cards.place[card] == place:
            if index == 0:
                return card
            index -= 1
    return NO_CARD


@compiled
def allow_cards(s: MarsState, answers: Answers, deck: int, place: int, first_action: int) -> None:
    for card in range(DECK_STARTS[deck], DECK_STARTS[deck + 1]):
        if s.cards.place[card] == place:
            allow(answers, first_action + card)


@compiled
def is_viewer(s: MarsState, viewer: int) -> bool:
    return viewer < s.num_players or viewer == ONLOOKER


@compiled
def _suspicions(s: MarsState, viewer: int, deck: int) -> Array[PlaceSet]:
    return s.cards.suspected[viewer][DECK_STARTS[deck] : DECK_STARTS[deck + 1]]


@compiled
def _spread(suspicions: Array[PlaceSet], source: int, target: int) -> None:
    """Whatever might have been in one place might now be in another."""
    for index in range(len(suspicions)):
        suspicions[index] |= (suspicions[index] >> source & 1) << target


@compiled
def _rule_out(s: MarsState, deck: int, place: int) -> None:
    """Everybody sees that a place is empty."""
    for viewer in range(ONLOOKER + 1):
        if is_viewer(s, viewer):
            suspicions = _suspicions(s, viewer, deck)
            for index in range(len(suspicions)):
                suspicions[index] &= ~(1 << place)


@compiled
def move_card(s: MarsState, card: int, target: int, witnesses: int) -> None:
    """The set of `witnesses` sees which card moves. The others see only that one does."""
    deck, source = deck_of(card), s.cards.place[card]
    s.cards.place[card] = target
    s.cards.sizes[deck][source] -= 1
    s.cards.sizes[deck][target] += 1
    for viewer in range(ONLOOKER + 1):
        if not is_viewer(s, viewer):
            continue
        if witnesses >> viewer & 1:
            s.cards.suspected[viewer][card] = 1 << target
        else:
            _spread(_suspicions(s, viewer, deck), source, target)
    if pile_size(s, deck, source) == 0:
        _rule_out(s, deck, source)


@compiled
def move_pile(s: MarsState, deck: int, source: int, target: int) -> None:
    """All the cards of one place at once, face down."""
    if pile_size(s, deck, source) == 0:
        return
    for card in range(DECK_STARTS[deck], DECK_STARTS[deck + 1]):
        if s.cards.place[card] == source:
            s.cards.place[card] = target
    s.cards.sizes[deck][target] += pile_size(s, deck, source)
    s.cards.sizes[deck][source] = 0
    for viewer in range(ONLOOKER + 1):
        if is_viewer(s, viewer):
            _spread(_suspicions(s, viewer, deck), source, target)
    _rule_out(s, deck, source)


@compiled
def look_through(s: MarsState, seat: int, place: int) -> None:
    """A seat learns which cards are in a place, and so which are not."""
    suspicions = s.cards.suspected[seat]
    for card in range(NUM_CARDS):
        is_there = s.cards.place[card] == place
        suspicions[card] = 1 << place if is_there else suspicions[card] & ~(1 << place)


@compiled
def shuffle_deck(s: MarsState, deck: int) -> None:
    start = end = DECK_STARTS[deck]
    clear(s.cards.order[start : DECK_STARTS[deck + 1]])
    for card in range(start, DECK_STARTS[deck + 1]):
        if s.cards.place[card] == Zone.DECK:
            s.cards.order[end] = card
            end += 1
    shuffle(s, s.cards.order[start:end])


@compiled
def draw_card(s: MarsState, deck: int, target: int, witnesses: int) -> int:
    """The discards make a new deck when it runs out. With neither, there is no card."""
    if pile_size(s, deck, Zone.DECK) == 0:
        move_pile(s, deck, Zone.DISCARDS, Zone.DECK)
        shuffle_deck(s, deck)
    left = pile_size(s, deck, Zone.DECK)
    if left == 0:
        return NO_CARD
    top = DECK_STARTS[deck] + left - 1
    card = s.cards.order[top]
    s.cards.order[top] = 0
    move_card(s, card, target, witnesses)
    return card


@compiled
def deal_cards(s: MarsState, seat: int, deck: int, zone: int, count: int) -> None:
    for _ in range(count):
        draw_card(s, deck, zone + seat, 1 << seat)


@compiled
def draw_cards(s: MarsState, seat: int, count: int) -> None:
    deal_cards(s, seat, Deck.PROJECTS, Zone.HAND, count)


@compiled
def dig(s: MarsState, seat: int, icon: int, wanted: int) -> None:
    """Turn up cards for all to see, each at most once, and keep those with the icon."""
    while wanted > 0:
        card = draw_card(s, Deck.PROJECTS, Zone.ASIDE + seat, EVERYONE)
        if card == NO_CARD:
            break
        if has_icon(card, icon):
            move_card(s, card, Zone.HAND + seat, EVERYONE)
            wanted -= 1
    move_pile(s, Deck.PROJECTS, Zone.ASIDE + seat, Zone.DISCARDS)
