"""Terraforming Mars, between two generations."""

from enum import IntEnum

from tabletop_agents.evaluator import LinearEvaluator, SeatFeatures
from tabletop_agents.games.terraforming_mars.heuristic import colonies
from tabletop_agents.games.terraforming_mars.heuristic.prices import (
    Prices,
    Settings,
    generations_left,
    set_prices,
)
from tabletop_agents.games.terraforming_mars.heuristic.valuation import lasting_value, promise
from tabletop_envs.core import Array, array_of, clamp, compiled, lowest_bit, popcount, seat_after
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.geography import NEIGHBOURS
from tabletop_envs.games.terraforming_mars.rules import goals
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.scoring import Points, count_sure_points
from tabletop_envs.games.terraforming_mars.rules.sites import map_of
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Player,
    Tables,
    Zone,
    hand,
    is_solo,
    pile,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import AWARDS, CARDS, MILESTONES
from tabletop_envs.games.terraforming_mars.terms import NOBODY, Deck, Kind, Module, Resource, Tile

#: With this many generations left or more, the game counts as just begun.
LONGEST_HORIZON = 12
#: By `Resource`: the most that counts of a stock, beyond the last income. A weight is fitted to
#: players who soon spend what they have, so without a limit search would hoard and pass.
MOST_SAVED = array_of(int, [12, 10, 8, 7, 0, 7])


class Feature(IntEnum):
    # Stocks, and then productions, in the order of `Resource`.
    MC = 0
    STEEL = 1
    TITANIUM = 2
    PLANTS = 3
    ENERGY = 4
    HEAT = 5
    MC_PRODUCTION = 6
    STEEL_PRODUCTION = 7
    TITANIUM_PRODUCTION = 8
    PLANT_PRODUCTION = 9
    ENERGY_PRODUCTION = 10
    HEAT_PRODUCTION = 11
    #: All points but those of awards, and the rating among them.
    POINTS = 12
    RATING = 13
    #: Leads from -1 to 1 for awards, and how near the open milestones are.
    FUNDED_AWARDS = 14
    OPEN_AWARDS = 15
    MILESTONES = 16
    #: Free land beside its cities, counted once for each.
    CITY_ROOM = 17
    CARDS = 18
    #: In mc, as the heuristic has it: the cards in hand, and the effects and actions in play.
    PROMISE = 19
    ENGINE = 20
    TAGS = 21
    IS_FIRST = 22


WEIGHTS = {
    Feature.MC: (0.516, 0.318, 0.174),
    Feature.STEEL: (1.112, -0.075, -0.073),
    Feature.TITANIUM: (1.448, 0.23, -0.117),
    Feature.PLANTS: (1.182, 0.665, 0.347),
    Feature.ENERGY: (2.05, 0.643, 0.122),
    Feature.HEAT: (0.62, 0.09, -0.258),
    Feature.MC_PRODUCTION: (3.02, 0.911, -0.063),
    Feature.STEEL_PRODUCTION: (4.841, 1.644, 0.157),
    Feature.TITANIUM_PRODUCTION: (6.687, 1.922, 0.349),
    Feature.PLANT_PRODUCTION: (7.447, 2.815, 0.153),
    Feature.ENERGY_PRODUCTION: (2.05, 0.643, 0.122),
    Feature.HEAT_PRODUCTION: (2.902, 1.074, 0.181),
    Feature.POINTS: (1.012, 0.916, 1.021),
    Feature.RATING: (3.281, 1.048, -0.099),
    Feature.FUNDED_AWARDS: (1.168, 3.843, 3.16),
    Feature.OPEN_AWARDS: (0.153, 1.544, -0.366),
    Feature.MILESTONES: (1.57, 4.206, 3.143),
    Feature.CITY_ROOM: (0.287, 0.481, 0.304),
    Feature.CARDS: (1.382, 0.236, 0.34),
    Feature.PROMISE: (0.009, 0.113, 0.081),
    Feature.ENGINE: (0.146, 0.102, 0.053),
    Feature.TAGS: (0.369, 0.086, 0.019),
    Feature.IS_FIRST: (-0.024, -0.018, 0.221),
}


@compiled
def stage(s: MarsState) -> int:
    """Points do not win a solo game, so it is one stage, and is played out."""
    return 0 if is_solo(s) else s.generation


@compiled
def extract(s: MarsState, t: Tables, w: Settings, seat: int, out: SeatFeatures) -> None:
    player, features, horizon = s.players[seat], out.features, generations_left(s)
    out.progress = max(0.0, 1 - horizon / LONGEST_HORIZON)
    for resource in Resource:
        most = _income(player, resource) + MOST_SAVED[resource]
        features[Feature.MC + resource] = min(player.stock[resource], most)
        features[Feature.MC_PRODUCTION + resource] = player.production[resource]
    features[Feature.POINTS] = count_sure_points(s, seat, Points())
    features[Feature.RATING] = player.rating
    features[Feature.TAGS] = sum(player.tableau.tags)
    features[Feature.IS_FIRST] = s.first_player == seat
    cities = s.board.tiles[Tile.CITY] & s.board.owned[seat]
    while cities:
        room = NEIGHBOURS[lowest_bit(cities)] & s.board.tiles[Tile.NONE] & map_of(s).land
        features[Feature.CITY_ROOM] += popcount(room)
        cities &= cities - 1
    _extract_goals(s, seat, horizon, features)
    mover, s.player = s.player, seat  # the heuristic sets prices for the mover
    _extract_cards(s, w, horizon, features)
    s.player = mover


@compiled
def _income(player: Player, resource: Resource) -> int:
    if resource == Resource.MC:
        return player.production[resource] + player.rating
    if resource == Resource.HEAT:
        return player.production[resource] + player.production[Resource.ENERGY]
    return player.production[resource]


@compiled
def _extract_goals(s: MarsState, seat: int, horizon: float, features: Array[float]) -> None:
    for index in range(goals.num_goals(s)):
        goal = goals.goal_at(s, index)
        if s.milestones[goal] == NOBODY and goals.milestones_claimed(s) < goals.MOST_GOALS:
            reached = evaluate(s, MILESTONES[goal].measure, seat)
            needed = goals.milestone_threshold(s, goal)
            features[Feature.MILESTONES] += (clamp(reached, 0, needed) / needed) ** 4
        mine, lead = evaluate(s, AWARDS[goal], seat), 1.0
        for places in range(1, s.num_players):
            theirs = evaluate(s, AWARDS[goal], seat_after(s, seat, places))
            # How far the lead may yet move: more in a large contest, and with more time.
            swing = 1 + 0.05 * (abs(mine) + abs(theirs) + 4) * (1 + horizon)
            lead = min(lead, (mine - theirs) / (abs(mine - theirs) + swing))
        if s.funded[goal]:
            features[Feature.FUNDED_AWARDS] += lead
        elif goals.awards_funded(s) < goals.MOST_GOALS:
            features[Feature.OPEN_AWARDS] += lead


@compiled
def _extract_cards(s: MarsState, w: Settings, horizon: float, features: Array[float]) -> None:
    p = Prices()
    set_prices(s, w, horizon, p)
    if uses(s, Module.COLONIES):
        features[Feature.MC_PRODUCTION] += colonies.income(s, p)
    for card in hand(s, p.seat, Listing()):
        features[Feature.CARDS] += 1
        features[Feature.PROMISE] += max(0.0, promise(s, p, card))
    for deck in (Deck.PROJECTS, Deck.CORPORATIONS):
        for card in pile(s, deck, Zone.TABLE + p.seat, Listing()):
            if CARDS[card].kind in (Kind.ACTIVE, Kind.CORPORATION):
                features[Feature.ENGINE] += lasting_value(s, p, card)


EVALUATOR = LinearEvaluator("terraforming_mars_v0", extract, stage, WEIGHTS)
