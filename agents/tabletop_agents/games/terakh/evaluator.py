"""Terakh, between two turns. Its points are hit points."""

from enum import IntEnum

from tabletop_agents.evaluator import LinearEvaluator, SeatFeatures
from tabletop_agents.games.terakh.heuristic.valuation import (
    Elders,
    Settings,
    find_elders,
    place_value,
    steps_to_prey,
)
from tabletop_envs.core import MAX_SEATS, Array, compiled
from tabletop_envs.games.terakh.board import is_own, orb_held_on, tile_count
from tabletop_envs.games.terakh.state import HIT_POINTS, TerakhState, Unit
from tabletop_envs.games.terakh.tables import Tables


class Feature(IntEnum):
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
    #: Whether it is about to move, and if so, those values once more.
    TO_MOVE = 13
    SHELTER_TO_MOVE = 14
    PLACES_TO_MOVE = 15
    BESIDE_PREY_TO_MOVE = 16


WEIGHTS = {
    Feature.HIT_POINTS: (0.999, 1.024, 1.13),
    Feature.LAST_HIT_POINT: (0.113, 0.113, 0.224),
    Feature.GUARDS: (0.24, 0.219, 0.001),
    Feature.READY_INKAS: (0.199, 0.159, 0.024),
    Feature.IDOLS: (0.397, 0.259, 0.031),
    Feature.A_MODS: (0.166, 0.122, 0.023),
    Feature.D_MODS: (0.178, 0.1, 0.069),
    Feature.CARDS: (0.15, 0.086, 0.006),
    Feature.WILD_RUNE: (-0.041, 0.197, 0.201),
    Feature.SHELTER: (0.063, 0.203, 0.032),
    Feature.INKA_PLACES: (0.181, 0.075, 0.065),
    Feature.IDOL_PLACES: (0.063, -0.015, 0.047),
    Feature.BESIDE_PREY: (0.153, 0.068, 0.001),
    Feature.TO_MOVE: (0.115, 0.254, 0.05),
    Feature.SHELTER_TO_MOVE: (-0.243, -0.077, -0.172),
    Feature.PLACES_TO_MOVE: (0.001, 0.002, 0.027),
    Feature.BESIDE_PREY_TO_MOVE: (-0.028, -0.005, 0.002),
}


@compiled
def stage(s: TerakhState) -> int:
    return s.round * MAX_SEATS + s.active


@compiled
def extract(s: TerakhState, t: Tables, w: Settings, seat: int, out: SeatFeatures) -> None:
    player, features, lost = s.players[seat], out.features, 0
    for other in s.players[: s.num_players]:
        lost += HIT_POINTS - other.hit_points
    out.progress = min(1.0, lost / (s.num_players * (HIT_POINTS - 1)))
    if not player.hit_points:
        return
    features[Feature.HIT_POINTS] = player.hit_points
    features[Feature.LAST_HIT_POINT] = player.hit_points == 1
    features[Feature.CARDS] = sum(player.hand)
    features[Feature.WILD_RUNE] = player.has_wild_rune
    active, s.active = s.active, seat  # the heuristic rates places for the active player
    _extract_units(s, t, w, features)
    s.active = active
    if active == seat:
        features[Feature.TO_MOVE] = 1
        features[Feature.SHELTER_TO_MOVE] = features[Feature.SHELTER]
        features[Feature.PLACES_TO_MOVE] = (
            features[Feature.INKA_PLACES] + features[Feature.IDOL_PLACES]
        )
        features[Feature.BESIDE_PREY_TO_MOVE] = features[Feature.BESIDE_PREY]


@compiled
def _extract_units(s: TerakhState, t: Tables, w: Settings, features: Array[float]) -> None:
    elders = Elders()
    find_elders(s, elders)
    for number, tile in enumerate(s.tiles[: tile_count(s)]):
        if not is_own(tile, s.active):
            continue
        value = place_value(s, t, w, elders, number, number)
        if tile.unit == Unit.ELDER:
            features[Feature.SHELTER] = value
            continue
        features[Feature.BESIDE_PREY] += steps_to_prey(s, t, elders, number) == 1
        if tile.unit == Unit.IDOL:
            orb = s.orbs[orb_held_on(s, number)]
            features[Feature.IDOLS] += 1
            features[Feature.IDOL_PLACES] += value
            features[Feature.A_MODS] += orb.a_mods
            features[Feature.D_MODS] += orb.d_mods
        else:
            features[Feature.GUARDS if tile.unit == Unit.GUARD else Feature.READY_INKAS] += 1
            features[Feature.INKA_PLACES] += value


EVALUATOR = LinearEvaluator("terakh_v0", extract, stage, WEIGHTS)
