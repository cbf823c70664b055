"""Dealing afresh all that one seat cannot know, within all that it has seen."""

from typing import Annotated

from tabletop_envs.core import Array, Record, below, compiled, has, is_over, lowest_bit, shuffle
from tabletop_envs.games.terraforming_mars.actions import Answers
from tabletop_envs.games.terraforming_mars.card_sets import (
    DECKS,
    EVERY_CARD,
    WORDS,
    Listing,
    members,
)
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS
from tabletop_envs.games.terraforming_mars.modules.turmoil import government
from tabletop_envs.games.terraforming_mars.rules.counts import sum_of
from tabletop_envs.games.terraforming_mars.rules.interpreter import offer
from tabletop_envs.games.terraforming_mars.rules.piles import (
    DECK_STARTS,
    deck_of,
    look_through,
    relocate,
    shuffle_deck,
)
from tabletop_envs.games.terraforming_mars.rules.research import can_buy, consider
from tabletop_envs.games.terraforming_mars.scripts import Small
from tabletop_envs.games.terraforming_mars.state import (
    NUM_PLACES,
    ONLOOKER,
    MarsState,
    Tables,
    Tally,
    Zone,
    pile_size,
)
from tabletop_envs.games.terraforming_mars.terms import Deck, Op

_UNPLACED = -1


class _Deal(Record):
    """Cards on their way to new places."""

    #: For each card, the set of places where it could be.
    options: Annotated[Array[int], NUM_CARDS]
    place: Annotated[Array[Small], NUM_CARDS]
    room: Annotated[Array[Tally], NUM_PLACES]


@compiled
def resample(s: MarsState, t: Tables, seat: int) -> None:
    """If a card is about to be played from a hidden hand, that hand must hold a playable one."""
    _redeal(s, seat)
    while s.task.step.op == Op.PLAY_FROM_HAND and not is_over(s) and not _has_answer(s):
        _redeal(s, seat)
    for other in range(s.num_players):
        if other != seat:
            _forget(s, other)
            _reconsider(s, other)
    government.shuffle_events(s)


@compiled
def _has_answer(s: MarsState) -> bool:
    answers = Answers()
    offer(s, answers)
    return answers.count > 0


@compiled
def _redeal(s: MarsState, seat: int) -> None:
    for index in range(WORDS):
        s.cards.wanted[index] &= s.cards.at[Zone.OFFER + seat][index]
    for deck in Deck:
        _redeal_deck(s, seat, deck)
        shuffle_deck(s, deck)


@compiled
def _redeal_deck(s: MarsState, seat: int, deck: int) -> None:
    """Cards that the seat has seen go first, since they have the fewest places to go to."""
    new = _Deal()
    for place in range(NUM_PLACES):
        new.room[place] = pile_size(s, deck, place)
        for card in members(s.cards.suspected[seat][place], DECKS[deck], Listing()):
            new.options[card] |= 1 << place
            new.place[card] = _UNPLACED
    cards = members(EVERY_CARD, DECKS[deck], Listing())
    shuffle(s, cards)
    for could_be_in_deck in range(2):
        for card in cards:
            if new.options[card] >> Zone.DECK & 1 == could_be_in_deck:
                _find_place(s, new, card)
    for card in cards:
        relocate(s, card, new.place[card])


@compiled
def _find_place(s: MarsState, new: _Deal, card: int) -> None:
    """If all its places are full, a card takes the place of another, which must then look for one.

    The true deal shows that all can be placed, so this ends.
    """
    deck = deck_of(card)
    while sum_of(new.room, new.options[card]) == 0:
        other = DECK_STARTS[deck] + below(s, DECK_STARTS[deck + 1] - DECK_STARTS[deck])
        if new.place[other] != _UNPLACED and has(new.options[card], new.place[other]):
            new.place[card], new.place[other] = new.place[other], _UNPLACED
            card = other
    places = new.options[card]
    lot = below(s, sum_of(new.room, places))
    while lot >= new.room[lowest_bit(places)]:
        lot -= new.room[lowest_bit(places)]
        places &= places - 1
    new.place[card] = lowest_bit(places)
    new.room[lowest_bit(places)] -= 1


@compiled
def _forget(s: MarsState, seat: int) -> None:
    """In the new world, another seat knows what is public and what it holds."""
    s.cards.suspected[seat] = s.cards.suspected[ONLOOKER]
    for zone in (Zone.HAND, Zone.OFFER, Zone.ASIDE):
        look_through(s, seat, zone + seat)


@compiled
def _reconsider(s: MarsState, seat: int) -> None:
    """Another seat's decisions to buy are made again, at random."""
    considered, s.players[seat].considered = s.players[seat].considered, 0
    for _ in range(considered):
        consider(s, seat, can_buy(s, seat) and below(s, 2) == 1)
