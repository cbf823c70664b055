"""Version 1 of the stored files, which knew cards by the numbers that they had then.

Nothing here follows the game as it grows.
"""

import json
import struct
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from tabletop_envs.core.saving import Members, Names, read_integer
from tabletop_envs.games.terraforming_mars.saving_cards import doubts

_MAPS = "tharsis", "hellas", "elysium"
_EXPANSIONS = "corporate_era", "prelude", "venus", "turmoil"
_CONTENT_HASH = 219371594468077
_CARDS_PER_WORD = 60
_DECK_STARTS = 0, 280, 315, 343
_OWN_PLACES = [
    f"{zone} {seat}" for zone in ("hand", "offer", "aside", "table") for seat in range(5)
]
_PLACES = Names("place", ["out", "deck", "discards", "in transit", *_OWN_PLACES])
_VIEWERS = [*(f"seat {seat}" for seat in range(5)), "onlooker"]


@cache
def _numbered() -> Any:
    """What the numbers stood for, in their order."""
    return json.loads(files(__package__).joinpath("saving_v1.json").read_bytes())


def tables_v1(options: Mapping[str, Any], config: object) -> bytes:
    cards, government = _numbered()["cards"], options["world_government"]
    modules = {"base": True} | {name: options[name] for name in _EXPANSIONS}
    in_game = [name for name in cards if modules[cards[name]] and name != "Beginner Corporation"]
    indices = {name: index for index, name in enumerate(in_game)}
    corporations = [*(options["corporations"] or ()), *[None] * 5][:5]
    return struct.pack(
        f"<b5?3?b5h4xq{len(cards)}h2x",
        _MAPS.index(options["board"]),
        *modules.values(),
        options["draft"],
        options["beginner"],
        options["venus"] if government is None else government,
        options["solo_goal"] == "tr63",
        *(list(cards).index(name) if name else -1 for name in corporations),
        _CONTENT_HASH,
        *(indices.get(name, 0) for name in cards),
    )


def position_v1(old: dict[str, Any]) -> dict[str, Any]:
    """Cards and scripts get their names. All other numbers still mean what they did."""
    names = dict(enumerate(_numbered()["cards"])) | {-1: None}
    forks = {int(script): name for script, name in _numbered()["forks"].items()} | {0: 0}

    def task(old: dict[str, Any]) -> dict[str, Any]:
        step = old["step"] | {"script": forks[old["step"]["script"]]}
        return old | {"step": step, "card": names[old["card"]]}

    seats, depth = old["num_players"], old["depth"]
    return old | {
        "players": [p | {"corporation": names[p["corporation"]]} for p in old["players"][:seats]],
        "just_played": names[old["just_played"]],
        "task": task(old["task"]),
        "stack": [*map(task, old["stack"][:depth])],
        "cards": _cards(old["cards"], Names("card", _numbered()["cards"])),
    }


def _set(words: list[Any]) -> int:
    if not all(0 <= read_integer(word) < 2**_CARDS_PER_WORD for word in words):
        raise ValueError(f"{words!r:.60} is not a set of cards")
    return sum(read_integer(word) << index * _CARDS_PER_WORD for index, word in enumerate(words))


def _cards(old: dict[str, Any], names: Names) -> dict[str, Any]:
    listed, at = Members(names).write, [*map(_set, old["at"])]
    piles = {_PLACES.write(place): listed(cards) for place, cards in enumerate(at) if place}
    deck = [
        names.write(card)
        for start, stop in pairwise(_DECK_STARTS)
        for card in old["order"][start:][: old["place"][start:stop].count(1)]
    ]
    placed = [sum(1 << n for n, it in enumerate(old["place"]) if it == p) for p in range(len(at))]
    if placed != at or set(deck) != set(piles["deck"]):
        raise ValueError("each card must be in the one pile that its place names")
    views = dict(zip(_VIEWERS, ([*map(_set, view)] for view in old["suspected"]), strict=True))
    return {
        "at": piles | {"deck": deck},
        "used": listed(_set(old["used"])),
        "wanted": listed(_set(old["wanted"])),
        "tokens": dict(zip(_numbered()["cards"], old["tokens"], strict=True)),
        "hex": dict(zip(_numbered()["cards"], old["hex"], strict=True)),
        "suspected": {
            viewer: doubts(view, at, names, _PLACES) for viewer, view in views.items() if any(view)
        },
    }
