"""The three maps. Their hexes are numbered 03 to 63 in reading order.

A hex is land (.), volcanic land (^), kept for an ocean (~) or kept for Noctis City (#). Its
bonus follows: steel, titanium, plants, heat, cards, or the ocean that the south pole brings.
"""

from tabletop_envs.games.terraforming_mars.terms import Map, Resource

ROW_LENGTHS = (5, 6, 7, 8, 9, 8, 7, 6, 5)
NUM_HEXES = sum(ROW_LENGTHS)
FIRST_HEX_NUMBER = 3
LAND, VOLCANO, SEA, NOCTIS = ".^~#"
BONUS_RESOURCES = {
    "s": Resource.STEEL,
    "t": Resource.TITANIUM,
    "p": Resource.PLANTS,
    "h": Resource.HEAT,
}
BONUS_CARD, BONUS_OCEAN = "co"

_DRAWINGS = {
    Map.THARSIS: """
                .ss     ~ss     .       ~c      ~
            .       ^s      .       .       .       ~cc
        ^c      .       .       .       .       .       .s
    ^pt     .p      .p      .p      .pp     .p      .p      ~pp
^pp     .pp     #pp     ~pp     ~pp     ~pp     .pp     .pp     .pp
    .p      .pp     .p      .p      .p      ~p      ~p      ~p
        .       .       .       .       .       .p      .
            .ss     .       .c      .c      .       .t
                .s      .ss     .       .       ~tt
""",
    Map.HELLAS: """
                ~pp     .pp     .pp     .ps     .p
            ~pp     .pp     .p      .ps     .p      .p
        ~p      .p      .s      .s      .       .pp     .pc
    ~p      .p      .s      .ss     .s      ~p      ~p      .p
.c      .       .       .ss     .       ~c      ~hhh    ~       .p
    .t      .       .s      .       .       ~       ~s      .
        ~tt     .       .       .c      .       .       .t
            .s      .c      .hh     .hh     .t      .t
                .       .hh     .o      .hh     .
""",
    Map.ELYSIUM: """
                ~       ~t      ~c      ~s      .c
            ^t      .       .       ~       ~       .ss
        ^tt     .       .c      .       ~p      ~       ^ccc
    .p      .p      .p      ~pp     .p      ~p      ~p      .ps
.pp     .pp     .pp     ~pp     .pp     .ppp    .pp     .pp     ^pt
    .s      .p      .p      .p      .p      .p      .p      .
        .t      .s      .       .       .s      .       .
            .ss     .       .       .       .ss     .
                .s      .       .c      .c      .ss
""",
}
HEX_SIGNS = {which: drawing.split() for which, drawing in _DRAWINGS.items()}

#: Each hex's row, and its distance from the middle of the row in half hexes.
HEX_POINTS = [(row, x) for row, size in enumerate(ROW_LENGTHS) for x in range(1 - size, size, 2)]
_CLOCKWISE = ((-1, -1), (-1, 1), (0, 2), (1, 1), (1, -1), (0, -2))


def neighbours_of(hex_: int) -> list[int]:
    """Clockwise from the upper left."""
    row, x = HEX_POINTS[hex_]
    points = [(row + down, x + right) for down, right in _CLOCKWISE]
    return [HEX_POINTS.index(point) for point in points if point in HEX_POINTS]


def hex_name(hex_: int) -> str:
    return f"{hex_ + FIRST_HEX_NUMBER:02}"
