"""Terraforming Mars: a card is seen by what it costs and does, and a hex by what lies round it."""

from tabletop_agents.encoder import Encoder, LegalAction
from tabletop_agents.games.terraforming_mars.features.actions import describe
from tabletop_agents.games.terraforming_mars.features.board import (
    Board,
    describe_hex,
    read_board,
    summarise_board,
)
from tabletop_agents.games.terraforming_mars.features.cards import describe_card, summarise_cards
from tabletop_agents.games.terraforming_mars.features.players import (
    summarise_goals,
    summarise_players,
)
from tabletop_agents.games.terraforming_mars.features.views import ActionView, Summary
from tabletop_envs import Setup
from tabletop_envs.core import Array, compiled
from tabletop_envs.games.terraforming_mars.actions import ACTIONS, BUY, HEX
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.observation import Observation
from tabletop_envs.games.terraforming_mars.state import Tables

#: Buying a card is a kind of action for each card, after those of the actions.
FIRST_PURCHASE = len(ACTIONS.names)


@compiled
def encode(
    t: Tables,
    candidates: Array[LegalAction],
    summary: Summary,
    views: Array[ActionView],
    o: Observation,
) -> int:
    board = Board()
    read_board(o, t, board)
    summarise_players(o, summary)
    summarise_goals(o, t, summary)
    summarise_board(t, board, summary)
    for_sale = summarise_cards(o, t, summary)
    for index, candidate in enumerate(candidates):
        action, view = t.actions[candidate.action], views[index]
        candidate.kind = action
        if action in HEX:
            candidate.kind = HEX.start
            describe_hex(t, board, action - HEX.start, view.hex)
        elif action == BUY:
            candidate.kind = FIRST_PURCHASE + for_sale
            view.is_purchase, view.is_playable = 1, o.in_view[0].meets_requirements
            describe_card(o, t, for_sale, view)
        else:
            describe(o, t, summary, action, view)
    return len(candidates)


def kinds_in(setup: Setup) -> list[str]:
    """Like the actions, these stay as they are for given options when an expansion is added."""
    actions = set(setup.action_names)
    purchases = (f"buy {card}" for card in CARD_NAMES if f"choose {card}" in actions)
    return [*setup.action_names, *purchases]


ENCODER = Encoder(
    "terraforming_mars_v0",
    encode,
    summary=Summary,
    view=ActionView,
    reads=r"decision\.(?!options).*|phase|generation|parameters|milestone_owners|awards_funded"
    r"|players\[0\]\.(is_first|next_.*|tags|discounts|perks)|senate|politicians|colonies|traders",
    kinds=(*ACTIONS.names, *(f"buy {card}" for card in CARD_NAMES)),
    kinds_in=kinds_in,
)
