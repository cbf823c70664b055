"""Likely ways to finish a move, so that the value network can judge many moves quickly."""

from tabletop_agents.games.terraforming_mars.card_traits import UNIT, CardTables, Room, appraise
from tabletop_agents.games.terraforming_mars.heuristic.prices import generations_left
from tabletop_agents.value.features import NO_MOVE
from tabletop_envs.core import Array, compiled, popcount
from tabletop_envs.games.terraforming_mars.actions import (
    AMOUNT,
    CHOOSE,
    DONE,
    HEX,
    PAY_NONE,
)
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.geography import NEIGHBOURS
from tabletop_envs.games.terraforming_mars.rules.money import card_price, worth
from tabletop_envs.games.terraforming_mars.rules.payment import most_units
from tabletop_envs.games.terraforming_mars.rules.sites import map_of
from tabletop_envs.games.terraforming_mars.state import MarsState, hand
from tabletop_envs.games.terraforming_mars.terms import Currency, Op, Resource, Tile


@compiled
def guess(s: MarsState, t: CardTables, mask: Array[bool]) -> int:
    op = s.task.step.op
    if op == Op.PLACE and s.task.seat == s.player:
        return _richest_hex(s, t, mask)
    if op == Op.PAY_WITH and s.task.step.how != Currency.HEAT:
        return _largest_payment(s, t, mask)
    if op == Op.SELL:
        return t.numbers[DONE] if mask[t.numbers[DONE]] else _poorest_card(s, t)
    if op in (Op.SEIZE, Op.LOOT, Op.CULL):
        return t.numbers[AMOUNT[min(s.task.amount, len(AMOUNT)) - 1]]
    return NO_MOVE


@compiled
def _richest_hex(s: MarsState, t: CardTables, mask: Array[bool]) -> int:
    """In mc, roughly."""
    mars, tiles, tile = map_of(s), s.board.tiles, s.task.step.what
    cities, own = tiles[Tile.CITY], s.board.owned[s.player]
    chosen, best = NO_MOVE, -100
    for hex_ in range(len(HEX)):
        if mask[t.numbers[HEX[hex_]]]:
            near, bonus = NEIGHBOURS[hex_], mars.bonuses[hex_]
            value = 2 * popcount(near & tiles[Tile.OCEAN]) + 3 * bonus.cards
            value += 2 * sum(bonus.resources) - bonus.resources[Resource.HEAT]
            lead = popcount(near & cities & own) - popcount(near & cities & ~own)
            if tile == Tile.GREENERY:
                value += 6 * lead
            elif tile == Tile.CITY:
                value += 6 * popcount(near & tiles[Tile.GREENERY])
                value += 2 * popcount(near & tiles[Tile.NONE] & mars.land)
            elif tile != Tile.OCEAN:
                value -= 2 * lead
            if value > best:
                chosen, best = t.numbers[HEX[hex_]], value
    return chosen


@compiled
def _largest_payment(s: MarsState, t: CardTables, mask: Array[bool]) -> int:
    """That wastes at most 1 mc."""
    currency = s.task.step.how
    units = min(most_units(s, currency), (s.task.amount + 1) // worth(s, s.player, currency))
    while units >= 0 and not mask[t.numbers[PAY_NONE[currency] + units]]:
        units -= 1
    return t.numbers[PAY_NONE[currency] + units] if units >= 0 else NO_MOVE


@compiled
def _poorest_card(s: MarsState, t: CardTables) -> int:
    chosen, least = NO_MOVE, 100.0
    for card in hand(s, s.player, Listing()):
        gain = appraise(s, t, s.player, card, generations_left(s), Room().traits)
        gain -= card_price(s, s.player, card) / UNIT
        if gain < least:
            chosen, least = t.numbers[CHOOSE[card]], gain
    return chosen
