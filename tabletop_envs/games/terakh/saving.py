"""Terakh in stored files."""

from tabletop_envs.core.saving import Saving, in_layout

_AROUND_V1 = [("within", "u1", 4), ("nearest_first", "i1", 96), ("distance", "u1", 96)]
_TABLES_V1 = [
    ("max_rounds", "i2"),
    ("attack", "i1", 5),
    ("defence", "i1", 5),
    ("costs", [("mods", "i1"), ("mana", "u1")], 26),
    ("copies", "i1", 17),
    ("runes", "i1", 17),
    ("draws_clans", "?"),
    ("clans", "i1", 6),
    ("board_count", "i1"),
    ("board_chances", "f8", 94),
    ("boards", [("joins", "i1", (6, 3)), ("around", _AROUND_V1, 96)], 94),
]

SAVING = Saving(tables_v1=lambda _, config: in_layout(config.tables, _TABLES_V1))
