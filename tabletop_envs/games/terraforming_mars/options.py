"""The options, and the variant that they make."""

from collections.abc import Mapping
from typing import Any

from tabletop_envs.core import Array, Choice, Custom, Switch
from tabletop_envs.core.options import Option, unknown
from tabletop_envs.games.terraforming_mars.actions import ACTIONS
from tabletop_envs.games.terraforming_mars.card_sets import card_set, is_project
from tabletop_envs.games.terraforming_mars.changes import CHANGES, apply_changes
from tabletop_envs.games.terraforming_mars.config import MarsConfig
from tabletop_envs.games.terraforming_mars.content.catalog import (
    BEGINNER_CORPORATION,
    CARD_MODULES,
    CARD_NAMES,
    CARD_NUMBERS,
    CATALOG,
    CORPORATIONS,
    NUM_CARDS,
)
from tabletop_envs.games.terraforming_mars.features import FEATURES, SCRIPT_FEATURES
from tabletop_envs.games.terraforming_mars.observation import section_lengths
from tabletop_envs.games.terraforming_mars.rules.opening import is_of_modules
from tabletop_envs.games.terraforming_mars.state import Tables, Variant
from tabletop_envs.games.terraforming_mars.terms import (
    FIRST_MODULES,
    MAX_SEATS,
    NO_CARD,
    Map,
    Module,
    SoloGoal,
    word,
)

_CORPORATION_NAMES = [CARD_NAMES[card] for card in CORPORATIONS]
_ACTIONS_BY_NAME = {name: action for action, name in enumerate(ACTIONS.names)}


def _read_corporations(value: Any) -> list[str | None] | None:
    """A command line gives them as one text, with commas between."""
    if value is None:
        return None
    if isinstance(value, str):
        value = [name.strip() or None for name in value.split(",")]
    if not isinstance(value, list | tuple):
        raise ValueError
    for name in value:
        if name is not None and (not isinstance(name, str) or name not in _CORPORATION_NAMES):
            raise ValueError(
                unknown("corporation", name, _CORPORATION_NAMES, len(_CORPORATION_NAMES))
            )
    return list(value)


def _read_world_government(value: Any) -> bool | None:
    return None if value is None else Switch(False, "").read(value)


OPTIONS: dict[str, Option] = {
    "corporate_era": Switch(True, "its cards, and production that starts at 0 instead of 1"),
    "board": Choice(tuple(map(word, Map)), "the map, with its milestones and awards"),
    "draft": Switch(False, "research cards are drafted"),
    "beginner": Switch(False, "each player may take the Beginner Corporation before the deal"),
    "corporations": Custom(
        None,
        "None, or a corporation's name or None for each seat",
        _read_corporations,
        "who plays which corporation; a seat with None is dealt two",
        examples=(
            ["Helion"],
            ["Helion", None],
            ["Poseidon", "Stormcraft Incorporated"],
            [None, "Beginner Corporation", "Ecoline"],
            ["Beginner Corporation", "PhoboLog", None, "Beginner Corporation"],
        ),
    ),
    "solo_goal": Choice(tuple(map(word, SoloGoal)), "what a single player must reach"),
    "prelude": Switch(False, "the Prelude expansion"),
    "venus": Switch(False, "the Venus Next expansion"),
    "world_government": Custom(
        None,
        "true, false or None",
        _read_world_government,
        "the World Government; None has it with Venus Next only",
        examples=(False, True),
    ),
    "turmoil": Switch(False, "the Turmoil expansion"),
    "colonies": Switch(False, "the Colonies expansion"),
    "changes": CHANGES,
}


def inert_options(options: Mapping[str, Any]) -> list[str]:
    inert = ["draft" if options["num_players"] == 1 else "solo_goal"]
    if options["corporations"] and all(options["corporations"]):
        inert.append("beginner")
    return inert


def configure(options: Mapping[str, Any]) -> MarsConfig:
    tables = Tables(card_features=FEATURES, script_features=SCRIPT_FEATURES)
    variant, government = tables.variant, options["world_government"]
    variant.map = Map[options["board"].upper()]
    variant.modules[:] = [
        module is Module.BASE or options[module.name.lower()] for module in Module
    ]
    variant.draft, variant.beginner = options["draft"], options["beginner"]
    variant.world_government = options["venus"] if government is None else government
    variant.solo_goal = SoloGoal[options["solo_goal"].upper()]
    variant.corporations[:] = [NO_CARD] * MAX_SEATS
    if options["corporations"] is not None:
        _fix_corporations(variant, options["corporations"], options["num_players"])
    modules = [module for module in Module if module in FIRST_MODULES or variant.modules[module]]
    actions = ACTIONS.numbered(modules)
    for number, name in enumerate(actions.names):
        tables.numbers[_ACTIONS_BY_NAME[name]] = number
        tables.actions[number] = _ACTIONS_BY_NAME[name]
    listed = [card for card in range(NUM_CARDS) if CARD_MODULES[card] in modules]
    tables.listed, tables.listed_projects = card_set(listed), sum(map(is_project, listed))
    sections = section_lengths(
        variant,
        options["num_players"],
        cards=_index(tables.card_index, [card for card in listed if is_of_modules(variant, card)]),
        holders=_index(tables.holder_index, [card for card in listed if CATALOG[card].holds]),
        usable=_index(tables.action_index, [card for card in listed if CATALOG[card].action]),
    )
    cards, effects = apply_changes(tables, options["changes"], options["num_players"])
    return MarsConfig(
        tables=tables,
        sections=sections,
        action_names=actions.names,
        action_ranges=actions.ranges,
        cards=cards,
        effects=effects,
    )


def _index(places: Array[int], cards: list[int]) -> int:
    """Note each card's place among these, and give their number."""
    for place, card in enumerate(cards):
        places[card] = place
    return len(cards)


def _fix_corporations(variant: Variant, names: list[str | None], num_players: int) -> None:
    if len(names) != num_players:
        raise ValueError(
            f"corporations must have a name or None for each of the {num_players} seats,"
            f" not for {len(names)}"
        )
    for seat, name in enumerate(names):
        if name is None:
            continue
        card = CARD_NUMBERS[name]
        if not variant.modules[CARD_MODULES[card]]:
            raise ValueError(
                f"corporations has {name}, which needs {CARD_MODULES[card].name.lower()}=True"
            )
        if card != BEGINNER_CORPORATION and names.count(name) > 1:
            raise ValueError(f"corporations has {name} twice, but only one seat can play it")
        variant.corporations[seat] = card
