"""Cards: those in hand, and the one that an action is about."""

from tabletop_agents.games.common import add
from tabletop_agents.games.terraforming_mars.features.players import stock_of, unsquashed
from tabletop_agents.games.terraforming_mars.features.views import (
    MC_UNIT,
    ActionView,
    CardView,
    Summary,
)
from tabletop_envs.core import Array, compiled
from tabletop_envs.games.terraforming_mars.card_sets import is_project
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS
from tabletop_envs.games.terraforming_mars.content.numbers import HIGHEST_COST
from tabletop_envs.games.terraforming_mars.feature_records import NUM_FEATURES, CardFeatures
from tabletop_envs.games.terraforming_mars.observation import ON_OFFER, WANTED, Observation
from tabletop_envs.games.terraforming_mars.rules.opening import is_in_game
from tabletop_envs.games.terraforming_mars.state import Tables
from tabletop_envs.games.terraforming_mars.terms import Resource, Tag


@compiled
def summarise_cards(o: Observation, t: Tables, summary: Summary) -> int:
    """Gives the card that is for sale, if one is. The observation shows it by its features."""
    for_sale = 0
    for card in range(NUM_CARDS):
        place = o.my_cards[t.card_index[card]]
        if place < ON_OFFER or not is_in_game(t.variant, card):
            continue
        if place >= WANTED:
            summary.wanted += (place == WANTED) / 3
            add_card(o, t.card_features[card], 0.25 if is_project(card) else 1.0, summary.hand)
        elif is_alike(t.card_features[card], o.in_view[0].features):
            for_sale = card
    return for_sale


@compiled
def is_alike(one: CardFeatures, other: CardFeatures) -> bool:
    """Enough to tell any two projects apart."""
    return (
        (one.cost, one.points, one.needs_tags) == (other.cost, other.points, other.needs_tags)
        and (one.is_event, one.needs_other) == (other.is_event, other.needs_other)
        and _are_equal(one.tags, other.tags)
        and _are_equal(one.needs_parameter, other.needs_parameter)
        and _are_equal(one.now, other.now)
        and _are_equal(one.recurring, other.recurring)
    )


@compiled
def _are_equal(ones: Array[float], others: Array[float]) -> bool:
    for index, one in enumerate(ones):
        if one != others[index]:
            return False
    return True


@compiled
def add_card(o: Observation, card: CardFeatures, weight: float, view: CardView) -> None:
    me, cost = o.players[0], card.cost * HIGHEST_COST
    for track, needed in enumerate(card.needs_parameter):
        if needed < 0 and o.parameters[track] > 1e-6 - needed:
            view.is_too_late += weight
            return
        view.wait += weight * 2 * max(needed - o.parameters[track], 0)
    metals = 2 * stock_of(me, Resource.STEEL) * (card.tags[Tag.BUILDING] > 0)
    metals += 3 * stock_of(me, Resource.TITANIUM) * (card.tags[Tag.SPACE] > 0)
    view.cost += weight * cost / MC_UNIT
    view.in_metals += weight * min(cost, metals) / MC_UNIT
    view.points += weight * unsquashed(card.points, 2) / 2
    view.points_each += weight * 2 * card.points_each
    view.is_event += weight * card.is_event
    view.discount += weight * card.discount
    view.has_perk += weight * card.has_perk
    view.needs_more += weight * (3 * card.needs_tags + card.needs_other / 2)
    for tag in Tag:
        view.kin += weight * card.tags[tag] * me.tags[tag]
    add(view.tags, card.tags, weight)
    for index in range(NUM_FEATURES):
        view.now[index] += weight * 2 * card.now[index] / (1.2 - abs(card.now[index]))
    add(view.recurring, card.recurring, 2 * weight)


@compiled
def describe_card(o: Observation, t: Tables, card: int, view: ActionView) -> None:
    add_card(o, t.card_features[card], 1.0, view.card)
    price = (view.card.cost - view.card.in_metals) * MC_UNIT
    view.share = min(price / (stock_of(o.players[0], Resource.MC) + 1), 2.0)
