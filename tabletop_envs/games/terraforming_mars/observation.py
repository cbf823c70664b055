"""A seat's view as numbers. Seats come in clockwise order, the observer first."""

from typing import Annotated

from tabletop_envs.core import (
    Array,
    Flag,
    Fraction,
    Range,
    Record,
    Signed,
    array_of,
    clear,
    compiled,
    has,
    is_over,
    lowest_bit,
    popcount,
    seat_after,
    seats_from,
)
from tabletop_envs.games.terraforming_mars.actions import OPTION
from tabletop_envs.games.terraforming_mars.card_sets import (
    EVERY_CARD,
    WORDS,
    CardNumber,
    Listing,
    contains,
    is_project,
    members,
)
from tabletop_envs.games.terraforming_mars.content.catalog import CATALOG
from tabletop_envs.games.terraforming_mars.content.maps import NUM_HEXES
from tabletop_envs.games.terraforming_mars.content.numbers import HIGHEST_COST
from tabletop_envs.games.terraforming_mars.feature_records import (
    NUM_FEATURES,
    CardFeatures,
    Effects,
)
from tabletop_envs.games.terraforming_mars.features import (
    owner_mark,
    squashed,
)
from tabletop_envs.games.terraforming_mars.modules import prelude
from tabletop_envs.games.terraforming_mars.modules.colonies.observation import (
    ColoniesView,
    TraderView,
    observe_colonies,
)
from tabletop_envs.games.terraforming_mars.modules.turmoil.observation import (
    PoliticianView,
    SenateView,
    observe_senate,
)
from tabletop_envs.games.terraforming_mars.rules.counts import parameter_value
from tabletop_envs.games.terraforming_mars.rules.goals import goal_at, num_goals
from tabletop_envs.games.terraforming_mars.rules.interpreter import is_question
from tabletop_envs.games.terraforming_mars.rules.money import card_price
from tabletop_envs.games.terraforming_mars.rules.plays import meets_requirements
from tabletop_envs.games.terraforming_mars.rules.research import card_for_sale
from tabletop_envs.games.terraforming_mars.rules.scoring import Points, count_sure_points
from tabletop_envs.games.terraforming_mars.rules.tracks import TRACK_GOALS, TRACK_STARTS
from tabletop_envs.games.terraforming_mars.scripts import Small
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Tables,
    Variant,
    Zone,
    hand_size,
    pile_size,
    played,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import CARDS, GOALS_PER_MAP
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    Deck,
    Kind,
    Module,
    Op,
    Parameter,
    Perk,
    Phase,
    Resource,
    Tag,
    Tile,
    Token,
)

CARDS_IN_VIEW = 12
#: What `Decision` and `PlayerView` have a place for. A later module shows its own in its sections.
_LAST_QUESTION = Op.REMOVE_OCEAN
_PERKS = Perk.SAFE_HERE + 1
_SUBJECTS = Token.ANY + 1

QUESTIONS = [op for op in Op if is_question(op) and op <= _LAST_QUESTION]
_QUESTION_INDEX: Array[int] = array_of(
    Small, [QUESTIONS.index(op) if op in QUESTIONS else 0 for op in Op]
)
NUM_QUESTIONS = len(QUESTIONS)
MOST_GOALS_IN_PLAY = GOALS_PER_MAP + 1

# The values of `my_cards`. Any other card is 0.
IN_HAND, WANTED, ON_OFFER, PICKED, HELD_BY_ANOTHER = 1.0, 0.75, 0.5, 0.25, -1.0

#: Whether a card shows in more than `played_by` once it is played.
_STILL_ACTS: Array[bool] = array_of(
    bool, [bool(card.holds or card.action or card.lasting) for card in CATALOG]
)

#: A sum over played cards, at a scale where this is beyond any that matters.
LARGEST = 8.0
Scaled = Annotated[float, Range(-LARGEST, LARGEST)]


class _Sums(Record):
    values: Annotated[Array[float], NUM_FEATURES]


class Decision(Record):
    is_mine: Flag
    decider: Signed
    is_for_neutral_side: Flag
    question: Annotated[Array[Flag], NUM_QUESTIONS]
    #: The resource, tile, currency or party that it is about.
    subject: Annotated[Array[Flag], _SUBJECTS]
    amount: Fraction
    victim: Signed
    is_second_action: Flag
    options: Annotated[Array[Effects], len(OPTION)]


class CardView(Record):
    is_shown: Flag
    #: It is for sale now, or the question comes from it.
    is_in_question: Flag
    is_on_offer: Flag
    meets_requirements: Flag
    price: Fraction
    features: CardFeatures


class HexView(Record):
    tile: Annotated[Array[Flag], len(Tile) - 1]
    owner: Signed
    claim: Signed


class PlayerView(Record):
    #: All but those from awards.
    points: Signed
    rating: Fraction
    rating_raised: Flag
    is_first: Flag
    has_passed: Flag
    is_beginner: Flag
    owes_first_action: Flag
    hand_size: Fraction
    next_discount: Flag
    next_leeway: Flag
    stock: Annotated[Array[Fraction], len(Resource)]
    production: Annotated[Array[Signed], len(Resource)]
    tags: Annotated[Array[Scaled], len(Tag)]
    discounts: Annotated[Array[Scaled], len(Tag)]
    perks: Annotated[Array[Scaled], _PERKS]
    #: These four complete what milestones and awards count.
    cards: Annotated[Array[Scaled], len(Kind)]
    tiles: Annotated[Array[Scaled], len(Tile) - Tile.GREENERY]
    cards_with_requirements: Scaled
    costly_cards: Scaled
    #: The sum of its cards' actions and triggers.
    engine: Annotated[Array[Scaled], NUM_FEATURES]


class Observation(Record):
    decision: Decision
    phase: Annotated[Array[Flag], len(Phase)]
    generation: Fraction
    parameters: Annotated[Array[Fraction], len(Parameter)]
    deck_size: Fraction
    milestone_owners: Annotated[Array[Signed], MOST_GOALS_IN_PLAY]
    awards_funded: Annotated[Array[Flag], MOST_GOALS_IN_PLAY]
    hexes: Annotated[Array[HexView], NUM_HEXES]
    #: For each card that can hold resources, and each that has an action.
    tokens: Array[Fraction]
    is_used: Array[Flag]
    players: Array[PlayerView]
    #: The card in question, those on offer, and the hand: of a large one, the playable cards.
    in_view: Array[CardView]
    #: These two have a value for each card of this game.
    my_cards: Array[Signed]
    played_by: Array[Signed]
    senate: Array[SenateView]
    politicians: Array[PoliticianView]
    colonies: Array[ColoniesView]
    traders: Array[TraderView]


def section_lengths(
    variant: Variant, num_players: int, *, cards: int, holders: int, usable: int
) -> dict[str, int]:
    has_turmoil, has_colonies = variant.modules[Module.TURMOIL], variant.modules[Module.COLONIES]
    return {
        "tokens": holders,
        "is_used": usable,
        "players": num_players,
        "in_view": CARDS_IN_VIEW + prelude.PRELUDES_DEALT * variant.modules[Module.PRELUDE],
        "my_cards": cards,
        "played_by": cards,
        "senate": int(has_turmoil),
        "politicians": (num_players + 1) * has_turmoil,
        "colonies": int(has_colonies),
        "traders": num_players * has_colonies,
    }


@compiled
def observe(s: MarsState, t: Tables, seat: int, o: Observation) -> None:
    if not is_over(s):
        _observe_decision(s, t, seat, o.decision)
    o.phase[s.phase] = 1
    o.generation = squashed(s.generation, 10)
    for track in Parameter:
        length = TRACK_GOALS[track] - TRACK_STARTS[track]
        o.parameters[track] = (parameter_value(s, track) - TRACK_STARTS[track]) / length
    o.deck_size = pile_size(s, Deck.PROJECTS, Zone.DECK) / t.listed_projects
    _observe_goals(s, seat, o)
    _observe_board(s, seat, o.hexes)
    room = Listing()
    for places in range(s.num_players):
        _observe_player(s, seat_after(s, seat, places), o.players[places])
        _observe_played_cards(s, t, seat, seat_after(s, seat, places), o, room)
    if s.variant.draft or uses(s, Module.PRELUDE) or uses(s, Module.VENUS):
        _observe_cards_of_others(s, t, seat, o.my_cards, room)
    _observe_own_cards(s, t, seat, o, room)
    if uses(s, Module.TURMOIL):
        observe_senate(s, seat, o.senate[0], o.politicians)
    if uses(s, Module.COLONIES):
        observe_colonies(s, seat, o.colonies[0], o.traders)


@compiled
def _observe_decision(s: MarsState, t: Tables, seat: int, view: Decision) -> None:
    task, step = s.task, s.task.step
    view.is_mine = s.player == seat
    view.decider = owner_mark(s, seat, s.player)
    view.is_for_neutral_side = task.seat == NEUTRAL
    if step.op <= _LAST_QUESTION:
        view.question[_QUESTION_INDEX[step.op]] = 1
        view.subject[min(step.how if step.op == Op.PAY_WITH else step.what, _SUBJECTS - 1)] = 1
    view.amount = squashed(task.amount, 8)
    view.is_second_action = s.actions_taken
    if step.op == Op.SEIZE or step.op == Op.LOOT:
        view.victim = owner_mark(s, seat, step.how)
    for branch in range(min(step.branches, len(OPTION))):
        view.options[branch] = t.script_features[step.script + branch]


@compiled
def _observe_board(s: MarsState, seat: int, views: Array[HexView]) -> None:
    for tile in range(Tile.OCEAN, len(Tile)):
        hexes = s.board.tiles[tile]
        while hexes:
            views[lowest_bit(hexes)].tile[tile - Tile.OCEAN] = 1
            hexes &= hexes - 1
    for owner in range(NEUTRAL + 1):
        hexes = s.board.owned[owner] | (s.board.claimed[owner] if owner != NEUTRAL else 0)
        who = owner_mark(s, seat, owner)
        while hexes:
            hex_ = lowest_bit(hexes)
            if has(s.board.owned[owner], hex_):
                views[hex_].owner = who
            else:
                views[hex_].claim = who
            hexes &= hexes - 1


@compiled
def _observe_player(s: MarsState, seat: int, view: PlayerView) -> None:
    player = s.players[seat]
    view.points = squashed(count_sure_points(s, seat, Points()), 60)
    view.rating = squashed(player.rating, 30)
    view.rating_raised = player.rating_raised
    view.is_first = seat == s.first_player
    view.has_passed = player.has_passed
    view.is_beginner = player.is_beginner
    view.owes_first_action = player.owes_first_action
    view.hand_size = squashed(hand_size(s, seat), 8)
    view.next_discount = player.next_discount > 0
    view.next_leeway = player.next_leeway > 0
    for resource in Resource:
        half = 4 if resource == Resource.MC else 1
        view.stock[resource] = squashed(player.stock[resource], 8 * half)
        view.production[resource] = squashed(player.production[resource], 3 * half)
    _scale(player.tableau.tags, 1 / 8, view.tags)
    _scale(player.tableau.discounts, 1 / 4, view.discounts)
    _scale(player.tableau.perks, 1 / 4, view.perks)
    _scale(player.tableau.kinds, 1 / 16, view.cards)
    for tile in range(Tile.GREENERY, len(Tile)):
        view.tiles[tile - Tile.GREENERY] = popcount(s.board.tiles[tile] & s.board.owned[seat]) / 8
    view.cards_with_requirements = min(LARGEST, player.tableau.with_requirements / 8)
    view.costly_cards = min(LARGEST, player.tableau.costly / 8)


@compiled
def _scale(counts: Array[int], factor: float, values: Array[Scaled]) -> None:
    for index in range(len(values)):
        values[index] = min(LARGEST, counts[index] * factor)


@compiled
def _observe_goals(s: MarsState, seat: int, o: Observation) -> None:
    for index in range(num_goals(s)):
        o.milestone_owners[index] = owner_mark(s, seat, s.milestones[goal_at(s, index)])
        o.awards_funded[index] = s.funded[goal_at(s, index)]


@compiled
def _observe_played_cards(
    s: MarsState, t: Tables, seat: int, owner: int, o: Observation, room: Listing
) -> None:
    who, engine = owner_mark(s, seat, owner), o.players[seats_from(s, seat, owner)].engine
    cards, acting = played(s, owner, EVERY_CARD, room), 0
    for card in cards:
        o.played_by[t.card_index[card]] = who
        cards[acting] = card
        acting += _STILL_ACTS[card]
    sums = _Sums()
    for card in cards[:acting]:
        o.is_used[t.action_index[card]] += contains(s.cards.used, card)
        if CARDS[card].holds:
            o.tokens[t.holder_index[card]] = squashed(s.cards.tokens[card], 4)
        for feature in range(NUM_FEATURES):
            sums.values[feature] += t.card_features[card].recurring[feature]
    for feature in range(NUM_FEATURES):
        engine[feature] = min(LARGEST, max(-LARGEST, sums.values[feature] / 2))


@compiled
def _observe_cards_of_others(
    s: MarsState, t: Tables, seat: int, marks: Array[Signed], room: Listing
) -> None:
    """Those that the seat has passed on or has seen dug up, and that another may still hold."""
    suspected = s.cards.suspected[seat]
    held = room.words
    clear(held)
    for places in range(1, s.num_players):
        for zone in (Zone.HAND, Zone.OFFER, Zone.ASIDE):
            place = zone + seat_after(s, seat, places)
            if any(s.cards.at[place]):  # which is nearer to hand than an empty set of suspects
                for index in range(WORDS):
                    held[index] |= suspected[place][index] & ~suspected[Zone.DECK][index]
    for card in members(held, EVERY_CARD, room):
        marks[t.card_index[card]] = HELD_BY_ANOTHER


@compiled
def _observe_own_cards(s: MarsState, t: Tables, seat: int, o: Observation, room: Listing) -> None:
    """Those on offer come first, and in each place those with the highest numbers."""
    views, shown = o.in_view, 0
    in_question = NO_CARD if is_over(s) else s.task.card
    if not is_over(s) and s.task.step.op == Op.BUY:
        in_question = card_for_sale(s, seat) if s.player == seat else NO_CARD
    if in_question != NO_CARD:
        shown = _show(s, t, seat, in_question, views, shown)
        views[0].is_in_question = 1
    for zone, mark in ((Zone.OFFER, ON_OFFER), (Zone.ASIDE, PICKED), (Zone.HAND, IN_HAND)):
        cards = members(s.cards.at[zone + seat], EVERY_CARD, room)
        if zone == Zone.HAND and shown + len(cards) > len(views):
            _playable_last(s, seat, cards)
        for position in range(len(cards) - 1, -1, -1):
            card = cards[position]
            o.my_cards[t.card_index[card]] = WANTED if contains(s.cards.wanted, card) else mark
            if card != in_question:
                shown = _show(s, t, seat, card, views, shown)


@compiled
def _playable_last(s: MarsState, seat: int, cards: Array[CardNumber]) -> None:
    unplayable = 0
    for position in range(len(cards)):
        if not meets_requirements(s, seat, cards[position]):
            cards[unplayable], cards[position] = cards[position], cards[unplayable]
            unplayable += 1


@compiled
def _show(s: MarsState, t: Tables, seat: int, card: int, views: Array[CardView], shown: int) -> int:
    if shown == len(views):
        return shown
    view = views[shown]
    view.is_shown = 1
    view.is_on_offer = s.cards.place[card] == Zone.OFFER + seat
    view.meets_requirements = meets_requirements(s, seat, card)
    view.price = card_price(s, seat, card) / HIGHEST_COST if is_project(card) else 0.0
    view.features = t.card_features[card]
    return shown + 1
