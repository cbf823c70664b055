"""Sets of cards, as a few words with a bit for each card."""

from collections.abc import Iterable
from typing import Annotated

from tabletop_envs.core import Array, Range, Record, array_of, compiled, has, lowest_bit, popcount
from tabletop_envs.games.terraforming_mars.content.catalog import (
    CARD_DECKS,
    CORPORATIONS,
    NUM_CARDS,
    PRELUDES,
    PROJECTS,
)
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck

CARDS_PER_WORD = 60
WORDS = -(-NUM_CARDS // CARDS_PER_WORD)

CardNumber = Annotated[int, Range(NO_CARD, NUM_CARDS - 1)]
Word = Annotated[int, Range(0, 2**CARDS_PER_WORD - 1)]
CardSet = Annotated[Array[Word], WORDS]


class Listing(Record):
    """Room for `members` to list a set in."""

    words: CardSet
    cards: Annotated[Array[CardNumber], NUM_CARDS]


@compiled
def include(cards: Array[int], card: int) -> None:
    cards[card // CARDS_PER_WORD] |= 1 << card % CARDS_PER_WORD


@compiled
def exclude(cards: Array[int], card: int) -> None:
    cards[card // CARDS_PER_WORD] &= ~(1 << card % CARDS_PER_WORD)


@compiled
def contains(cards: Array[int], card: int) -> bool:
    return has(cards[card // CARDS_PER_WORD], card % CARDS_PER_WORD)


@compiled
def size_of(cards: Array[int], among: Array[int]) -> int:
    size = 0
    for index in range(WORDS):
        size += popcount(cards[index] & among[index])
    return size


@compiled
def members(cards: Array[int], among: Array[int], room: Listing) -> Array[CardNumber]:
    """The cards that are in both sets, in the order of their numbers."""
    count = filled = 0
    for index in range(WORDS):
        room.words[index] = cards[index] & among[index]
        filled |= (room.words[index] != 0) << index
    while filled:  # a single loop, since the processor guesses wrong where each one ends
        index = lowest_bit(filled)
        word = room.words[index]
        room.cards[count] = index * CARDS_PER_WORD + lowest_bit(word)
        count += 1
        room.words[index] = word & word - 1
        filled ^= (room.words[index] == 0) << index
    return room.cards[:count]


def card_set(cards: Iterable[int]) -> Array[int]:
    words = array_of(Word, [0] * WORDS)
    for card in cards:
        include(words, card)
    return words


def as_integer(cards: Array[int]) -> int:
    """With bit `1 << card` for each member. Not for compiled code, whose integers are too short."""
    return sum(word << index * CARDS_PER_WORD for index, word in enumerate(cards))


EVERY_CARD = card_set(range(NUM_CARDS))
#: The cards of each `Deck`.
DECKS: Array[Array[int]] = array_of(CardSet, [*map(card_set, (PROJECTS, PRELUDES, CORPORATIONS))])
_DECK_OF: Array[Deck] = array_of(Deck, CARD_DECKS)
_BY_DECK: Array[CardNumber] = array_of(CardNumber, PROJECTS + PRELUDES + CORPORATIONS)
_DECK_STARTS: Array[int] = array_of(int, [0, len(PROJECTS), len(PROJECTS + PRELUDES), NUM_CARDS])


@compiled
def deck_of(card: int) -> int:
    return _DECK_OF[card]


@compiled
def is_project(card: int) -> bool:
    return _DECK_OF[card] == Deck.PROJECTS


@compiled
def cards_of(deck: int) -> Array[CardNumber]:
    """Those of every module, in the order of their numbers."""
    return _BY_DECK[_DECK_STARTS[deck] : _DECK_STARTS[deck + 1]]
