"""Moving cards between decks, hands and the table, and keeping track of who has seen what."""

from tabletop_envs.core import EVERYONE, clear, compiled, has, shuffle
from tabletop_envs.games.terraforming_mars.actions import Answers, allow
from tabletop_envs.games.terraforming_mars.card_sets import (
    DECKS,
    WORDS,
    Listing,
    cards_of,
    deck_of,
    exclude,
    include,
)
from tabletop_envs.games.terraforming_mars.state import (
    MOST_MOVES,
    NUM_PLACES,
    ONLOOKER,
    MarsState,
    Zone,
    pile,
    pile_size,
)
from tabletop_envs.games.terraforming_mars.tables import has_icon
from tabletop_envs.games.terraforming_mars.terms import MAX_SEATS, NO_CARD, Deck

_FORGOTTEN = MOST_MOVES // 8


@compiled
def allow_cards(s: MarsState, answers: Answers, deck: int, place: int, first_action: int) -> None:
    for card in pile(s, deck, place, Listing()):
        allow(answers, first_action + card)


@compiled
def is_viewer(s: MarsState, viewer: int) -> bool:
    return viewer < s.num_players or viewer == ONLOOKER


@compiled
def relocate(s: MarsState, card: int, target: int) -> None:
    """Without anybody noticing."""
    exclude(s.cards.at[s.cards.place[card]], card)
    include(s.cards.at[target], card)
    s.cards.place[card] = target


@compiled
def move_card(s: MarsState, card: int, target: int, witnesses: int) -> None:
    """The set of `witnesses` sees which card moves. The others see only that one does."""
    source = s.cards.place[card]
    relocate(s, card, target)
    if deck_of(card) == Deck.PROJECTS:
        _log_move(s, card, source, target, witnesses)
    _notice_move(s, deck_of(card), source, target, witnesses)
    for viewer in range(ONLOOKER + 1):
        if has(witnesses, viewer) and is_viewer(s, viewer):
            _rule_out(s, viewer, card)
            include(s.cards.suspected[viewer][target], card)


@compiled
def _rule_out(s: MarsState, viewer: int, card: int) -> None:
    """The places of absent seats are left alone, since each would be a wait for memory."""
    suspected = s.cards.suspected[viewer]
    for place in range(Zone.HAND):
        exclude(suspected[place], card)
    for zone in range(Zone.HAND, NUM_PLACES, MAX_SEATS):
        for seat in range(s.num_players):
            exclude(suspected[zone + seat], card)


@compiled
def move_pile(s: MarsState, deck: int, source: int, target: int) -> None:
    """All the cards of one place at once, face down. Who gives or gets them has seen them."""
    cards = pile(s, deck, source, Listing())
    for card in cards:
        relocate(s, card, target)
        if deck == Deck.PROJECTS and source != Zone.DISCARDS:
            _log_move(s, card, source, target, _holders(source) | _holders(target))
    if deck == Deck.PROJECTS and source == Zone.DISCARDS and len(cards):
        _log_move(s, NO_CARD, source, target, EVERYONE)
    _notice_move(s, deck, source, target, 0)


@compiled
def _holders(place: int) -> int:
    return 1 << (place - Zone.HAND) % MAX_SEATS if place >= Zone.HAND else 0


@compiled
def _log_move(s: MarsState, card: int, source: int, target: int, witnesses: int) -> None:
    """A full log forgets its oldest moves."""
    cards = s.cards
    if cards.num_moves == MOST_MOVES:
        cards.num_moves -= _FORGOTTEN
        for index in range(cards.num_moves):
            cards.moves[index] = cards.moves[index + _FORGOTTEN]
        clear(cards.moves[cards.num_moves :])
    move = cards.moves[cards.num_moves]
    move.card, move.source, move.target, move.witnesses = card, source, target, witnesses
    cards.num_moves += 1


@compiled
def _notice_move(s: MarsState, deck: int, source: int, target: int, witnesses: int) -> None:
    """Whatever might have been at the source might now be at the target. An empty place shows."""
    is_empty = pile_size(s, deck, source) == 0
    for viewer in range(ONLOOKER + 1):
        if is_viewer(s, viewer):
            suspected = s.cards.suspected[viewer]
            for index in range(WORDS):
                suspects = suspected[source][index] & DECKS[deck][index]
                if not has(witnesses, viewer):
                    suspected[target][index] |= suspects
                if is_empty:
                    suspected[source][index] &= ~suspects


@compiled
def look_through(s: MarsState, seat: int, place: int) -> None:
    """A seat learns which cards are in a place, and so that they are nowhere else."""
    for suspects in s.cards.suspected[seat]:
        for index in range(WORDS):
            suspects[index] &= ~s.cards.at[place][index]
    s.cards.suspected[seat][place] = s.cards.at[place]


@compiled
def shuffle_deck(s: MarsState, deck: int) -> None:
    cards = pile(s, deck, Zone.DECK, Listing())
    shuffle(s, cards)
    for height, slot in enumerate(cards_of(deck)):
        s.cards.order[slot] = cards[height] if height < len(cards) else 0


@compiled
def draw_card(s: MarsState, deck: int, target: int, witnesses: int) -> int:
    """The discards make a new deck when it runs out. With neither, there is no card."""
    if pile_size(s, deck, Zone.DECK) == 0:
        move_pile(s, deck, Zone.DISCARDS, Zone.DECK)
        shuffle_deck(s, deck)
    left = pile_size(s, deck, Zone.DECK)
    if left == 0:
        return NO_CARD
    top = cards_of(deck)[left - 1]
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
    for card in pile(s, Deck.PROJECTS, Zone.ASIDE + seat, Listing()):
        move_card(s, card, Zone.DISCARDS, EVERYONE)
