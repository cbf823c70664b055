"""Terra in stored files."""

from tabletop_envs.core.saving import Saving, in_layout

_NOISE_V1 = [
    ("r", "f8"),
    ("area_weights", "f8", 7),
    ("space_weights", "f8", 24),
    ("area_totals", "f8", 89),
    ("space_totals", "f8", 24),
]
_FACE_V1 = [("difficulty", "i1"), ("quarter", "i1"), ("num_areas", "i1"), ("bars", "i1", 2)]
_ANSWERS_V1 = [
    ("areas", "i1", 12),
    ("questions", [("low", "i1"), ("high", "i1"), ("figure", "f8")], 2),
    ("are_imagined", "?"),
]
_TABLES_V1 = [
    ("minds", [("has_beliefs", "?"), ("knowledge", "f8"), ("noise", _NOISE_V1, 4)], 6),
    ("num_cards", "i2"),
    ("cards", [("face", _FACE_V1), ("answers", _ANSWERS_V1)], 2000),
    ("wording", "i8"),
]

SAVING = Saving(tables_v1=lambda _, config: in_layout(config.tables, _TABLES_V1))
