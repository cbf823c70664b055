"""Counting what cards, milestones, awards and global events refer to."""

from tabletop_envs.core import Array, compiled, has, lowest_bit, popcount, seat_after
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.geography import FROM_ROW, NEIGHBOURS, around
from tabletop_envs.games.terraforming_mars.modules.colonies import survey
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.rules.card_numbers import constant_of, rate_of
from tabletop_envs.games.terraforming_mars.scripts import Formula
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Player,
    hand_size,
    is_solo,
    oceans,
    owns,
    played,
)
from tabletop_envs.games.terraforming_mars.tables import CAN_HOLD, CARDS
from tabletop_envs.games.terraforming_mars.terms import (
    NO_CARD,
    NO_HEX,
    NOBODY,
    Count,
    Kind,
    Parameter,
    Resource,
    Tag,
    Tile,
    Token,
)


@compiled
def evaluate(s: MarsState, amount: Formula, seat: int, card: int = NO_CARD, picked: int = 0) -> int:
    """An amount for a seat, as `card` sees it."""
    if amount.count == Count.NOTHING and amount.influence == 0:
        return constant_of(s, amount)
    value = (
        picked if amount.count == Count.PICKED else _count(s, amount.count, amount.of, seat, card)
    )
    if amount.cap:
        value = min(value, amount.cap)
    if amount.influence:
        value += amount.influence * politics.influence(s, seat)
    if amount.plus or amount.influence:
        value = max(0, value + amount.plus)
    times, per = rate_of(s, amount)
    return times * (value if per == 1 else value // per)


@compiled
def sum_of(values: Array[int], members: int) -> int:
    """The sum of the values whose bits are set in `members`."""
    total = 0
    while members:
        total += values[lowest_bit(members)]
        members &= members - 1
    return total


@compiled
def parameter_value(s: MarsState, parameter: int) -> int:
    if parameter == Parameter.TEMPERATURE:
        return s.temperature
    if parameter == Parameter.OXYGEN:
        return s.oxygen
    return oceans(s) if parameter == Parameter.OCEANS else s.venus


@compiled
def own_tokens(s: MarsState, seat: int, token: int) -> int:
    total = 0
    for card in played(s, seat, CAN_HOLD, Listing()):
        if token == Token.ANY or CARDS[card].holds == token:
            total += s.cards.tokens[card]
    return total


@compiled
def own_tiles(s: MarsState, seat: int, kinds: int) -> int:
    """Cities off Mars count too."""
    total = popcount(sum_of(s.board.tiles, kinds) & s.board.owned[seat])
    if has(kinds, Tile.CITY):
        for owner in s.board.outposts:
            total += owner == seat
    return total


@compiled
def _count(s: MarsState, count: int, of: int, seat: int, card: int) -> int:
    if count >= Count.OWN_COLONIES:
        return survey.count(s, count, seat, card)
    if count >= Count.SUPPORT:
        return politics.count(s, count, of, seat)
    if count >= Count.CITIES:
        return _count_tiles(s, count, of, seat, card)
    if count >= Count.CARDS:
        return _count_cards(s, count, of, seat)
    if count >= Count.TAGS:
        return _count_tags(s, count, of, seat, card)
    player = s.players[seat]
    if count == Count.HERE:
        return s.cards.tokens[card]
    if count == Count.PARAMETER:
        return parameter_value(s, of)
    if count == Count.RATING:
        return player.rating
    if count == Count.RATING_RAISED:
        return int(player.rating_raised)
    if count == Count.STOCK:
        return sum_of(player.stock, of)
    if count == Count.PRODUCTION:
        return player.production[of]
    if count == Count.HAND:
        return hand_size(s, seat)
    if count == Count.SOLO:
        return int(is_solo(s))
    return 0 if count == Count.NOTHING else _compare_production(player, count, of)


@compiled
def _compare_production(player: Player, count: int, resource: int) -> int:
    lowest = highest = player.production[Resource.MC]
    for production in player.production:
        lowest, highest = min(lowest, production), max(highest, production)
    if count == Count.IS_LOWEST_PRODUCTION:
        return int(player.production[resource] == lowest)
    return lowest if count == Count.LOWEST_PRODUCTION else highest


@compiled
def _count_tags(s: MarsState, count: int, kinds: int, seat: int, card: int) -> int:
    """A card counts its own tags, even if it is an event or is only being considered."""
    tags = s.players[seat].tableau.tags
    if count == Count.DIFFERENT_TAGS or count == Count.DIFFERENT_PRINTED_TAGS:
        different = tags[Tag.WILD] if count == Count.DIFFERENT_TAGS else 0
        for tag in range(Tag.WILD):
            different += tags[tag] > 0
        return different
    total = 0
    if count != Count.OPPONENTS_TAGS:
        total += sum_of(tags, kinds) + (0 if count == Count.PRINTED_TAGS else tags[Tag.WILD])
        if card != NO_CARD and (not owns(s, seat, card) or CARDS[card].kind == Kind.EVENT):
            total += sum_of(CARDS[card].tags, kinds)
    if count == Count.OPPONENTS_TAGS or count == Count.EVERYONES_TAGS:
        for places in range(1, s.num_players):
            total += sum_of(s.players[seat_after(s, seat, places)].tableau.tags, kinds)
    return total


@compiled
def _count_cards(s: MarsState, count: int, of: int, seat: int) -> int:
    tableau = s.players[seat].tableau
    if count == Count.CARDS:
        return sum_of(tableau.kinds, of)
    if count == Count.CARDS_WITH_REQUIREMENTS:
        return tableau.with_requirements
    if count == Count.COSTLY_CARDS:
        return tableau.costly
    if count == Count.TOKENS:
        return own_tokens(s, seat, of)
    events = 0
    for player in s.players[: s.num_players]:
        events += player.tableau.kinds[Kind.EVENT]
    return events


@compiled
def _count_tiles(s: MarsState, count: int, of: int, seat: int, card: int) -> int:
    tiles, own = s.board.tiles, s.board.owned[seat]
    if count == Count.OWN_TILES:
        return own_tiles(s, seat, of)
    if count == Count.OWN_TILES_FROM_ROW:
        return popcount(own & FROM_ROW[of])
    if count == Count.OWN_TILES_BY_OCEANS:
        return popcount(own & around(tiles[Tile.OCEAN]))
    if count == Count.FREE_HEXES_BY_OWN_TILES:
        return popcount(tiles[Tile.NONE] & around(own))
    if count == Count.NEIGHBOURS:
        hex_ = s.cards.hex[card]
        return 0 if hex_ == NO_HEX else popcount(NEIGHBOURS[hex_] & tiles[of])
    cities = popcount(tiles[Tile.CITY])
    if count == Count.CITIES:
        for owner in s.board.outposts:
            cities += owner != NOBODY
    return cities
