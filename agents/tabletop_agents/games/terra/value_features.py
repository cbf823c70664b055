"""Terra, as its value network sees it: by the odds of each marker, and never by a spot's name.

So the network cannot learn any card's answers. A move that ends a card is shown by the same odds,
as if the card had not yet been turned over.
"""

from typing import Annotated

from tabletop_agents.games.terra.heuristic import (
    Odds,
    Pool,
    Settings,
    chance_of_miss,
    first_marker,
    weigh_bar,
    weigh_map,
    weigh_pool,
)
from tabletop_agents.value.features import Input, ValueFeatures, never
from tabletop_envs.core import MAX_SEATS, Array, Record, compiled, count_up, seat_after
from tabletop_envs.games.terra.bars import SPACES
from tabletop_envs.games.terra.cards import MAX_CORRECT_AREAS, Difficulty
from tabletop_envs.games.terra.spots import NUM_AREAS, NUM_SPOTS, spot_on
from tabletop_envs.games.terra.state import (
    CARDS_PER_GAME,
    CORRECT_POINTS,
    MARKERS,
    NEAR_POINTS,
    QUESTIONS,
    Player,
    Tables,
    TerraState,
)

#: The map, and the card's two bars.
_PARTS = 1 + QUESTIONS
_BEST, _TRIED = 3, 4
ByPart = Annotated[Array[Input], _PARTS]
ByMarkers = Annotated[Array[Input], MARKERS]


class Spots(Record):
    """The best free spots of one part."""

    points: Annotated[Array[Input], _BEST]
    misses: Annotated[Array[Input], _BEST]


class Parts(Record):
    count: Input
    free: Annotated[Array[Input], _BEST]
    own_points: Input
    rival_points: Input


class PlayerFeatures(Record):
    is_present: Input
    is_deciding: Input
    has_passed: Input
    starts_next: Input
    knowledge: Input
    #: Over the observer with what the markers should bring, and the same as the end nears.
    lead: Input
    late_lead: Input
    in_hand: ByMarkers
    in_pool: ByMarkers
    has_marked: ByPart
    points: ByPart
    #: By the markers that will be lost for the next card: the chance of that.
    short: Annotated[Array[Input], 3]
    misses: Input
    #: The points of the free spots that it will get, if all take the best in turn.
    prospect: Input


class Features(Record):
    is_closed: Input
    cards_left: Annotated[Array[Input], CARDS_PER_GAME]
    #: The parts again, added up by who has shown a belief there: nobody, the observer alone,
    #: others alone, and both. Each comes twice, for when the observer or another moves next.
    by_marks: Annotated[Array[Parts], 8]
    difficulty: Annotated[Array[Input], len(Difficulty)]
    num_areas: Annotated[Array[Input], MAX_CORRECT_AREAS]
    free: Annotated[Array[Spots], _PARTS]
    #: The points of the best free spots of all parts, in order.
    best: Annotated[Array[Input], _PARTS * _BEST]
    players: Annotated[Array[PlayerFeatures], MAX_SEATS]


class _Ranking(Record):
    points: Annotated[Array[Input], _TRIED]


class _Copy(Record):
    state: TerraState


@compiled
def write(
    s: TerraState, before: TerraState, action: int, t: Tables, seat: int, x: Features
) -> None:
    copy = _Copy()
    x.is_closed = s.cards_scored > before.cards_scored
    copy.state = before if x.is_closed else s
    card, mover = copy.state, s.player
    if x.is_closed:
        for number, player in enumerate(card.players[: s.num_players]):
            player.placed, player.in_hand, player.has_passed = (
                s.players[number].last_placed,
                0,
                True,
            )
    card.player, odds = seat, Odds()
    _weigh(card, t, odds)
    count_up(x.cards_left, CARDS_PER_GAME - 1 - card.cards_scored)
    for places, view in enumerate(x.players[: s.num_players]):
        _write_player(card, t, odds, seat, places, view)
        view.is_deciding = seat_after(s, seat, places) == mover and not x.is_closed
    if not x.is_closed:
        x.difficulty[card.card.face.difficulty] = 1
        count_up(x.num_areas, card.card.face.num_areas)
        _write_free_spots(card, odds, x)
        _write_prospects(s, seat, x)
        _write_by_marks(s, x)
    own = x.players[0].lead
    for view in x.players[: s.num_players]:
        view.lead -= own
        view.late_lead = view.lead / (CARDS_PER_GAME - card.cards_scored) ** 0.5


@compiled
def _weigh(s: TerraState, t: Tables, odds: Odds) -> None:
    """As the mover sees them. Where the deck's answers usually lie would favour known cards."""
    trust = Settings()
    trust.trust = 0.9
    weigh_map(s, t, trust, odds)
    for question in range(QUESTIONS):
        weigh_bar(s, t, trust, question, odds)


@compiled
def narrow(s: TerraState, t: Tables, mask: Array[bool]) -> None:
    """To the best few spots of each part."""
    odds = Odds()
    _weigh(s, t, odds)
    for part in range(_PARTS):
        first, stop = _part(s, part)
        best = _Ranking().points
        for spot in range(first, stop):
            if mask[spot] and _points(odds, spot) > best[_TRIED - 1]:
                _insert(best, _points(odds, spot))
        for spot in range(first, stop):
            mask[spot] &= _points(odds, spot) >= 0.999 * best[_TRIED - 1]


@compiled
def _points(odds: Odds, spot: int) -> float:
    return (CORRECT_POINTS * odds.correct[spot] + NEAR_POINTS * odds.near[spot]) / 8


@compiled
def _part(s: TerraState, part: int) -> tuple[int, int]:
    """Its first spot, and the one after its last."""
    first = spot_on(s.card.face.bars[part - 1], 0) if part else 0
    return first, first + (SPACES if part else NUM_AREAS)


@compiled
def _write_player(
    s: TerraState, t: Tables, odds: Odds, observer: int, places: int, x: PlayerFeatures
) -> None:
    seat = seat_after(s, observer, places)
    player, is_last = s.players[seat], s.cards_scored == CARDS_PER_GAME - 1
    x.is_present, x.has_passed = 1, player.has_passed
    x.starts_next = (s.cards_scored + 1) % s.num_players == seat and not is_last
    x.knowledge, x.lead = t.minds[seat].knowledge, player.score / 8
    count_up(x.in_hand, player.in_hand * (not player.has_passed))
    count_up(x.in_pool, player.in_pool * (not is_last))
    for part in range(_PARTS):
        first, stop = _part(s, part)
        x.has_marked[part] = first_marker(player.placed, first, stop) >= 0
        for spot in player.placed.spots[: player.placed.count]:
            x.points[part] += _points(odds, spot) * (first <= spot < stop)
        x.lead += x.points[part]
    if not is_last:
        _write_losses(odds, player, x)


@compiled
def _write_losses(odds: Odds, player: Player, x: PlayerFeatures) -> None:
    chances = Pool().chances
    weigh_pool(player, odds, chances)
    for spot in player.placed.spots[: player.placed.count]:
        x.misses += chance_of_miss(odds, spot)
    for lost in range(MARKERS + 1):
        x.short[min(2, max(0, lost - 1))] += chances[lost]


class _Taken(Record):
    spots: Annotated[Array[bool], NUM_SPOTS]


@compiled
def _write_free_spots(s: TerraState, odds: Odds, x: Features) -> None:
    taken = _Taken().spots
    for player in s.players[: s.num_players]:
        for spot in player.placed.spots[: player.placed.count]:
            taken[spot] = True
    for part, free in enumerate(x.free):
        first, stop = _part(s, part)
        for spot in range(first, stop):
            points = _points(odds, spot)
            if points > free.points[_BEST - 1] and not taken[spot]:
                rank = _insert(free.points, points)
                free.misses[rank + 1 :] = free.misses[rank : _BEST - 1]
                free.misses[rank] = chance_of_miss(odds, spot)
        for points in free.points:
            if points > x.best[len(x.best) - 1]:
                _insert(x.best, points)


@compiled
def _write_by_marks(s: TerraState, x: Features) -> None:
    own, rivals = x.players[0], x.players[1 : s.num_players]
    for part, free in enumerate(x.free):
        is_shown, rival_points = False, 0.0
        for rival in rivals:
            is_shown, rival_points = (
                is_shown or rival.has_marked[part] > 0,
                rival_points + rival.points[part],
            )
        parts = x.by_marks[int(own.has_marked[part]) + 2 * is_shown + 4 * int(own.is_deciding)]
        parts.count += 1
        parts.own_points += own.points[part]
        parts.rival_points += rival_points / len(rivals)
        for rank, points in enumerate(free.points):
            parts.free[rank] += points


@compiled
def _insert(ranked: Array[Input], value: float) -> int:
    """It pushes out the last and least. Gives its rank."""
    rank = len(ranked) - 1
    while rank and ranked[rank - 1] < value:
        ranked[rank] = ranked[rank - 1]
        rank -= 1
    ranked[rank] = value
    return rank


@compiled
def _write_prospects(s: TerraState, observer: int, x: Features) -> None:
    rank = 0
    for marker in range(MARKERS):
        for places in range(s.num_players):
            seat = seat_after(s, s.player, places)
            player = s.players[seat]
            if marker < player.in_hand and not player.has_passed and rank < len(x.best):
                view = x.players[(seat - observer + s.num_players) % s.num_players]
                view.prospect += x.best[rank]
                rank += 1


VALUE_FEATURES = ValueFeatures(
    game="terra_v0",
    version=1,
    record=Features,
    write=write,
    has_luck=never,
    narrow=narrow,
    judges_endings=True,
    games=50_000,
    settings={
        "games": 128,
        "lead_scale": 15,
        "keep": 1,
        "batch_size": 512,
        "td_lambda": 0.5,
        "margin": 1,
        "width": 64,
    },
)
