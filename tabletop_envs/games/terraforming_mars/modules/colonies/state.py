"""Colonies' part of a position. It is all public, and all zero without the expansion."""

from typing import Annotated

from tabletop_envs.core import Array, Range, Record, Seat
from tabletop_envs.games.terraforming_mars.terms import MAX_SEATS, Colony

TRACK_START = 1
TRACK_END = 6
COLONIES_PER_TILE = 3
MOST_FLEETS = 4


class TileState(Record):
    is_in_play: bool
    is_active: bool
    #: The position of the marker, which is never below the number of colonies.
    track: Annotated[int, Range(0, TRACK_END)]
    colonies: Annotated[int, Range(0, COLONIES_PER_TILE)]
    #: Of those colonies, the oldest first.
    owners: Annotated[Array[Seat], COLONIES_PER_TILE]
    has_fleet: bool
    #: Whose fleet that is.
    trader: Seat


class Colonies(Record):
    tiles: Annotated[Array[TileState], len(Colony)]
    #: How many each seat has, at home or not.
    fleets: Annotated[Array[Annotated[int, Range(0, MOST_FLEETS)]], MAX_SEATS]
