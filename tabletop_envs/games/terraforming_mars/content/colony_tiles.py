# ruff: noqa: F403, F405
"""The colony tiles."""

from collections.abc import Callable
from typing import NamedTuple

from tabletop_envs.games.terraforming_mars.content.language import *


class ColonyTile(NamedTuple):
    #: For whoever builds a colony here.
    placement: Effect
    #: For a trader, by the position of the marker.
    incomes: list[Effect]
    #: For the owner of each colony, at every trade here.
    bonus: Effect
    #: The tile is inactive until a card in play can hold this.
    activated_by: Token = Token.NONE


def _track(income: Callable[[int], Effect], *amounts: int) -> list[Effect]:
    return [income(amount) if amount else NOTHING for amount in amounts]


def _gains(resource: Resource, *amounts: int) -> list[Effect]:
    return _track(lambda amount: gain(amount, resource), *amounts)


def _adds(token: Token, *amounts: int) -> list[Effect]:
    return _track(lambda amount: add(amount, token), *amounts)


COLONY_TILES = {
    Colony.CALLISTO: ColonyTile(
        produce(1, ENERGY), _gains(ENERGY, 0, 2, 3, 5, 7, 10, 13), gain(3, ENERGY)
    ),
    Colony.CERES: ColonyTile(
        produce(1, STEEL), _gains(STEEL, 1, 2, 3, 4, 6, 8, 10), gain(2, STEEL)
    ),
    Colony.ENCELADUS: ColonyTile(
        add(3, MICROBES), _adds(MICROBES, 0, 1, 2, 3, 4, 4, 5), add(1, MICROBES), MICROBES
    ),
    Colony.EUROPA: ColonyTile(
        ocean(),
        [produce(1, r) for r in (MC, MC, ENERGY, ENERGY, PLANTS, PLANTS, PLANTS)],
        gain(1, MC),
    ),
    Colony.GANYMEDE: ColonyTile(
        produce(1, PLANTS), _gains(PLANTS, 0, 1, 2, 3, 4, 5, 6), gain(1, PLANTS)
    ),
    Colony.IO: ColonyTile(produce(1, HEAT), _gains(HEAT, 2, 3, 4, 6, 8, 10, 13), gain(2, HEAT)),
    Colony.LUNA: ColonyTile(produce(2, MC), _gains(MC, 1, 2, 4, 7, 10, 13, 17), gain(2, MC)),
    Colony.MIRANDA: ColonyTile(
        add(1, ANIMALS), _adds(ANIMALS, 0, 1, 1, 2, 2, 3, 3), draw(1), ANIMALS
    ),
    Colony.PLUTO: ColonyTile(draw(2), _track(draw, 0, 1, 2, 2, 3, 3, 4), draw(1) + discard(1)),
    Colony.TITAN: ColonyTile(
        add(3, FLOATERS), _adds(FLOATERS, 0, 1, 1, 2, 3, 3, 4), add(1, FLOATERS), FLOATERS
    ),
    Colony.TRITON: ColonyTile(
        gain(3, TITANIUM), _gains(TITANIUM, 0, 1, 1, 2, 3, 4, 5), gain(1, TITANIUM)
    ),
}
#: The ways to pay for a trade.
TRADE_FEES = {MC: 9, ENERGY: 3, TITANIUM: 3}
