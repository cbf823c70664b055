# ruff: noqa: F403, F405
"""The standard projects, and the conversion of heat."""

from typing import NamedTuple

from tabletop_envs.games.terraforming_mars.content.colonies import BUILD_COLONY
from tabletop_envs.games.terraforming_mars.content.language import *


class StandardProject(NamedTuple):
    cost: int
    effect: Effect
    module: Module = Module.BASE


STANDARD_PROJECTS = {
    "Power Plant": StandardProject(11, produce(1, ENERGY)),
    "Asteroid": StandardProject(14, raise_temperature()),
    "Aquifer": StandardProject(18, ocean()),
    "Greenery": StandardProject(23, greenery()),
    "City": StandardProject(25, city() + produce(1, MC)),
    "Air Scrapping": StandardProject(15, raise_venus(), Module.VENUS),
    "Buffer Gas": StandardProject(16, rating(1)),
    "Build Colony": StandardProject(17, BUILD_COLONY, Module.COLONIES),
}
HEAT_CONVERSION = spend(8, HEAT) + raise_temperature()
