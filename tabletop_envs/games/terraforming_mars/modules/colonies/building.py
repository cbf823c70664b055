"""Building a colony."""

from tabletop_envs.core import compiled, has
from tabletop_envs.games.terraforming_mars.modules.colonies.survey import (
    building_sites,
    mc_production_from,
)
from tabletop_envs.games.terraforming_mars.modules.turmoil import policies
from tabletop_envs.games.terraforming_mars.rules.agenda import announce, then_script
from tabletop_envs.games.terraforming_mars.rules.forecast import (
    Forecast,
    cash_needed,
    foresee_waiting,
)
from tabletop_envs.games.terraforming_mars.rules.money import cash
from tabletop_envs.games.terraforming_mars.rules.targets import can_lose_production
from tabletop_envs.games.terraforming_mars.state import MarsState, Task
from tabletop_envs.games.terraforming_mars.tables import COLONIES
from tabletop_envs.games.terraforming_mars.terms import Colony, Happening, Op, Parameter, Resource


@compiled
def open_sites(s: MarsState, task: Task) -> int:
    """The tiles after which the rest of the action can still be done."""
    seat, loss = task.seat, _mc_production_to_lose(s, task)
    sites = building_sites(s, seat, task.step.how)
    for colony in Colony:
        gain = mc_production_from(s, seat, 1 << colony) if loss else 0
        if not can_lose_production(s, seat, Resource.MC, loss - gain):
            sites &= ~(1 << colony)
    if has(sites, Colony.EUROPA) and not _can_pay_for_ocean(s, seat):
        sites &= ~(1 << Colony.EUROPA)
    return sites


@compiled
def _mc_production_to_lose(s: MarsState, task: Task) -> int:
    """What Minority Refuge and Pioneer Settlement take once their colony is built."""
    loss = 0
    for later in s.stack[: s.depth]:
        is_production = later.step.op == Op.PRODUCE and later.step.what == Resource.MC
        if is_production and later.card == task.card:
            loss += max(0, -later.amount)
    return loss


@compiled
def _can_pay_for_ocean(s: MarsState, seat: int) -> bool:
    """The Reds' tax on it comes on top of all else that this action still costs."""
    ahead = Forecast()
    foresee_waiting(s, ahead, seat)
    ahead.steps[Parameter.OCEANS] += 1
    return not policies.rating_tax(s) or cash_needed(s, ahead) <= cash(s, seat)


@compiled
def build(s: MarsState, seat: int, colony: int) -> None:
    """It takes the lowest free position, and pushes the marker up if that stood there."""
    tile = s.colonies.tiles[colony]
    tile.owners[tile.colonies] = seat
    tile.colonies += 1
    tile.track = max(tile.track, tile.colonies)
    announce(s, Happening.COLONY, seat)
    then_script(s, COLONIES[colony].placement, seat)
