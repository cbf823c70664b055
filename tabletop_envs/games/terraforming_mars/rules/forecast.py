"""Whether an effect can be carried out in full, and how much cash that takes.

Only what passes is offered, and every payment leaves enough for the tasks that still wait, so no
choice leads to a dead end. Gains never count towards costs, but for the few rulings named here.
"""

from typing import Annotated

from tabletop_envs.core import Array, Record, compiled, lowest_bit, seat_after
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.content.catalog import (
    IMMIGRANT_CITY,
    THARSIS_REPUBLIC,
    VIRAL_ENHANCERS,
)
from tabletop_envs.games.terraforming_mars.modules.colonies import stormcraft, survey
from tabletop_envs.games.terraforming_mars.modules.turmoil import policies, politics
from tabletop_envs.games.terraforming_mars.rules.card_numbers import trigger_amount
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate, own_tokens
from tabletop_envs.games.terraforming_mars.rules.money import cash, units_held, worth
from tabletop_envs.games.terraforming_mars.rules.sites import (
    SOUTH_POLE_COST,
    claimable_hexes,
    legal_hexes,
)
from tabletop_envs.games.terraforming_mars.rules.targets import (
    can_lose_production,
    can_receive,
    is_prey,
)
from tabletop_envs.games.terraforming_mars.rules.tracks import (
    OCEAN_BONUS_AT,
    OXYGEN_WARMS_AT,
    VENUS_RATING_AT,
    reaches,
    steps_left,
)
from tabletop_envs.games.terraforming_mars.scripts import Step
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Task,
    Zone,
    hand_size,
    is_solo,
    owns,
    perk,
    played,
)
from tabletop_envs.games.terraforming_mars.tables import CAN_BE_COPIED, CARDS, HOLDERS, instructions
from tabletop_envs.games.terraforming_mars.terms import (
    COLONIES_QUESTIONS,
    NO_CARD,
    Colony,
    Currency,
    Op,
    Parameter,
    Perk,
    Resource,
    Site,
    Tag,
    Target,
    Tile,
    Token,
)


class Forecast(Record):
    is_blocked: bool
    cash: int
    floaters: int
    rating: int
    steps: Annotated[Array[int], len(Parameter)]
    #: What is promised away, and what arrives in time to be spent.
    spent: Annotated[Array[int], len(Resource)]
    credit: Annotated[Array[int], len(Resource)]
    production: Annotated[Array[int], len(Resource)]


@compiled
def is_possible(
    s: MarsState, seat: int, card: int, script: int, price: int = 0, currencies: int = 0
) -> bool:
    """Whether a seat can pay a price, and then carry out a script."""
    ahead = Forecast()
    for instruction in instructions(script):
        _foresee(
            s, ahead, seat, card, instruction.step, evaluate(s, instruction.amount, seat, card)
        )
    ahead.cash += max(0, price - covered_by(s, ahead, seat, currencies))
    return not ahead.is_blocked and cash_needed(s, ahead) <= cash(s, seat)


@compiled
def can_place(s: MarsState, seat: int, tile: int) -> bool:
    ahead = Forecast()
    _foresee_tile(s, ahead, seat, tile, Site.USUAL)
    return not ahead.is_blocked and cash_needed(s, ahead) <= cash(s, seat)


@compiled
def foresee_waiting(s: MarsState, ahead: Forecast, seat: int) -> None:
    """The seat's tasks on the stack, which are known to be possible."""
    for index in range(s.depth - 1, -1, -1):
        task = s.stack[index]
        if task.seat == seat and task.step.op != Op.COPY:
            _foresee(s, ahead, seat, task.card, task.step, task.amount)
    ahead.is_blocked = False


@compiled
def can_take_branch(s: MarsState, task: Task, script: int) -> bool:
    ahead = Forecast()
    foresee_waiting(s, ahead, task.seat)
    limit = max(cash(s, task.seat), cash_needed(s, ahead))
    _foresee_branch(s, ahead, task.seat, task.card, script)
    return not ahead.is_blocked and cash_needed(s, ahead) <= limit


@compiled
def can_pay_for_pole(s: MarsState, task: Task) -> bool:
    """Its cost and its ocean come on top of all else that this action still costs."""
    ahead = Forecast()
    foresee_waiting(s, ahead, task.seat)
    _foresee_pole(ahead)
    _foresee_terraforming(ahead, task.step.what)
    return cash_needed(s, ahead) <= cash(s, task.seat)


@compiled
def can_copy(s: MarsState, seat: int, card: int) -> bool:
    ahead = Forecast()
    _foresee_branch(s, ahead, seat, card, CARDS[card].production_box)
    return not ahead.is_blocked


@compiled
def cash_needed(s: MarsState, ahead: Forecast) -> int:
    tax = policies.rating_tax(s)
    return ahead.cash + tax * _rating_gained(s, ahead) if tax else ahead.cash


@compiled
def spare_units(s: MarsState, ahead: Forecast, seat: int, currency: int) -> int:
    """What the player holds of a currency, less what is promised elsewhere."""
    held = units_held(s, seat, currency)
    if currency == Currency.HEAT:
        return max(0, held - ahead.spent[Resource.HEAT])
    if currency == Currency.FLOATERS and ahead.floaters:
        return max(0, min(held, own_tokens(s, seat, Token.FLOATERS) - ahead.floaters))
    return held


@compiled
def covered_by(s: MarsState, ahead: Forecast, seat: int, currencies: int) -> int:
    """The mc that a set of currencies can stand in for."""
    total = 0
    while currencies:
        currency = lowest_bit(currencies)
        total += spare_units(s, ahead, seat, currency) * worth(s, seat, currency)
        currencies &= currencies - 1
    return total


@compiled
def _rating_gained(s: MarsState, ahead: Forecast) -> int:
    """The steps that would really be taken, with the bonuses that they chain."""
    oxygen = _capped(s, ahead, Parameter.OXYGEN, False)
    warms = reaches(s, Parameter.OXYGEN, oxygen, OXYGEN_WARMS_AT)
    temperature = _capped(s, ahead, Parameter.TEMPERATURE, warms)
    melts = reaches(s, Parameter.TEMPERATURE, temperature, OCEAN_BONUS_AT)
    water = _capped(s, ahead, Parameter.OCEANS, melts)
    clouds = _capped(s, ahead, Parameter.VENUS, False)
    bonus = reaches(s, Parameter.VENUS, clouds, VENUS_RATING_AT)
    return ahead.rating + oxygen + temperature + water + clouds + bonus


@compiled
def _capped(s: MarsState, ahead: Forecast, parameter: int, has_bonus_step: bool) -> int:
    return min(ahead.steps[parameter] + has_bonus_step, steps_left(s, parameter))


@compiled
def _foresee(s: MarsState, ahead: Forecast, seat: int, card: int, step: Step, amount: int) -> None:
    if step.op == Op.CHOOSE:
        _foresee_cheapest_branch(s, ahead, seat, card, step)
    elif step.op == Op.COPY:
        ahead.is_blocked |= not _has_card_to_copy(s, seat)
    else:
        _foresee_step(s, ahead, seat, card, step, amount)


@compiled
def _foresee_cheapest_branch(
    s: MarsState, ahead: Forecast, seat: int, card: int, step: Step
) -> None:
    found, least = False, 0
    for script in range(step.script, step.script + step.branches):
        branch = Forecast()
        _foresee_branch(s, branch, seat, card, script)
        if not branch.is_blocked and (not found or cash_needed(s, branch) < least):
            found, least = True, cash_needed(s, branch)
    ahead.is_blocked |= not found
    ahead.cash += least


@compiled
def _foresee_branch(s: MarsState, ahead: Forecast, seat: int, card: int, script: int) -> None:
    """A script with no choice in it."""
    for instruction in instructions(script):
        amount = evaluate(s, instruction.amount, seat, card)
        _foresee_step(s, ahead, seat, card, instruction.step, amount)


@compiled
def _has_card_to_copy(s: MarsState, seat: int) -> bool:
    for card in played(s, seat, CAN_BE_COPIED, Listing()):
        if can_copy(s, seat, card):
            return True
    return False


@compiled
def _foresee_step(
    s: MarsState, ahead: Forecast, seat: int, card: int, step: Step, amount: int
) -> None:
    op, what = step.op, step.what
    if op == Op.PRODUCE:
        _foresee_production(s, ahead, seat, what, amount)
    elif op == Op.PAY:
        ahead.cash += max(0, amount - covered_by(s, ahead, seat, what) - ahead.credit[Resource.MC])
    elif op == Op.SPEND:
        _foresee_spending(s, ahead, seat, card, what, amount)
    elif op == Op.RATING:
        ahead.rating += max(0, amount)
    elif op == Op.RAISE:
        ahead.steps[what] += amount
    elif op == Op.PLACE:
        _foresee_tile(s, ahead, seat, what, step.how)
        if card == IMMIGRANT_CITY:  # what its city triggers comes before its loss
            ahead.production[Resource.MC] += trigger_amount(s, IMMIGRANT_CITY)
            if owns(s, seat, THARSIS_REPUBLIC):
                ahead.production[Resource.MC] += trigger_amount(s, THARSIS_REPUBLIC)
    elif op == Op.BUILD_COLONY:
        _foresee_colony(s, ahead, seat, step.how)
    elif op == Op.SPEND_TOKEN:
        ahead.floaters += amount
        ahead.is_blocked |= own_tokens(s, seat, what) < ahead.floaters
    elif op == Op.CUT:
        ahead.is_blocked |= not _has_victim(s, ahead, seat, what, amount)
    elif not _has_what_it_needs(s, seat, card, step, amount):
        ahead.is_blocked = True


@compiled
def _foresee_production(
    s: MarsState, ahead: Forecast, seat: int, resource: int, steps: int
) -> None:
    ahead.production[resource] += steps
    ahead.credit[resource] += max(0, steps) * perk(s, seat, Perk.PRODUCTION_PAYS)
    ahead.is_blocked |= not can_lose_production(s, seat, resource, -ahead.production[resource])


@compiled
def _foresee_spending(
    s: MarsState, ahead: Forecast, seat: int, card: int, resource: int, amount: int
) -> None:
    available = s.players[seat].stock[resource] + ahead.credit[resource]
    is_being_played = card != NO_CARD and not owns(s, seat, card)
    if resource == Resource.PLANTS and is_being_played and owns(s, seat, VIRAL_ENHANCERS):
        available += CARDS[card].tags[Tag.PLANT] * trigger_amount(s, VIRAL_ENHANCERS)
    if resource == Resource.HEAT:
        available += stormcraft.stored_heat(s, seat)
    ahead.spent[resource] += amount
    ahead.is_blocked |= ahead.spent[resource] > available
    if resource == Resource.HEAT:
        ahead.cash += amount * perk(s, seat, Perk.HEAT_PAYS)


@compiled
def _foresee_tile(s: MarsState, ahead: Forecast, seat: int, tile: int, site: int) -> None:
    _foresee_terraforming(ahead, tile)
    if tile == Tile.OCEAN and (site == Site.USUAL or steps_left(s, Parameter.OCEANS) == 0):
        return
    if legal_hexes(s, seat, tile, site, False):
        return
    _foresee_pole(ahead)
    ahead.is_blocked |= legal_hexes(s, seat, tile, site, True) == 0


@compiled
def _foresee_terraforming(ahead: Forecast, tile: int) -> None:
    ahead.steps[Parameter.OCEANS] += tile == Tile.OCEAN
    ahead.steps[Parameter.OXYGEN] += tile == Tile.GREENERY


@compiled
def _foresee_pole(ahead: Forecast) -> None:
    ahead.cash += SOUTH_POLE_COST
    ahead.steps[Parameter.OCEANS] += 1


@compiled
def _foresee_colony(s: MarsState, ahead: Forecast, seat: int, may_repeat: int) -> None:
    """Its mc production comes before a card's loss. Europa's ocean is avoided if it can be."""
    sites = survey.building_sites(s, seat, may_repeat)
    ahead.is_blocked |= sites == 0
    ahead.production[Resource.MC] += survey.mc_production_from(s, seat, sites)
    ahead.steps[Parameter.OCEANS] += sites == 1 << Colony.EUROPA


@compiled
def _has_victim(s: MarsState, ahead: Forecast, seat: int, resource: int, steps: int) -> bool:
    """Production that the same card has just given can be cut again."""
    for places in range(1, s.num_players):
        if can_lose_production(s, seat_after(s, seat, places), resource, steps):
            return True
    return is_solo(s) or can_lose_production(s, seat, resource, steps - ahead.production[resource])


@compiled
def _has_what_it_needs(s: MarsState, seat: int, card: int, step: Step, amount: int) -> bool:
    op = step.op
    if op == Op.SPEND_HERE:
        return s.cards.tokens[card] >= amount
    if op == Op.DISCARD:
        is_leaving_hand = card != NO_CARD and s.cards.place[card] == Zone.HAND + seat
        return hand_size(s, seat) - is_leaving_hand >= amount
    if op == Op.REQUIRE:
        return amount >= step.what
    if op == Op.PICK_AMOUNT:
        return amount > 0
    if op == Op.ADD_TO_PLAYED:
        holds = Token.NONE if s.just_played == NO_CARD else CARDS[s.just_played].holds
        return holds == Token.MICROBES or holds == Token.ANIMALS
    if op == Op.CLAIM_LAND:
        return claimable_hexes(s) != 0
    if op == Op.TAKE or (op == Op.ADD and step.how & Target.REQUIRED):
        return _has_holder(s, seat, step)
    if op in COLONIES_QUESTIONS:
        return survey.allows(s, seat, op)
    return op < Op.TURMOIL_STEP or politics.allows(s, seat, op, amount)


@compiled
def _has_holder(s: MarsState, seat: int, step: Step) -> bool:
    for holder in HOLDERS:
        if step.op == Op.TAKE and (is_solo(s) or is_prey(s, seat, holder, step.what)):
            return True
        if (
            step.op == Op.ADD
            and owns(s, seat, holder)
            and can_receive(s, holder, step.what, step.how)
        ):
            return True
    return False
