"""Terra, as its value network sees it: by the odds of each marker, and never by a spot's name.

So the network cannot learn any card's answers. A move that ends a card is shown by the same odds,
as if the card had not yet been turned over.
"""

from typing import Annotated

from tabletop_agents.games.terra.heuristic import (
    Odds,
    Pool,
    chance_of_miss,
    first_marker,
    weigh_pool,
)
from tabletop_agents.games.terra.value_odds import (
    PARTS,
    Notes,
    add_odds,
    infer,
    notes_for,
    reckoning_of,
    spots_of,
)
from tabletop_agents.value.features import Input, ValueFeatures, never
from tabletop_envs.core import MAX_SEATS, Array, Record, compiled, count_up, seat_after
from tabletop_envs.games.terra.cards import MAX_CORRECT_AREAS, Difficulty
from tabletop_envs.games.terra.state import (
    CARDS_PER_GAME,
    CORRECT_POINTS,
    MARKERS,
    NEAR_POINTS,
    Player,
    TerraState,
)

#: The points that an input of 1 stands for.
_UNIT = 8
_BEST, _TRIED = 3, 4
ByPart = Annotated[Array[Input], PARTS]
ByMarkers = Annotated[Array[Input], MARKERS]


class Spots(Record):
    """The best free spots of one part."""

    points: Annotated[Array[Input], _BEST]
    misses: Annotated[Array[Input], _BEST]
    #: The same points if a rival who has not shown its belief there moves first.
    foreseen: Annotated[Array[Input], _BEST]


class Parts(Record):
    count: Input
    free: Annotated[Array[Input], _BEST]
    foreseen: Annotated[Array[Input], _BEST]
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
    free: Annotated[Array[Spots], PARTS]
    #: The points of the best free spots of all parts, in order.
    best: Annotated[Array[Input], PARTS * _BEST]
    best_foreseen: Annotated[Array[Input], PARTS * _BEST]
    #: For when the observer or another moves next: the most that the observer gains by being the
    #: first in a part, and the most that it loses.
    urgency: Annotated[Array[Input], 4]
    players: Annotated[Array[PlayerFeatures], MAX_SEATS]


class _Ranking(Record):
    points: Annotated[Array[Input], _TRIED]


class _Copy(Record):
    state: TerraState


@compiled
def write(s: TerraState, before: TerraState, action: int, t: Notes, seat: int, x: Features) -> None:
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
    odds = Odds()
    _weigh(card, t, seat, odds)
    count_up(x.cards_left, CARDS_PER_GAME - 1 - card.cards_scored)
    for places, view in enumerate(x.players[: s.num_players]):
        _write_player(card, t, odds, seat, places, view)
        view.is_deciding = seat_after(s, seat, places) == mover and not x.is_closed
    if not x.is_closed:
        x.difficulty[card.card.face.difficulty] = 1
        count_up(x.num_areas, card.card.face.num_areas)
        _write_free_spots(card, t, seat, odds, x)
        _write_prospects(s, seat, x)
        _write_by_marks(s, x)
    own = x.players[0].lead
    for view in x.players[: s.num_players]:
        view.lead -= own
        view.late_lead = view.lead / (CARDS_PER_GAME - card.cards_scored) ** 0.5


@compiled
def _weigh(s: TerraState, t: Notes, seat: int, odds: Odds) -> None:
    for part in range(PARTS):
        add_odds(s, reckoning_of(s, t, seat, part), odds)


@compiled
def narrow(s: TerraState, t: Notes, mask: Array[bool]) -> None:
    """To the best few spots of each part."""
    odds = Odds()
    _weigh(s, t, s.player, odds)
    for part in range(PARTS):
        first, stop = spots_of(s, part)
        best = _Ranking().points
        for spot in range(first, stop):
            if mask[spot]:
                _insert(best, _points(odds, spot))
        for spot in range(first, stop):
            mask[spot] &= _points(odds, spot) >= 0.999 * best[_TRIED - 1]


@compiled
def stops_search(s: TerraState) -> bool:
    """Only the mover is still placing, so the card may be turned over next."""
    for seat, player in enumerate(s.players[: s.num_players]):
        if seat != s.player and not player.has_passed:
            return False
    return True


@compiled
def _points(odds: Odds, spot: int) -> float:
    return (CORRECT_POINTS * odds.correct[spot] + NEAR_POINTS * odds.near[spot]) / _UNIT


@compiled
def _write_player(
    s: TerraState, t: Notes, odds: Odds, observer: int, places: int, x: PlayerFeatures
) -> None:
    seat = seat_after(s, observer, places)
    player, is_last = s.players[seat], s.cards_scored == CARDS_PER_GAME - 1
    x.is_present, x.has_passed = 1, player.has_passed
    x.starts_next = (s.cards_scored + 1) % s.num_players == seat and not is_last
    x.knowledge, x.lead = t.minds[seat].knowledge, player.score / _UNIT
    count_up(x.in_hand, player.in_hand * (not player.has_passed))
    count_up(x.in_pool, player.in_pool * (not is_last))
    for part in range(PARTS):
        first, stop = spots_of(s, part)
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


@compiled
def _write_free_spots(s: TerraState, t: Notes, seat: int, odds: Odds, x: Features) -> None:
    for part, free in enumerate(x.free):
        first, stop = spots_of(s, part)
        reckoning = reckoning_of(s, t, seat, part)
        for spot in range(first, stop):
            points = _points(odds, spot)
            if points > free.points[_BEST - 1] and not reckoning.taken[spot - first]:
                rank = _insert(free.points, points)
                free.misses[rank + 1 :] = free.misses[rank : _BEST - 1]
                free.misses[rank] = chance_of_miss(odds, spot)
        forecast, free.foreseen = reckoning.forecast, free.points
        if forecast.claim:
            free.foreseen[0] = forecast.claim / _UNIT
            for rank, reply in enumerate(forecast.replies, 1):
                free.foreseen[rank] = reply / _UNIT
        for rank in range(_BEST):
            _insert(x.best, free.points[rank])
            _insert(x.best_foreseen, free.foreseen[rank])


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
            parts.foreseen[rank] += free.foreseen[rank]
        edge, turn = 4 * (free.points[0] - free.foreseen[1]), 2 * int(own.is_deciding)
        x.urgency[turn] = max(x.urgency[turn], edge)
        x.urgency[turn + 1] = max(x.urgency[turn + 1], -edge)


@compiled
def _insert(ranked: Array[Input], value: float) -> int:
    """It pushes out the last and least, if it is more. Gives its rank."""
    rank = len(ranked) - 1
    if value <= ranked[rank]:
        return len(ranked)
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
    version=2,
    record=Features,
    tables=notes_for,
    write=write,
    has_luck=never,
    narrow=narrow,
    infer=infer,
    stops_search=stops_search,
    judges_endings=True,
    games=30_000,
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
