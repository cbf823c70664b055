"""The `changes` option: the rows of the three tables, with a name for each of their values."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.core import Changes, Custom, Integer, Option, Switch
from tabletop_envs.games.terakh import house
from tabletop_envs.games.terakh.state import MANA, MOST_COPIES, MOST_MODS

_RUNES = "aqua", "vitale", "infernal", None


def _read_rune(value: Any) -> Any:
    if not isinstance(value, str | None) or value not in _RUNES:
        raise ValueError
    return value


def _numbers(name: str) -> dict[str, Option]:
    """In the order of the row."""
    first, second = house.ROWS[name]
    if name in house.COMBAT:
        limits = -house.LARGEST_MODIFIER, house.LARGEST_MODIFIER
        return {"attack": Integer(first, *limits, ""), "defence": Integer(second, *limits, "")}
    if name in house.IDOL_COSTS:
        return {"mods": Integer(first, 0, MOST_MODS, ""), "mana": Integer(second, 1, MANA, "")}
    rune = Custom(second, "aqua, vitale, infernal or none", _read_rune, "")
    return {
        "copies": Integer(first, 0, MOST_COPIES, ""),
        **({} if name == "Terakh Crisis" else {"rune": rune}),
        "banned": Switch(False, ""),
    }


CHANGES = Changes(
    "row of the combat, Idol and card tables",
    house.ROWS,
    _numbers,
    examples=({"Elder": {"defence": 0}, "Hydra: attack": {"mana": 1}, "Fate": {"banned": True}},),
)


def replaced_rows(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """As the `house` option has them, from whichever of the two is given."""
    if not options["changes"]:
        return dict(options["house"])
    if options["house"]:
        raise ValueError("house and changes replace the same numbers: give only one of them")
    rows = {}
    for name, values in options["changes"].items():
        row = rows[name] = [*house.ROWS[name]]
        for place, key in enumerate(_numbers(name)):
            if key == "banned":
                row[0] *= not values.get(key)
            else:
                row[place] = values.get(key, row[place])
    return house.read_house(rows)
