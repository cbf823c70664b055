"""The view of any action but a hex or a purchase."""

from tabletop_agents.games.common import add
from tabletop_agents.games.terraforming_mars.features.cards import describe_card
from tabletop_agents.games.terraforming_mars.features.colonies import describe_tile, describe_trade
from tabletop_agents.games.terraforming_mars.features.players import lead_on, unsquashed
from tabletop_agents.games.terraforming_mars.features.views import ActionView, Summary
from tabletop_envs.core import compiled
from tabletop_envs.games.terraforming_mars.actions import (
    CHOOSE,
    CLAIM,
    COLONY,
    FUND,
    OPTION,
    PAY_NONE,
    PLAY,
    TARGET,
    TRADE,
    USE,
)
from tabletop_envs.games.terraforming_mars.observation import Observation
from tabletop_envs.games.terraforming_mars.rules.goals import VENUS_GOAL
from tabletop_envs.games.terraforming_mars.state import Tables
from tabletop_envs.games.terraforming_mars.tables import ACTION_CARDS, GOALS_PER_MAP
from tabletop_envs.games.terraforming_mars.terms import Currency


@compiled
def describe(o: Observation, t: Tables, summary: Summary, action: int, view: ActionView) -> None:
    if action in PLAY:
        view.is_play = 1
        describe_card(o, t, action - PLAY.start, view)
    elif action in CHOOSE:
        view.is_choice = 1
        view.is_theirs = o.played_by[t.card_index[action - CHOOSE.start]] < 0
        describe_card(o, t, action - CHOOSE.start, view)
    elif action in USE:
        view.is_use = 1
        add(view.card.now, t.card_features[ACTION_CARDS[action - USE.start]].recurring, 2.0)
    elif action in OPTION:
        add(view.card.now, o.decision.options[action - OPTION.start], 2.0)
    elif action in FUND:
        view.lead = summary.award_leads[goal_index(action - FUND.start)]
    elif action in CLAIM:
        view.lead = 1 - summary.sides[1].milestones[goal_index(action - CLAIM.start)]
    elif action in TARGET:
        view.lead = lead_on(o.players[0], o.players[action - TARGET.start])
    elif action in COLONY:
        describe_tile(o.colonies[0], action - COLONY.start, view)
    elif action in TRADE:
        describe_trade(o.colonies[0], view)
    else:
        describe_payment(o, action, view)


@compiled
def goal_index(goal: int) -> int:
    """Its place among those of the game. The goal of Venus comes after those of every map."""
    return GOALS_PER_MAP if goal == VENUS_GOAL else goal % GOALS_PER_MAP


@compiled
def describe_payment(o: Observation, action: int, view: ActionView) -> None:
    for currency, each in ((Currency.STEEL, 2), (Currency.TITANIUM, 3)):
        if PAY_NONE[currency] <= action < PAY_NONE[currency + 1]:
            paid, owed = each * (action - PAY_NONE[currency]), unsquashed(o.decision.amount, 8)
            view.card.in_metals = min(paid, owed) / 4
            view.is_overpaid = max(paid - owed, 0)
