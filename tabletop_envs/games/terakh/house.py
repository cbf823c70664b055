"""The game's numbers. docs/games/terakh.md says which are published, and which are ours.

The `house` option, or `changes`, replaces rows of the three tables.
"""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.core.options import is_integer, unknown
from tabletop_envs.games.terakh.state import MANA, MOST_CARDS, MOST_COPIES, MOST_MODS

#: Attack and defence. An Idol has the last row once for each A-mod and each D-mod.
COMBAT = {
    "Elder": (-2, 2),
    "Ready": (1, 0),
    "Guard": (0, 1),
    "Mod": (1, 1),
}

#: The Mods needed, and the mana.
IDOL_COSTS = {
    "Guardian: move": (0, 1),
    "Guardian: attack": (0, 2),
    "Hydra: move": (0, 1),
    "Hydra: attack": (0, 2),
    "Hydra: attack two": (1, 3),
    "Hydra: attack three": (2, 4),
    "Hydra: change places": (3, 1),
    "Keeper: move": (0, 1),
    "Keeper: attack": (0, 2),
    "Keeper: draw": (1, 2),
    "Keeper: shove": (2, 1),
    "Keeper: heal": (3, 4),
    "Ranger: move": (0, 1),
    "Ranger: attack": (0, 2),
    "Ranger: run": (1, 2),
    "Ranger: attack twice": (2, 3),
    "Ranger: attack far": (3, 4),
    "Sorceress: move": (0, 1),
    "Sorceress: attack": (0, 4),
    "Sorceress: revive": (1, 2),
    "Sorceress: attack for less": (2, 3),
    "Sorceress: attack anywhere": (3, 4),
    "Shade: move": (0, 1),
    "Shade: attack": (0, 2),
    "Shade: change places": (1, 1),
    "Shade: borrow": (3, 1),
}

#: The copies, and the rune needed.
DECK = {
    "Berserk": (6, "infernal"),
    "Weakness": (6, None),
    "Penetrate": (5, "infernal"),
    "Fate": (6, None),
    "Switch Rolls": (4, "aqua"),
    "Reflect": (4, "aqua"),
    "Peace": (4, "vitale"),
    "Neglect Spell": (5, None),
    "Surge": (6, None),
    "Stride": (5, None),
    "Shove": (4, "aqua"),
    "Quake": (3, "infernal"),
    "Rally": (4, "vitale"),
    "Mend": (2, "vitale"),
    "Recycle": (3, None),
    "Wild Rune": (3, None),
    "Terakh Crisis": (2, None),
}

BERSERK_BONUS = 3
WEAKNESS_PENALTY = 2
SURGE_MANA = 2
SHADE_PIERCES_WITH = 2
#: By the Guardian's Mods: the defence that Shield gives, and the steps that it reaches.
SHIELD_BONUS = 1, 2, 2, 2
SHIELD_STEPS = 1, 1, 2, 2
SHIELD_COVERS_PANEL_WITH = 3
#: Where aqua, vitale and infernal start on each panel.
RUNE_TILES = 2, 14, 10

ROWS: dict[str, tuple[Any, Any]] = {**COMBAT, **IDOL_COSTS, **DECK}
LARGEST_MODIFIER = 8


def read_house(value: Any) -> dict[str, list[Any]]:
    """The `house` option: replacements for rows, by name."""
    if not isinstance(value, Mapping):
        raise ValueError
    for name, row in value.items():
        if name not in ROWS:
            raise ValueError(unknown("row", name, ROWS, most=len(ROWS)))
        if not isinstance(row, list | tuple) or len(row) != 2:
            raise ValueError(f"{name} needs two values, such as {list(ROWS[name])}")
        _check_row(name, *row)
    cards = sum(value.get(name, row)[0] for name, row in DECK.items())
    if cards > MOST_CARDS:
        raise ValueError(f"the deck would have {cards} cards, and {MOST_CARDS} is the most")
    return {
        name: [int(item) if is_integer(item) else item for item in value[name]]
        for name in ROWS
        if name in value
    }


def _check_row(name: str, first: Any, second: Any) -> None:
    def number(item: Any, what: str, low: int, high: int) -> None:
        if not is_integer(item) or not low <= item <= high:
            raise ValueError(f"the {what} of {name} must be a whole number from {low} to {high}")

    if name in COMBAT:
        number(first, "attack", -LARGEST_MODIFIER, LARGEST_MODIFIER)
        number(second, "defence", -LARGEST_MODIFIER, LARGEST_MODIFIER)
    elif name in IDOL_COSTS:
        number(first, "Mods", 0, MOST_MODS)
        number(second, "mana", 1, MANA)
    else:
        number(first, "copies", 0, MOST_COPIES)
        runes = [None] if name == "Terakh Crisis" else [None, "aqua", "vitale", "infernal"]
        if second not in runes:
            raise ValueError(f"the rune of {name} must be one of {runes}")
