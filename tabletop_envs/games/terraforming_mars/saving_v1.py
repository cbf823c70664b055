"""Version 1 of the stored files, which knew cards by the numbers that they had then.

Nothing here follows the game as it grows.
"""

import json
import struct
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

_MAPS = "tharsis", "hellas", "elysium"
_EXPANSIONS = "corporate_era", "prelude", "venus", "turmoil"
_CONTENT_HASH = 219371594468077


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
