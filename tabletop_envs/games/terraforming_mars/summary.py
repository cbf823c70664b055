"""Facts about a seat, for tables of results."""

from collections.abc import Iterator, Sequence

from tabletop_envs.core import Array, CompiledSummary, Record, compiled
from tabletop_envs.core.words import listed
from tabletop_envs.games.terraforming_mars.card_sets import DECKS, WORDS, CardSet, as_integer
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NAMES
from tabletop_envs.games.terraforming_mars.modules.colonies.survey import own_colonies
from tabletop_envs.games.terraforming_mars.rules.counts import own_tiles
from tabletop_envs.games.terraforming_mars.rules.research import chosen_corporation
from tabletop_envs.games.terraforming_mars.rules.scoring import (
    AWARD_POINTS,
    Points,
    award_points,
    count_sure_points,
)
from tabletop_envs.games.terraforming_mars.state import MarsState, Tables, Zone, pile_size, uses
from tabletop_envs.games.terraforming_mars.tables import AWARD_NAMES, MILESTONE_NAMES
from tabletop_envs.games.terraforming_mars.terms import NO_CARD, Deck, Module, Resource, Tile

LISTS = "cards_played", "preludes", "milestones", "awards"


class Facts(Record):
    corporation: int
    generations: int
    rating_points: int
    milestones_points: int
    awards_points: int
    greeneries_points: int
    cities_points: int
    cards_points: int
    turmoil_points: int
    projects_played: int
    cities: int
    mc_production: int
    steel_production: int
    titanium_production: int
    plant_production: int
    energy_production: int
    heat_production: int
    colonies: int
    fleets: int
    cards_played: CardSet
    preludes: CardSet
    #: Sets of bits.
    milestones: int
    awards: int


@compiled
def fill(s: MarsState, t: Tables, seat: int, facts: Facts) -> None:
    facts.corporation, facts.generations = chosen_corporation(s, seat), s.generation
    _fill_points(s, seat, facts)
    _fill_production(s.players[seat].production, facts)
    facts.projects_played = pile_size(s, Deck.PROJECTS, Zone.TABLE + seat)
    facts.cities = own_tiles(s, seat, 1 << Tile.CITY)
    if uses(s, Module.COLONIES):
        facts.colonies, facts.fleets = own_colonies(s, seat), s.colonies.fleets[seat]
    table = s.cards.at[Zone.TABLE + seat]
    for index in range(WORDS):
        facts.cards_played[index] = table[index] & DECKS[Deck.PROJECTS][index]
        facts.preludes[index] = table[index] & DECKS[Deck.PRELUDES][index]
    for goal, owner in enumerate(s.milestones):
        facts.milestones |= (owner == seat) << goal


@compiled
def _fill_points(s: MarsState, seat: int, facts: Facts) -> None:
    points = Points()
    count_sure_points(s, seat, points)
    facts.rating_points, facts.milestones_points = points.rating, points.milestones
    facts.greeneries_points, facts.cities_points = points.greeneries, points.cities
    facts.cards_points, facts.turmoil_points = points.cards, points.turmoil
    for goal, is_funded in enumerate(s.funded):
        won = award_points(s, seat, goal) if is_funded else 0
        facts.awards_points += won
        facts.awards |= (won == AWARD_POINTS) << goal


@compiled
def _fill_production(production: Array[int], facts: Facts) -> None:
    facts.mc_production = production[Resource.MC]
    facts.steel_production = production[Resource.STEEL]
    facts.titanium_production = production[Resource.TITANIUM]
    facts.plant_production = production[Resource.PLANTS]
    facts.energy_production = production[Resource.ENERGY]
    facts.heat_production = production[Resource.HEAT]


def _named(names: Sequence[str], members: int) -> Iterator[str]:
    while members:
        yield names[(members & -members).bit_length() - 1]
        members &= members - 1


def _cards(cards: Array[int]) -> str:
    return listed(sorted(_named(CARD_NAMES, as_integer(cards))))


SUMMARY = CompiledSummary(
    "terraforming_mars_v0",
    fill,
    Facts,
    words={
        "corporation": lambda card: "" if card == NO_CARD else CARD_NAMES[card],
        "cards_played": _cards,
        "preludes": _cards,
        "milestones": lambda goals: listed(_named(MILESTONE_NAMES, goals)),
        "awards": lambda goals: listed(_named(AWARD_NAMES, goals)),
    },
    omitted=lambda s: () if uses(s, Module.COLONIES) else ("colonies", "fleets"),
)
