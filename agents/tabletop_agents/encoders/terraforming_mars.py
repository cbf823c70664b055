"""Terraforming Mars: a card is seen by what it costs and does, and a hex by what lies round it."""

from typing import Annotated

from tabletop_agents.encoder import Candidate, Encoder
from tabletop_agents.encoders.common import add
from tabletop_envs.core import Array, Record, compiled, count_up, lowest_bit, popcount
from tabletop_envs.core.records import Float32
from tabletop_envs.games.terraforming_mars.actions import (
    ACTIONS,
    BUY,
    CHOOSE,
    CLAIM,
    FUND,
    HEX,
    OPTION,
    PAY_NONE,
    PLAY,
    TARGET,
    USE,
)
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS, PROJECTS
from tabletop_envs.games.terraforming_mars.features import (
    FEATURES,
    HIGHEST_COST,
    NUM_FEATURES,
    CardFeatures,
)
from tabletop_envs.games.terraforming_mars.geography import MAPS, NEIGHBOURS, around
from tabletop_envs.games.terraforming_mars.observation import (
    MOST_GOALS_IN_PLAY,
    ON_OFFER,
    WANTED,
    Observation,
    PlayerView,
)
from tabletop_envs.games.terraforming_mars.rules.goals import VENUS_GOAL
from tabletop_envs.games.terraforming_mars.rules.tracks import (
    TRACK_GOALS,
    TRACK_STARTS,
    TRACK_STEPS,
)
from tabletop_envs.games.terraforming_mars.scripts import Formula
from tabletop_envs.games.terraforming_mars.state import Tables
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    AWARDS,
    CARDS,
    GOALS_PER_MAP,
    MILESTONES,
)
from tabletop_envs.games.terraforming_mars.terms import (
    Count,
    Currency,
    Module,
    Parameter,
    Resource,
    Tag,
    Tile,
)

#: Buying a card has a row of the embedding for each card, after those of the actions.
FIRST_PURCHASE = len(ACTIONS.names)
#: What 1 stands for: in a lead, and in mc.
LEAD_UNIT, MC_UNIT = 15, 20

Effects = Annotated[Array[Float32], NUM_FEATURES]
PerResource = Annotated[Array[Float32], len(Resource)]
PerGoal = Annotated[Array[Float32], MOST_GOALS_IN_PLAY]


class CardView(Record):
    cost: Float32
    #: The part of the cost that the observer's metals could pay.
    in_metals: Float32
    points: Float32
    points_each: Float32
    is_event: Float32
    discount: Float32
    has_perk: Float32
    #: How far the parameters are from what it needs, and whether they have gone past it.
    wait: Float32
    is_too_late: Float32
    needs_more: Float32
    #: The observer's tags that are like its own.
    kin: Float32
    tags: Annotated[Array[Float32], len(Tag)]
    now: Effects
    recurring: Effects


class HexView(Record):
    """Its bonuses, and its neighbours."""

    bonus: Float32
    plants: Float32
    oceans: Float32
    greeneries: Float32
    my_cities: Float32
    their_cities: Float32
    my_tiles: Float32
    free_land: Float32


class ActionView(Record):
    is_play: Float32
    is_use: Float32
    is_choice: Float32
    is_purchase: Float32
    card: CardView
    is_playable: Float32
    #: The part of the observer's mc that the card would take, or that a payment would save.
    share: Float32
    is_overpaid: Float32
    is_theirs: Float32
    hex: HexView
    #: In an award or a milestone, or a victim's in points.
    lead: Float32


class Side(Record):
    """The observer, or the most that any other player has."""

    rating: Float32
    hand_size: Float32
    is_playing: Float32
    stock: PerResource
    production: PerResource
    milestones: PerGoal
    engine: Effects
    cities: Float32
    greeneries: Float32
    #: Free land beside its cities.
    room: Float32


class Summary(Record):
    lead: Float32
    lead_on_best: Float32
    steps_left: Annotated[Array[Float32], len(Parameter)]
    #: Item i: more than 3 i steps are left on Mars.
    time_left: Annotated[Array[Float32], 14]
    #: Item i: there are more than 4 i mc.
    cash: Annotated[Array[Float32], 8]
    can_convert: Annotated[Array[Float32], 2]
    award_leads: PerGoal
    funded_lead: Float32
    funded_won: Float32
    best_greenery: Float32
    best_city: Float32
    #: Summed over the cards in hand, and those that are being bought.
    hand: CardView
    wanted: Float32
    sides: Annotated[Array[Side], 2]


class Board(Record):
    """Sets of hexes."""

    tiles: Annotated[Array[int], len(Tile)]
    mine: int
    theirs: int
    free_land: int


@compiled
def encode(
    t: Tables,
    candidates: Array[Candidate],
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
        action, view = candidate.action, views[index]
        if action in HEX:
            candidate.kind = HEX.start
            describe_hex(t, board, action - HEX.start, view.hex)
        elif action == BUY:
            candidate.kind = FIRST_PURCHASE + for_sale
            view.is_purchase, view.is_playable = 1, o.in_view[0].meets_requirements
            describe_card(o, for_sale, view)
        else:
            describe(o, t, summary, action, view)
    return len(candidates)


@compiled
def unsquashed(value: float, half: float) -> float:
    return value * half / max(1 - abs(value), 1e-6)


@compiled
def stock_of(player: PlayerView, resource: int) -> float:
    return unsquashed(player.stock[resource], 32 if resource == Resource.MC else 8)


@compiled
def read_board(o: Observation, t: Tables, board: Board) -> None:
    board.free_land = MAPS[t.variant.map].land
    for number, seen in enumerate(o.hexes):
        for kind, is_there in enumerate(seen.tile):
            board.tiles[kind + Tile.OCEAN] |= int(is_there > 0) << number
        board.mine |= int(seen.owner > 0) << number
        board.theirs |= int(seen.owner < 0) << number
    for hexes in board.tiles:
        board.free_land &= ~hexes


@compiled
def describe_hex(t: Tables, board: Board, number: int, view: HexView) -> None:
    near, bonus = NEIGHBOURS[number], MAPS[t.variant.map].bonuses[number]
    view.plants = bonus.resources[Resource.PLANTS] / 2
    view.bonus = (sum(bonus.resources) + bonus.resources[Resource.TITANIUM] / 2 + bonus.cards) / 2
    view.oceans = popcount(near & board.tiles[Tile.OCEAN]) / 2
    view.greeneries = popcount(near & board.tiles[Tile.GREENERY]) / 2
    view.my_cities = popcount(near & board.tiles[Tile.CITY] & board.mine)
    view.their_cities = popcount(near & board.tiles[Tile.CITY] & board.theirs)
    view.my_tiles = popcount(near & board.mine) / 3
    view.free_land = popcount(near & board.free_land) / 3


@compiled
def summarise_board(t: Tables, board: Board, summary: Summary) -> None:
    cities, greeneries = board.tiles[Tile.CITY], board.tiles[Tile.GREENERY]
    for side, hexes in zip(summary.sides, (board.mine, board.theirs)):  # noqa: B905
        side.cities, side.greeneries = (
            popcount(hexes & cities) / 3,
            popcount(hexes & greeneries) / 6,
        )
        side.room = popcount(around(hexes & cities) & board.free_land) / 8
    free, for_greenery, for_city = board.free_land, around(board.mine), ~around(cities)
    while free:
        number = lowest_bit(free)
        near, free = NEIGHBOURS[number], free & (free - 1)
        if for_greenery >> number & 1:
            lead = popcount(near & cities & board.mine) - popcount(near & cities & board.theirs)
            summary.best_greenery = max(summary.best_greenery, lead / 2)
        if for_city >> number & 1:
            points = popcount(near & greeneries) + popcount(near & board.free_land) / 3
            summary.best_city = max(summary.best_city, points / 3)


@compiled
def summarise_players(o: Observation, summary: Summary) -> None:
    me, left = o.players[0], 0.0
    for track in Parameter:
        steps = (1 - o.parameters[track]) * (TRACK_GOALS[track] - TRACK_STARTS[track])
        summary.steps_left[track] = min(steps / TRACK_STEPS[track] / 3, 1.0)
        left += steps / TRACK_STEPS[track] * (track != Parameter.VENUS)
    count_up(summary.time_left, (round(left) + 2) // 3)
    count_up(summary.cash, round(stock_of(me, Resource.MC)) // 4)
    summary.can_convert[0] = round(stock_of(me, Resource.PLANTS)) >= 8
    summary.can_convert[1] = round(stock_of(me, Resource.HEAT)) >= 8
    for place, player in enumerate(o.players):
        side = summary.sides[place > 0]
        side.rating = max(side.rating, unsquashed(player.rating, 30) / 20 - 0.5)
        side.hand_size = max(side.hand_size, 2 * player.hand_size)
        side.is_playing = max(side.is_playing, 1 - player.has_passed)
        add(side.engine, player.engine, 1 / (len(o.players) - 1) if place else 1.0)
        for resource in Resource:
            unit = 4 if resource == Resource.MC else 1
            made = unsquashed(player.production[resource], 3 * unit) / (4 * unit) + 0.25
            side.production[resource] = max(side.production[resource], min(made, 5.0))
            held = stock_of(player, resource) / (8 * unit)
            side.stock[resource] = max(side.stock[resource], min(held, 4.0))
        if place:
            lead = lead_on(me, player)
            summary.lead += lead / (len(o.players) - 1)
            summary.lead_on_best = lead if place == 1 else min(summary.lead_on_best, lead)


@compiled
def summarise_goals(o: Observation, t: Tables, summary: Summary) -> None:
    for index in range(GOALS_PER_MAP + t.variant.modules[Module.VENUS]):
        goal = t.variant.map * GOALS_PER_MAP + index if index < GOALS_PER_MAP else VENUS_GOAL
        best = 0.0
        for place, player in enumerate(o.players):
            progress = summary.sides[place > 0].milestones
            if not o.milestone_owners[index]:
                part = measure(player, MILESTONES[goal].measure) / MILESTONES[goal].limit
                progress[index] = max(progress[index], min(part, 1.0))
            best = max(best, measure(player, AWARDS[goal])) if place else best
        own = measure(o.players[0], AWARDS[goal])
        summary.award_leads[index] = 2 * (own - best) / (abs(own) + best + 4)
        summary.funded_lead += o.awards_funded[index] * summary.award_leads[index]
        summary.funded_won += o.awards_funded[index] * min(max(own - best, -1), 1)


@compiled
def measure(player: PlayerView, formula: Formula) -> float:
    """What a goal counts. The few that a player's view does not show count as 0."""
    count, of = formula.count, formula.of
    if count == Count.STOCK:
        total = 0.0
        for resource in Resource:
            total += stock_of(player, resource) * (of >> resource & 1)
        return total
    if count == Count.PRODUCTION:
        return unsquashed(player.production[of], 12 if of == Resource.MC else 3)
    if count in (Count.TAGS, Count.PRINTED_TAGS):
        return 8 * sum_among(player.tags, of)
    if count == Count.OWN_TILES:
        return 8 * sum_among(player.tiles, of >> Tile.GREENERY)
    if count == Count.CARDS:
        return 16 * sum_among(player.cards, of)
    if count == Count.HAND:
        return unsquashed(player.hand_size, 8)
    return unsquashed(player.rating, 30) if count == Count.RATING else 0.0


@compiled
def sum_among(values: Array[float], members: int) -> float:
    total = 0.0
    for index, value in enumerate(values):
        total += value * (members >> index & 1)
    return total


@compiled
def lead_on(me: PlayerView, other: PlayerView) -> float:
    return (unsquashed(me.points, 60) - unsquashed(other.points, 60)) / LEAD_UNIT


@compiled
def summarise_cards(o: Observation, t: Tables, summary: Summary) -> int:
    """Gives the card that is for sale, if one is. The observation shows it by its features."""
    for_sale = 0
    for card in range(NUM_CARDS):
        place = o.my_cards[t.card_index[card]]
        if place < ON_OFFER or not t.variant.modules[CARDS[card].module]:
            continue
        if place >= WANTED:
            summary.wanted += (place == WANTED) / 3
            add_card(o, FEATURES[card], 0.25 if card in PROJECTS else 1.0, summary.hand)
        elif is_alike(FEATURES[card], o.in_view[0].features):
            for_sale = card
    return for_sale


@compiled
def is_alike(one: CardFeatures, other: CardFeatures) -> bool:
    for index in range(NUM_FEATURES):
        if one.now[index] != other.now[index] or one.recurring[index] != other.recurring[index]:
            return False
    return (
        one.cost == other.cost and one.points == other.points and sum(one.tags) == sum(other.tags)
    )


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
def describe_card(o: Observation, card: int, view: ActionView) -> None:
    add_card(o, FEATURES[card], 1.0, view.card)
    price = (view.card.cost - view.card.in_metals) * MC_UNIT
    view.share = min(price / (stock_of(o.players[0], Resource.MC) + 1), 2.0)


@compiled
def describe(o: Observation, t: Tables, summary: Summary, action: int, view: ActionView) -> None:
    if action in PLAY:
        view.is_play = 1
        describe_card(o, action - PLAY.start, view)
    elif action in CHOOSE:
        view.is_choice = 1
        view.is_theirs = o.played_by[t.card_index[action - CHOOSE.start]] < 0
        describe_card(o, action - CHOOSE.start, view)
    elif action in USE:
        view.is_use = 1
        add(view.card.now, FEATURES[ACTION_CARDS[action - USE.start]].recurring, 2.0)
    elif action in OPTION:
        add(view.card.now, o.decision.options[action - OPTION.start], 2.0)
    elif action in FUND:
        view.lead = summary.award_leads[goal_index(action - FUND.start)]
    elif action in CLAIM:
        view.lead = 1 - summary.sides[1].milestones[goal_index(action - CLAIM.start)]
    elif action in TARGET:
        view.lead = lead_on(o.players[0], o.players[action - TARGET.start])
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


ENCODER = Encoder(
    "terraforming_mars_v0",
    encode,
    summary=Summary,
    view=ActionView,
    reads=r"decision\.(?!options).*|phase|generation|parameters|milestone_owners|awards_funded"
    r"|players\[0\]\.(is_first|next_.*|tags|discounts|perks)|senate|politicians",
    kinds=FIRST_PURCHASE + NUM_CARDS,
)
