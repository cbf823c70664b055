from itertools import combinations

import pytest

from tabletop_agents.games.terraforming_mars.features.cards import is_alike, summarise_cards
from tabletop_agents.games.terraforming_mars.features.views import MC_UNIT, Summary
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES, PROJECTS
from tabletop_envs.games.terraforming_mars.features import FEATURES
from tabletop_envs.games.terraforming_mars.observation import observe
from tabletop_envs.games.terraforming_mars.tables import CARDS
from tests.games.terraforming_mars.tables import game, player


def test_no_two_projects_look_alike():
    assert all(is_alike(FEATURES[card], FEATURES[card]) for card in PROJECTS)
    twins = [(a, b) for a, b in combinations(PROJECTS, 2) if is_alike(FEATURES[a], FEATURES[b])]
    assert twins == []


@pytest.mark.parametrize("card", [0, 1])
def test_a_hand_of_one_card_sums_to_that_card(card):
    state = game(player(hand=[CARD_NAMES[card]]), player())
    observation, summary = state.setup.layout.blank(), Summary()
    observe(state.record, state.setup.config.tables, 0, observation)
    summarise_cards(observation, state.setup.config.tables, summary)
    assert summary.hand.cost == pytest.approx(CARDS[card].cost / 4 / MC_UNIT)
