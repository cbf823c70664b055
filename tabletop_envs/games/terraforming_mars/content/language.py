# ruff: noqa: F403
"""Every word that a declaration can use. A file of cards imports all of them."""

from tabletop_envs.games.terraforming_mars.content.amounts import *
from tabletop_envs.games.terraforming_mars.content.card import *
from tabletop_envs.games.terraforming_mars.content.effects import *
from tabletop_envs.games.terraforming_mars.content.lasting import *
from tabletop_envs.games.terraforming_mars.terms import *
from tabletop_envs.games.terraforming_mars.terms import Resource, Tag, Token

MC, STEEL, TITANIUM, PLANTS, ENERGY, HEAT = Resource
BUILDING, SPACE, SCIENCE, POWER, EARTH, JOVIAN, PLANT, MICROBE, ANIMAL, CITY, VENUS, WILD = Tag
MICROBES, ANIMALS, FLOATERS = Token.MICROBES, Token.ANIMALS, Token.FLOATERS
LIFE = [PLANT, MICROBE, ANIMAL]
