"""A seat's view as numbers. Seats come in clockwise order, the observer first."""

from collections.abc import Iterable
from typing import Annotated

from tabletop_envs.core import (
    Array,
    Flag,
    Fraction,
    Record,
    Signed,
    array_of,
    compiled,
    is_over,
    lowest_bit,
    seat_after,
    seats_from,
)
from tabletop_envs.core.records import Float32
from tabletop_envs.games.terraforming_mars.actions import OPTION
from tabletop_envs.games.terraforming_mars.content.catalog import NUM_CARDS, PROJECTS
from tabletop_envs.games.terraforming_mars.content.maps import NUM_HEXES
from tabletop_envs.games.terraforming_mars.features import (
    ENGINE_CARDS,
    FEATURES,
    HIGHEST_COST,
    NUM_FEATURES,
    SCRIPT_FEATURES,
    CardFeatures,
    Effects,
    squashed,
)
from tabletop_envs.games.terraforming_mars.modules import prelude
from tabletop_envs.games.terraforming_mars.modules.turmoil.view import (
    PoliticianView,
    SenateView,
    observe_senate,
)
from tabletop_envs.games.terraforming_mars.rules.counts import evaluate, parameter_value
from tabletop_envs.games.terraforming_mars.rules.goals import (
    goal_at,
    milestone_threshold,
    num_goals,
)
from tabletop_envs.games.terraforming_mars.rules.interpreter import is_question
from tabletop_envs.games.terraforming_mars.rules.money import card_price
from tabletop_envs.games.terraforming_mars.rules.opening import is_in_game
from tabletop_envs.games.terraforming_mars.rules.piles import pile_size
from tabletop_envs.games.terraforming_mars.rules.plays import meets_requirements
from tabletop_envs.games.terraforming_mars.rules.research import card_for_sale
from tabletop_envs.games.terraforming_mars.rules.scoring import total_points
from tabletop_envs.games.terraforming_mars.rules.tracks import TRACK_GOALS, TRACK_STARTS
from tabletop_envs.games.terraforming_mars.scripts import Small
from tabletop_envs.games.terraforming_mars.state import (
    MarsState,
    Tables,
    Variant,
    Zone,
    hand_size,
    owns,
    uses,
)
from tabletop_envs.games.terraforming_mars.tables import (
    ACTION_CARDS,
    AWARDS,
    GOALS_PER_MAP,
    HOLDERS,
    MILESTONES,
    CardNumber,
)
from tabletop_envs.games.terraforming_mars.terms import (
    NEUTRAL,
    NO_CARD,
    NOBODY,
    Deck,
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
QUESTIONS = [op for op in Op if is_question(op)]
_QUESTION_INDEX: Array[int] = array_of(
    Small, [QUESTIONS.index(op) if op in QUESTIONS else 0 for op in Op]
)
NUM_QUESTIONS = len(QUESTIONS)
MOST_GOALS_IN_PLAY = GOALS_PER_MAP + 1
_SUBJECTS = len(Token)

# The values of `my_cards`. A card that could still be in the deck, or has been played, is 0.
IN_HAND, WANTED, ON_OFFER, PICKED, DISCARDED, HELD_BY_ANOTHER = 1.0, 0.75, 0.5, 0.25, -0.5, -1.0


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
    score: Signed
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
    tags: Annotated[Array[Fraction], len(Tag)]
    discounts: Annotated[Array[Fraction], len(Tag)]
    perks: Annotated[Array[Fraction], len(Perk)]
    #: The sum of its cards' actions and triggers.
    engine: Effects
    milestones: Annotated[Array[Signed], MOST_GOALS_IN_PLAY]
    awards: Annotated[Array[Signed], MOST_GOALS_IN_PLAY]


class Observation(Record):
    decision: Decision
    phase: Annotated[Array[Flag], len(Phase)]
    generation: Fraction
    parameters: Annotated[Array[Fraction], len(Parameter)]
    deck_size: Fraction
    milestone_owners: Annotated[Array[Signed], MOST_GOALS_IN_PLAY]
    awards_funded: Annotated[Array[Flag], MOST_GOALS_IN_PLAY]
    hexes: Annotated[Array[HexView], NUM_HEXES]
    players: Array[PlayerView]
    #: The card in question, those on offer, and then the hand, whose playable cards come first.
    in_view: Array[CardView]
    #: These four have a value for each card of this game, or each that holds or acts.
    my_cards: Array[Signed]
    played_by: Array[Signed]
    tokens: Array[Fraction]
    is_used: Array[Flag]
    senate: Array[SenateView]
    politicians: Array[PoliticianView]


def section_lengths(variant: Variant, num_players: int) -> dict[str, int]:
    def in_game(cards: Iterable[int]) -> int:
        return sum(is_in_game(variant, card) for card in cards)

    has_turmoil = variant.modules[Module.TURMOIL]
    return {
        "players": num_players,
        "in_view": CARDS_IN_VIEW + prelude.PRELUDES_DEALT * variant.modules[Module.PRELUDE],
        "my_cards": in_game(range(NUM_CARDS)),
        "played_by": in_game(range(NUM_CARDS)),
        "tokens": in_game(HOLDERS),
        "is_used": in_game(ACTION_CARDS),
        "senate": int(has_turmoil),
        "politicians": (num_players + 1) * has_turmoil,
    }


@compiled
def observe(s: MarsState, t: Tables, seat: int, o: Observation) -> None:
    if not is_over(s):
        _observe_decision(s, seat, o.decision)
    o.phase[s.phase] = 1
    o.generation = squashed(s.generation, 10)
    for track in Parameter:
        length = TRACK_GOALS[track] - TRACK_STARTS[track]
        o.parameters[track] = (parameter_value(s, track) - TRACK_STARTS[track]) / length
    o.deck_size = pile_size(s, Deck.PROJECTS, Zone.DECK) / len(PROJECTS)
    for index in range(num_goals(s)):
        o.milestone_owners[index] = _who(s, seat, s.milestones[goal_at(s, index)])
        o.awards_funded[index] = s.funded[goal_at(s, index)]
    _observe_board(s, seat, o.hexes)
    for places in range(s.num_players):
        _observe_player(s, seat_after(s, seat, places), o.players[places])
    _observe_cards(s, seat, o)
    _fill_view(s, seat, o.in_view)
    if uses(s, Module.TURMOIL):
        observe_senate(s, seat, o.senate[0], o.politicians)


@compiled
def _who(s: MarsState, seat: int, owner: int) -> float:
    """1 for the observer, 0 for nobody. Others go clockwise from -1 up, the neutral side last."""
    if owner in (seat, NOBODY):
        return 1.0 if owner == seat else 0.0
    places = s.num_players if owner == NEUTRAL else seats_from(s, seat, owner)
    return (places - 1) / s.num_players - 1


@compiled
def _observe_decision(s: MarsState, seat: int, view: Decision) -> None:
    task, step = s.task, s.task.step
    view.is_mine = s.player == seat
    view.decider = _who(s, seat, s.player)
    view.is_for_neutral_side = task.seat == NEUTRAL
    view.question[_QUESTION_INDEX[step.op]] = 1
    view.subject[min(step.how if step.op == Op.PAY_WITH else step.what, _SUBJECTS - 1)] = 1
    view.amount = squashed(task.amount, 8)
    view.is_second_action = s.actions_taken
    if step.op == Op.SEIZE or step.op == Op.LOOT:
        view.victim = _who(s, seat, step.how)
    for branch in range(min(step.branches, len(OPTION))):
        view.options[branch] = SCRIPT_FEATURES[step.script + branch]


@compiled
def _observe_board(s: MarsState, seat: int, views: Array[HexView]) -> None:
    for tile in range(Tile.OCEAN, len(Tile)):
        hexes = s.board.tiles[tile]
        while hexes:
            views[lowest_bit(hexes)].tile[tile - Tile.OCEAN] = 1
            hexes &= hexes - 1
    for owner in range(NEUTRAL + 1):
        hexes = s.board.owned[owner] | (s.board.claimed[owner] if owner != NEUTRAL else 0)
        who = _who(s, seat, owner)
        while hexes:
            hex_ = lowest_bit(hexes)
            if s.board.owned[owner] >> hex_ & 1:
                views[hex_].owner = who
            else:
                views[hex_].claim = who
            hexes &= hexes - 1


@compiled
def _observe_player(s: MarsState, seat: int, view: PlayerView) -> None:
    player = s.players[seat]
    view.score = squashed(total_points(s, seat), 60)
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
    for tag in Tag:
        view.tags[tag] = squashed(player.tableau.tags[tag], 3)
        view.discounts[tag] = squashed(player.tableau.discounts[tag], 2)
    for which in Perk:
        view.perks[which] = squashed(player.tableau.perks[which], 1)
    for index in range(num_goals(s)):
        goal = goal_at(s, index)
        progress = evaluate(s, MILESTONES[goal].measure, seat)
        view.milestones[index] = squashed(progress, milestone_threshold(s, goal))
        view.awards[index] = squashed(evaluate(s, AWARDS[goal], seat), 8)
    _observe_engine(s, seat, view.engine)


class _Sums(Record):
    values: Annotated[Array[Float32], NUM_FEATURES]


@compiled
def _observe_engine(s: MarsState, seat: int, engine: Array[Signed]) -> None:
    sums = _Sums()
    for card in ENGINE_CARDS:
        if owns(s, seat, card):
            for feature in range(NUM_FEATURES):
                sums.values[feature] += FEATURES[card].recurring[feature]
    for feature in range(NUM_FEATURES):
        engine[feature] = squashed(sums.values[feature], 1)


@compiled
def _observe_cards(s: MarsState, seat: int, o: Observation) -> None:
    index, suspected = 0, s.cards.suspected[seat]
    for card in range(NUM_CARDS):
        place = s.cards.place[card]
        if place >= Zone.TABLE:
            o.played_by[index] = _who(s, seat, place - Zone.TABLE)
        elif place != Zone.OUT and not suspected[card] >> Zone.DECK & 1:
            o.my_cards[index] = _whereabouts(s, seat, card)
        index += place != Zone.OUT
    index = 0
    for card in HOLDERS:
        if s.cards.tokens[card]:
            o.tokens[index] = squashed(s.cards.tokens[card], 4)
        index += s.cards.place[card] != Zone.OUT
    index = 0
    for card in ACTION_CARDS:
        if s.cards.used[card]:
            o.is_used[index] = 1
        index += s.cards.place[card] != Zone.OUT


@compiled
def _whereabouts(s: MarsState, seat: int, card: int) -> float:
    """Of a card that the seat knows to have left the deck."""
    places = s.cards.suspected[seat][card]
    if places == 1 << Zone.HAND + seat:
        return IN_HAND
    if places == 1 << Zone.OFFER + seat:
        return WANTED if s.cards.wanted[card] else ON_OFFER
    if places == 1 << Zone.ASIDE + seat:
        return PICKED
    return DISCARDED if places == 1 << Zone.DISCARDS else HELD_BY_ANOTHER


class _Queue(Record):
    length: int
    cards: Annotated[Array[CardNumber], NUM_CARDS]


@compiled
def _fill_view(s: MarsState, seat: int, views: Array[CardView]) -> None:
    """Corporations and preludes have the highest numbers, and come before projects."""
    shown, in_question = 0, NO_CARD if is_over(s) else s.task.card
    if not is_over(s) and s.task.step.op == Op.BUY:
        in_question = card_for_sale(s, seat) if s.player == seat else NO_CARD
    if in_question != NO_CARD:
        shown = _show(s, seat, in_question, views, shown)
        views[0].is_in_question = 1
    hand = _Queue()
    for card in range(NUM_CARDS - 1, -1, -1):
        place = s.cards.place[card]
        if place == Zone.OFFER + seat and card != in_question:
            shown = _show(s, seat, card, views, shown)
        elif place == Zone.HAND + seat or place == Zone.ASIDE + seat:
            hand.cards[hand.length] = card
            hand.length += 1
    for is_playable in (True, False):
        for card in hand.cards[: hand.length]:
            if shown < len(views) and meets_requirements(s, seat, card) == is_playable:
                shown = _show(s, seat, card, views, shown)


@compiled
def _show(s: MarsState, seat: int, card: int, views: Array[CardView], shown: int) -> int:
    if shown == len(views):
        return shown
    view = views[shown]
    view.is_shown = 1
    view.is_on_offer = s.cards.place[card] == Zone.OFFER + seat
    view.meets_requirements = meets_requirements(s, seat, card)
    view.price = card_price(s, seat, card) / HIGHEST_COST if card in PROJECTS else 0.0
    view.features = FEATURES[card]
    return shown + 1
