"""The games, a package each. `tabletop_envs.games()` gives their names."""

import sys
from types import ModuleType

from tabletop_envs.runtime.registry import game_names


class _Games(ModuleType):
    """`tabletop_envs.games` is both this package and a public function."""

    def __call__(self) -> list[str]:
        return game_names()


sys.modules[__name__].__class__ = _Games
