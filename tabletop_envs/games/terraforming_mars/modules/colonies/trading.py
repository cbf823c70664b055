"""Trading, and the bonuses of colonies."""

from tabletop_envs.core import Array, array_of, compiled
from tabletop_envs.games.terraforming_mars.actions import TRADE, Answers, allow
from tabletop_envs.games.terraforming_mars.content.colony_tiles import TRADE_FEES
from tabletop_envs.games.terraforming_mars.modules.colonies.state import TRACK_END
from tabletop_envs.games.terraforming_mars.modules.colonies.survey import (
    colonies_on,
    trading_partners,
)
from tabletop_envs.games.terraforming_mars.rules.agenda import then, then_script
from tabletop_envs.games.terraforming_mars.rules.money import cash
from tabletop_envs.games.terraforming_mars.state import MarsState, perk
from tabletop_envs.games.terraforming_mars.tables import COLONIES
from tabletop_envs.games.terraforming_mars.terms import Op, Perk, Resource

_FEE_RESOURCES: Array[int] = array_of(int, [*TRADE_FEES])
_FEES: Array[int] = array_of(int, [*TRADE_FEES.values()])


@compiled
def fee_of(s: MarsState, seat: int, action: int) -> tuple[int, int]:
    """The amount and the resource that an action of `TRADE` takes."""
    way = action - TRADE.start
    return _FEES[way] - perk(s, seat, Perk.CHEAP_TRADE), _FEE_RESOURCES[way]


@compiled
def offer_actions(s: MarsState, seat: int, answers: Answers) -> None:
    if not trading_partners(s, seat):
        return
    for action in TRADE:
        fee, resource = fee_of(s, seat, action)
        if fee <= (cash(s, seat) if resource == Resource.MC else s.players[seat].stock[resource]):
            allow(answers, action)


@compiled
def take_action(s: MarsState, seat: int, action: int) -> None:
    fee, resource = fee_of(s, seat, action)
    if resource == Resource.MC:
        then(s, Op.PAY, seat, fee)
    else:
        then(s, Op.SPEND, seat, fee, resource)
    then(s, Op.TRADE, seat)


@compiled
def most_boost(s: MarsState, seat: int, colony: int) -> int:
    """How far Trade Envoys and Trading Colony can move the marker up before a trade."""
    return min(perk(s, seat, Perk.TRADE_BOOST), TRACK_END - s.colonies.tiles[colony].track)


@compiled
def send_fleet(s: MarsState, seat: int, colony: int) -> None:
    tile = s.colonies.tiles[colony]
    tile.has_fleet, tile.trader = True, seat
    if most_boost(s, seat, colony):
        then(s, Op.BOOST_TRACK, seat, what=colony)
    then(s, Op.TRADE_INCOME, seat, what=colony)


@compiled
def pay_income(s: MarsState, seat: int, colony: int) -> None:
    """The income, and each colony's bonus from the oldest on. The marker drops as far as it can."""
    tile, facts = s.colonies.tiles[colony], COLONIES[colony]
    then_script(s, facts.incomes[tile.track], seat)
    for owner in tile.owners[: tile.colonies]:
        then_script(s, facts.bonus, owner)
    tile.track = tile.colonies


@compiled
def pay_own_bonuses(s: MarsState, seat: int) -> None:
    for colony, tile in enumerate(s.colonies.tiles):
        for _ in range(colonies_on(tile, seat)):
            then_script(s, COLONIES[colony].bonus, seat)
