"""The maps as constant tables. A set of hexes is an integer with a bit for each."""

from typing import Annotated

from tabletop_envs.core import Array, Range, Record, array_of, compiled, lowest_bit, set_of
from tabletop_envs.games.terraforming_mars.content.maps import (
    BONUS_CARD,
    BONUS_OCEAN,
    BONUS_RESOURCES,
    HEX_SIGNS,
    LAND,
    NOCTIS,
    NUM_HEXES,
    ROW_LENGTHS,
    SEA,
    VOLCANO,
    neighbours_of,
)
from tabletop_envs.games.terraforming_mars.scripts import Small
from tabletop_envs.games.terraforming_mars.terms import NO_HEX, Map, Resource

ALL_HEXES = (1 << NUM_HEXES) - 1
HexSet = Annotated[int, Range(0, ALL_HEXES)]
HexNumber = Annotated[int, Range(NO_HEX, NUM_HEXES - 1)]
SIDES = 6


class HexBonus(Record):
    resources: Annotated[Array[Small], len(Resource)]
    cards: Small


class MapFacts(Record):
    #: Neither kept for oceans nor for Noctis City.
    land: HexSet
    sea: HexSet
    noctis: HexSet
    volcanoes: HexSet
    metal: HexSet
    south_pole: HexSet
    bonuses: Annotated[Array[HexBonus], NUM_HEXES]


def _map(signs: list[str]) -> MapFacts:
    def showing(*marks: str) -> int:
        return set_of(hex_ for hex_, sign in enumerate(signs) if set(marks) & set(sign))

    facts = MapFacts(
        land=showing(LAND, VOLCANO),
        sea=showing(SEA),
        noctis=showing(NOCTIS),
        volcanoes=showing(VOLCANO),
        metal=showing("s", "t"),
        south_pole=showing(BONUS_OCEAN),
    )
    for bonus, sign in zip(facts.bonuses, signs, strict=True):
        bonus.cards = sign.count(BONUS_CARD)
        for letter, resource in BONUS_RESOURCES.items():
            bonus.resources[resource] = sign.count(letter)
    return facts


_rings = [neighbours_of(hex_) for hex_ in range(NUM_HEXES)]

MAPS: Array[MapFacts] = array_of(MapFacts, [_map(HEX_SIGNS[which]) for which in Map])
NEIGHBOURS: Array[int] = array_of(HexSet, [set_of(ring) for ring in _rings])
#: The neighbours of each hex in clockwise order, and then `NO_HEX`.
RINGS: Array[Array[int]] = array_of(
    Annotated[Array[HexNumber], SIDES], [ring + [NO_HEX] * (SIDES - len(ring)) for ring in _rings]
)
#: Each row together with all those south of it.
FROM_ROW: Array[int] = array_of(
    HexSet, [ALL_HEXES & -(1 << sum(ROW_LENGTHS[:row])) for row in range(len(ROW_LENGTHS))]
)


@compiled
def around(hexes: int) -> int:
    """The hexes that touch any of these."""
    touching = 0
    while hexes:
        touching |= NEIGHBOURS[lowest_bit(hexes)]
        hexes &= hexes - 1
    return touching


@compiled
def around_two(hexes: int) -> int:
    """The hexes that touch two or more of these."""
    once = twice = 0
    while hexes:
        touching = NEIGHBOURS[lowest_bit(hexes)]
        twice |= once & touching
        once |= touching
        hexes &= hexes - 1
    return twice
