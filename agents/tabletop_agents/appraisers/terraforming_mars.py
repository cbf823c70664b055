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
from tabletop_envs.core import Array, clamp, compiled, lowest_bit, popcount, seat_after
from tabletop_envs.games.terraforming_mars.card_sets import Listing
from tabletop_envs.games.terraforming_mars.geography import NEIGHBOURS
from tabletop_envs.games.terraforming_mars.rules import goals
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate
from tabletop_envs.games.terraforming_mars.rules.scoring import Points, count_sure_points
from tabletop_envs.games.terraforming_mars.rules.sites import map_of
from tabletop_envs.games.terraforming_mars.state import MarsState, Tables, Zone, hand, is_solo, pile
from tabletop_envs.games.terraforming_mars.tables import AWARDS, CARDS, MILESTONES
from tabletop_envs.games.terraforming_mars.terms import NOBODY, Deck, Kind, Resource, Tile

#: With this many generations left or more, the game counts as just begun.
LONGEST_HORIZON = 12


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
    Sign.MC: (0.521, 0.296, 0.122),
    Sign.STEEL: (0.786, -0.055, -0.039),
    Sign.TITANIUM: (1.43, 0.162, -0.052),
    Sign.PLANTS: (1.243, 0.652, 0.353),
    Sign.ENERGY: (2.084, 0.683, 0.068),
    Sign.HEAT: (0.643, 0.003, -0.061),
    Sign.MC_PRODUCTION: (3.065, 0.91, -0.002),
    Sign.STEEL_PRODUCTION: (5.82, 1.598, 0.15),
    Sign.TITANIUM_PRODUCTION: (6.777, 2.049, 0.272),
    Sign.PLANT_PRODUCTION: (7.601, 2.837, 0.15),
    Sign.ENERGY_PRODUCTION: (2.084, 0.683, 0.068),
    Sign.HEAT_PRODUCTION: (2.902, 1.137, 0.033),
    Sign.POINTS: (1.05, 0.934, 1.025),
    Sign.RATING: (3.44, 1.05, -0.062),
    Sign.FUNDED_AWARDS: (1.769, 3.946, 3.061),
    Sign.OPEN_AWARDS: (0.234, 1.694, -0.642),
    Sign.MILESTONES: (0.12, 4.572, 3.005),
    Sign.CITY_ROOM: (0.29, 0.473, 0.31),
    Sign.CARDS: (1.338, 0.215, 0.314),
    Sign.PROMISE: (0.014, 0.114, 0.077),
    Sign.ENGINE: (0.156, 0.102, 0.053),
    Sign.TAGS: (0.331, 0.071, 0.025),
    Sign.IS_FIRST: (-0.053, -0.005, 0.211),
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
        signs[Sign.MC + resource] = player.stock[resource]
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
