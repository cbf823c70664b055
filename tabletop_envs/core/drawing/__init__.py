"""All that a game needs to draw its picture. See docs/writing-a-game.md."""

from tabletop_envs.core.drawing import palette
from tabletop_envs.core.drawing.lettering import font_file, printable, width_of
from tabletop_envs.core.drawing.picture import Picture
from tabletop_envs.core.drawing.shapes import Box, Disc, Line, Point, Polygon, Shape

__all__ = [
    "Box",
    "Disc",
    "Line",
    "Picture",
    "Point",
    "Polygon",
    "Shape",
    "font_file",
    "palette",
    "printable",
    "width_of",
]
