"""Placing tiles, and what they bring."""

from tabletop_envs.core import compiled, has, popcount
from tabletop_envs.games.terraforming_mars.actions import Answers, allow_hexes
from tabletop_envs.games.terraforming_mars.geography import NEIGHBOURS
from tabletop_envs.games.terraforming_mars.modules.turmoil import policies
from tabletop_envs.games.terraforming_mars.rules.agenda import announce, then
from tabletop_envs.games.terraforming_mars.rules.economy import change_rating, gain
from tabletop_envs.games.terraforming_mars.rules.forecast import can_pay_for_pole
from tabletop_envs.games.terraforming_mars.rules.piles import draw_cards
from tabletop_envs.games.terraforming_mars.rules.planet import raise_oxygen
from tabletop_envs.games.terraforming_mars.rules.sites import SOUTH_POLE_COST, legal_hexes, map_of
from tabletop_envs.games.terraforming_mars.state import MarsState, Task, perk
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    Happening,
    Op,
    Perk,
    Resource,
    Tile,
)

OCEAN_NEIGHBOUR_BONUS = 2


@compiled
def offer_hexes(s: MarsState, task: Task, answers: Answers) -> None:
    can_pay = task.seat != NEUTRAL and map_of(s).south_pole != 0 and can_pay_for_pole(s, task)
    allow_hexes(answers, legal_hexes(s, task.seat, task.step.what, task.step.how, can_pay))


@compiled
def put_tile(s: MarsState, owner: int, tile: int, hex_: int) -> None:
    """Only the tile itself. An ocean has no owner."""
    board, bit = s.board, 1 << hex_
    board.tiles[Tile.NONE] &= ~bit
    board.tiles[tile] |= bit
    if tile != Tile.OCEAN:
        board.owned[owner] |= bit
    for seat in range(s.num_players):
        board.claimed[seat] &= ~bit


@compiled
def place_tile(s: MarsState, seat: int, tile: int, hex_: int, card: int) -> None:
    put_tile(s, seat, tile, hex_)
    s.last_hex = hex_
    if card != NO_CARD and tile != Tile.OCEAN:
        s.cards.hex[card] = hex_
    if seat != NEUTRAL:
        _collect_bonuses(s, seat, hex_)
        policies.reward_tile(s, seat, tile)
    if tile == Tile.OCEAN:
        change_rating(s, seat, 1)
        announce(s, Happening.OCEAN, seat)
    elif tile == Tile.GREENERY:
        raise_oxygen(s, seat)
        announce(s, Happening.GREENERY, seat)
    elif tile == Tile.CITY:
        announce(s, Happening.CITY, seat)
        announce(s, Happening.CITY_ON_MARS, seat)


@compiled
def ocean_money(s: MarsState, seat: int, hex_: int) -> int:
    each = OCEAN_NEIGHBOUR_BONUS + perk(s, seat, Perk.OCEAN_BONUS)
    return each * popcount(NEIGHBOURS[hex_] & s.board.tiles[Tile.OCEAN])


@compiled
def _collect_bonuses(s: MarsState, seat: int, hex_: int) -> None:
    """What is printed on the hex, and money for each ocean next to it."""
    mars = map_of(s)
    if has(mars.south_pole, hex_):
        then(s, Op.PAY, seat, SOUTH_POLE_COST)
        then(s, Op.PLACE, seat, what=Tile.OCEAN)
    for resource in Resource:
        gain(s, seat, resource, mars.bonuses[hex_].resources[resource])
    draw_cards(s, seat, mars.bonuses[hex_].cards)
    gain(s, seat, Resource.MC, ocean_money(s, seat, hex_))
    if has(mars.metal, hex_):
        announce(s, Happening.TILE_ON_METAL, seat)


@compiled
def found_outpost(s: MarsState, seat: int, outpost: int) -> None:
    s.board.outposts[outpost] = seat
    announce(s, Happening.CITY, seat)


@compiled
def mined_metal(s: MarsState, card: int) -> int:
    """The metal under the tile of Mining Rights or Mining Area."""
    has_steel = map_of(s).bonuses[s.cards.hex[card]].resources[Resource.STEEL]
    return Resource.STEEL if has_steel else Resource.TITANIUM
