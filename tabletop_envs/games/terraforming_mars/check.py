"""What holds in every position."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tabletop_envs.core import Config, are_apart, is_over, require
from tabletop_envs.core.records import bytes_of
from tabletop_envs.games.terraforming_mars.card_sets import (
    DECKS,
    EVERY_CARD,
    Listing,
    as_integer,
    cards_of,
    contains,
    members,
)
from tabletop_envs.games.terraforming_mars.check_tasks import check_tasks
from tabletop_envs.games.terraforming_mars.content.catalog import (
    BEGINNER_CORPORATION,
    CATALOG,
    CORPORATIONS,
    NUM_CARDS,
    PROJECTS,
)
from tabletop_envs.games.terraforming_mars.geography import ALL_HEXES
from tabletop_envs.games.terraforming_mars.modules.colonies.check import check_colonies
from tabletop_envs.games.terraforming_mars.modules.turmoil.check import check_senate
from tabletop_envs.games.terraforming_mars.rules.goals import MOST_GOALS, goals_in_play
from tabletop_envs.games.terraforming_mars.rules.opening import is_in_game
from tabletop_envs.games.terraforming_mars.rules.plays import add_to_tableau
from tabletop_envs.games.terraforming_mars.rules.research import money_to_shop
from tabletop_envs.games.terraforming_mars.rules.sites import map_of
from tabletop_envs.games.terraforming_mars.rules.tracks import steps_left
from tabletop_envs.games.terraforming_mars.state import (
    NUM_PLACES,
    ONLOOKER,
    MarsState,
    Tableau,
    Tables,
    Variant,
    Zone,
    owner_of,
    pile,
    pile_size,
)
from tabletop_envs.games.terraforming_mars.tables import CARDS
from tabletop_envs.games.terraforming_mars.terms import (
    MAX_SEATS,
    NEUTRAL,
    NO_CARD,
    NOBODY,
    Deck,
    Op,
    Parameter,
    Phase,
    Resource,
    Site,
    Tile,
)

#: The cards that put another tile on a hex for oceans, of which a map has three to spare.
_TAKE_THE_SEA = [
    number
    for number, card in enumerate(CATALOG)
    for clause in card.play.clauses
    if (clause.op, clause.how) == (Op.PLACE, Site.OCEAN_HEX)
]


@lru_cache
def _cards_of(variant_bytes: bytes) -> set[int]:
    variant = Variant()
    bytes_of(variant)[:] = variant_bytes
    return {card for card in range(NUM_CARDS) if is_in_game(variant, card)}


def _numbers(tableau: Tableau) -> NDArray[np.int16]:
    return np.frombuffer(bytes_of(tableau), np.int16)


@lru_cache(maxsize=4 * NUM_CARDS)
def _tableau_of(card: int, differences: bytes) -> NDArray[np.int16]:
    s, tableau = MarsState(variant=Variant(is_changed=True)), Tableau()
    bytes_of(s.cards.differences)[:] = differences
    add_to_tableau(s, tableau, card)
    return _numbers(tableau)


def check(s: MarsState, config: Config[Tables]) -> None:
    require(s.variant == config.tables.variant, "the variant is that of the options")
    require(s.cards.differences == config.tables.differences, "the cards are those of the options")
    require(s.first_player < s.num_players and s.generation > 0, "a generation is under way")
    require(s.temperature % 2 == s.venus % 2 == 0, "temperature and Venus move in steps of 2")
    goals = set(goals_in_play(s))
    claimed = {goal for goal, owner in enumerate(s.milestones) if owner != NOBODY}
    funded = {goal for goal, is_funded in enumerate(s.funded) if is_funded}
    require(claimed | funded <= goals, "milestones and awards are those of this game")
    require(max(len(claimed), len(funded)) <= MOST_GOALS, "three of each can be taken")
    require(max(s.milestones) < s.num_players, "milestones belong to players")
    places = list(bytes_of(s.cards.place))
    _check_cards(s, places)
    for seat in range(s.num_players):
        _check_player(s, seat, places)
    _check_board(s)
    check_senate(s)
    check_colonies(s)
    if not is_over(s):
        check_tasks(s)


def _check_cards(s: MarsState, places: list[int]) -> None:
    cards = s.cards
    in_game = {card for card, place in enumerate(places) if place != Zone.OUT}
    require(in_game == _cards_of(bytes(bytes_of(s.variant))), "cards are conserved")
    seats = {(place - Zone.HAND) % MAX_SEATS for place in places if place >= Zone.HAND}
    require(
        seats <= {*range(s.num_players)} and Zone.IN_TRANSIT not in places, "cards have a place"
    )
    true = [as_integer(there) for there in cards.at]
    listed = [0] * NUM_PLACES
    for card, place in enumerate(places):
        listed[place] |= 1 << card
    require(true == listed, "each card is in the one pile that its place names")
    for deck in Deck:
        order = [cards.order[slot] for slot in cards_of(deck)[: pile_size(s, deck, Zone.DECK)]]
        require(sorted(order) == [*pile(s, deck, Zone.DECK, Listing())], "a deck holds its cards")
    public = [as_integer(suspects) for suspects in cards.suspected[ONLOOKER]]
    absent = (
        public[p]
        for p in range(Zone.HAND, NUM_PLACES)
        if (p - Zone.HAND) % MAX_SEATS >= s.num_players
    )
    require(not any(absent), "no card could be with a seat that is not in the game")
    is_open = public[Zone.OUT] == true[Zone.OUT] and public[Zone.TABLE :] == true[Zone.TABLE :]
    face_up = true[Zone.OUT] + sum(true[Zone.TABLE :])
    is_open &= not any(suspects & face_up for suspects in public[Zone.DECK : Zone.TABLE])
    require(is_open, "everybody knows the cards on the table")
    for seat in range(s.num_players):
        suspected = [as_integer(suspects) for suspects in cards.suspected[seat]]
        seen = [Zone.OUT, Zone.HAND + seat, Zone.OFFER + seat, Zone.ASIDE + seat]
        seen += range(Zone.TABLE, NUM_PLACES)
        in_sight = sum(true[place] for place in seen)
        for place, (there, private, shared) in enumerate(zip(true, suspected, public, strict=True)):
            is_true = (
                private == there if place in seen else there & ~private == private & in_sight == 0
            )
            require(is_true and private & ~shared == 0, "what a seat knows of the cards is true")
    for card, tokens in enumerate(cards.tokens):
        if tokens:
            require(CARDS[card].holds and places[card] >= Zone.TABLE, "resources lie on holders")
    for card in members(cards.used, EVERY_CARD, Listing()):
        require(CARDS[card].action and places[card] >= Zone.TABLE, "a used card has an action")
    is_shown = s.just_played in (NO_CARD, BEGINNER_CORPORATION)
    require(is_shown or places[s.just_played] >= Zone.TABLE, "the card just played is on the table")
    on_offer = sum(true[Zone.OFFER : Zone.ASIDE]) & as_integer(DECKS[Deck.PROJECTS])
    require(as_integer(cards.wanted) & ~on_offer == 0, "only projects on offer are wanted")
    unused = bytes_of(cards.moves[cards.num_moves :])
    require(not np.frombuffer(unused, np.uint8).any(), "the log of moves ends where it says")


def _check_player(s: MarsState, seat: int, places: list[int]) -> None:
    player = s.players[seat]
    played = [card for card, place in enumerate(places) if place == Zone.TABLE + seat]
    differences = bytes(bytes_of(s.cards.differences))
    sums = sum((_tableau_of(card, differences) for card in played), _numbers(Tableau()))
    require(np.array_equal(_numbers(player.tableau), sums), "a tableau sums up the played cards")
    require(min(player.production[Resource.STEEL :]) >= 0, "only mc production can be negative")
    shown = [card for card in played if card in CORPORATIONS] or [NO_CARD]
    if player.corporation != BEGINNER_CORPORATION:
        require(shown == [player.corporation], "a player has one corporation")
    require(s.phase == Phase.SETUP or player.corporation != NO_CARD, "corporations are founded")
    require(not player.owes_first_action or shown != [NO_CARD], "a first action is a corporation's")
    offered = [card for card in PROJECTS if places[card] == Zone.OFFER + seat]
    require(player.considered <= len(offered), "only cards on offer are considered")
    require(
        not any(contains(s.cards.wanted, c) for c in offered[player.considered :]),
        "buying is in order",
    )
    if player.considered:
        require(money_to_shop(s, seat) >= 0, "the cards to be bought can be paid for")


def _check_board(s: MarsState) -> None:
    board = s.board

    require(are_apart(board.tiles) and sum(board.tiles) == ALL_HEXES, "a hex has one tile at most")
    ownable = ALL_HEXES - board.tiles[Tile.NONE] - board.tiles[Tile.OCEAN]
    require(
        are_apart(board.owned) and sum(board.owned) == ownable, "tiles but oceans have an owner"
    )
    require(
        are_apart([*board.claimed, ALL_HEXES - board.tiles[Tile.NONE]]), "claims are free hexes"
    )
    absent = [*board.owned[s.num_players : NEUTRAL], *board.claimed[s.num_players :]]
    require(not any(absent) and max(board.outposts) < s.num_players, "owners are in the game")
    require(steps_left(s, Parameter.OCEANS) >= 0, "there are nine oceans")
    sea = map_of(s).sea
    require(not any(claims & sea for claims in board.claimed), "claims are on land")
    tasks = [] if is_over(s) else [*s.stack[: s.depth], s.task]
    due = sum((task.step.op, task.step.how) == (Op.PLACE, Site.OCEAN_HEX) for task in tasks)
    allowed = sum(owner_of(s, card) != NOBODY for card in _TAKE_THE_SEA)
    taken = (sea & ownable).bit_count() + due
    require(taken <= allowed, "a hex for oceans takes another tile only through a card")
