"""Setting up a game."""

from tabletop_envs.core import EVERYONE, compiled, has, lowest_bit, popcount
from tabletop_envs.games.terraforming_mars.card_sets import cards_of, contains, include
from tabletop_envs.games.terraforming_mars.content.catalog import BEGINNER_CORPORATION, NUM_CARDS
from tabletop_envs.games.terraforming_mars.geography import ALL_HEXES, NEIGHBOURS, RINGS
from tabletop_envs.games.terraforming_mars.modules import prelude
from tabletop_envs.games.terraforming_mars.modules.colonies import tiles as colonies
from tabletop_envs.games.terraforming_mars.modules.turmoil import government
from tabletop_envs.games.terraforming_mars.rules.agenda import then, then_everyone
from tabletop_envs.games.terraforming_mars.rules.card_numbers import cost_of
from tabletop_envs.games.terraforming_mars.rules.economy import gain
from tabletop_envs.games.terraforming_mars.rules.piles import (
    deal_cards,
    draw_card,
    is_viewer,
    relocate,
    shuffle_deck,
)
from tabletop_envs.games.terraforming_mars.rules.plays import resolve_card
from tabletop_envs.games.terraforming_mars.rules.research import chosen_corporation, then_keep
from tabletop_envs.games.terraforming_mars.rules.sites import legal_hexes, map_of
from tabletop_envs.games.terraforming_mars.rules.tiles import put_tile
from tabletop_envs.games.terraforming_mars.rules.tracks import TRACK_STARTS
from tabletop_envs.games.terraforming_mars.scripts import NO_SCRIPT
from tabletop_envs.games.terraforming_mars.state import (
    ONLOOKER,
    MarsState,
    Tables,
    Variant,
    Zone,
    in_turn_order,
    is_solo,
    pile_size,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import CARDS, MILESTONES
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    NO_HEX,
    NOBODY,
    Deck,
    Module,
    Op,
    Outpost,
    Parameter,
    Resource,
    Site,
    Tile,
)

STARTING_RATING = 20
SOLO_STARTING_RATING = 14
STARTING_PROJECTS = 10
STARTING_CORPORATIONS = 2


@compiled
def lay_out(s: MarsState, t: Tables) -> None:
    """An empty board, and every card of the chosen modules in its deck."""
    s.variant, s.cards.differences = t.variant, t.differences
    s.generation = 1
    s.temperature = TRACK_STARTS[Parameter.TEMPERATURE]
    s.just_played, s.last_hex = NO_CARD, NO_HEX
    s.board.tiles[Tile.NONE] = ALL_HEXES
    for outpost in Outpost:
        s.board.outposts[outpost] = NOBODY
    for milestone in range(len(MILESTONES)):
        s.milestones[milestone] = NOBODY
    for seat in range(s.num_players):
        player = s.players[seat]
        player.corporation = NO_CARD
        player.rating = SOLO_STARTING_RATING if is_solo(s) else STARTING_RATING
        player.is_beginner = s.variant.corporations[seat] == BEGINNER_CORPORATION
        for resource in Resource:
            player.production[resource] = 0 if uses(s, Module.CORPORATE_ERA) else 1
    for card in range(NUM_CARDS):
        s.cards.place[card], s.cards.hex[card] = _first_place(s, card), NO_HEX
        include(s.cards.at[s.cards.place[card]], card)
    for deck in Deck:
        shuffle_deck(s, deck)
        if s.variant.is_changed:
            _take_out_banned(s, deck)
    for viewer in range(ONLOOKER + 1):
        if is_viewer(s, viewer):
            s.cards.suspected[viewer] = s.cards.at


@compiled
def _take_out_banned(s: MarsState, deck: int) -> None:
    """After the shuffle, so that the others lie as they do in the same deal without the ban."""
    slots, kept = cards_of(deck), 0
    for slot in slots[: pile_size(s, deck, Zone.DECK)]:
        card, s.cards.order[slot] = s.cards.order[slot], 0
        if contains(s.variant.banned, card):
            relocate(s, card, Zone.OUT)
        else:
            s.cards.order[slots[kept]] = card
            kept += 1


@compiled
def is_in_game(variant: Variant, card: int) -> bool:
    return is_of_modules(variant, card) and not contains(variant.banned, card)


@compiled
def is_of_modules(variant: Variant, card: int) -> bool:
    """The Beginner Corporation is in no deck, since any number of players can have it."""
    return card != BEGINNER_CORPORATION and variant.modules[CARDS[card].module]


@compiled
def _first_place(s: MarsState, card: int) -> int:
    if not is_of_modules(s.variant, card):
        return Zone.OUT
    for seat in range(s.num_players):
        if s.variant.corporations[seat] == card:
            return Zone.HAND + seat
    return Zone.DECK


@compiled
def set_up(s: MarsState, t: Tables) -> None:
    lay_out(s, t)
    if is_solo(s):
        settle_neutral_player(s)
    if uses(s, Module.TURMOIL):
        government.seat_senate(s)
    if uses(s, Module.COLONIES):
        colonies.set_up(s)
    for seat in range(s.num_players):
        if s.variant.beginner and s.variant.corporations[seat] == NO_CARD:
            then(s, Op.BEGINNER, seat)
    then(s, Op.DEAL)


@compiled
def deal(s: MarsState) -> None:
    """All choose in secret."""
    for position in range(s.num_players):
        seat = in_turn_order(s, position)
        if chosen_corporation(s, seat) == NO_CARD:
            deal_cards(s, seat, Deck.CORPORATIONS, Zone.OFFER, STARTING_CORPORATIONS)
            then_keep(s, seat, Deck.CORPORATIONS, 1)
        if not s.players[seat].is_beginner:
            deal_cards(s, seat, Deck.PROJECTS, Zone.OFFER, STARTING_PROJECTS)
        if uses(s, Module.PRELUDE):
            prelude.deal_preludes(s, seat)
        then(s, Op.BROWSE, seat)
    then_begin(s)


@compiled
def then_begin(s: MarsState) -> None:
    """After the opening choices, each in turn shows a corporation and pays for its projects."""
    if uses(s, Module.COLONIES) and is_solo(s):
        then(s, Op.DROP_COLONY_TILE, 0)
    then_everyone(s, Op.FOUND_CORPORATION)
    if uses(s, Module.PRELUDE):
        then(s, Op.OPEN_PRELUDES)
    then(s, Op.OPEN_ACTIONS)


@compiled
def found_corporation(s: MarsState, seat: int) -> None:
    player, corporation = s.players[seat], chosen_corporation(s, seat)
    player.corporation = corporation
    player.owes_first_action = CARDS[corporation].first_action != NO_SCRIPT
    gain(s, seat, Resource.MC, cost_of(s, corporation))
    resolve_card(s, seat, corporation)
    then(s, Op.CHECK_OUT, seat)
    prelude.waive_first_action(s)


@compiled
def settle_neutral_player(s: MarsState) -> None:
    """Two cities, counted from either end of the map, and then a greenery beside each."""
    first = _place_neutral_city(s, False)
    second = _place_neutral_city(s, True)
    _place_neutral_greenery(s, first)
    _place_neutral_greenery(s, second)


@compiled
def _turn_up_index(s: MarsState) -> int:
    """A card of cost n says to take the n-th hex. A cost of 0 counts as 1."""
    return max(0, cost_of(s, draw_card(s, Deck.PROJECTS, Zone.DISCARDS, EVERYONE)) - 1)


@compiled
def _place_neutral_city(s: MarsState, from_the_end: bool) -> int:
    hexes = legal_hexes(s, NEUTRAL, Tile.CITY, Site.USUAL, True)
    index = _turn_up_index(s) % popcount(hexes)
    for _ in range(popcount(hexes) - 1 - index if from_the_end else index):
        hexes &= hexes - 1
    put_tile(s, NEUTRAL, Tile.CITY, lowest_bit(hexes))
    return lowest_bit(hexes)


@compiled
def _place_neutral_greenery(s: MarsState, city: int) -> None:
    free = NEIGHBOURS[city] & s.board.tiles[Tile.NONE] & map_of(s).land
    index = _turn_up_index(s) % max(1, popcount(free))
    for hex_ in RINGS[city]:
        if hex_ != NO_HEX and has(free, hex_):
            if index == 0:
                put_tile(s, NEUTRAL, Tile.GREENERY, hex_)
            index -= 1
