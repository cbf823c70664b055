"""Terra's rules: place, score, next card."""

from tabletop_envs.core import Array, Leaders, below, clear, compete, compiled, finish, seat_after
from tabletop_envs.games.terra.bars import SPACES
from tabletop_envs.games.terra.beliefs import draw_belief
from tabletop_envs.games.terra.spots import MAP, NUM_AREAS, PASS, bar_of, space_of, spot_on
from tabletop_envs.games.terra.state import (
    CARDS_PER_GAME,
    CORRECT_POINTS,
    FEWEST_MARKERS,
    MARKERS,
    NEAR_POINTS,
    Player,
    TableCard,
    Tables,
    TerraState,
)


@compiled
def start(s: TerraState, t: Tables) -> None:
    for player in s.players[: s.num_players]:
        player.in_hand = MARKERS
    deal_cards(s, t, 0)
    turn_up_card(s, t)


@compiled
def start_player(s: TerraState) -> int:
    """Seat 0 starts, and the start player moves one seat clockwise with each card."""
    return s.cards_scored % s.num_players


@compiled
def deal_cards(s: TerraState, t: Tables, first: int) -> None:
    """Draw the game's cards from `first` on, each different from those before it."""
    for place in range(first, CARDS_PER_GAME):
        number = below(s, t.num_cards)
        while number in s.dealt[:place]:
            number = below(s, t.num_cards)
        s.dealt[place] = number


@compiled
def turn_up_card(s: TerraState, t: Tables) -> None:
    s.card = t.cards[s.dealt[s.cards_scored]]
    for seat in range(s.num_players):
        draw_belief(s, t, seat)
    s.player = start_player(s)


@compiled
def legal(s: TerraState, t: Tables, mask: Array[bool]) -> None:
    """Any free area, or free space of the card's two bars. The first marker is compulsory."""
    for area in range(NUM_AREAS):
        mask[area] = True
    for bar in s.card.face.bars:
        for space in range(SPACES):
            mask[spot_on(bar, space)] = True
    for player in s.players[: s.num_players]:
        for spot in player.placed.spots[: player.placed.count]:
            mask[spot] = False
    mask[PASS] = s.players[s.player].placed.count > 0


@compiled
def apply(s: TerraState, t: Tables, action: int) -> None:
    """Place or pass, round and round, until all have passed. A pass is final for this card."""
    player = s.players[s.player]
    if action != PASS:
        player.placed.spots[player.placed.count] = action
        player.placed.count += 1
        player.in_hand -= 1
    player.has_passed = action == PASS or player.in_hand == 0
    for places in range(1, s.num_players + 1):
        seat = seat_after(s, s.player, places)
        if not s.players[seat].has_passed:
            s.player = seat
            return
    end_card(s, t)


@compiled
def end_card(s: TerraState, t: Tables) -> None:
    for player in s.players[: s.num_players]:
        score_markers(player, s.card)
        clear(player.belief)
        player.has_passed = False
    s.last_card = s.card
    clear(s.card)
    s.cards_scored += 1
    if s.cards_scored == CARDS_PER_GAME:
        finish(s, leaders(s))
        return
    for player in s.players[: s.num_players]:
        refill(player)
    turn_up_card(s, t)


@compiled
def points_for(card: TableCard, spot: int) -> int:
    """7 on a correct spot. Otherwise 3 next to one, however many it touches."""
    distance = distance_to_answer(card, spot)
    if distance == 0:
        return CORRECT_POINTS
    return NEAR_POINTS if distance == 1 else 0


@compiled
def distance_to_answer(card: TableCard, spot: int) -> int:
    """In borders on the map, or in spaces on one of the card's bars."""
    if spot < NUM_AREAS:
        nearest = NUM_AREAS
        for area in card.answers.areas[: card.face.num_areas]:
            nearest = min(nearest, MAP[spot].distance[area])
        return nearest
    answer = card.answers.questions[0 if bar_of(spot) == card.face.bars[0] else 1]
    return max(0, answer.low - space_of(spot), space_of(spot) - answer.high)


@compiled
def score_markers(player: Player, card: TableCard) -> None:
    """Scoring markers go home, and the others go to the pool."""
    for spot in player.placed.spots[: player.placed.count]:
        points = points_for(card, spot)
        player.score += points
        if points == 0:
            player.in_pool += 1
            player.missed += 1
        else:
            player.in_hand += 1
            player.correct += points == CORRECT_POINTS
            player.near += points == NEAR_POINTS
    player.last_placed = player.placed
    clear(player.placed)


@compiled
def refill(player: Player) -> None:
    """Take one marker back from the pool, and more if needed to hold 3."""
    taken = min(player.in_pool, max(1, FEWEST_MARKERS - player.in_hand))
    player.in_pool -= taken
    player.in_hand += taken


@compiled
def leaders(s: TerraState) -> int:
    """The set of seats with the most points."""
    best = Leaders()
    for seat in range(s.num_players):
        compete(best, seat, s.players[seat].score)
    return best.seats


@compiled
def score(s: TerraState, t: Tables, seat: int) -> int:
    return s.players[seat].score
