"""Prelude: the preludes themselves, and the cards that play other cards or fund an award.

The wild tag is a matter of counting, and lives in `counts` and `plays`.
"""

from tabletop_envs.core import EVERYONE, Record, compiled
from tabletop_envs.games.terraforming_mars.actions import FUND, PLAY, Answers, allow
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.content.catalog import ECOLOGY_EXPERTS, VITOR
from tabletop_envs.games.terraforming_mars.rules.agenda import fire_per_tag, then
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.economy import change_production, gain
from tabletop_envs.games.terraforming_mars.rules.forecast import is_possible
from tabletop_envs.games.terraforming_mars.rules.goals import (
    MOST_GOALS,
    awards_funded,
    offer_awards,
)
from tabletop_envs.games.terraforming_mars.rules.piles import (
    allow_cards,
    deal_cards,
    move_card,
    move_pile,
)
from tabletop_envs.games.terraforming_mars.rules.plays import can_play, play_project, resolve_card
from tabletop_envs.games.terraforming_mars.rules.research import then_keep
from tabletop_envs.games.terraforming_mars.scripts import Step
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Player,
    Task,
    Zone,
    hand,
    in_turn_order,
    is_solo,
    owner_of,
    pile_size,
)
from tabletop_envs.games.terraforming_mars.tables import CARDS, TRIGGERS, instructions
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, NOBODY, Deck, Op, Phase, Resource

PRELUDES_DEALT = 4
PRELUDES_KEPT = 2
FAILED_PRELUDE_MC = 15


class _Saved(Record):
    player: Player


@compiled
def deal_preludes(s: MarsState, seat: int) -> None:
    deal_cards(s, seat, Deck.PRELUDES, Zone.OFFER, PRELUDES_DEALT)
    then_keep(s, seat, Deck.PRELUDES, PRELUDES_KEPT)


@compiled
def open_preludes(s: MarsState) -> None:
    s.phase = Phase.PRELUDE
    for position in range(s.num_players):
        seat = in_turn_order(s, position)
        for _ in range(pile_size(s, Deck.PRELUDES, Zone.HAND + seat)):
            then(s, Op.PLAY_PRELUDE, seat)


@compiled
def waive_first_action(s: MarsState) -> None:
    """Vitor's is dropped when there is no award left to fund."""
    seat = owner_of(s, VITOR)
    if seat != NOBODY and (is_solo(s) or awards_funded(s) == MOST_GOALS):
        s.players[seat].owes_first_action = False


@compiled
def do_step(s: MarsState, task: Task) -> None:
    if task.step.op == Op.OPEN_PRELUDES:
        open_preludes(s)
        return
    for trigger in TRIGGERS:  # a card played through Ecology Experts sees that prelude's tags
        if trigger.card == task.card:
            fire_per_tag(s, trigger, ECOLOGY_EXPERTS)


@compiled
def offer_answers(s: MarsState, task: Task, answers: Answers) -> None:
    """Valley Trust picks among the preludes on offer, and all others from their hands."""
    if task.step.op == Op.PLAY_PRELUDE:
        zone = Zone.HAND if task.card == NO_CARD else Zone.OFFER
        allow_cards(s, answers, Deck.PRELUDES, zone + task.seat, PLAY.start)
    elif task.step.op == Op.PLAY_FROM_HAND:
        _offer_projects(s, task.seat, task.step, task.amount, answers)
    else:
        offer_awards(s, task.seat, answers, True)


@compiled
def answer(s: MarsState, task: Task, action: int) -> None:
    if task.step.op == Op.PLAY_PRELUDE:
        _play_prelude(s, task.seat, action - PLAY.start)
        move_pile(s, Deck.PRELUDES, Zone.OFFER + task.seat, Zone.DISCARDS)
    elif task.step.op == Op.PLAY_FROM_HAND:
        play_project(s, task.seat, action - PLAY.start, task.amount)
        if task.card == ECOLOGY_EXPERTS:
            then(s, Op.ECHO_TAGS, task.seat, card=action - PLAY.start)
    else:
        s.funded[action - FUND.start] = True


@compiled
def _offer_projects(s: MarsState, seat: int, step: Step, discount: int, answers: Answers) -> None:
    for card in hand(s, seat, Listing()):
        if can_play(s, seat, card, discount, step.what != 0):
            allow(answers, PLAY[card])


@compiled
def _play_prelude(s: MarsState, seat: int, card: int) -> None:
    """One that cannot be carried out in full is discarded, for money."""
    if can_play_prelude(s, seat, card):
        resolve_card(s, seat, card)
    else:
        move_card(s, card, Zone.DISCARDS, EVERYONE)
        gain(s, seat, Resource.MC, FAILED_PRELUDE_MC)


@compiled
def can_play_prelude(s: MarsState, seat: int, card: int) -> bool:
    """Ecology Experts' production comes first, and may be what makes a project playable."""
    script = instructions(CARDS[card].play)
    last = script[len(script) - 1]
    if last.step.op != Op.PLAY_FROM_HAND:
        return is_possible(s, seat, card, CARDS[card].play)
    saved, answers = _Saved(), Answers()
    saved.player = s.players[seat]
    s.players[seat].next_discount = s.players[seat].next_leeway = 0
    for earlier in script[: len(script) - 1]:
        change_production(s, seat, earlier.step.what, evaluate(s, earlier.amount, seat))
    _offer_projects(s, seat, last.step, evaluate(s, last.amount, seat), answers)
    s.players[seat] = saved.player
    return answers.count > 0
