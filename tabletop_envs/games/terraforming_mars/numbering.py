"""The numbers that users know actions by.

The rules list their actions by kind, so that a new card shifts many of them. Users get them module
by module instead: first those of the first modules, and then a block for each later one that is on.
"""

from collections.abc import Iterable

from tabletop_envs.core import Actions
from tabletop_envs.games.terraforming_mars.terms import FIRST_MODULES, Module


def block_of(module: Module) -> Module:
    return Module.BASE if module in FIRST_MODULES else module


class ModularActions(Actions):
    """The rules' list, which knows the blocks that each action is in."""

    def __init__(self) -> None:
        super().__init__()
        self._blocks: dict[str, set[Module]] = {}

    def add_for(self, title: str, needs: Iterable[tuple[Module | None, str]]) -> range:
        """Each name comes with a module that needs it, or with None. A name may come again."""
        blocks: dict[str, set[Module]] = {}
        for module, name in needs:
            blocks.setdefault(name, set()).update([] if module is None else [block_of(module)])
        self._blocks |= blocks
        return self.add(title, blocks)

    def numbered(self, modules: Iterable[Module]) -> Actions:
        """The actions of a game with these modules. A range that a block continues is named after
        both, as in "colonies play".
        """
        numbered = Actions()
        for block in sorted({Module.BASE, *map(block_of, modules)}):
            taken = set(numbered.names)
            for title, span in self.ranges.items():
                names = [
                    name
                    for name in self.names[span.start : span.stop]
                    if block in self._blocks.get(name, [Module.BASE]) and name not in taken
                ]
                if names:
                    prefix = f"{block.name.lower()} " if title in numbered.ranges else ""
                    numbered.add(prefix + title, names)
        return numbered
