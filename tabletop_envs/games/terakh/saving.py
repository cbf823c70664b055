"""Terakh in stored files."""

from tabletop_envs.core.saving import Forms, Names, Rows, Saving, in_layout
from tabletop_envs.games.terakh.actions import tile_name
from tabletop_envs.games.terakh.state import MOST_TILES, Card, TerakhState, TileNumber

_TILES = Names("tile", map(tile_name, range(MOST_TILES)))
_BY_CARD = Rows(Names("card", Card.__members__))

FORMS: Forms = {
    TileNumber: _TILES,
    "TerakhState.tiles": Rows(_TILES),
    "Player.hand": _BY_CARD,
    "Player.seen": _BY_CARD,
    "Bequest.cards": _BY_CARD,
}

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


def recall_v1(s: TerakhState, replayed: TerakhState) -> None:
    s.bequests = replayed.bequests


SAVING = Saving(
    forms=lambda _: FORMS,
    recall_v1=recall_v1,
    tables_v1=lambda _, config: in_layout(config.tables, _TABLES_V1),
)
