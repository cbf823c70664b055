"""Terraforming Mars, between two generations."""

from enum import IntEnum

from tabletop_agents.appraiser import Appraiser, Reading
from tabletop_agents.heuristics.terraforming_mars.prices import (
    Prices,
    Settings,
    generations_left,
    set_prices,
)
from tabletop_agents.heuristics.terraforming_mars.worth import lasting_worth, promise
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
)
from tabletop_envs.games.terraforming_mars.tables import AWARDS, CARDS, MILESTONES
from tabletop_envs.games.terraforming_mars.terms import NOBODY, Deck, Kind, Resource, Tile

#: With this many generations left or more, the game counts as just begun.
LONGEST_HORIZON = 12
#: By `Resource`: the most that counts of a stock, beyond the last income. A worth is fitted to
#: players who soon spend what they have, so without a limit search would hoard and pass.
MOST_SAVED = array_of(int, [12, 10, 8, 7, 0, 7])


class Sign(IntEnum):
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


WORTHS = {
    Sign.MC: (0.516, 0.318, 0.174),
    Sign.STEEL: (1.112, -0.075, -0.073),
    Sign.TITANIUM: (1.448, 0.23, -0.117),
    Sign.PLANTS: (1.182, 0.665, 0.347),
    Sign.ENERGY: (2.05, 0.643, 0.122),
    Sign.HEAT: (0.62, 0.09, -0.258),
    Sign.MC_PRODUCTION: (3.02, 0.911, -0.063),
    Sign.STEEL_PRODUCTION: (4.841, 1.644, 0.157),
    Sign.TITANIUM_PRODUCTION: (6.687, 1.922, 0.349),
    Sign.PLANT_PRODUCTION: (7.447, 2.815, 0.153),
    Sign.ENERGY_PRODUCTION: (2.05, 0.643, 0.122),
    Sign.HEAT_PRODUCTION: (2.902, 1.074, 0.181),
    Sign.POINTS: (1.012, 0.916, 1.021),
    Sign.RATING: (3.281, 1.048, -0.099),
    Sign.FUNDED_AWARDS: (1.168, 3.843, 3.16),
    Sign.OPEN_AWARDS: (0.153, 1.544, -0.366),
    Sign.MILESTONES: (1.57, 4.206, 3.143),
    Sign.CITY_ROOM: (0.287, 0.481, 0.304),
    Sign.CARDS: (1.382, 0.236, 0.34),
    Sign.PROMISE: (0.009, 0.113, 0.081),
    Sign.ENGINE: (0.146, 0.102, 0.053),
    Sign.TAGS: (0.369, 0.086, 0.019),
    Sign.IS_FIRST: (-0.024, -0.018, 0.221),
}


@compiled
def stage(s: MarsState) -> int:
    """Points do not win a solo game, so it is one stage, and is played out."""
    return 0 if is_solo(s) else s.generation


@compiled
def read(s: MarsState, t: Tables, w: Settings, seat: int, reading: Reading) -> None:
    player, signs, horizon = s.players[seat], reading.signs, generations_left(s)
    reading.progress = max(0.0, 1 - horizon / LONGEST_HORIZON)
    for resource in Resource:
        most = _income(player, resource) + MOST_SAVED[resource]
        signs[Sign.MC + resource] = min(player.stock[resource], most)
        signs[Sign.MC_PRODUCTION + resource] = player.production[resource]
    signs[Sign.POINTS] = count_sure_points(s, seat, Points())
    signs[Sign.RATING] = player.rating
    signs[Sign.TAGS] = sum(player.tableau.tags)
    signs[Sign.IS_FIRST] = s.first_player == seat
    cities = s.board.tiles[Tile.CITY] & s.board.owned[seat]
    while cities:
        room = NEIGHBOURS[lowest_bit(cities)] & s.board.tiles[Tile.NONE] & map_of(s).land
        signs[Sign.CITY_ROOM] += popcount(room)
        cities &= cities - 1
    _read_goals(s, seat, horizon, signs)
    mover, s.player = s.player, seat  # the heuristic sets prices for the mover
    _read_cards(s, w, horizon, signs)
    s.player = mover


@compiled
def _income(player: Player, resource: Resource) -> int:
    if resource == Resource.MC:
        return player.production[resource] + player.rating
    if resource == Resource.HEAT:
        return player.production[resource] + player.production[Resource.ENERGY]
    return player.production[resource]


@compiled
def _read_goals(s: MarsState, seat: int, horizon: float, signs: Array[float]) -> None:
    for index in range(goals.num_goals(s)):
        goal = goals.goal_at(s, index)
        if s.milestones[goal] == NOBODY and goals.milestones_claimed(s) < goals.MOST_GOALS:
            reached = evaluate(s, MILESTONES[goal].measure, seat)
            needed = goals.milestone_threshold(s, goal)
            signs[Sign.MILESTONES] += (clamp(reached, 0, needed) / needed) ** 4
        mine, lead = evaluate(s, AWARDS[goal], seat), 1.0
        for places in range(1, s.num_players):
            theirs = evaluate(s, AWARDS[goal], seat_after(s, seat, places))
            # How far the lead may yet move: more in a large contest, and with more time.
            swing = 1 + 0.05 * (abs(mine) + abs(theirs) + 4) * (1 + horizon)
            lead = min(lead, (mine - theirs) / (abs(mine - theirs) + swing))
        if s.funded[goal]:
            signs[Sign.FUNDED_AWARDS] += lead
        elif goals.awards_funded(s) < goals.MOST_GOALS:
            signs[Sign.OPEN_AWARDS] += lead


@compiled
def _read_cards(s: MarsState, w: Settings, horizon: float, signs: Array[float]) -> None:
    p = Prices()
    set_prices(s, w, horizon, p)
    for card in hand(s, p.seat, Listing()):
        signs[Sign.CARDS] += 1
        signs[Sign.PROMISE] += max(0.0, promise(s, p, card))
    for deck in (Deck.PROJECTS, Deck.CORPORATIONS):
        for card in pile(s, deck, Zone.TABLE + p.seat, Listing()):
            if CARDS[card].kind in (Kind.ACTIVE, Kind.CORPORATION):
                signs[Sign.ENGINE] += lasting_worth(s, p, card)


APPRAISER = Appraiser("terraforming_mars_v0", read, stage, WORTHS)
