"""Drafting and buying cards.

Seats decide one after another, but nothing moves until all have. A buyer is asked about every
card on offer, affordable or not, so that the number of its decisions gives nothing away.
"""

from tabletop_envs.core import compiled, seat_after
from tabletop_envs.games.terraforming_mars.card_sets import (
    Listing,
    exclude,
    include,
    members,
    size_of,
)
from tabletop_envs.games.terraforming_mars.content.catalog import BEGINNER_CORPORATION
from tabletop_envs.games.terraforming_mars.rules.agenda import then, then_everyone
from tabletop_envs.games.terraforming_mars.rules.card_numbers import cost_of, perk_of
from tabletop_envs.games.terraforming_mars.rules.money import cash
from tabletop_envs.games.terraforming_mars.rules.piles import (
    deal_cards,
    look_through,
    move_card,
    move_pile,
)
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Zone,
    in_turn_order,
    is_solo,
    pile,
    pile_size,
)
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck, Op, Perk, Phase

CARD_PRICE = 3
RESEARCH_CARDS = 4


@compiled
def start_research(s: MarsState) -> None:
    s.phase = Phase.RESEARCH
    for position in range(s.num_players):
        deal_cards(s, in_turn_order(s, position), Deck.PROJECTS, Zone.OFFER, RESEARCH_CARDS)
    if s.variant.draft and not is_solo(s):
        for _ in range(RESEARCH_CARDS):
            then_everyone(s, Op.DRAFT)
            then(s, Op.PASS_PACKS)
        then(s, Op.END_DRAFT)
    then_everyone(s, Op.BROWSE)
    then_everyone(s, Op.CHECK_OUT)
    then(s, Op.OPEN_ACTIONS)


@compiled
def pass_packs(s: MarsState) -> None:
    """Clockwise in even generations, anticlockwise in odd ones."""
    places = 1 if s.generation % 2 == 0 else s.num_players - 1
    move_pile(s, Deck.PROJECTS, Zone.OFFER, Zone.IN_TRANSIT)
    receiver = 0
    for _ in range(s.num_players - 1):
        giver = seat_after(s, receiver, s.num_players - places)
        move_pile(s, Deck.PROJECTS, Zone.OFFER + giver, Zone.OFFER + receiver)
        receiver = giver
    move_pile(s, Deck.PROJECTS, Zone.IN_TRANSIT, Zone.OFFER + receiver)
    for seat in range(s.num_players):
        look_through(s, seat, Zone.OFFER + seat)


@compiled
def end_draft(s: MarsState) -> None:
    for seat in range(s.num_players):
        move_pile(s, Deck.PROJECTS, Zone.ASIDE + seat, Zone.OFFER + seat)


@compiled
def browse(s: MarsState, seat: int) -> None:
    offered = pile_size(s, Deck.PROJECTS, Zone.OFFER + seat)
    if offered:
        then(s, Op.BUY, seat, offered)


@compiled
def card_for_sale(s: MarsState, seat: int) -> int:
    return pile(s, Deck.PROJECTS, Zone.OFFER + seat, Listing())[s.players[seat].considered]


@compiled
def chosen_corporation(s: MarsState, seat: int) -> int:
    """It stays in the hand until all have made their opening choices."""
    if s.players[seat].corporation != NO_CARD:
        return s.players[seat].corporation
    if s.players[seat].is_beginner:
        return BEGINNER_CORPORATION
    kept = pile(s, Deck.CORPORATIONS, Zone.HAND + seat, Listing())
    return kept[0] if len(kept) else NO_CARD


@compiled
def buying_price(s: MarsState, seat: int) -> int:
    card = chosen_corporation(s, seat)
    return CARD_PRICE - perk_of(s, card, Perk.CHEAP_RESEARCH) + perk_of(s, card, Perk.DEAR_RESEARCH)


@compiled
def money_to_shop(s: MarsState, seat: int) -> int:
    """What is left after the cards that the seat wants already."""
    is_founded = s.players[seat].corporation != NO_CARD
    money = cash(s, seat) if is_founded else cost_of(s, chosen_corporation(s, seat))
    wanted = size_of(s.cards.wanted, s.cards.at[Zone.OFFER + seat])
    return money - wanted * buying_price(s, seat)


@compiled
def can_buy(s: MarsState, seat: int) -> bool:
    return money_to_shop(s, seat) >= buying_price(s, seat)


@compiled
def consider(s: MarsState, seat: int, buys: bool) -> None:
    if buys:
        include(s.cards.wanted, card_for_sale(s, seat))
    s.players[seat].considered += 1


@compiled
def check_out(s: MarsState, seat: int) -> None:
    bought = members(s.cards.wanted, s.cards.at[Zone.OFFER + seat], Listing())
    for card in bought:
        exclude(s.cards.wanted, card)
        move_card(s, card, Zone.HAND + seat, 1 << seat)
    move_pile(s, Deck.PROJECTS, Zone.OFFER + seat, Zone.DISCARDS)
    s.players[seat].considered = 0
    then(s, Op.PAY, seat, len(bought) * buying_price(s, seat))


@compiled
def then_keep(s: MarsState, seat: int, deck: int, count: int) -> None:
    """The seat takes some of the cards on offer into its hand, and discards the others."""
    then(s, Op.KEEP, seat, count, deck)
    then(s, Op.DISCARD_OFFER, seat, what=deck)
