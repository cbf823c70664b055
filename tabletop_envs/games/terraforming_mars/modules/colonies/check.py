"""What holds of the colony tiles and the fleets in every position."""

from tabletop_envs.core import require
from tabletop_envs.games.terraforming_mars.content.catalog import STORMCRAFT
from tabletop_envs.games.terraforming_mars.modules.colonies.state import Colonies, TileState
from tabletop_envs.games.terraforming_mars.modules.colonies.survey import fleets_at_home
from tabletop_envs.games.terraforming_mars.modules.colonies.tiles import is_in_demand
from tabletop_envs.games.terraforming_mars.rules.card_numbers import constant_of
from tabletop_envs.games.terraforming_mars.state import MarsState, Task, owns, uses
from tabletop_envs.games.terraforming_mars.tables import INSTRUCTIONS
from tabletop_envs.games.terraforming_mars.terms import Colony, Module, Op, Phase, Resource

#: The steps whose `what` is a tile.
ABOUT_A_TILE = Op.BOOST_TRACK, Op.TRADE_INCOME, Op.LOWER_TRACK
_HEAT_PRICES = [
    line.amount
    for line in INSTRUCTIONS
    if (line.step.op, line.step.what) == (Op.SPEND, Resource.HEAT)
]


def check_colonies(s: MarsState) -> None:
    if not uses(s, Module.COLONIES):
        require(s.colonies == Colonies(), "there are no colony tiles or fleets without Colonies")
        return
    for colony in Colony:
        _check_tile(s, colony)
    for seat, fleets in enumerate(s.colonies.fleets):
        require(bool(fleets) == (seat < s.num_players), "each player has a fleet")
        require(fleets_at_home(s, seat) >= 0, "a fleet is on one tile at most")


def _check_tile(s: MarsState, colony: Colony) -> None:
    tile = s.colonies.tiles[colony]
    if not tile.is_active:
        require(tile == TileState(is_in_play=tile.is_in_play), "an inactive tile is empty")
        is_due = tile.is_in_play and is_in_demand(s, colony)
        require(not is_due, "a tile is active once a card can hold what it brings")
        return
    require(tile.is_in_play, "an active tile is in play")
    require(tile.track >= tile.colonies, "a marker stands on no colony")
    require(max(*tile.owners, tile.trader) < s.num_players, "colonies and fleets are players'")
    is_tidy = not any(tile.owners[tile.colonies :]) and (tile.has_fleet or not tile.trader)
    require(is_tidy, "only a colony or a fleet has an owner")


def check_task(s: MarsState, task: Task) -> None:
    op = task.step.op
    require(uses(s, Module.COLONIES), "Colonies' tasks need Colonies")
    if op in ABOUT_A_TILE:
        require(s.colonies.tiles[task.step.what].is_active, "a task's colony tile is active")
    elif op == Op.DROP_COLONY_TILE:
        is_untouched = not any(tile.colonies or tile.has_fleet for tile in s.colonies.tiles)
        require(s.phase == Phase.SETUP and is_untouched, "a colony tile is dropped at set-up")
    elif op == Op.HEAT_WITH_FLOATERS:
        prices = {constant_of(s, price) for price in _HEAT_PRICES}
        is_due = owns(s, task.seat, STORMCRAFT) and task.amount in prices
        require(is_due, "only Stormcraft Incorporated spends floaters for a price in heat")
