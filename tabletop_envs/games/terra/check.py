"""What is true of every position of Terra."""

import math

from tabletop_envs.core import Status, require
from tabletop_envs.games.terra.beliefs import Weights, weigh_areas
from tabletop_envs.games.terra.config import TerraConfig
from tabletop_envs.games.terra.spots import NUM_AREAS, bar_of, reaches_into
from tabletop_envs.games.terra.state import (
    CARDS_PER_GAME,
    CORRECT_POINTS,
    MARKERS,
    NEAR_POINTS,
    Placed,
    Player,
    TableCard,
    TerraState,
)


def check(s: TerraState, config: TerraConfig) -> None:
    tables, players = config.tables, list(s.players[: s.num_players])
    has_card = s.cards_scored < CARDS_PER_GAME
    require(has_card != (s.status == Status.FINISHED), "the game ends with its sixth card")
    require(len(set(s.dealt)) == CARDS_PER_GAME, "no card comes up twice")
    require(max(s.dealt) < tables.num_cards, "every card is from the deck")
    for player in players:
        _check_player(player, s.cards_scored)
    if s.cards_scored:
        _check_card(s.last_card, tables.cards[s.dealt[s.cards_scored - 1]])
        _check_markers([player.last_placed for player in players], s.last_card)
    if has_card:
        _check_card(s.card, tables.cards[s.dealt[s.cards_scored]])
        _check_markers([player.placed for player in players], s.card)
        require(not players[s.player].has_passed, "a pass is final")
        for seat, player in enumerate(players):
            require(player.has_passed or player.in_hand > 0, "a seat with no marker has passed")
            weights = Weights()
            weigh_areas(s, tables, seat, weights.areas)
            require(any(weights.areas), "a belief fits some area in the card's quarter")


def _check_player(player: Player, cards_scored: int) -> None:
    markers = player.in_hand + player.in_pool + player.placed.count
    require(markers == MARKERS, f"a player has {MARKERS} markers")
    scored = player.correct + player.near + player.missed
    require(scored <= cards_scored * MARKERS, "only markers that were placed are scored")
    points = CORRECT_POINTS * player.correct + NEAR_POINTS * player.near
    require(player.score == points, "a score is what its markers gave")


def _check_card(card: TableCard, printed: TableCard) -> None:
    """The answers may differ from the deck's, as they do in a sampled world."""
    require(card.face == printed.face, "a card's face is the one in the deck")
    areas = list(card.answers.areas[: card.face.num_areas])
    require(len(set(areas)) == len(areas), "the correct areas differ")
    require(reaches_into(areas[0], card.face.quarter), "the main area reaches into the quarter")
    for answer in card.answers.questions:
        require(answer.high - answer.low in (0, 1), "an answer is one space, or two side by side")
        require(math.isfinite(answer.figure), "an answer is finite")


def _check_markers(placed: list[Placed], card: TableCard) -> None:
    spots = [spot for markers in placed for spot in markers.spots[: markers.count]]
    require(len(set(spots)) == len(spots), "a spot holds one marker")
    bars = {bar_of(spot) for spot in spots if spot >= NUM_AREAS}
    require(bars <= set(card.face.bars), "markers go on the card's own bars")
