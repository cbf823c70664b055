"""What a game is, and everything that a game's rules import. See docs/writing-a-game.md."""

from tabletop_envs.core.actions import Actions
from tabletop_envs.core.bit_sets import are_apart, has, set_of
from tabletop_envs.core.chance import (
    Chance,
    Stream,
    below,
    checked_seed,
    combine,
    random_bits,
    roll,
    shuffle,
    uniform,
)
from tabletop_envs.core.changes import Changed, Changes
from tabletop_envs.core.compiler import compiled
from tabletop_envs.core.compiler.primitives import clear, lowest_bit, popcount
from tabletop_envs.core.dealt import Dealt, Hands, Redeal
from tabletop_envs.core.encoding import decoded
from tabletop_envs.core.events import Decision, Event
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
from tabletop_envs.core.observations import (
    Flag,
    Fraction,
    ObservationLayout,
    Signed,
    clamp,
    count_up,
)
from tabletop_envs.core.options import (
    Choice,
    Custom,
    FilePath,
    Integer,
    Number,
    Option,
    Switch,
    is_integer,
    parse_value,
    read_option,
    read_options,
    unknown,
)
from tabletop_envs.core.positions import Position, Section
from tabletop_envs.core.records import (
    Array,
    Byte,
    Float32,
    Range,
    Record,
    array_of,
    bytes_of,
    numpy_dtype,
)
from tabletop_envs.core.summary import CompiledSummary
from tabletop_envs.core.words import spelled

__all__ = [
    "EVERYONE",
    "MAX_SEATS",
    "Actions",
    "Array",
    "Byte",
    "Chance",
    "Changed",
    "Changes",
    "Choice",
    "CompiledSummary",
    "Config",
    "Custom",
    "Dealt",
    "Decision",
    "Event",
    "FilePath",
    "Flag",
    "Float32",
    "Fraction",
    "Game",
    "Hands",
    "Header",
    "Integer",
    "Leaders",
    "Number",
    "ObservationLayout",
    "Option",
    "Position",
    "Range",
    "Record",
    "Redeal",
    "RulesText",
    "Seat",
    "Section",
    "Signed",
    "Status",
    "Stream",
    "Switch",
    "are_apart",
    "array_of",
    "below",
    "bytes_of",
    "checked_seed",
    "clamp",
    "clear",
    "combine",
    "compete",
    "compiled",
    "count_up",
    "decoded",
    "finish",
    "has",
    "is_deciding",
    "is_integer",
    "is_over",
    "lowest_bit",
    "numpy_dtype",
    "parse_value",
    "popcount",
    "random_bits",
    "read_option",
    "read_options",
    "require",
    "roll",
    "seat_after",
    "seats_from",
    "set_of",
    "shuffle",
    "spelled",
    "uniform",
    "unknown",
]
