"""How colony tiles come into play, become active, and grow between generations."""

from tabletop_envs.core import Array, array_of, below, clear, compiled, popcount
from tabletop_envs.games.terraforming_mars.card_sets import is_project
from tabletop_envs.games.terraforming_mars.modules.colonies.state import TRACK_END, TRACK_START
from tabletop_envs.games.terraforming_mars.rules.agenda import announce
from tabletop_envs.games.terraforming_mars.rules.card_numbers import cost_of
from tabletop_envs.games.terraforming_mars.state import MarsState, is_solo, owner_of
from tabletop_envs.games.terraforming_mars.tables import CARDS, COLONIES, COSTLY, HOLDERS
from tabletop_envs.games.terraforming_mars.terms import (
    NOBODY,
    Colony,
    Happening,
    Kind,
    Resource,
    Tag,
    Token,
)

#: By the number of players. A single player then drops one.
TILES_DEALT: Array[int] = array_of(int, [0, 4, 5, 5, 6, 7])
SOLO_MC_PRODUCTION = -2
NUM_TILES = len(Colony)


@compiled
def set_up(s: MarsState) -> None:
    for seat in range(s.num_players):
        s.colonies.fleets[seat] = 1
    if is_solo(s):
        s.players[0].production[Resource.MC] += SOLO_MC_PRODUCTION
    while popcount(in_play(s)) < TILES_DEALT[s.num_players]:
        add_tile(s, below(s, NUM_TILES))


@compiled
def in_play(s: MarsState) -> int:
    tiles = 0
    for colony, tile in enumerate(s.colonies.tiles):
        tiles |= tile.is_in_play << colony
    return tiles


@compiled
def add_tile(s: MarsState, colony: int) -> None:
    s.colonies.tiles[colony].is_in_play = True
    _activate_tiles(s)


@compiled
def drop_tile(s: MarsState, colony: int) -> None:
    clear(s.colonies.tiles[colony])


@compiled
def _activate_tiles(s: MarsState) -> None:
    for colony, tile in enumerate(s.colonies.tiles):
        if tile.is_in_play and not tile.is_active and is_in_demand(s, colony):
            tile.is_active, tile.track = True, TRACK_START


@compiled
def is_in_demand(s: MarsState, colony: int) -> bool:
    """Titan, Enceladus and Miranda wait for anybody's card that can hold what they bring."""
    token = COLONIES[colony].activated_by
    if token == Token.NONE:
        return True
    for card in HOLDERS:
        if CARDS[card].holds == token and owner_of(s, card) != NOBODY:
            return True
    return False


@compiled
def notice_card(s: MarsState, seat: int, card: int) -> None:
    """A card that has just come into play may activate a tile, and set off Colonies' triggers."""
    facts = CARDS[card]
    if facts.holds:
        _activate_tiles(s)
    if is_project(card) and cost_of(s, card) >= COSTLY:
        announce(s, Happening.COSTLY_CARD, seat)
    if facts.kind != Kind.EVENT:
        for tag in range(Tag.WILD):
            if facts.tags[tag] and facts.tags[tag] == s.players[seat].tableau.tags[tag]:
                announce(s, Happening.NEW_TAG, seat)


@compiled
def colony_production(s: MarsState) -> None:
    """Every fleet goes home, and every marker moves up."""
    for tile in s.colonies.tiles:
        tile.has_fleet, tile.trader = False, 0
        if tile.is_active:
            tile.track = min(TRACK_END, tile.track + 1)
