"""What colonies, trades and fleets are worth."""

from tabletop_agents.games.terraforming_mars.heuristic.prices import PATIENCE, Prices
from tabletop_agents.games.terraforming_mars.heuristic.steps import plain_value, token_value
from tabletop_envs.core import compiled, has
from tabletop_envs.games.terraforming_mars.actions import COLONY, DECLINE, PAY_NONE, amount_of
from tabletop_envs.games.terraforming_mars.content.catalog import POSEIDON, STORMCRAFT
from tabletop_envs.games.terraforming_mars.modules.colonies import survey, trading
from tabletop_envs.games.terraforming_mars.modules.colonies.stormcraft import HEAT_PER_FLOATER
from tabletop_envs.games.terraforming_mars.modules.colonies.tiles import is_in_demand
from tabletop_envs.games.terraforming_mars.scripts import Step
from tabletop_envs.games.terraforming_mars.state import MarsState, owns
from tabletop_envs.games.terraforming_mars.tables import COLONIES
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Colony, Currency, Op, Resource

#: How often a tile with a colony is traded with in a generation: a base, and what each player adds.
TRADES, TRADES_PER_PLAYER = 0.25, 0.07
#: The mc that a second fleet nets in a generation, and that Market Manipulation brings.
FLEET_INCOME, STEP_INCOME = 2.5, 2.0
#: Where a marker usually stands when somebody trades.
USUAL_TRACK = 4


@compiled
def _bonus_value(s: MarsState, p: Prices, colony: int) -> float:
    return plain_value(s, p, NO_CARD, COLONIES[colony].bonus)


@compiled
def _income_value(s: MarsState, p: Prices, colony: int, track: int) -> float:
    return plain_value(s, p, NO_CARD, COLONIES[colony].incomes[track])


@compiled
def _colony_income(s: MarsState, p: Prices, colony: int) -> float:
    """In a generation: its bonus, and the higher marker that it leaves after each trade."""
    return (TRADES + TRADES_PER_PLAYER * s.num_players) * (_bonus_value(s, p, colony) + 1)


@compiled
def income(s: MarsState, p: Prices) -> float:
    """The mc that the seat's colonies and further fleets bring in a generation."""
    total = FLEET_INCOME * (s.colonies.fleets[p.seat] - 1)
    for colony, tile in enumerate(s.colonies.tiles):
        if survey.colonies_on(tile, p.seat):
            total += survey.colonies_on(tile, p.seat) * _colony_income(s, p, colony)
    return total


@compiled
def _building_value(s: MarsState, p: Prices, colony: int) -> float:
    total = plain_value(s, p, NO_CARD, COLONIES[colony].placement)
    total += owns(s, p.seat, POSEIDON) * p.production[Resource.MC]
    return p.w.colonies * (total + PATIENCE * p.horizon * _colony_income(s, p, colony))


@compiled
def _trade_value(s: MarsState, p: Prices, colony: int) -> float:
    """The best income within reach and the seat's own bonuses, less the others' bonuses."""
    tile, best = s.colonies.tiles[colony], 0.0
    for boost in range(trading.most_boost(s, p.seat, colony) + 1):
        best = max(best, _income_value(s, p, colony, tile.track + boost))
    own = survey.colonies_on(tile, p.seat)
    gifts = p.w.attack * (tile.colonies - own) / max(1, s.num_players - 1)
    return p.w.colonies * (best + (own - gifts) * _bonus_value(s, p, colony))


@compiled
def _tile_value(s: MarsState, p: Prices, op: int, colony: int) -> float:
    if op == Op.BUILD_COLONY:
        return _building_value(s, p, colony)
    if op in (Op.ADD_COLONY_TILE, Op.DROP_COLONY_TILE):
        value = _income_value(s, p, colony, USUAL_TRACK) * is_in_demand(s, colony)
    else:
        value = 0.0 if s.colonies.tiles[colony].has_fleet else _trade_value(s, p, colony)
    return -value if op in (Op.LOWER_TRACK, Op.DROP_COLONY_TILE) else value


@compiled
def _best_tile_value(s: MarsState, p: Prices, op: int, tiles: int) -> float:
    best = 0.0
    for colony in Colony:
        if has(tiles, colony):
            best = max(best, _tile_value(s, p, op, colony))
    return best


@compiled
def step_value(s: MarsState, p: Prices, step: Step) -> float:
    op = step.op
    if op == Op.BUILD_COLONY:
        return _best_tile_value(s, p, op, survey.building_sites(s, p.seat, step.how))
    if op == Op.TRADE:
        return _best_tile_value(s, p, op, survey.trading_partners(s, p.seat))
    if op == Op.ADD_FLEET:
        return p.w.colonies * PATIENCE * FLEET_INCOME * (p.horizon + 1)
    if op != Op.COLONY_BONUSES:
        return STEP_INCOME
    total = 0.0
    for colony, tile in enumerate(s.colonies.tiles):
        total += survey.colonies_on(tile, p.seat) * _bonus_value(s, p, colony)
    return total


@compiled
def trade_profit(s: MarsState, p: Prices, action: int) -> float:
    """At the best tile, after this action's fee."""
    fee, resource = trading.fee_of(s, p.seat, action)
    gain = _best_tile_value(s, p, Op.TRADE, survey.trading_partners(s, p.seat))
    return gain - fee * p.stock[resource]


@compiled
def rate_answer(s: MarsState, p: Prices, action: int) -> float:
    step = s.task.step
    if step.op == Op.HEAT_WITH_FLOATERS:
        floaters = action - PAY_NONE[Currency.FLOATERS]
        heat = min(s.task.amount, floaters * HEAT_PER_FLOATER)
        return heat * p.stock[Resource.HEAT] - floaters * token_value(s, p, STORMCRAFT)
    if step.op == Op.BOOST_TRACK:
        boost = 0 if action == DECLINE else amount_of(action)
        return _income_value(s, p, step.what, s.colonies.tiles[step.what].track + boost)
    return _tile_value(s, p, step.op, action - COLONY.start)
