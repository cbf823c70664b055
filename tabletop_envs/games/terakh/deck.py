"""How Cast Cards pass between the deck and the hands, and who knows them."""

from typing import Annotated

from tabletop_envs.core import Array, Record, clear, compiled, shuffle
from tabletop_envs.games.terakh.state import HAND_CARDS, Card, Copies, Deck, Player, TerakhState
from tabletop_envs.games.terakh.tables import Tables


class Tally(Record):
    copies: Annotated[Array[Copies], len(Card)]


@compiled
def put_under(deck: Deck, card: int, copies: int = 1) -> None:
    for _ in range(copies):
        deck.cards[deck.size] = Card(card)
        deck.size += 1


@compiled
def take_bottom(deck: Deck) -> Card:
    deck.size -= 1
    card = deck.cards[deck.size]
    clear(deck.cards[deck.size : deck.size + 1])
    return card


@compiled
def take_top(deck: Deck) -> Card:
    card = deck.cards[0]
    deck.cards[: deck.size - 1] = deck.cards[1 : deck.size]
    take_bottom(deck)
    deck.hidden = max(deck.hidden - 1, 0)
    return card


@compiled
def shuffle_pile(s: TerakhState, pile: Deck) -> None:
    shuffle(s, pile.cards[: pile.size])


@compiled
def shuffle_deck(s: TerakhState, t: Tables) -> None:
    for card, copies in enumerate(t.copies):
        put_under(s.deck, card, copies)
    s.deck.hidden = s.deck.size
    shuffle_pile(s, s.deck)


@compiled
def add_to_hand(player: Player, card: Card, is_seen: bool) -> None:
    player.hand[card] += 1
    player.seen[card] += is_seen


@compiled
def discard(s: TerakhState, seat: int, card: Card) -> None:
    """A seen copy goes first, so that a cast tells nothing about the rest of the hand."""
    player = s.players[seat]
    player.hand[card] -= 1
    if player.seen[card]:
        player.seen[card] -= 1
    else:
        for bequest in s.bequests[: s.num_players]:
            bequest.cards[card] -= bequest.heir == seat and bequest.cards[card] > 0
    put_under(s.deck, card)


@compiled
def hand_over(s: TerakhState, seat: int, heir: int) -> None:
    giver, taker = s.players[seat], s.players[heir]
    for bequest in s.bequests[: s.num_players]:
        if bequest.heir == seat and any(bequest.cards):
            bequest.heir = heir
    s.bequests[seat].heir = heir
    for card in HAND_CARDS:
        s.bequests[seat].cards[card] = giver.hand[card] - giver.seen[card]
        taker.hand[card] += giver.hand[card]
        taker.seen[card] += giver.seen[card]
    clear(giver.hand)
    clear(giver.seen)


@compiled
def discard_hand(s: TerakhState, seat: int) -> None:
    player = s.players[seat]
    for card in HAND_CARDS:
        put_under(s.deck, card, player.hand[card])
    clear(player.hand)
    clear(player.seen)
    for bequest in s.bequests[: s.num_players]:
        if bequest.heir == seat:
            clear(bequest)


@compiled
def count_unseen(s: TerakhState, t: Tables, seat: int, unseen: Tally) -> None:
    """The cards that are, for all this seat knows, in the hidden deck or in any other hand."""
    unseen.copies = t.copies
    for other, player in enumerate(s.players[: s.num_players]):
        known = player.hand if other == seat else player.seen
        for card in HAND_CARDS:
            unseen.copies[card] -= known[card]
    for public in s.deck.cards[s.deck.hidden : s.deck.size]:
        unseen.copies[public] -= 1


@compiled
def resample(s: TerakhState, t: Tables, seat: int) -> None:
    """Deal the unseen cards again. An unseen Terakh Crisis can only be in the deck."""
    unseen, pile, bequest = Tally(), Deck(), s.bequests[seat]
    count_unseen(s, t, seat, unseen)
    for card in HAND_CARDS:
        put_under(pile, card, unseen.copies[card] - bequest.cards[card])
    shuffle_pile(s, pile)
    for other, player in enumerate(s.players[: s.num_players]):
        if other != seat:
            clear(s.bequests[other])
            size = sum(player.hand)
            player.hand = player.seen
            if other == bequest.heir:
                for card in HAND_CARDS:
                    player.hand[card] += bequest.cards[card]
            for _ in range(size - sum(player.hand)):
                add_to_hand(player, take_bottom(pile), False)
    put_under(pile, Card.TERAKH_CRISIS, unseen.copies[Card.TERAKH_CRISIS])
    shuffle_pile(s, pile)
    s.deck.cards[: s.deck.hidden] = pile.cards[: pile.size]
