"""Colours. The hues are Okabe and Ito's, which stay apart in the common colour blindnesses.

A colour is never the only sign of a fact: a piece also has a number, a letter or a shape.
"""

INK = "#20262e"
MUTED = "#5d6570"
RULE = "#cfcabd"
PAPER = "#f3f0e8"
WHITE = "#ffffff"

BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
SKY = "#56b4e9"
RED = "#d55e00"
YELLOW = "#f0e442"
#: Theirs is too near to orange for those who lack blue cones, so a seat has a darker pink.
PLUM = "#a8327d"

SEATS = BLUE, ORANGE, INK, PLUM, YELLOW, SKY


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white: 0 is white, and 1 is the colour itself."""
    return "#" + bytes(round(255 - (255 - part) * strength) for part in _parts(colour)).hex()


def ink_on(colour: str) -> str:
    """What to write with on this colour."""
    red, green, blue = _parts(colour)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else WHITE


def _parts(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))
