"""Paying: one question for each currency that could be used, and then the rest in mc."""

from tabletop_envs.core import compiled, has
from tabletop_envs.games.terraforming_mars.actions import MOST_UNITS, PAY_NONE, Answers, allow
from tabletop_envs.games.terraforming_mars.rules.agenda import then, then_step
from tabletop_envs.games.terraforming_mars.rules.economy import gain
from tabletop_envs.games.terraforming_mars.rules.forecast import (
    Forecast,
    cash_needed,
    covered_by,
    foresee_waiting,
    spare_units,
)
from tabletop_envs.games.terraforming_mars.rules.money import cash, purse, units_held, worth
from tabletop_envs.games.terraforming_mars.state import MarsState, Task, uses
from tabletop_envs.games.terraforming_mars.terms import Currency, Op, Resource


@compiled
def pay(s: MarsState, task: Task) -> None:
    """`what` is the set of currencies not yet asked about. Helion's heat comes after them."""
    seat = task.seat
    if task.amount <= 0:
        return
    for currency in Currency:
        is_allowed = currency == Currency.HEAT or has(task.step.what, currency)
        if is_allowed and units_held(s, seat, currency):
            later = task.step.what & -(2 << currency)
            then(s, Op.PAY_WITH, seat, task.amount, later, currency, task.card)
            return
    gain(s, seat, Resource.MC, -task.amount)


@compiled
def offer_units(s: MarsState, task: Task, answers: Answers) -> None:
    """From the fewest that leave the rest payable, to the fewest that cover the whole price."""
    seat, currency, due = task.seat, task.step.how, task.amount
    ahead = Forecast()
    foresee_waiting(s, ahead, seat)
    if currency == Currency.HEAT:
        otherwise = s.players[seat].stock[Resource.MC]
    else:
        otherwise = max(0, cash(s, seat) - cash_needed(s, ahead))
        otherwise += covered_by(s, ahead, seat, task.step.what)
    each = worth(s, seat, currency)
    fewest, largest = _units_for(max(0, due - otherwise), each), most_units(s, currency)
    most = min(spare_units(s, ahead, seat, currency), _units_for(due, each), largest)
    for units in range(min(fewest, largest), most + 1):
        allow(answers, PAY_NONE[currency] + units)


@compiled
def pay_units(s: MarsState, task: Task, action: int) -> None:
    """A changed card can cost more than the largest payment covers. Then it is asked again."""
    seat, currency = task.seat, task.step.how
    units = action - PAY_NONE[currency]
    purse(s, seat, currency)[0] -= units
    rest = task.amount - units * worth(s, seat, currency)
    if rest > 0 and units == most_units(s, currency):
        then_step(s, task.step, seat, task.card, rest)
    elif currency == Currency.HEAT:
        gain(s, seat, Resource.MC, -rest)
    else:
        then(s, Op.PAY, seat, rest, task.step.what, card=task.card)


@compiled
def most_units(s: MarsState, currency: int) -> int:
    """The most that this game has an action for."""
    most = 0
    for module, units in enumerate(MOST_UNITS[currency]):
        most = max(most, units * uses(s, module))
    return most


@compiled
def _units_for(mc: int, each: int) -> int:
    return (mc + each - 1) // each
