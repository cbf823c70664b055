"""Terraforming Mars, as its value network sees it.

A card that the move has just drawn counts only as an unknown card, so that few moves involve luck.
Much is worth more the longer the game will last, and is shown multiplied by that horizon.
"""

from tabletop_agents.games.terraforming_mars.card_traits import (
    GROWTH,
    POINTS,
    RECURRING,
    TAGS,
    UNIT,
    CardTables,
    Room,
    add_rewards,
    add_traits,
    appraise,
    card_tables,
    powered,
)
from tabletop_agents.games.terraforming_mars.guesses import guess
from tabletop_agents.games.terraforming_mars.heuristic.prices import generations_left
from tabletop_agents.games.terraforming_mars.value_layout import (
    HOLDER_INDEX,
    LASTING,
    LASTING_INDEX,
    ByTag,
    Features,
    Pending,
    PlayerFeatures,
)
from tabletop_agents.value.features import ValueFeatures
from tabletop_envs.core import (
    Array,
    Record,
    array_of,
    compiled,
    count_up,
    lowest_bit,
    popcount,
    seat_after,
    seats_from,
)
from tabletop_envs.games.terraforming_mars.actions import PASS
from tabletop_envs.games.terraforming_mars.card_sets import (
    EVERY_CARD,
    WORDS,
    Listing,
    contains,
    members,
    size_of,
)
from tabletop_envs.games.terraforming_mars.content.catalog import CARD_NUMBERS
from tabletop_envs.games.terraforming_mars.geography import NEIGHBOURS, around, around_two
from tabletop_envs.games.terraforming_mars.modules.colonies.survey import fleets_at_home
from tabletop_envs.games.terraforming_mars.modules.turmoil import politics
from tabletop_envs.games.terraforming_mars.rules import goals
from tabletop_envs.games.terraforming_mars.rules.card_numbers import cost_of, requirements_of
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate, sum_of
from tabletop_envs.games.terraforming_mars.rules.money import card_price
from tabletop_envs.games.terraforming_mars.rules.plays import steps_amiss
from tabletop_envs.games.terraforming_mars.rules.research import buying_price, chosen_corporation
from tabletop_envs.games.terraforming_mars.rules.scoring import (
    SOLO_RATING_GOAL,
    Points,
    count_sure_points,
)
from tabletop_envs.games.terraforming_mars.rules.sites import map_of
from tabletop_envs.games.terraforming_mars.rules.tracks import mars_steps_left, steps_left
from tabletop_envs.games.terraforming_mars.rules.turn import plants_per_greenery
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Zone,
    hand_size,
    owns,
    pile,
    pile_size,
    played,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import (
    AWARDS,
    CAN_ACT,
    CARDS,
    MILESTONES,
)
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    NO_EVENT,
    NOBODY,
    Count,
    Deck,
    Kind,
    Module,
    Op,
    Parameter,
    Party,
    Perk,
    Phase,
    Resource,
    SoloGoal,
    Tag,
    Tile,
)

SEARCH_FOR_LIFE = CARD_NUMBERS["Search For Life"]
#: The generations that count as a whole game.
_LONG = 10.0
#: By `Resource`: one unit, as a share of a usual stock and of a usual production.
_STOCK: Array[float] = array_of(float, [1 / usual for usual in (25, 6, 5, 6, 5, 8)])
_PRODUCTION: Array[float] = array_of(float, [1 / usual for usual in (10, 3, 3, 3, 4, 5)])
#: The points that a lost solo game is marked down by, for each step that it lacks.
_MISSING_STEP = 4
_PICKS_CARDS = Op.BUY, Op.KEEP, Op.DRAFT, Op.PLAY_PRELUDE, Op.PLAY_FROM_HAND


class _Table(Record):
    """What several parts need."""

    seat: int
    #: The generations to come after this one, as a share of a whole game.
    horizon: float
    own_points: int
    by_oceans: int
    spare_energy: float
    #: What a tag brings the observer by the cards that it has played, and by those in its hand.
    rewards: ByTag
    rewards_in_hand: ByTag


@compiled
def write(
    s: MarsState, before: MarsState, action: int, t: CardTables, seat: int, x: Features
) -> None:
    """A pass that ends the generation is shown before production, like the moves that it is
    compared with.
    """
    if (
        before.phase == Phase.ACTION
        and action == t.numbers[PASS]
        and s.generation != before.generation
    ):
        _write_position(before, before, t, seat, x)
        mover = x.players[seats_from(s, seat, before.player)]
        mover.has_passed, mover.is_deciding = 1, 0
    else:
        _write_position(s, before, t, seat, x)


@compiled
def _write_position(s: MarsState, before: MarsState, t: CardTables, seat: int, x: Features) -> None:
    table = _Table()
    table.seat, table.horizon = seat, min(1.3, generations_left(s) / _LONG)
    table.by_oceans = around(s.board.tiles[Tile.OCEAN])
    _write_game(s, table, x)
    _write_pending(s, seat, x.pending)
    for places in range(s.num_players):
        owner = seat_after(s, seat, places)
        _write_player(s, table, owner, x.players[places])
        _write_tableau(s, t, table, owner, x)
        _write_sites(s, table, owner, x.players[places])
    _write_goals(s, table, x)
    _write_own_cards(s, before, t, table, x)
    if uses(s, Module.TURMOIL):
        _write_senate(s, seat, x)
    if uses(s, Module.COLONIES):
        _write_colonies(s, table, x)


@compiled
def _write_game(s: MarsState, table: _Table, x: Features) -> None:
    count_up(x.players_at_least, s.num_players)
    for module in range(len(x.modules)):
        x.modules[module] = uses(s, module)
    x.map[s.variant.map] = x.phase[s.phase] = 1
    x.draft, x.world_government = s.variant.draft, s.variant.world_government
    x.solo_goal, x.is_second_action = s.variant.solo_goal, s.actions_taken
    count_up(x.generation, s.generation - 1)
    x.horizon = table.horizon
    for index in range(len(x.horizon_at_least)):
        x.horizon_at_least[index] = min(1.0, max(0.0, table.horizon * _LONG - index))
    count_up(x.steps_at_least, mars_steps_left(s))
    for track in Parameter:
        x.steps_left[track] = steps_left(s, track) * 0.1
    count_up(x.temperature, steps_left(s, Parameter.TEMPERATURE))
    count_up(x.oxygen, steps_left(s, Parameter.OXYGEN))
    count_up(x.oceans, steps_left(s, Parameter.OCEANS))
    count_up(x.venus, steps_left(s, Parameter.VENUS) * uses(s, Module.VENUS))
    tiles = s.board.tiles
    sites = tiles[Tile.NONE] & map_of(s).land & ~around(tiles[Tile.CITY])
    x.city_sites[0] = popcount(sites) * 0.05
    x.city_sites[1] = sites & around(tiles[Tile.GREENERY]) != 0
    x.city_sites[2] = sites & around_two(tiles[Tile.GREENERY]) != 0
    x.city_sites[3] = sites & around_two(tiles[Tile.OCEAN]) != 0


@compiled
def _write_pending(s: MarsState, seat: int, x: Pending) -> None:
    x.question[min(s.task.step.op - Op.ACT, len(x.question) - 1)] = 1
    for index in range(s.depth + 1):
        task = s.stack[index] if index < s.depth else s.task
        op, what, amount = task.step.op, task.step.what, task.amount
        if task.seat != seat:
            continue
        if op == Op.PAY or op == Op.PAY_WITH:
            x.due += amount * _STOCK[Resource.MC]
        elif op == Op.PLACE:
            x.tiles[what] += 1
        elif op == Op.RAISE:
            x.steps[what] += amount
        elif op == Op.GAIN:
            x.stock[what] += amount * _STOCK[what]
        elif op == Op.PRODUCE:
            x.production[what] += amount * _PRODUCTION[what]
        elif op in (Op.DRAW, Op.KEEP, Op.DIG):
            x.cards += amount
        elif op == Op.ADD or op == Op.ADD_HERE:
            x.tokens += amount / 2
        elif op in (Op.CUT, Op.REMOVE, Op.STEAL):
            x.attacks += 1


@compiled
def _write_player(s: MarsState, table: _Table, seat: int, x: PlayerFeatures) -> None:
    player, horizon, points = s.players[seat], table.horizon, count_sure_points(s, seat, Points())
    if seat == table.seat:
        table.own_points = points
    x.is_present, x.is_deciding = 1, s.player == seat
    x.is_first, x.is_first_next = s.first_player == seat, seat_after(s, s.first_player) == seat
    x.has_passed, x.rating_raised = player.has_passed, player.rating_raised
    x.owes_first_action, x.next_discount = player.owes_first_action, player.next_discount / 8
    x.points, x.lead = points * 0.025, (points - table.own_points) * 0.1
    x.late_lead = x.lead / (1 + horizon * _LONG)
    x.rating, x.rating_income = player.rating * 0.05, player.rating * horizon * 0.1
    for resource in Resource:
        stock = player.stock[resource]
        if resource == Resource.MC and seat == table.seat:
            stock += _promised_money(s, seat)
        x.stock[resource] = min(6.0, stock * _STOCK[resource])
        x.first_stock[resource] = min(1.0, x.stock[resource])
        x.lasting_stock[resource] = min(3.0, x.stock[resource]) * horizon
        x.production[resource] = min(6.0, player.production[resource] * _PRODUCTION[resource])
        x.has_production[resource] = player.production[resource] > 0
        x.income[resource] = 2 * x.production[resource] * horizon
    plants, each = player.stock[Resource.PLANTS], plants_per_greenery(s, seat)
    x.greeneries_in_stock = min(4, plants // each)
    x.greeneries_next = min(4, (plants + player.production[Resource.PLANTS]) // each)
    if player.tableau.perks[Perk.PROTECTED_HABITATS]:
        x.sheltered_plants = x.income[Resource.PLANTS]
    else:
        x.exposed_plants = min(plants, 8) / 4
    x.warmth_in_stock = min(player.stock[Resource.HEAT] // 8, steps_left(s, Parameter.TEMPERATURE))
    for tag in Tag:
        x.tags[tag] = player.tableau.tags[tag] / 4
        x.lasting_tags[tag] = min(1.5, x.tags[tag]) * horizon
        x.discounts[tag] = player.tableau.discounts[tag] * horizon / 2
    for perk in range(len(x.perks)):
        x.perks[perk] = player.tableau.perks[perk] * (0.1 + horizon)
    x.hand_size = min(4.0, hand_size(s, seat) / 8)
    x.lasting_hand_size = x.hand_size * horizon


@compiled
def _promised_money(s: MarsState, seat: int) -> int:
    """What a chosen corporation is about to bring, less the price of the cards being bought."""
    corporation = chosen_corporation(s, seat)
    if corporation == NO_CARD:
        return 0
    wanted = size_of(s.cards.wanted, s.cards.at[Zone.OFFER + seat])
    capital = cost_of(s, corporation) if s.players[seat].corporation == NO_CARD else 0
    return capital - wanted * buying_price(s, seat)


@compiled
def _write_tableau(s: MarsState, t: CardTables, table: _Table, seat: int, x: Features) -> None:
    player, early = x.players[seats_from(s, table.seat, seat)], table.horizon
    share, engine = 1 / max(1, s.num_players - 1), Room().traits
    energy = 1.0 * s.players[seat].production[Resource.ENERGY]
    for card in played(s, seat, LASTING, Listing()):
        facts, index, worth = CARDS[card], LASTING_INDEX[card], t.worths[card]
        is_unused = contains(CAN_ACT, card) and not contains(s.cards.used, card)
        player.unused_actions += is_unused * 0.25
        add_traits(t, engine, card, 4 * early)
        player.part_points += s.cards.tokens[card] % worth.tokens_per_point / worth.tokens_per_point
        if worth.energy:
            player.powered += powered(s, worth, max(0.0, energy), early * _LONG) / 2
            if is_unused and s.players[seat].stock[Resource.ENERGY] >= worth.energy:
                player.powered_now += powered(s, worth, worth.energy, 1.0)
            energy -= worth.energy
        tokens = min(3.0, s.cards.tokens[card] / 4)
        if seat == table.seat:
            x.early_tableau[index], x.late_tableau[index] = early, max(0.0, 1 - early)
            add_rewards(table.rewards, worth, 1.0)
            x.unused[facts.action_index] += is_unused
            x.tokens[HOLDER_INDEX[card]] += tokens
        else:
            x.rival_tableau[index] = (0.1 + early) * share
            x.rival_tokens[HOLDER_INDEX[card]] += tokens * share
    player.part_points *= min(1.0, 4 * early)
    player.spare_energy = min(max(0.0, energy), 6.0) * early / 2
    player.lacking_energy = max(0.0, -energy) * early / 2
    if seat == table.seat:
        table.spare_energy = max(0.0, energy)
    engine[POINTS] = 0
    player.engine = engine[RECURRING : GROWTH + 1]


@compiled
def _write_sites(s: MarsState, table: _Table, seat: int, x: PlayerFeatures) -> None:
    tiles, own = s.board.tiles, s.board.owned[seat]
    land, cities = tiles[Tile.NONE] & map_of(s).land, tiles[Tile.CITY] & own
    x.greeneries, x.cities = popcount(tiles[Tile.GREENERY] & own) / 4, popcount(cities) / 2
    once = twice = room = 0
    while cities:
        beside = NEIGHBOURS[lowest_bit(cities)] & land
        once, twice, room = once | beside, twice | once & beside, room + popcount(beside)
        cities &= cities - 1
    x.city_room = room / 6
    x.lasting_cities, x.lasting_city_room = x.cities * table.horizon, x.city_room * table.horizon
    count_up(x.good_sites, popcount(once))
    count_up(x.double_sites, popcount(twice))
    reach = land & around(own)
    x.shore_sites = min(3, popcount(reach & table.by_oceans)) / 2
    x.bad_sites = reach != 0 and reach & (once | ~around(tiles[Tile.CITY] & ~own)) == 0


@compiled
def _write_goals(s: MarsState, table: _Table, x: Features) -> None:
    claimed, funded = goals.milestones_claimed(s), goals.awards_funded(s)
    count_up(x.milestones_claimed, claimed)
    count_up(x.awards_funded, funded)
    for index in range(goals.num_goals(s)):
        goal = goals.goal_at(s, index)
        if s.milestones[goal] != NOBODY:
            x.players[seats_from(s, table.seat, s.milestones[goal])].milestones += 1
        elif claimed < goals.MOST_GOALS:
            _write_milestone(s, table.seat, goal, x.players)
        if s.funded[goal] or funded < goals.MOST_GOALS:
            _write_award(s, table, goal, x.players)


@compiled
def _write_milestone(s: MarsState, seat: int, goal: int, players: Array[PlayerFeatures]) -> None:
    needed = goals.milestone_threshold(s, goal)
    for places, x in enumerate(players[: s.num_players]):
        reached = evaluate(s, MILESTONES[goal].measure, seat_after(s, seat, places))
        progress = min(1.0, max(0.0, reached / needed))
        x.milestone_progress[goal] = progress * progress
        x.milestones_near += (progress * progress) * (progress * progress)
        x.milestones_reached += reached >= needed


@compiled
def _write_award(s: MarsState, table: _Table, goal: int, players: Array[PlayerFeatures]) -> None:
    counts = goals.BySeat().values
    for places in range(s.num_players):
        counts[places] = evaluate(s, AWARDS[goal], seat_after(s, table.seat, places))
    for places, x in enumerate(players[: s.num_players]):
        rival = -(2**31)
        for other in range(s.num_players):
            if other != places:
                rival = max(rival, counts[other])
        # How far the lead may yet move: more in a large contest, and with more time.
        swing = 0.05 * (abs(counts[places]) + abs(rival) + 8) * (0.7 + table.horizon * _LONG)
        lead = (counts[places] - rival) / (abs(counts[places] - rival) + swing)
        if s.funded[goal]:
            x.funded_awards += lead
            x.late_funded_awards += lead / (1 + table.horizon * _LONG)
        else:
            x.open_awards[goal] = lead
            x.best_open_award = max(x.best_open_award, lead)


@compiled
def _known_cards(s: MarsState, seat: int, known: Array[int]) -> None:
    for zone in (Zone.HAND, Zone.OFFER, Zone.ASIDE):
        for index in range(WORDS):
            known[index] |= s.cards.at[zone + seat][index]


@compiled
def _write_own_cards(
    s: MarsState, before: MarsState, t: CardTables, table: _Table, x: Features
) -> None:
    """The picks of a draft, and the cards that are being bought, count as in the hand."""
    seat, hand, known, coming = table.seat, x.hand, Listing().words, 0
    _known_cards(before, seat, known)
    for card in members(s.cards.at[Zone.HAND + seat], EVERY_CARD, Listing()):
        if contains(known, card):
            _write_card_in_hand(s, t, table, card, x)
        else:
            hand.unknown += 0.5
    for position, card in enumerate(pile(s, Deck.PROJECTS, Zone.OFFER + seat, Listing())):
        if not contains(known, card):
            hand.unknown_on_offer += 0.25
        elif contains(s.cards.wanted, card):
            _write_card_in_hand(s, t, table, card, x)
            coming += 1
        elif position >= s.players[seat].considered and s.task.step.op != Op.DRAFT:
            gain = appraise(s, t, seat, card, table.horizon * _LONG, Room().traits)
            gain -= (card_price(s, seat, card) + 3) / UNIT
            hand.on_offer += 0.25
            hand.offered_gain += max(0.0, gain) * _readiness(s, seat, card)
            for tag in Tag:
                hand.offered_tags[tag] += CARDS[card].tags[tag] * (gain > 0) / 2
    for card in members(s.cards.at[Zone.ASIDE + seat], known, Listing()):
        _write_card_in_hand(s, t, table, card, x)
        hand.picked += 0.5
    x.players[0].hand_size += coming / 8
    x.players[0].lasting_hand_size += coming * table.horizon / 8
    player = s.players[seat]
    steel = 2 * (player.stock[Resource.STEEL] + player.production[Resource.STEEL])
    titanium = 3 * (player.stock[Resource.TITANIUM] + player.production[Resource.TITANIUM])
    hand.steel_used = min(hand.steel_price, steel / 32) * 2
    hand.titanium_used = min(hand.titanium_price, titanium / 32) * 2
    hand.energy_ready = min(hand.energy_needed, player.production[Resource.ENERGY] / 2)
    for tag in Tag:
        hand.rewarded += 4 * hand.traits[TAGS + tag] * table.rewards[tag]
        hand.combined += 4 * hand.traits[TAGS + tag] * table.rewards_in_hand[tag]
    hand.lasting_price = hand.price * table.horizon
    hand.backlog = max(0.0, hand.price - player.stock[Resource.MC] / 64) / (0.3 + table.horizon)


@compiled
def _write_card_in_hand(s: MarsState, t: CardTables, table: _Table, card: int, x: Features) -> None:
    """A card counts the more, the likelier it is to be played."""
    hand, facts, ready = x.hand, CARDS[card], _readiness(s, table.seat, card)
    if ready == 0:
        hand.dead += 0.5
        return
    early, more = max(0.0, table.horizon - (1 / ready - 1) * 0.15), Room().traits
    x.early_hand[card], x.late_hand[card] = ready * table.horizon, ready * (1.3 - table.horizon)
    hand.ready += (ready == 1) / 4
    hand.waiting += (ready < 1) / 4
    is_free = facts.kind == Kind.CORPORATION or facts.kind == Kind.PRELUDE
    price = 0 if is_free else card_price(s, table.seat, card)
    gain = appraise(s, t, table.seat, card, early * _LONG, more) - price / UNIT
    share = (0.5 + 0.5 * ready) * min(1.0, max(0.1, 0.7 + gain))
    hand.gain += max(0.0, gain) / 2
    hand.ready_gain += max(0.0, gain) * ready * ready / 2
    hand.best_gain = max(hand.best_gain, gain * ready)
    hand.likely += share / 4
    if t.worths[card].energy:
        brings = powered(s, t.worths[card], table.spare_energy, early * _LONG)
        hand.powered = max(hand.powered, brings / 2)
    hand.price += share * price / 64
    hand.affordable += (ready == 1 and price <= s.players[table.seat].stock[Resource.MC]) / 4
    hand.steel_price += share * price * min(1, facts.tags[Tag.BUILDING]) / 32
    hand.titanium_price += share * price * min(1, facts.tags[Tag.SPACE]) / 32
    hand.energy_needed += share * t.worths[card].energy_given_up / 2
    add_rewards(table.rewards_in_hand, t.worths[card], share)
    add_traits(t, more, card, 1.0)
    for index, trait in enumerate(more):
        hand.traits[index] += trait * share
        hand.lasting_traits[index] += trait * share * 4 * early


@compiled
def _readiness(s: MarsState, seat: int, card: int) -> float:
    """1 if its requirements are met, 0 if they never can be, and less the further off they are."""
    tags, wait = s.players[seat].tableau.tags, 0.0
    for need in requirements_of(s, card):
        if need.measure.count == Count.TAGS:
            wait += 0.6 * max(0, need.limit - sum_of(tags, need.measure.of) - tags[Tag.WILD])
        elif need.measure.count != Count.PARAMETER:
            wait += 0.6 * max(0, need.limit - evaluate(s, need.measure, seat))
        elif steps_amiss(s, seat, need) > 0:
            if need.is_maximum:
                return 0.0
            wait += 0.2 * (1 + steps_amiss(s, seat, need))
    return 1 / (1 + wait)


@compiled
def _write_senate(s: MarsState, seat: int, x: Features) -> None:
    senate = s.senate
    x.ruling[senate.ruling] = x.dominant[senate.dominant] = 1
    if senate.current != NO_EVENT:
        x.current_event[senate.current] = 1
    if senate.coming != NO_EVENT:
        x.coming_event[senate.coming] = 1
    for party in Party:
        x.neutral_delegates[party] = senate.delegates[party][NEUTRAL] / 3
    for places, player in enumerate(x.players[: s.num_players]):
        owner = seat_after(s, seat, places)
        for party in Party:
            player.delegates[party] = senate.delegates[party][owner] / 2
            player.leads_party[party] = senate.leaders[party] == owner
        player.is_chairman, player.in_lobby = senate.chairman == owner, senate.in_lobby[owner]
        player.leads_dominant = player.leads_party[senate.dominant]
        player.in_dominant = player.delegates[senate.dominant]
        player.influence = politics.influence(s, owner) / 2
        player.reserve = senate.reserve[owner] / 6


@compiled
def _write_colonies(s: MarsState, table: _Table, x: Features) -> None:
    for colony, tile in enumerate(s.colonies.tiles):
        if tile.is_active:
            x.is_active[colony], x.tracks[colony] = 1, tile.track / 4
            x.open_tracks[colony] = x.tracks[colony] * (not tile.has_fleet)
            x.colony_room[colony] = (tile.colonies < len(tile.owners)) * table.horizon
        for owner in tile.owners[: tile.colonies]:
            player = x.players[seats_from(s, table.seat, owner)]
            player.colonies[colony] += 1
            player.lasting_colonies[colony] += table.horizon
    for places, player in enumerate(x.players[: s.num_players]):
        seat = seat_after(s, table.seat, places)
        stock = s.players[seat].stock
        player.fleets_at_home = fleets_at_home(s, seat)
        player.lasting_fleets = s.colonies.fleets[seat] * table.horizon
        player.can_trade = player.fleets_at_home > 0 and stock[Resource.ENERGY] >= 3


@compiled
def is_mid_move(s: MarsState, before: MarsState) -> bool:
    """Each purchase is a move of its own, and so is a choice among cards that just came up."""
    op = s.task.step.op
    if op == Op.BUY and before.task.step.op == Op.BUY:
        return False
    if op in (Op.ACT, Op.DRAFT) or s.generation != before.generation or s.phase != before.phase:
        return False
    known, now = Listing().words, Listing().words
    _known_cards(before, s.player, known)
    _known_cards(s, s.player, now)
    return op not in _PICKS_CARDS or size_of(now, known) == size_of(now, EVERY_CARD)


@compiled
def has_luck(s: MarsState, before: MarsState) -> bool:
    """Secret choices are shown, a global event comes up, or Search For Life turns up a card."""
    if s.senate.events_left != before.senate.events_left:
        return True
    if before.phase in (Phase.SETUP, Phase.RESEARCH) and s.phase != before.phase:
        return True
    if not owns(s, before.player, SEARCH_FOR_LIFE) or s.phase != before.phase:
        return False
    discards = pile_size(s, Deck.PROJECTS, Zone.DISCARDS)
    return discards != pile_size(before, Deck.PROJECTS, Zone.DISCARDS)


@compiled
def shortfall(s: MarsState) -> int:
    left = mars_steps_left(s) + steps_left(s, Parameter.VENUS) * uses(s, Module.VENUS)
    if s.variant.solo_goal == SoloGoal.TR63:
        left = max(0, SOLO_RATING_GOAL - s.players[0].rating)
    return _MISSING_STEP * left


VALUE_FEATURES = ValueFeatures(
    game="terraforming_mars_v0",
    version=1,
    record=Features,
    tables=card_tables,
    write=write,
    is_mid_move=is_mid_move,
    has_luck=has_luck,
    guess=guess,
    shortfall=shortfall,
    notes_from=("cards", "suspected"),
    games=24_000,
    settings={
        "keep": 1,
        "batch_size": 768,
        "td_lambda": 0.8,
        "lead_scale": 20,
        "margin": 0.5,
        "temperature": 0.008,
        "worlds": 2,
        "finishes": 0,
        "longest_game": 1500,
    },
)
