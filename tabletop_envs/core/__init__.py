"""What a game is, and everything that a game's rules import. See docs/writing-a-game.md."""

from tabletop_envs.core.actions import Actions
from tabletop_envs.core.bit_sets import are_apart, has, set_of
from tabletop_envs.core.chance import Chance, below, roll, shuffle, uniform
from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.compiler.primitives import clear, lowest_bit, popcount
from tabletop_envs.core.game import Config, Game, RulesText, require
from tabletop_envs.core.header import (
    EVERYONE,
    MAX_SEATS,
    Header,
    Seat,
    Status,
    finish,
    is_deciding,
    is_over,
    seat_after,
    seats_from,
)
from tabletop_envs.core.leaders import Leaders, compete
from tabletop_envs.core.observations import Flag, Fraction, Signed, clamp, count_up
from tabletop_envs.core.options import Choice, Custom, FilePath, Integer, Switch
from tabletop_envs.core.records import Array, Byte, Float32, Range, Record, array_of

__all__ = [
    "EVERYONE",
    "MAX_SEATS",
    "Actions",
    "Array",
    "Byte",
    "Chance",
    "Choice",
    "Config",
    "Custom",
    "FilePath",
    "Flag",
    "Float32",
    "Fraction",
    "Game",
    "Header",
    "Integer",
    "Leaders",
    "Range",
    "Record",
    "RulesText",
    "Seat",
    "Signed",
    "Status",
    "Switch",
    "are_apart",
    "array_of",
    "below",
    "clamp",
    "clear",
    "compete",
    "compiled",
    "count_up",
    "finish",
    "has",
    "is_deciding",
    "is_over",
    "lowest_bit",
    "popcount",
    "require",
    "roll",
    "seat_after",
    "seats_from",
    "set_of",
    "shuffle",
    "uniform",
]
