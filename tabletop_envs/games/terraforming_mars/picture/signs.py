"""The signs that several parts of the picture share."""

from tabletop_envs.core.drawing import Disc, Picture, Point
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.games.terraforming_mars.terms import NEUTRAL, Resource

RESOURCE_FILLS = {
    Resource.MC: colours.YELLOW,
    Resource.STEEL: "#8a6240",
    Resource.TITANIUM: colours.INK,
    Resource.PLANTS: colours.GREEN,
    Resource.ENERGY: colours.PINK,
    Resource.HEAT: colours.RED,
}


def draw_owner(picture: Picture, owner: int, at: Point, radius: float) -> None:
    if owner == NEUTRAL:
        picture.label("n", Disc(at, radius), colours.RULE, radius * 1.25, colours.WHITE)
    else:
        picture.token(owner, at, radius)
