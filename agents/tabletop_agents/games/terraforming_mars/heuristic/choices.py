"""Rating the answers to each question. The best one is taken."""

from tabletop_agents.games.terraforming_mars.heuristic import colonies
from tabletop_agents.games.terraforming_mars.heuristic.places import (
    best_delegate_value,
    delegate_value,
    hex_value,
    tile_value,
)
from tabletop_agents.games.terraforming_mars.heuristic.prices import (
    Prices,
    Settings,
    generations_left,
    set_prices,
)
from tabletop_agents.games.terraforming_mars.heuristic.steps import GUESS, token_value
from tabletop_agents.games.terraforming_mars.heuristic.valuation import (
    card_value,
    net_price,
    promise,
    script_value,
)
from tabletop_envs.core import Array, compiled, seat_after
from tabletop_envs.games.terraforming_mars.actions import (
    ACCEPT,
    ADVANCE,
    AMOUNT,
    BUY,
    CHOOSE,
    CLAIM,
    CONVERT_HEAT,
    CONVERT_PLANTS,
    END_TURN,
    FUND,
    HEX,
    LOBBY_DELEGATE,
    MORE,
    PARTY,
    PASS,
    PAY_NONE,
    PLAY,
    PROJECT,
    RESERVE_DELEGATE,
    SELL_PATENTS,
    TARGET,
    TARGET_NEUTRAL,
    TRADE,
    USE,
    target_of,
)
from tabletop_envs.games.terraforming_mars.card_sets import Listing, contains, deck_of
from tabletop_envs.games.terraforming_mars.modules import prelude
from tabletop_envs.games.terraforming_mars.rules.card_numbers import cost_of
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.goals import (
    AWARD_COSTS,
    MILESTONE_COST,
    awards_funded,
)
from tabletop_envs.games.terraforming_mars.rules.money import card_price, worth
from tabletop_envs.games.terraforming_mars.rules.plays import can_play
from tabletop_envs.games.terraforming_mars.rules.questions import FIRST_BRANCH
from tabletop_envs.games.terraforming_mars.rules.research import (
    buying_price,
    card_for_sale,
    money_to_shop,
)
from tabletop_envs.games.terraforming_mars.rules.scoring import (
    AWARD_POINTS,
    MILESTONE_POINTS,
    total_points,
)
from tabletop_envs.games.terraforming_mars.rules.tracks import steps_left
from tabletop_envs.games.terraforming_mars.rules.turn import POWER_PLANT, project_price
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Tables,
    Zone,
    hand,
    is_solo,
    owns,
    pile,
)
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    AWARDS,
    CARDS,
    PAID_DELEGATE,
    PARTIES,
    STANDARD_PROJECTS,
)
from tabletop_envs.games.terraforming_mars.terms import (
    COLONIES_QUESTIONS,
    NEUTRAL,
    NO_CARD,
    Currency,
    Deck,
    Op,
    Parameter,
    Resource,
    Site,
    Tile,
)

NEVER = -1000.0
#: Awards are funded only with this few generations left.
AWARD_HORIZON = 3.5


@compiled
def choose(s: MarsState, t: Tables, w: Settings, mask: Array[bool]) -> int:
    p = Prices()
    set_prices(s, w, generations_left(s), p)
    choice, best = -1, 0.0
    for number in range(len(mask)):
        if mask[number]:
            action = t.actions[number]
            rating = (
                _rate_action(s, p, action)
                if s.task.step.op == Op.ACT
                else _rate_answer(s, p, action)
            )
            if choice < 0 or rating > best:
                choice, best = number, rating
    return choice


@compiled
def _rate_action(s: MarsState, p: Prices, action: int) -> float:
    """Passing rates 0. Whatever is good enough rates above that, and the more the more it nets."""
    if action in (PASS, END_TURN):
        return 0.0
    gain, cost = _gain_and_cost(s, p, action)
    return gain - cost - NEVER if gain > p.w.thrift * cost else NEVER


@compiled
def _gain_and_cost(s: MarsState, p: Prices, action: int) -> tuple[float, float]:
    if action in PLAY:
        return card_value(s, p, action - PLAY.start), net_price(s, p, action - PLAY.start)
    if action in USE:
        card = ACTION_CARDS[action - USE.start]
        return script_value(s, p, card, CARDS[card].action), 0.0
    if action in PROJECT:
        project = action - PROJECT.start
        gain = script_value(s, p, NO_CARD, STANDARD_PROJECTS[project].script)
        is_idle = project == POWER_PLANT and s.players[p.seat].production[Resource.ENERGY] > 0
        return 0.0 if is_idle else gain, 1.0 * project_price(s, p.seat, project)
    if action in CLAIM:
        return p.w.milestones * MILESTONE_POINTS * p.point, 1.0 * MILESTONE_COST
    if action in FUND:
        return _award_value(s, p, action - FUND.start), 1.0 * AWARD_COSTS[awards_funded(s)]
    if action == CONVERT_PLANTS:
        return tile_value(s, p, Tile.GREENERY, Site.USUAL), 0.0
    if action == CONVERT_HEAT:
        return p.steps[Parameter.TEMPERATURE], 0.0
    if action == SELL_PATENTS:
        return 1.0 if _has_useless_card(s, p) else 0.0, 0.0
    if action in TRADE:
        return colonies.trade_profit(s, p, action), 0.0
    if action == LOBBY_DELEGATE:
        return best_delegate_value(s, p), 0.0
    script = PAID_DELEGATE if action == RESERVE_DELEGATE else PARTIES[s.senate.ruling].action
    return script_value(s, p, NO_CARD, script), 0.0


@compiled
def _award_value(s: MarsState, p: Prices, award: int) -> float:
    """A lead is the safer the larger it is, and the nearer the end."""
    mine, lead = evaluate(s, AWARDS[award], p.seat), 1.0
    for places in range(1, s.num_players):
        theirs = evaluate(s, AWARDS[award], seat_after(s, p.seat, places))
        lead = min(lead, (mine - theirs) / (1 + (0.15 * abs(mine) + 0.5) * p.horizon))
    if p.horizon > AWARD_HORIZON and s.task.step.op == Op.ACT:
        return 0.0
    return p.w.awards * AWARD_POINTS * p.point * lead


@compiled
def _is_useless(s: MarsState, p: Prices, card: int) -> bool:
    if p.horizon == 0:
        return not can_play(s, p.seat, card) or card_value(s, p, card) <= p.w.thrift * net_price(
            s, p, card
        )
    return p.horizon < AWARD_HORIZON and promise(s, p, card) <= -GUESS


@compiled
def _has_useless_card(s: MarsState, p: Prices) -> bool:
    for card in hand(s, p.seat, Listing()):
        if _is_useless(s, p, card):
            return True
    return False


@compiled
def _rate_answer(s: MarsState, p: Prices, action: int) -> float:
    """Declining, and being done, rate 0."""
    task, op = s.task, s.task.step.op
    if op == Op.CHOOSE:
        script = task.step.script + action - FIRST_BRANCH[task.step.what]
        return script_value(s, p, task.card, script)
    if op in COLONIES_QUESTIONS:
        return colonies.rate_answer(s, p, action)
    if op == Op.PAY_WITH:
        return _rate_payment(s, p, action - PAY_NONE[task.step.how])
    if action in CHOOSE:
        return _rate_card(s, p, action - CHOOSE.start)
    if action in HEX:
        value_to_placer = hex_value(s, p, task.step.what, action - HEX.start)
        return -value_to_placer if task.seat == NEUTRAL and is_solo(s) else value_to_placer
    if action in TARGET or action == TARGET_NEUTRAL:
        return _rate_victim(s, p, target_of(s, action))
    if action in AMOUNT or action == MORE:
        return action
    if action in PLAY:
        card = action - PLAY.start
        if deck_of(card) == Deck.PRELUDES:
            return card_value(s, p, card) if prelude.can_play_prelude(s, p.seat, card) else NEVER
        return card_value(s, p, card) - card_price(s, p.seat, card, task.amount)
    if action in USE or action in FUND or action == CONVERT_PLANTS:
        return _gain_and_cost(s, p, action)[0]
    if action in PARTY:
        return delegate_value(s, p, action - PARTY.start)
    if action in ADVANCE:  # the slowest track, which ends the game soonest
        return steps_left(s, action - ADVANCE.start)
    if action == BUY:
        return _rate_purchase(s, p)
    return NEVER if action == ACCEPT else 0.0


@compiled
def _rate_payment(s: MarsState, p: Prices, units: int) -> float:
    """What the units save in mc, less what they are worth."""
    currency = s.task.step.how
    each = worth(s, p.seat, currency)
    value = p.stock[Resource.HEAT] - 0.01 if currency == Currency.HEAT else 0.6 * each
    return min(s.task.amount, units * each) - units * value


@compiled
def _rate_victim(s: MarsState, p: Prices, victim: int) -> float:
    """The opponent who is furthest ahead."""
    if victim == p.seat:
        return NEVER
    return 1.0 if victim == NEUTRAL else 1.0 + max(0, total_points(s, victim))


@compiled
def _rate_card(s: MarsState, p: Prices, card: int) -> float:
    op = s.task.step.op
    if op in (Op.KEEP, Op.DRAFT):
        return promise(s, p, card)
    if op == Op.SELL:
        return 1.0 if _is_useless(s, p, card) else NEVER
    if op == Op.DISCARD:
        return -promise(s, p, card)
    if op == Op.COPY:
        return script_value(s, p, card, CARDS[card].production_box)
    is_loss = op != Op.ADD and owns(s, p.seat, card)
    return (1 + token_value(s, p, card)) * (-1 if is_loss else 1)


@compiled
def _rate_purchase(s: MarsState, p: Prices) -> float:
    """The more there is to pay for already, the better a card must be."""
    backlog = 0
    for card in hand(s, p.seat, Listing()):
        backlog += cost_of(s, card)
    for card in pile(s, Deck.PROJECTS, Zone.OFFER + p.seat, Listing()):
        backlog += cost_of(s, card) * contains(s.cards.wanted, card)
    player = s.players[p.seat]
    income = player.rating + player.production[Resource.MC]
    means = money_to_shop(s, p.seat) + min(2.0, p.horizon) * income
    card = card_for_sale(s, p.seat)
    strain = max(0.0, backlog + cost_of(s, card) - means) / 10
    return promise(s, p, card) - buying_price(s, p.seat) - p.w.margin - strain
