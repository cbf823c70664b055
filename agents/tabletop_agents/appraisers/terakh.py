"""Terakh, between two turns. Its points are hit points."""

from enum import IntEnum

from tabletop_agents.appraiser import Appraiser, Reading
from tabletop_agents.heuristics.terakh.worth import (
    Elders,
    Settings,
    find_elders,
    place_worth,
    steps_to_prey,
)
from tabletop_envs.core import MAX_SEATS, Array, compiled
from tabletop_envs.games.terakh.board import is_own, orb_held_on, tile_count
from tabletop_envs.games.terakh.state import HIT_POINTS, TerakhState, Unit
from tabletop_envs.games.terakh.tables import Tables


class Sign(IntEnum):
    HIT_POINTS = 0
    LAST_HIT_POINT = 1
    GUARDS = 2
    READY_INKAS = 3
    IDOLS = 4
    A_MODS = 5
    D_MODS = 6
    CARDS = 7
    WILD_RUNE = 8
    #: What the heuristic thinks of the places of its Elder, its Inkas and its Idols.
    SHELTER = 9
    INKA_PLACES = 10
    IDOL_PLACES = 11
    BESIDE_PREY = 12
    #: Whether it is about to move, and if so, those worths once more.
    TO_MOVE = 13
    SHELTER_TO_MOVE = 14
    PLACES_TO_MOVE = 15
    BESIDE_PREY_TO_MOVE = 16


WORTHS = {
    Sign.HIT_POINTS: (0.999, 1.024, 1.13),
    Sign.LAST_HIT_POINT: (0.113, 0.113, 0.224),
    Sign.GUARDS: (0.24, 0.219, 0.001),
    Sign.READY_INKAS: (0.199, 0.159, 0.024),
    Sign.IDOLS: (0.397, 0.259, 0.031),
    Sign.A_MODS: (0.166, 0.122, 0.023),
    Sign.D_MODS: (0.178, 0.1, 0.069),
    Sign.CARDS: (0.15, 0.086, 0.006),
    Sign.WILD_RUNE: (-0.041, 0.197, 0.201),
    Sign.SHELTER: (0.063, 0.203, 0.032),
    Sign.INKA_PLACES: (0.181, 0.075, 0.065),
    Sign.IDOL_PLACES: (0.063, -0.015, 0.047),
    Sign.BESIDE_PREY: (0.153, 0.068, 0.001),
    Sign.TO_MOVE: (0.115, 0.254, 0.05),
    Sign.SHELTER_TO_MOVE: (-0.243, -0.077, -0.172),
    Sign.PLACES_TO_MOVE: (0.001, 0.002, 0.027),
    Sign.BESIDE_PREY_TO_MOVE: (-0.028, -0.005, 0.002),
}


@compiled
def stage(s: TerakhState) -> int:
    return s.round * MAX_SEATS + s.active


@compiled
def read(s: TerakhState, t: Tables, w: Settings, seat: int, reading: Reading) -> None:
    player, signs, lost = s.players[seat], reading.signs, 0
    for other in s.players[: s.num_players]:
        lost += HIT_POINTS - other.hit_points
    reading.progress = min(1.0, lost / (s.num_players * (HIT_POINTS - 1)))
    if not player.hit_points:
        return
    signs[Sign.HIT_POINTS] = player.hit_points
    signs[Sign.LAST_HIT_POINT] = player.hit_points == 1
    signs[Sign.CARDS] = sum(player.hand)
    signs[Sign.WILD_RUNE] = player.has_wild_rune
    active, s.active = s.active, seat  # the heuristic rates places for the active player
    _read_units(s, t, w, signs)
    s.active = active
    if active == seat:
        signs[Sign.TO_MOVE] = 1
        signs[Sign.SHELTER_TO_MOVE] = signs[Sign.SHELTER]
        signs[Sign.PLACES_TO_MOVE] = signs[Sign.INKA_PLACES] + signs[Sign.IDOL_PLACES]
        signs[Sign.BESIDE_PREY_TO_MOVE] = signs[Sign.BESIDE_PREY]


@compiled
def _read_units(s: TerakhState, t: Tables, w: Settings, signs: Array[float]) -> None:
    elders = Elders()
    find_elders(s, elders)
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if not is_own(tile, s.active):
            continue
        worth = place_worth(s, t, w, elders, number, number)
        if tile.unit == Unit.ELDER:
            signs[Sign.SHELTER] = worth
            continue
        signs[Sign.BESIDE_PREY] += steps_to_prey(s, t, elders, number) == 1
        if tile.unit == Unit.IDOL:
            orb = s.orbs[orb_held_on(s, number)]
            signs[Sign.IDOLS] += 1
            signs[Sign.IDOL_PLACES] += worth
            signs[Sign.A_MODS] += orb.a_mods
            signs[Sign.D_MODS] += orb.d_mods
        else:
            signs[Sign.GUARDS if tile.unit == Unit.GUARD else Sign.READY_INKAS] += 1
            signs[Sign.INKA_PLACES] += worth


APPRAISER = Appraiser("terakh_v0", read, stage, WORTHS)
