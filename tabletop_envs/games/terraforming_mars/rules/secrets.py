"""Dealing afresh all that one seat cannot know, within all that it has seen."""

from typing import Annotated

from tabletop_envs.core import (
    EVERYONE,
    Array,
    Record,
    below,
    compiled,
    has,
    is_over,
    lowest_bit,
    popcount,
    shuffle,
)
from tabletop_envs.games.terraforming_mars.actions import Answers
from tabletop_envs.games.terraforming_mars.card_sets import (
    CARDS_PER_WORD,
    DECKS,
    WORDS,
    CardNumber,
)
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS
from tabletop_envs.games.terraforming_mars.modules.turmoil import government
from tabletop_envs.games.terraforming_mars.rules.card_paths import is_sighting, narrow
from tabletop_envs.games.terraforming_mars.rules.counts import sum_of
from tabletop_envs.games.terraforming_mars.rules.interpreter import offer
from tabletop_envs.games.terraforming_mars.rules.piles import look_through, shuffle_deck
from tabletop_envs.games.terraforming_mars.rules.research import can_buy, consider
from tabletop_envs.games.terraforming_mars.scripts import Small
from tabletop_envs.games.terraforming_mars.state import (
    NUM_PLACES,
    ONLOOKER,
    CardMove,
    MarsState,
    Tables,
    Tally,
    Zone,
    pile_size,
)
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck, Op

_UNPLACED = -1
_TRIES_WITH_MOVES = 1000
_TRIES_WHEN_NARROWED = 50_000


class _Deal(Record):
    """Cards on their way to new places."""

    #: For each card, the set of places where it could be.
    options: Annotated[Array[int], NUM_CARDS]
    place: Annotated[Array[Small], NUM_CARDS]
    room: Annotated[Array[Tally], NUM_PLACES]
    #: The cards in the order in which they are placed, and room to sort them in.
    order: Annotated[Array[CardNumber], NUM_CARDS]
    free: Annotated[Array[CardNumber], NUM_CARDS]
    listed: Annotated[Array[CardNumber], NUM_CARDS]
    #: The places of the cards that are being dealt, and the room in each with those before it.
    places: Annotated[Array[Small], NUM_PLACES]
    ends: Annotated[Array[int], NUM_PLACES]
    #: Whether the cards that the seat has seen have been given one place each.
    is_narrowed: bool
    tries: int


@compiled
def resample(s: MarsState, t: Tables, seat: int) -> None:
    """If a card is about to be played from a hidden hand, that hand must hold a playable one."""
    _forget_moves(s, seat)
    _redeal(s, t, seat, s.cards.num_moves)
    tries = 1
    while s.task.step.op == Op.PLAY_FROM_HAND and not is_over(s) and not _has_answer(s):
        _redeal(s, t, seat, s.cards.num_moves if tries < _TRIES_WITH_MOVES else 0)
        tries += 1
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
def _redeal(s: MarsState, t: Tables, seat: int, num_moves: int) -> None:
    """Within the last moves. If those do not fit the position, it goes by ever fewer of them."""
    for index in range(WORDS):
        s.cards.wanted[index] &= s.cards.at[Zone.OFFER + seat][index]
    for deck in Deck:
        count = num_moves if deck == Deck.PROJECTS else 0
        while not _redeal_deck(s, t, seat, deck, count):
            count //= 2
        shuffle_deck(s, deck)


@compiled
def _redeal_deck(s: MarsState, t: Tables, seat: int, deck: int, num_moves: int) -> bool:
    """Cards that the seat has seen go first, since they have the fewest places to go to."""
    new = _Deal()
    for place in range(NUM_PLACES):
        new.room[place] = pile_size(s, deck, place)
        for index in range(WORDS):
            suspects = s.cards.suspected[seat][place][index] & DECKS[deck][index]
            while suspects:
                card = index * CARDS_PER_WORD + lowest_bit(suspects)
                new.options[card] |= 1 << place
                suspects &= suspects - 1
    moves = s.cards.moves[s.cards.num_moves - num_moves : s.cards.num_moves]
    new.is_narrowed = _has_lost_track(moves, seat, new.options)
    if new.is_narrowed and not narrow(s, seat, moves, new.options):
        return False
    listed = _list(t.listed, deck, new)
    cards = new.order[: len(listed)]
    cards[:] = listed
    shuffle(s, cards)
    _put_free_cards_last(new, cards)
    placed = 0
    while placed < len(cards):
        run = _place_alike(s, new, cards[placed:])
        if not run and not _find_place(s, new, cards[placed], listed):
            return False
        placed += max(run, 1)
    _relocate_all(s, new, t.listed, deck)
    return True


@compiled
def _list(cards: Array[int], deck: int, new: _Deal) -> Array[CardNumber]:
    """Like `members`, but quicker for a set that has most cards. None of them is placed yet."""
    count = 0
    for index in range(WORDS):
        word = cards[index] & DECKS[deck][index]
        while word:
            card = index * CARDS_PER_WORD + lowest_bit(word)
            new.listed[count], new.place[card] = card, _UNPLACED
            count, word = count + 1, word & word - 1
    return new.listed[:count]


@compiled
def _relocate_all(s: MarsState, new: _Deal, cards: Array[int], deck: int) -> None:
    """Word by word, and with no branch on a card, as the processor cannot guess it."""
    for index in range(WORDS):
        word = cards[index] & DECKS[deck][index]
        for place in range(NUM_PLACES if word else 0):
            s.cards.at[place][index] &= ~word
        while word:
            card = index * CARDS_PER_WORD + lowest_bit(word)
            s.cards.place[card] = new.place[card]
            s.cards.at[new.place[card]][index] |= word & -word
            word &= word - 1


@compiled
def _place_alike(s: MarsState, new: _Deal, cards: Array[CardNumber]) -> int:
    """Deal the first cards, as long as they have the same options and room. Gives their count."""
    options = places = new.options[cards[0]]
    count = room = 0
    while places:
        room += new.room[lowest_bit(places)]
        new.places[count], new.ends[count] = lowest_bit(places), room
        count, places = count + 1, places & places - 1
    placed = 0
    while placed < min(room, len(cards)) and new.options[cards[placed]] == options:
        lot, passed = below(s, room - placed), 0
        for index in range(count - 1):
            is_past = lot >= new.ends[index]
            passed, new.ends[index] = passed + is_past, new.ends[index] - 1 + is_past
        new.place[cards[placed]] = new.places[passed]
        placed += 1
    before = 0
    for index in range(count):
        end = new.ends[index] if index < count - 1 else room - placed
        new.room[new.places[index]], before = end - before, end
    return placed


@compiled
def _put_free_cards_last(new: _Deal, cards: Array[CardNumber]) -> None:
    """Each kind keeps its order. No branch depends on a card, as the processor cannot guess it."""
    bound = free = 0
    for card in cards:
        has_freedom = _has_freedom(new, card)
        cards[bound] = new.free[free] = card
        bound, free = bound + (not has_freedom), free + has_freedom
    cards[bound:] = new.free[:free]


@compiled
def _has_lost_track(moves: Array[CardMove], seat: int, options: Array[int]) -> bool:
    """If not, all the cards in doubt are alike to the seat, and any deal of them is possible."""
    for move in moves:
        if is_sighting(move, seat) and popcount(options[move.card]) > 1:
            return True
    return False


@compiled
def _has_freedom(new: _Deal, card: int) -> bool:
    options = new.options[card]
    return popcount(options) > 1 if new.is_narrowed else has(options, Zone.DECK)


@compiled
def _find_place(s: MarsState, new: _Deal, card: int, others: Array[int]) -> bool:
    """If all its places are full, a card takes the place of another, which must then look for one.

    The true deal shows that all can be placed, so this ends, unless the options were narrowed.
    """
    room = sum_of(new.room, new.options[card])
    while room == 0:
        new.tries += 1
        if new.is_narrowed and new.tries > _TRIES_WHEN_NARROWED:
            return False
        other = others[below(s, len(others))]
        if new.place[other] != _UNPLACED and has(new.options[card], new.place[other]):
            new.place[card], new.place[other] = new.place[other], _UNPLACED
            card, room = other, sum_of(new.room, new.options[other])
    places = new.options[card]
    lot = below(s, room)
    while lot >= new.room[lowest_bit(places)]:
        lot -= new.room[lowest_bit(places)]
        places &= places - 1
    new.place[card] = lowest_bit(places)
    new.room[lowest_bit(places)] -= 1
    return True


@compiled
def _forget_moves(s: MarsState, seat: int) -> None:
    """In the new world, a move was seen by all, by this seat alone, or by nobody."""
    for move in s.cards.moves[: s.cards.num_moves]:
        if move.witnesses != EVERYONE:
            move.witnesses &= 1 << seat
            move.card = move.card if move.witnesses else NO_CARD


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
