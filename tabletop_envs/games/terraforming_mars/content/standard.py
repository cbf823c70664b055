# ruff: noqa: F403, F405
"""The standard projects, each with its cost in mc, and the conversion of heat."""

from tabletop_envs.games.terraforming_mars.content.language import *

STANDARD_PROJECTS = {
    "Power Plant": (11, produce(1, ENERGY)),
    "Asteroid": (14, raise_temperature()),
    "Aquifer": (18, ocean()),
    "Greenery": (23, greenery()),
    "City": (25, city() + produce(1, MC)),
    "Air Scrapping": (15, raise_venus()),
    "Buffer Gas": (16, rating(1)),
}
HEAT_CONVERSION = spend(8, HEAT) + raise_temperature()
