"""The action phase."""

from tabletop_envs.core import compiled, seat_after
from tabletop_envs.games.terraforming_mars.actions import (
    CLAIM,
    CONVERT_HEAT,
    CONVERT_PLANTS,
    END_TURN,
    FIRST_ACTION,
    FUND,
    PASS,
    PLAY,
    PROJECT,
    SELL_PATENTS,
    TRADE,
    USE,
    Answers,
    allow,
)
from tabletop_envs.games.terraforming_mars.card_sets import Listing, contains, include
from tabletop_envs.games.terraforming_mars.content.catalog import VIRON
from tabletop_envs.games.terraforming_mars.modules import prelude, venus
from tabletop_envs.games.terraforming_mars.modules.colonies import trading
from tabletop_envs.games.terraforming_mars.modules.turmoil import lobbying
from tabletop_envs.games.terraforming_mars.rules.agenda import announce, then, then_script
from tabletop_envs.games.terraforming_mars.rules.economy import gain
from tabletop_envs.games.terraforming_mars.rules.forecast import can_place, is_possible
from tabletop_envs.games.terraforming_mars.rules.goals import (
    claim_milestone,
    fund_award,
    offer_awards,
    offer_milestones,
)
from tabletop_envs.games.terraforming_mars.rules.money import cash
from tabletop_envs.games.terraforming_mars.rules.plays import (
    can_play,
    opens_with_choice,
    play_project,
)
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    hand,
    is_solo,
    perk,
    played,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    CAN_ACT,
    CARDS,
    COSTLY,
    HEAT_CONVERSION,
    PROJECT_NAMES,
    STANDARD_PROJECTS,
)
from tabletop_envs.games.terraforming_mars.terms import (
    NO_CARD,
    NOBODY,
    Happening,
    Module,
    Op,
    Perk,
    Phase,
    Resource,
    SoloGoal,
    Tile,
)

PLANTS_PER_GREENERY = 8
POWER_PLANT = PROJECT_NAMES.index("Power Plant")
BUFFER_GAS = PROJECT_NAMES.index("Buffer Gas")


@compiled
def offer_actions(s: MarsState, seat: int, answers: Answers) -> None:
    """A corporation's first action comes before all else. A turn once begun cannot be passed."""
    if s.players[seat].owes_first_action:
        allow(answers, FIRST_ACTION)
        return
    allow(answers, END_TURN if s.actions_taken else PASS)
    room = Listing()
    cards = hand(s, seat, room)
    if len(cards):
        allow(answers, SELL_PATENTS)
    for card in cards:
        if can_play(s, seat, card):
            allow(answers, PLAY[card])
    for card in played(s, seat, CAN_ACT, room):
        if not contains(s.cards.used, card) and _can_use(s, seat, card):
            allow(answers, USE[CARDS[card].action_index])
    for project in range(len(STANDARD_PROJECTS)):
        if _can_start(s, seat, project):
            allow(answers, PROJECT[project])
    if can_convert_plants(s, seat):
        allow(answers, CONVERT_PLANTS)
    if is_possible(s, seat, NO_CARD, HEAT_CONVERSION):
        allow(answers, CONVERT_HEAT)
    offer_milestones(s, seat, answers)
    offer_awards(s, seat, answers)
    if uses(s, Module.TURMOIL):
        lobbying.offer_actions(s, seat, answers)
    if uses(s, Module.COLONIES):
        trading.offer_actions(s, seat, answers)


@compiled
def take_action(s: MarsState, seat: int, action: int) -> None:
    player = s.players[seat]
    if action in (PASS, END_TURN):
        player.has_passed = action == PASS
        _next_turn(s, seat)
        return
    if action in PLAY:
        play_project(s, seat, action - PLAY.start)
    elif action in USE:
        card = ACTION_CARDS[action - USE.start]
        include(s.cards.used, card)
        then_script(s, CARDS[card].action, seat, card)
    elif action in PROJECT:
        _start_project(s, seat, action - PROJECT.start)
    elif action in CLAIM:
        claim_milestone(s, seat, action - CLAIM.start)
    elif action in FUND:
        fund_award(s, seat, action - FUND.start)
        prelude.waive_first_action(s)
    elif action == SELL_PATENTS:
        then(s, Op.SELL, seat, 0)
    elif action == CONVERT_PLANTS:
        convert_plants(s, seat)
    elif action == CONVERT_HEAT:
        then_script(s, HEAT_CONVERSION, seat)
    elif action == FIRST_ACTION:
        player.owes_first_action = False
        then_script(s, CARDS[player.corporation].first_action, seat, player.corporation)
    elif action in TRADE:
        trading.take_action(s, seat, action)
    else:
        lobbying.take_action(s, seat, action)
    then(s, Op.END_ACTION, seat)


@compiled
def open_actions(s: MarsState) -> None:
    s.phase = Phase.ACTION
    then(s, Op.ACT, s.first_player)


@compiled
def end_action(s: MarsState, seat: int) -> None:
    """A turn has two actions. For the last player left, one action simply follows another."""
    if s.actions_taken == 0 and _next_seat(s, seat) != seat:
        s.actions_taken = 1
        then(s, Op.ACT, seat)
    else:
        _next_turn(s, seat)


@compiled
def _next_seat(s: MarsState, seat: int) -> int:
    for places in range(1, s.num_players + 1):
        if not s.players[seat_after(s, seat, places)].has_passed:
            return seat_after(s, seat, places)
    return NOBODY


@compiled
def _next_turn(s: MarsState, seat: int) -> None:
    s.actions_taken = 0
    if _next_seat(s, seat) == NOBODY:
        then(s, Op.PRODUCTION_PHASE)
    else:
        then(s, Op.ACT, _next_seat(s, seat))


@compiled
def _can_use(s: MarsState, seat: int, card: int) -> bool:
    if card == VIRON:
        return venus.has_action_to_repeat(s, seat)
    return is_possible(s, seat, card, CARDS[card].action)


@compiled
def project_price(s: MarsState, seat: int, project: int) -> int:
    discount = perk(s, seat, Perk.CHEAP_POWER_PLANT) if project == POWER_PLANT else 0
    return STANDARD_PROJECTS[project].cost - discount


@compiled
def has_project(s: MarsState, project: int) -> bool:
    if project == BUFFER_GAS:
        return is_solo(s) and s.variant.solo_goal == SoloGoal.TR63
    return uses(s, STANDARD_PROJECTS[project].module)


@compiled
def _can_start(s: MarsState, seat: int, project: int) -> bool:
    price = project_price(s, seat, project)
    if price > cash(s, seat) or not has_project(s, project):
        return False
    return is_possible(s, seat, NO_CARD, STANDARD_PROJECTS[project].script, price)


@compiled
def _start_project(s: MarsState, seat: int, project: int) -> None:
    script = STANDARD_PROJECTS[project].script
    then(s, Op.PAY, seat, project_price(s, seat, project))
    if opens_with_choice(script):
        then_script(s, script, seat)
    announce(s, Happening.STANDARD_PROJECT, seat)
    if STANDARD_PROJECTS[project].cost >= COSTLY:
        announce(s, Happening.COSTLY_PROJECT, seat)
    if not opens_with_choice(script):
        then_script(s, script, seat)


@compiled
def plants_per_greenery(s: MarsState, seat: int) -> int:
    return PLANTS_PER_GREENERY - perk(s, seat, Perk.CHEAP_GREENERY)


@compiled
def can_convert_plants(s: MarsState, seat: int) -> bool:
    has_plants = s.players[seat].stock[Resource.PLANTS] >= plants_per_greenery(s, seat)
    return has_plants and can_place(s, seat, Tile.GREENERY)


@compiled
def convert_plants(s: MarsState, seat: int) -> None:
    gain(s, seat, Resource.PLANTS, -plants_per_greenery(s, seat))
    then(s, Op.PLACE, seat, what=Tile.GREENERY)
