"""The deal, for experiments that choose who gets which corporation, preludes or projects."""

from functools import partial
from typing import Any

import numpy as np

from tabletop_envs.core import (
    Config,
    Dealt,
    Hands,
    Redeal,
    bytes_of,
    compiled,
    numpy_dtype,
    shuffle,
)
from tabletop_envs.games.terraforming_mars.card_sets import CARDS_PER_WORD, WORDS, Listing, cards_of
from tabletop_envs.games.terraforming_mars.content.catalog import (
    CARD_NAMES,
    CARD_NUMBERS,
    NUM_CARDS,
)
from tabletop_envs.games.terraforming_mars.modules.prelude import PRELUDES_KEPT
from tabletop_envs.games.terraforming_mars.rules.opening import STARTING_PROJECTS
from tabletop_envs.games.terraforming_mars.rules.piles import move_card, shuffle_deck
from tabletop_envs.games.terraforming_mars.state import (
    Cards,
    MarsState,
    Tables,
    Zone,
    pile,
    pile_size,
)
from tabletop_envs.games.terraforming_mars.terms import Deck

_NEEDS = {
    Deck.PROJECTS: "beginner=false, and no Beginner Corporation",
    Deck.PRELUDES: "prelude=true and beginner=false",
    Deck.CORPORATIONS: "beginner=false and corporations=null",
}
_CARDS = numpy_dtype(Cards)


def _pool(deck: Deck, s: MarsState, config: Config[Tables]) -> list[str]:
    if not all(pile_size(s, deck, Zone.OFFER + seat) for seat in range(s.num_players)):
        raise ValueError(f"{deck.name.lower()} are dealt to every seat only with {_NEEDS[deck]}")
    return [CARD_NAMES[card] for card in cards_of(deck) if s.cards.place[card] != Zone.OUT]


def _give(deck: Deck, s: MarsState, config: Config[Tables], hands: Hands) -> None:
    """A seat that has more on offer than its new hand discards the rest, and so has no choice."""
    old: list[int] = []
    for seat, hand in enumerate(hands):
        offer = pile(s, deck, Zone.OFFER + seat, Listing())
        shuffle(s, offer)
        for card in offer[len(hand) :]:
            move_card(s, card, Zone.DISCARDS, 1 << seat)
        old += offer[: len(hand)]
    new = [CARD_NUMBERS[name] for hand in hands for name in hand]
    _exchange(s, deck, [*old, *sorted({*new} - {*old})], [*new, *sorted({*old} - {*new})])


def _exchange(s: MarsState, deck: Deck, old: list[int], new: list[int]) -> None:
    """Each new card takes the part of an old one: its place, its past, and what is known of it."""
    cards = np.frombuffer(bytes_of(s.cards), _CARDS)[0]
    cards["place"][new] = cards["place"][old]
    renamed = np.arange(NUM_CARDS)
    renamed[old] = new
    slots = [*cards_of(deck)[: pile_size(s, deck, Zone.DECK)]]
    moved = cards["moves"]["card"][: s.cards.num_moves]
    cards["order"][slots], moved[:] = renamed[cards["order"][slots]], renamed[moved]
    (old_word, new_word), (old_bit, new_bit) = np.divmod([old, new], CARDS_PER_WORD)
    masks = (new_word[:, None] == range(WORDS)) << new_bit[:, None]
    for sets in cards["at"], cards["suspected"]:
        sets[:] = sets & ~masks.sum(axis=0) | (sets[..., old_word] >> old_bit & 1) @ masks


@compiled
def reshuffle(s: MarsState, t: Tables) -> int:
    shuffle_deck(s, Deck.PROJECTS)
    return pile_size(s, Deck.PROJECTS, Zone.DECK)


def _research_hands(s: MarsState, config: Config[Tables]) -> Hands:
    """With no discards, the deck may have run out while some seats were still to be dealt to."""
    if not pile_size(s, Deck.PROJECTS, Zone.DISCARDS):
        return []
    places = np.frombuffer(bytes_of(s.cards), _CARDS)["place"][0]
    offers = (np.flatnonzero(places == Zone.OFFER + seat) for seat in range(s.num_players))
    return [[CARD_NAMES[card] for card in offer] for offer in offers]


def _dealt(deck: Deck, each: int, meaning: str, **more: Any) -> Dealt:
    pool, give = partial(_pool, deck), partial(_give, deck)
    return Dealt(meaning=meaning, each=each, pool=pool, give=give, is_trusted=True, **more)


DEALT = {
    "corporations": _dealt(Deck.CORPORATIONS, 1, "must play that corporation"),
    "preludes": _dealt(Deck.PRELUDES, PRELUDES_KEPT, "must keep that prelude as one of its two"),
    "cards": _dealt(
        Deck.PROJECTS,
        STARTING_PROJECTS,
        "has that card among the ten that it may buy at the start",
        played="cards_played",
        later=Redeal(
            meaning="is dealt that card, at the start or in any research phase",
            counter="generation",
            hands=_research_hands,
        ),
    ),
}
