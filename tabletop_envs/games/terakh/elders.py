"""Wounds, players who are put out, and the end of the game."""

from tabletop_envs.core import Leaders, compete, compiled, finish, has, popcount
from tabletop_envs.games.terakh.board import is_own, remove, tile_count
from tabletop_envs.games.terakh.deck import discard_hand, hand_over
from tabletop_envs.games.terakh.state import HIT_POINTS, Downfall, TerakhState


@compiled
def is_in(s: TerakhState, seat: int) -> bool:
    return s.players[seat].hit_points > 0


@compiled
def is_wounded(s: TerakhState, seat: int) -> bool:
    return s.players[seat].hit_points < HIT_POINTS


@compiled
def seats_in(s: TerakhState) -> int:
    """The set of seats whose Elders still stand."""
    seats = 0
    for seat in range(s.num_players):
        seats |= is_in(s, seat) << seat
    return seats


@compiled
def wound(s: TerakhState, victims: int, by: int, cause: Downfall) -> None:
    """Each Elder in a set loses 1 hit point, all at once. The last one standing wins."""
    for seat in range(s.num_players):
        if has(victims, seat):
            s.players[seat].hit_points -= 1
            if not is_in(s, seat):
                put_out(s, seat, by, cause)
    if not is_in(s, by):
        discard_hand(s, by)
    if popcount(seats_in(s)) <= 1:
        finish(s, seats_in(s))


@compiled
def put_out(s: TerakhState, seat: int, by: int, cause: Downfall) -> None:
    """The units leave the board, and the cards go to whoever did it."""
    s.players[seat].downfall = cause
    s.players[seat].has_wild_rune = False
    for tile in range(tile_count(s)):
        if is_own(s.tiles[tile], seat):
            remove(s, tile)
    if by != seat:
        hand_over(s, seat, by)


@compiled
def finish_on_hit_points(s: TerakhState) -> None:
    best = Leaders()
    for seat in range(s.num_players):
        compete(best, seat, s.players[seat].hit_points)
    finish(s, best.seats)
